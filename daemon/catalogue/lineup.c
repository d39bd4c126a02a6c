#include "catalogue/lineup.h"

#include "base/error.h"
#include "base/spare-fds.h"
#include "catalogue/data-files.h"
#include "catalogue/names.h"
#include "config/settings.h"
#include "rules/rules.h"

#include <unistd.h>

OxoLineup *oxo_lineup_new(const char *const *specs, const OxoRules *rules, OxoOptions *options,
                          OxoPurpose purpose, GError **error)
{
  g_autoptr(OxoLineup) lineup = g_new(OxoLineup, 1);
  unsigned n = g_strv_length((char **) specs);

  *lineup =
      (OxoLineup){*rules, oxo_options_ref(options), purpose, g_new0(OxoPlayer, n), .n_players = n};
  for (unsigned i = 0; i < n; i++) {
    const OxoSpec *spec = lineup->players[i].spec = oxo_spec_parse(specs[i], error);

    if (spec == NULL)
      return NULL;
    if (purpose != OXO_FOR_GAME && !oxo_spec_is_bot(spec))
      return OXO_THROW_NULL(
          error, INVALID_ARGS,
          "'%s' is a person, and only a bot will do here: write bot:NAME or engine:PATH", specs[i]);
    lineup->needs_trust |= oxo_spec_needs_trust(spec);
  }
  return g_steal_pointer(&lineup);
}

void oxo_lineup_free(OxoLineup *lineup)
{
  for (OxoPlayer *player = lineup->players; player < lineup->players + lineup->n_players;
       player++) {
    oxo_spec_free(player->spec);
    g_free(player->name);
    g_free(player->hash);
    g_free(player->spec_text);
    g_free(player->files);
    g_clear_pointer(&player->bot, oxo_bot_unref);
    g_clear_error(&player->error);
  }
  g_free(lineup->players);
  g_strfreev(lineup->environment);
  g_clear_object(&lineup->abandoned);
  oxo_options_unref(lineup->options);
  g_free(lineup);
}

bool oxo_lineup_check(const OxoLineup *lineup, GError **error)
{
  for (unsigned i = 0; i < lineup->n_players; i++) {
    if (lineup->players[i].error != NULL) {
      g_propagate_error(error, g_error_copy(lineup->players[i].error));
      return false;
    }
  }
  return true;
}

/* An engine is a program, and a folder and variables are a whole process's. */
static bool needs_own_process(const OxoSpec *spec)
{
  return spec->kind == OXO_PLAYER_ENGINE || spec->dir != NULL || spec->variables->len > 0;
}

/* What the options ask for. */
static OxoBot model_for(const OxoLineup *lineup, const OxoSpec *spec, const char *path,
                        bool bundled)
{
  const OxoOptions *options = lineup->options;
  OxoIsolation usual = bundled ? OXO_ISOLATION_SHARED : OXO_ISOLATION_PROCESS;
  OxoIsolation isolation = oxo_options_has(options, "isolation") ? options->isolation : usual;
  bool is_callers = spec->kind == OXO_PLAYER_ENGINE || oxo_spec_has_path(spec);

  return (OxoBot){
      .kind = spec->kind,
      .isolation = needs_own_process(spec) ? MAX(isolation, OXO_ISOLATION_PROCESS) : isolation,
      .environment = is_callers && isolation != OXO_ISOLATION_SANDBOX
                         ? (const char **) lineup->environment
                         : NULL,
      .path = path,
      .control = oxo_options_control(options, spec),
      .start_time = options->start_time,
      .memory = options->memory,
      .threads = 1,
      .analysis = lineup->purpose == OXO_FOR_ANALYSIS,
      .in_match = lineup->purpose == OXO_FOR_MATCH,
  };
}

/* A bot that breaks here is let through, to lose its game or fail its match in due course. */
static int rate(OxoCatalogue *catalogue, const OxoLineup *lineup, const OxoBot *bot, GError **error)
{
  g_autoptr(GError) cause = NULL;
  char rules[OXO_RULES_NAME_SIZE];
  int suits = oxo_catalogue_rate(catalogue, bot, oxo_rules_name(&lineup->rules, rules),
                                 OXO_DEPTH_RATE, lineup->abandoned, &cause);

  if (cause != NULL && cause->domain != OXO_FAULT) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return -1;
  }
  return suits;
}

/* Makes `member` this plugin, if it takes its options and the rules. Returns suits(), or -1. */
static int try_plugin(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoPlayer *player,
                      const OxoPlugin *plugin, GError **error)
{
  const OxoSpec *spec = player->spec;
  bool by_path = oxo_spec_has_path(spec);
  g_autofree char *stem = by_path ? oxo_file_stem(spec->target) : g_strdup(plugin->name);
  g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
  OxoBot model = model_for(lineup, spec, plugin->copy, plugin->bundled);
  g_autoptr(GArray) values = NULL;
  int suits = -1;

  if (plugin->kind != OXO_KIND_STRATEGY)
    oxo_error_set(error, OXO_ERROR_BAD_BOT, "it is a listener, and cannot play");
  else if ((values = oxo_values_parse(plugin->options, spec->options, changed, error)) == NULL)
    player->absent = true;
  else
    suits = rate(catalogue, lineup, player->bot = oxo_bot_new(&model, spec), error);

  if (player->name == NULL)
    player->name = oxo_spec_name(spec, stem, changed);
  player->spec_text = oxo_spec_format(spec, by_path ? spec->target : plugin->name);
  player->hash = g_strdup(plugin->hash);
  player->bundled = plugin->bundled;
  if (suits < 0)
    g_prefix_error(error, "bot:%s: ", stem);
  return suits;
}

/* Nobody chose this bot, so nobody should win a game because it is broken. */
static bool can_start(OxoCatalogue *catalogue, const OxoLineup *lineup, const OxoPlugin *plugin,
                      const OxoBot *bot)
{
  g_autoptr(OxoBot) limited = NULL;
  char rules[OXO_RULES_NAME_SIZE];
  OxoBot model = *bot;

  if (plugin->bundled)
    return true;
  model.name = plugin->path;
  model.start_time = bot->start_time != 0 ? bot->start_time : OXO_DEFAULT_START_TIME;
  limited = oxo_bot_new(&model, NULL);
  return oxo_catalogue_rate(catalogue, limited, oxo_rules_name(&lineup->rules, rules),
                            OXO_DEPTH_OPEN, lineup->abandoned, NULL) > 0;
}

static OxoPlugin *find_best(OxoCatalogue *catalogue, const OxoLineup *lineup, const OxoSpec *spec,
                            GError **error)
{
  g_autoptr(GPtrArray) plugins = oxo_catalogue_list(catalogue, false, NULL);
  g_autoptr(GError) complaint = NULL;
  OxoPlugin *best = NULL;
  int best_suits = 0;

  for (unsigned i = 0; i < plugins->len; i++) {
    OxoPlugin *plugin = plugins->pdata[i];
    OxoBot model = model_for(lineup, spec, plugin->copy, plugin->bundled);
    g_autoptr(GArray) values = NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(OxoBot) bot = NULL;
    int suits = 0;

    if (plugin->error != NULL || plugin->kind != OXO_KIND_STRATEGY)
      continue;
    if ((values = oxo_values_parse(plugin->options, spec->options, NULL, &cause)) != NULL)
      suits = rate(catalogue, lineup, bot = oxo_bot_new(&model, spec), &cause);
    if (suits > best_suits && can_start(catalogue, lineup, plugin, bot)) {
      best = plugin;
      best_suits = suits;
    }
    /* Of the refusals, one by a bot that knows the option says most. */
    if (cause != NULL && (complaint == NULL || g_str_has_prefix(complaint->message, "unknown"))) {
      g_clear_error(&complaint);
      complaint = g_steal_pointer(&cause);
    }
  }
  if (g_cancellable_is_cancelled(lineup->abandoned)) /* so some have not been asked */
    return OXO_THROW_NULL(error, FAILED, "bot:best: the caller has left");
  if (best != NULL)
    return oxo_plugin_ref(best);
  if (complaint == NULL)
    return OXO_THROW_NULL(error, BAD_BOT, "bot:best: no bot is installed");
  g_propagate_prefixed_error(error, g_steal_pointer(&complaint), "bot:best: ");
  return NULL;
}

static OxoPlugin *find_plugin(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoPlayer *player,
                              GError **error)
{
  const OxoSpec *spec = player->spec;
  OxoBot how = model_for(lineup, spec, spec->target, false);
  OxoPlugin *plugin;

  if (oxo_spec_has_path(spec)) {
    g_autoptr(OxoBot) apart = NULL;

    how.isolation = MAX(how.isolation, OXO_ISOLATION_PROCESS);
    apart = oxo_bot_new(&how, spec);
    plugin = oxo_catalogue_inspect(catalogue, apart, lineup->abandoned, error);
    player->absent = !g_file_test(spec->target, G_FILE_TEST_EXISTS);
    return plugin;
  }
  plugin = g_str_equal(spec->target, "best") ? find_best(catalogue, lineup, spec, error)
                                             : oxo_catalogue_find(catalogue, spec->target, error);
  player->absent = plugin == NULL;
  return plugin;
}

static void resolve_plugin(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoPlayer *player)
{
  g_autofree char *wanted = g_steal_pointer(&player->hash);
  g_autoptr(OxoPlugin) plugin = NULL;

  if (wanted != NULL) {
    g_autofree char *copy = oxo_plugin_copy_path(oxo_catalogue_copies(catalogue), wanted);
    g_autofree char *found = oxo_file_hash(copy, NULL);
    OxoBot model = model_for(lineup, player->spec, copy, player->bundled);

    if (g_strcmp0(found, wanted) == 0) {
      player->bot = oxo_bot_new(&model, player->spec);
      return;
    }
  }
  if ((plugin = find_plugin(catalogue, lineup, player, &player->error)) != NULL &&
      try_plugin(catalogue, lineup, player, plugin, &player->error) >= 0 && wanted != NULL &&
      !g_str_equal(wanted, plugin->hash))
    oxo_error_set(
        &player->error, OXO_ERROR_BAD_BOT,
        "%s has changed since the match began: put the old one back, or start a new match",
        plugin->path);
}

static bool check_engine(const OxoLineup *lineup, OxoPlayer *player, GError **error)
{
  const OxoSpec *spec = player->spec;
  g_autofree char *wanted = g_steal_pointer(&player->hash);

  if (!g_file_test(spec->target, G_FILE_TEST_IS_REGULAR)) {
    player->absent = true;
    return OXO_THROW(error, BAD_BOT, "there is no such file: check the path");
  }
  if (access(spec->target, X_OK) != 0)
    return OXO_THROW(error, BAD_BOT,
                     "it may not be run: compile it, or make it executable with chmod +x");
  if (spec->dir != NULL && !g_file_test(spec->dir, G_FILE_TEST_IS_DIR))
    return OXO_THROW(error, BAD_BOT, "its @dir, %s, is not a folder", spec->dir);
  if (lineup->purpose == OXO_FOR_MATCH &&
      (player->hash = oxo_file_hash(spec->target, error)) == NULL)
    return false;
  return wanted == NULL || g_strcmp0(wanted, player->hash) == 0 ||
         OXO_THROW(
             error, BAD_BOT,
             "it has changed since the match began: put the old one back, or start a new match");
}

static void resolve_engine(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoPlayer *player)
{
  bool by_path = oxo_spec_has_path(player->spec);
  g_autofree char *stem =
      by_path ? oxo_file_stem(player->spec->target) : g_strdup(player->spec->target);
  g_autofree char *stamp = NULL;
  OxoBot model;

  if (player->name == NULL)
    player->name = oxo_spec_name(player->spec, stem, player->spec->options);
  if (!by_path) {
    g_autoptr(OxoSettings) settings = oxo_settings_load();
    OxoSpec *whole = oxo_settings_engine(settings, player->spec, &player->error);

    if ((player->absent = whole == NULL))
      return;
    oxo_spec_free(player->spec);
    player->spec = whole;
  }

  model = model_for(lineup, player->spec, player->spec->target, false);
  model.stamp = stamp = oxo_file_stamp(model.path);
  if (check_engine(lineup, player, &player->error)) {
    player->bot = oxo_bot_new(&model, player->spec);
    if (model.isolation == OXO_ISOLATION_SANDBOX ||
        !(player->bot->oxo || oxo_rules_suit_gomocup(&lineup->rules)))
      rate(catalogue, lineup, player->bot, &player->error);
  }
  g_prefix_error(&player->error, "%s: ", model.path);
}

/* Gives the members their final names, and their bots those names. */
static void name_players(OxoLineup *lineup)
{
  for (unsigned i = 0; i < lineup->n_players; i++) {
    OxoPlayer *player = &lineup->players[i];
    const OxoSpec *spec = player->spec;
    g_autofree char *stem = oxo_spec_is_bot(spec) ? oxo_file_stem(spec->target) : NULL;

    if (player->name == NULL)
      player->name =
          stem != NULL ? oxo_spec_name(spec, stem, spec->options) : g_strdup(spec->target);
    if (player->spec_text == NULL && stem != NULL)
      player->spec_text = oxo_spec_format(spec, spec->target);
  }
  if (!lineup->has_names)
    oxo_names_tell_apart(lineup->players, lineup->n_players);

  for (unsigned i = 0; i < lineup->n_players; i++) {
    OxoPlayer *player = &lineup->players[i];
    g_autoptr(OxoBot) unnamed = g_steal_pointer(&player->bot);

    if (unnamed != NULL && player->error == NULL) {
      OxoBot model = *unnamed;

      model.name = player->name;
      model.stamp = lineup->purpose == OXO_FOR_MATCH ? model.stamp : NULL;
      player->bot = oxo_bot_new(&model, NULL);
    }
  }
}

/* With no descriptor to open it, a good bot looks like one that is missing. */
static void excuse_shortage(OxoPlayer *player)
{
  GError *shortage = NULL;

  if (player->error == NULL || oxo_spare_fds_check(&shortage))
    return;
  g_error_free(player->error);
  player->error = shortage;
}

static void work(OxoCatalogue *catalogue, void *data)
{
  g_autoptr(OxoSurvey) survey = oxo_survey_new();
  OxoLineup *lineup = data;

  for (OxoPlayer *player = lineup->players; player < lineup->players + lineup->n_players;
       player++) {
    if (player->absent)
      continue;
    if (player->spec->kind == OXO_PLAYER_BOT)
      resolve_plugin(catalogue, lineup, player);
    else if (player->spec->kind == OXO_PLAYER_ENGINE)
      resolve_engine(catalogue, lineup, player);
    excuse_shortage(player);
    if (lineup->purpose == OXO_FOR_MATCH && player->error == NULL)
      player->files =
          oxo_survey_data_files(survey, player->spec, (unsigned) (player - lineup->players));
  }
  name_players(lineup);
}

static void finish(G_GNUC_UNUSED OxoCatalogue *catalogue, void *data)
{
  OxoLineup *lineup = data;

  lineup->done(lineup, lineup->data);
}

void oxo_lineup_resolve(OxoLineup *lineup, OxoCatalogue *catalogue, OxoLineupFunc done, void *data)
{
  lineup->has_names = lineup->players[0].name != NULL;
  lineup->done = done;
  lineup->data = data;
  for (unsigned i = 0; i < lineup->n_players; i++) {
    if (oxo_spec_is_bot(lineup->players[i].spec)) {
      oxo_catalogue_run(catalogue, work, finish, lineup);
      return;
    }
  }
  name_players(lineup);
  finish(catalogue, lineup);
}
