/* Resolving a lineup: each player's spec becomes a bot or an error, and then all are named. */
#include "catalogue/lineup.h"

#include "base/error.h"
#include "base/file.h"
#include "base/spare-fds.h"
#include "catalogue/best.h"
#include "catalogue/data-files.h"
#include "catalogue/entrant-copies.h"
#include "catalogue/entrant-files.h"
#include "catalogue/names.h"
#include "catalogue/resolver.h"
#include "config/descriptor.h"
#include "config/option-files.h"
#include "config/plugin-options.h"
#include "config/settings.h"
#include "host/rules-lookup.h"

#include <unistd.h>

#define HAS_CHANGED                                                                                \
  "has changed since the match began: put the old one back, retire it, or start a new match"

typedef struct {
  OxoLineup *lineup;
  OxoCatalogue *catalogue;
  unsigned n_named; /* the first so many names were set beforehand, and must stay */
  OxoLineupFunc done;
  void *data;
} Job;

static OxoPlugin *find_by_path(const OxoResolver *resolver, OxoPlayer *player, GError **error)
{
  const OxoSpec *spec = player->spec;
  OxoBot model = oxo_resolver_model(resolver, spec, spec->target, false);
  g_autoptr(OxoBot) how = NULL;
  OxoPlugin *plugin;

  model.isolation = MAX(model.isolation, OXO_ISOLATION_PROCESS);
  how = oxo_bot_new(&model, spec);
  plugin = oxo_inspections_get(resolver->catalogue->inspections, how, resolver->lineup->abandoned,
                               error);
  player->mistyped = !g_file_test(spec->target, G_FILE_TEST_EXISTS);
  return plugin;
}

static OxoPlugin *find_plugin(const OxoResolver *resolver, OxoPlayer *player, GError **error)
{
  const OxoSpec *spec = player->spec;
  OxoPlugin *plugin;

  if (oxo_spec_has_path(spec))
    return find_by_path(resolver, player, error);
  if (g_str_equal(spec->target, "best"))
    plugin = oxo_best_find(resolver, spec, error);
  else
    plugin = oxo_inspections_find(resolver->catalogue->inspections, spec->target, error);
  player->mistyped = plugin == NULL;
  return plugin;
}

/* Fails unless the plugin takes the player's options and the rules. `changed` gains the options
 * that are not at their defaults. */
static bool make_plugin_bot(const OxoResolver *resolver, OxoPlayer *player, const OxoPlugin *plugin,
                            GPtrArray *changed, GError **error)
{
  bool is_new = player->name == NULL;
  g_autoptr(GPtrArray) files = NULL;
  g_autoptr(GArray) values = NULL;
  OxoBot model;

  if (plugin->kind != OXO_KIND_STRATEGY)
    return OXO_THROW(error, BAD_BOT, "it is a %s, and cannot play", oxo_kind_name(plugin->kind));
  values = oxo_plugin_options_parse(plugin->options, player->spec->options, changed, error);
  if (values == NULL) {
    player->mistyped = true;
    return false;
  }
  if (is_new && resolver->lineup->is_for_stranger &&
      oxo_option_files_reach_out(plugin->options, player->spec->options)) {
    player->mistyped = true;
    return OXO_THROW(error, ACCESS_DENIED,
                     "only a trusted caller may give a path: name one of the bot's own files");
  }
  files = oxo_spec_find_files(player->spec, plugin->options, plugin->path, error);
  if (files == NULL) {
    player->mistyped = true;
    return false;
  }
  model = oxo_resolver_model(resolver, player->spec, plugin->copy, plugin->bundled);
  model.files = (const char **) files->pdata;
  player->bot = oxo_bot_new(&model, player->spec);
  g_clear_pointer(&player->declared, g_variant_unref);
  player->declared = g_variant_ref(plugin->options);
  return oxo_resolver_rate(resolver, player->bot, NULL, error);
}

/* The player takes the plugin's name and hash even if this fails, for the report to show. */
static bool use_plugin(const OxoResolver *resolver, OxoPlayer *player, const OxoPlugin *plugin,
                       GError **error)
{
  const OxoSpec *spec = player->spec;
  bool by_path = oxo_spec_has_path(spec);
  g_autofree char *stem = by_path ? oxo_file_stem(spec->target) : g_strdup(plugin->name);
  g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
  bool made = make_plugin_bot(resolver, player, plugin, changed, error);

  if (player->name == NULL)
    player->name = oxo_spec_name(spec, stem, changed);
  if (player->spec_text == NULL)
    player->spec_text = oxo_spec_format(spec, by_path ? spec->target : plugin->name);
  player->hash = g_strdup(plugin->hash);
  player->bundled = plugin->bundled;
  if (!made)
    g_prefix_error(error, "bot:%s: ", stem);
  return made;
}

/* The paths among a kept plugin's options that are its files, which only the plugin can tell. */
static GPtrArray *find_files_again(const OxoResolver *resolver, OxoPlayer *player,
                                   const OxoBot *model)
{
  g_autoptr(OxoBot) how = oxo_bot_new(model, player->spec);
  g_autoptr(OxoPlugin) plugin = NULL;
  bool has_path = false;

  for (const char **option = how->options; *option != NULL; option++)
    has_path = has_path || oxo_entrant_files_path_in(*option) != NULL;
  if (!has_path)
    return g_ptr_array_new();
  plugin =
      oxo_inspections_get(resolver->catalogue->inspections, how, resolver->lineup->abandoned, NULL);
  return plugin != NULL ? oxo_spec_find_files(player->spec, plugin->options, model->path, NULL)
                        : NULL;
}

/* A match that resumes has its private copy of the plugin, unless that has been lost. */
static bool use_kept_copy(const OxoResolver *resolver, OxoPlayer *player, const char *hash)
{
  g_autofree char *copy = oxo_plugin_copy_path(resolver->catalogue->copies, hash);
  g_autofree char *found = oxo_file_hash(copy, NULL);
  OxoBot model = oxo_resolver_model(resolver, player->spec, copy, player->bundled);
  g_autoptr(GPtrArray) files = NULL;

  if (g_strcmp0(found, hash) != 0)
    return false;
  files = find_files_again(resolver, player, &model);
  if (files == NULL)
    return false;
  model.files = (const char **) files->pdata;
  player->bot = oxo_bot_new(&model, player->spec);
  return true;
}

static bool resolve_plugin(const OxoResolver *resolver, OxoPlayer *player, GError **error)
{
  g_autofree char *wanted_hash = g_steal_pointer(&player->hash);
  g_autoptr(OxoPlugin) plugin = NULL;

  if (wanted_hash != NULL && use_kept_copy(resolver, player, wanted_hash)) {
    player->hash = g_steal_pointer(&wanted_hash);
    return true;
  }
  plugin = find_plugin(resolver, player, error);
  if (plugin == NULL)
    return false;
  if (!use_plugin(resolver, player, plugin, error))
    return false;
  if (wanted_hash != NULL && !g_str_equal(wanted_hash, plugin->hash))
    return OXO_THROW(error, BAD_BOT, "%s " HAS_CHANGED, plugin->path);
  return true;
}

/* Replaces the name of an engine with what its group in the settings says. */
static bool expand_engine_name(OxoPlayer *player, GError **error)
{
  g_autoptr(OxoSettings) settings = oxo_settings_load();
  OxoSpec *whole = oxo_settings_engine(settings, player->spec, error);

  if (whole == NULL) {
    player->mistyped = true;
    return false;
  }
  oxo_spec_free(player->spec);
  player->spec = whole;
  return true;
}

static bool check_engine_file(const OxoLineup *lineup, OxoPlayer *player, GError **error)
{
  g_autofree char *wanted_hash = g_steal_pointer(&player->hash);
  const OxoSpec *spec = player->spec;

  if (!g_file_test(spec->target, G_FILE_TEST_IS_REGULAR)) {
    player->mistyped = true;
    return OXO_THROW(error, BAD_BOT, "there is no such file: check the path");
  }
  if (access(spec->target, X_OK) != 0)
    return OXO_THROW(error, BAD_BOT,
                     "it may not be run: compile it, or make it executable with chmod +x");
  if (spec->dir != NULL && !g_file_test(spec->dir, G_FILE_TEST_IS_DIR))
    return OXO_THROW(error, BAD_BOT, "its @dir, %s, is not a folder", spec->dir);

  if (lineup->purpose == OXO_FOR_MATCH) {
    player->hash = oxo_file_hash(spec->target, error);
    if (player->hash == NULL)
      return false;
  }
  if (wanted_hash != NULL && g_strcmp0(wanted_hash, player->hash) != 0)
    return OXO_THROW(error, BAD_BOT, "it " HAS_CHANGED);
  return true;
}

static bool has_opening(const OxoOptions *options)
{
  return (options->openings != NULL && options->openings[0] != NULL) || options->random_plies > 0 ||
         options->opening_rule != OXO_OPENING_NONE ||
         (options->moves != NULL && options->moves[0] != '\0');
}

static bool make_engine_bot(const OxoResolver *resolver, OxoPlayer *player, GError **error)
{
  OxoBot model = oxo_resolver_model(resolver, player->spec, player->spec->target, false);
  g_autofree char *stamp = oxo_file_stamp(model.path);

  if (!check_engine_file(resolver->lineup, player, error))
    return false;
  if (player->spec->protocol == OXO_PROTOCOL_CODINGAME && has_opening(resolver->lineup->options))
    return OXO_THROW(error, UNSUPPORTED,
                     "a CodinGame bot cannot be sent a position, so its games can have no opening");
  model.stamp = stamp;
  player->bot = oxo_bot_new(&model, player->spec);

  /* A runner is needed only to try the sandbox, or to ask the engine about unusual rules. */
  if (model.isolation != OXO_ISOLATION_SANDBOX &&
      oxo_bot_can_be_told(player->bot, &resolver->lineup->rules))
    return true;
  return oxo_resolver_rate(resolver, player->bot, NULL, error);
}

static bool resolve_engine(const OxoResolver *resolver, OxoPlayer *player, GError **error)
{
  bool by_path = oxo_spec_has_path(player->spec);
  g_autofree char *stem =
      by_path ? oxo_file_stem(player->spec->target) : g_strdup(player->spec->target);

  if (player->name == NULL)
    player->name = oxo_spec_name(player->spec, stem, player->spec->options);
  if (!by_path) {
    if (!expand_engine_name(player, error))
      return false;
  }
  if (!make_engine_bot(resolver, player, error)) {
    g_prefix_error(error, "%s: ", player->spec->target);
    return false;
  }
  return true;
}

/* With no file descriptor to open it, a good bot looks like one that is missing. */
static void excuse_shortage(OxoPlayer *player)
{
  GError *shortage = NULL;

  if (oxo_spare_fds_check(&shortage))
    return;
  g_error_free(player->error);
  player->error = shortage;
}

static bool resolve_player(const OxoResolver *resolver, OxoPlayer *player)
{
  bool resolved;

  if (player->spec->kind == OXO_PLAYER_ENGINE)
    resolved = resolve_engine(resolver, player, &player->error);
  else
    resolved = resolve_plugin(resolver, player, &player->error);

  g_assert(resolved == (player->error == NULL));
  if (!resolved)
    excuse_shortage(player);
  return resolved;
}

/* For a person, and for a bot that was not found. */
static void name_after_spec(OxoPlayer *player)
{
  const OxoSpec *spec = player->spec;
  g_autofree char *stem = NULL;

  if (!oxo_spec_is_bot(spec)) {
    if (player->name == NULL)
      player->name = g_strdup(spec->target);
    return;
  }
  stem = oxo_file_stem(spec->target);
  if (player->name == NULL)
    player->name = oxo_spec_name(spec, stem, spec->options);
  if (player->spec_text == NULL)
    player->spec_text = oxo_spec_format(spec, spec->target);
}

/* The player keeps the spec that it was given, and only its bot has the paths of the copy. */
static void resolve_from_copy(const OxoResolver *resolver, OxoPlayer *player)
{
  OxoSpec *given = player->spec;
  g_autoptr(OxoSpec) redirected =
      oxo_entrant_copy_redirect(resolver->catalogue->state, player->copy, given, &player->error);

  if (redirected == NULL) {
    g_prefix_error(&player->error, "%s: ", player->name);
    return;
  }
  /* An interpreter is not in the copy, and a league must outlast its upgrades. */
  if (oxo_entrant_files_is_interpreter(given))
    g_clear_pointer(&player->hash, g_free);
  player->spec = redirected;
  resolve_player(resolver, player);
  player->spec = given;
}

/* For a new entrant of a league, which has been resolved where it is. */
static void keep_copy(const OxoResolver *resolver, OxoPlayer *player, OxoSurvey *survey)
{
  player->copy =
      oxo_entrant_copy_make(resolver->catalogue->state, player->spec, survey, &player->error);
  if (player->copy == NULL) {
    g_prefix_error(&player->error, "%s: ", player->name);
  } else if (player->copy[0] != '\0') {
    g_clear_pointer(&player->bot, oxo_bot_unref);
    resolve_from_copy(resolver, player);
  }
}

static void name_players(const Job *job)
{
  OxoLineup *lineup = job->lineup;

  for (unsigned i = 0; i < lineup->n_players; i++)
    name_after_spec(&lineup->players[i]);
  if (job->n_named == 0)
    oxo_names_tell_apart(lineup->players, lineup->n_players);
  else if (job->n_named < lineup->n_players)
    oxo_names_tell_last_apart(lineup->players, lineup->n_players);
  for (unsigned i = 0; i < lineup->n_players; i++)
    oxo_lineup_name_bot(lineup, &lineup->players[i]);
}

static void resolve_on_thread(void *data)
{
  const Job *job = data;
  g_autoptr(GError) no_game = NULL;
  g_autofree char *game = oxo_rules_file(&job->lineup->rules, &no_game);
  const OxoResolver resolver = {.catalogue = job->catalogue, .lineup = job->lineup, .game = game};
  g_autoptr(OxoSurvey) survey = oxo_survey_new();

  for (unsigned place = 0; place < job->lineup->n_players; place++) {
    OxoPlayer *player = &job->lineup->players[place];

    if (player->excluded || !oxo_spec_is_bot(player->spec))
      continue;
    if (game == NULL) {
      oxo_error_set(&player->error, OXO_ERROR_FAILED, "%s", no_game->message);
      continue;
    }
    if (player->copy != NULL && player->copy[0] != '\0') {
      resolve_from_copy(&resolver, player);
      continue;
    }
    if (!resolve_player(&resolver, player) || job->lineup->purpose != OXO_FOR_MATCH)
      continue;
    player->files = oxo_survey_data_files(survey, player->spec, player->bot->files, place);
    if (job->lineup->options->format == OXO_FORMAT_LEAGUE && player->copy == NULL)
      keep_copy(&resolver, player, survey);
  }
  name_players(job);
}

static void finish(void *data)
{
  g_autofree Job *job = data;

  job->done(job->lineup, job->data);
}

void oxo_lineup_resolve(OxoLineup *lineup, OxoCatalogue *catalogue, OxoLineupFunc done, void *data)
{
  Job *job = g_new(Job, 1);

  g_assert(lineup->n_players > 0);
  *job = (Job){.lineup = lineup, .catalogue = catalogue, .done = done, .data = data};
  while (job->n_named < lineup->n_players && lineup->players[job->n_named].name != NULL)
    job->n_named++;
  if (oxo_lineup_has_bots(lineup)) {
    oxo_workers_run(catalogue->workers, resolve_on_thread, finish, job);
  } else {
    name_players(job);
    finish(job);
  }
}
