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
      (OxoLineup){*rules, oxo_options_ref(options), purpose, g_new0(OxoMember, n), .n_members = n};
  for (unsigned i = 0; i < n; i++) {
    const OxoPlayer *player = lineup->members[i].player = oxo_player_parse(specs[i], error);

    if (player == NULL)
      return NULL;
    if (purpose != OXO_FOR_GAME && !oxo_player_is_bot(player))
      return OXO_THROW_NULL(
          error, INVALID_ARGS,
          "'%s' is a person, and only a bot will do here: write bot:NAME or engine:PATH", specs[i]);
    lineup->needs_trust |= oxo_player_needs_trust(player);
  }
  return g_steal_pointer(&lineup);
}

void oxo_lineup_free(OxoLineup *lineup)
{
  for (OxoMember *member = lineup->members; member < lineup->members + lineup->n_members;
       member++) {
    oxo_player_free(member->player);
    g_free(member->name);
    g_free(member->hash);
    g_free(member->spec);
    g_free(member->files);
    g_clear_pointer(&member->bot, oxo_bot_unref);
    g_clear_error(&member->error);
  }
  g_free(lineup->members);
  g_strfreev(lineup->environment);
  g_clear_object(&lineup->abandoned);
  oxo_options_unref(lineup->options);
  g_free(lineup);
}

bool oxo_lineup_check(const OxoLineup *lineup, GError **error)
{
  for (unsigned i = 0; i < lineup->n_members; i++) {
    if (lineup->members[i].error != NULL) {
      g_propagate_error(error, g_error_copy(lineup->members[i].error));
      return false;
    }
  }
  return true;
}

/* An engine is a program, and a folder and variables are a whole process's. */
static bool needs_own_process(const OxoPlayer *player)
{
  return player->kind == OXO_PLAYER_ENGINE || player->dir != NULL || player->variables->len > 0;
}

/* What the options ask for. */
static OxoBot model_for(const OxoLineup *lineup, const OxoPlayer *player, const char *path,
                        bool bundled)
{
  const OxoOptions *options = lineup->options;
  OxoIsolation usual = bundled ? OXO_ISOLATION_SHARED : OXO_ISOLATION_PROCESS;
  OxoIsolation isolation = oxo_options_has(options, "isolation") ? options->isolation : usual;
  bool is_callers = player->kind == OXO_PLAYER_ENGINE || oxo_player_has_path(player);

  return (OxoBot){
      .kind = player->kind,
      .isolation = needs_own_process(player) ? MAX(isolation, OXO_ISOLATION_PROCESS) : isolation,
      .environment = is_callers && isolation != OXO_ISOLATION_SANDBOX
                         ? (const char **) lineup->environment
                         : NULL,
      .path = path,
      .control = oxo_options_control(options, player),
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
static int try_plugin(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoMember *member,
                      const OxoPlugin *plugin, GError **error)
{
  const OxoPlayer *player = member->player;
  bool by_path = oxo_player_has_path(player);
  g_autofree char *stem = by_path ? oxo_file_stem(player->target) : g_strdup(plugin->name);
  g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
  OxoBot model = model_for(lineup, player, plugin->copy, plugin->bundled);
  g_autoptr(GArray) values = NULL;
  int suits = -1;

  if (plugin->kind != OXO_KIND_STRATEGY)
    oxo_error_set(error, OXO_ERROR_BAD_BOT, "it is a listener, and cannot play");
  else if ((values = oxo_values_parse(plugin->options, player->options, changed, error)) == NULL)
    member->absent = true;
  else
    suits = rate(catalogue, lineup, member->bot = oxo_bot_new(&model, player), error);

  if (member->name == NULL)
    member->name = oxo_player_name(player, stem, changed);
  member->spec = oxo_player_format(player, by_path ? player->target : plugin->name);
  member->hash = g_strdup(plugin->hash);
  member->bundled = plugin->bundled;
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

static OxoPlugin *find_best(OxoCatalogue *catalogue, const OxoLineup *lineup,
                            const OxoPlayer *player, GError **error)
{
  g_autoptr(GPtrArray) plugins = oxo_catalogue_list(catalogue, false, NULL);
  g_autoptr(GError) complaint = NULL;
  OxoPlugin *best = NULL;
  int best_suits = 0;

  for (unsigned i = 0; i < plugins->len; i++) {
    OxoPlugin *plugin = plugins->pdata[i];
    OxoBot model = model_for(lineup, player, plugin->copy, plugin->bundled);
    g_autoptr(GArray) values = NULL;
    g_autoptr(GError) cause = NULL;
    g_autoptr(OxoBot) bot = NULL;
    int suits = 0;

    if (plugin->error != NULL || plugin->kind != OXO_KIND_STRATEGY)
      continue;
    if ((values = oxo_values_parse(plugin->options, player->options, NULL, &cause)) != NULL)
      suits = rate(catalogue, lineup, bot = oxo_bot_new(&model, player), &cause);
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

static OxoPlugin *find_plugin(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoMember *member,
                              GError **error)
{
  const OxoPlayer *player = member->player;
  OxoBot how = model_for(lineup, player, player->target, false);
  OxoPlugin *plugin;

  if (oxo_player_has_path(player)) {
    g_autoptr(OxoBot) apart = NULL;

    how.isolation = MAX(how.isolation, OXO_ISOLATION_PROCESS);
    apart = oxo_bot_new(&how, player);
    plugin = oxo_catalogue_inspect(catalogue, apart, lineup->abandoned, error);
    member->absent = !g_file_test(player->target, G_FILE_TEST_EXISTS);
    return plugin;
  }
  plugin = g_str_equal(player->target, "best")
               ? find_best(catalogue, lineup, player, error)
               : oxo_catalogue_find(catalogue, player->target, error);
  member->absent = plugin == NULL;
  return plugin;
}

static void resolve_plugin(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoMember *member)
{
  g_autofree char *wanted = g_steal_pointer(&member->hash);
  g_autoptr(OxoPlugin) plugin = NULL;

  if (wanted != NULL) {
    g_autofree char *copy = oxo_plugin_copy_path(oxo_catalogue_copies(catalogue), wanted);
    g_autofree char *found = oxo_file_hash(copy, NULL);
    OxoBot model = model_for(lineup, member->player, copy, member->bundled);

    if (g_strcmp0(found, wanted) == 0) {
      member->bot = oxo_bot_new(&model, member->player);
      return;
    }
  }
  if ((plugin = find_plugin(catalogue, lineup, member, &member->error)) != NULL &&
      try_plugin(catalogue, lineup, member, plugin, &member->error) >= 0 && wanted != NULL &&
      !g_str_equal(wanted, plugin->hash))
    oxo_error_set(
        &member->error, OXO_ERROR_BAD_BOT,
        "%s has changed since the match began: put the old one back, or start a new match",
        plugin->path);
}

static bool check_engine(const OxoLineup *lineup, OxoMember *member, GError **error)
{
  const OxoPlayer *player = member->player;
  g_autofree char *wanted = g_steal_pointer(&member->hash);

  if (!g_file_test(player->target, G_FILE_TEST_IS_REGULAR)) {
    member->absent = true;
    return OXO_THROW(error, BAD_BOT, "there is no such file: check the path");
  }
  if (access(player->target, X_OK) != 0)
    return OXO_THROW(error, BAD_BOT,
                     "it may not be run: compile it, or make it executable with chmod +x");
  if (player->dir != NULL && !g_file_test(player->dir, G_FILE_TEST_IS_DIR))
    return OXO_THROW(error, BAD_BOT, "its @dir, %s, is not a folder", player->dir);
  if (lineup->purpose == OXO_FOR_MATCH &&
      (member->hash = oxo_file_hash(player->target, error)) == NULL)
    return false;
  return wanted == NULL || g_strcmp0(wanted, member->hash) == 0 ||
         OXO_THROW(
             error, BAD_BOT,
             "it has changed since the match began: put the old one back, or start a new match");
}

static void resolve_engine(OxoCatalogue *catalogue, const OxoLineup *lineup, OxoMember *member)
{
  bool by_path = oxo_player_has_path(member->player);
  g_autofree char *stem =
      by_path ? oxo_file_stem(member->player->target) : g_strdup(member->player->target);
  g_autofree char *stamp = NULL;
  OxoBot model;

  if (member->name == NULL)
    member->name = oxo_player_name(member->player, stem, member->player->options);
  if (!by_path) {
    g_autoptr(OxoSettings) settings = oxo_settings_load();
    OxoPlayer *whole = oxo_settings_engine(settings, member->player, &member->error);

    if ((member->absent = whole == NULL))
      return;
    oxo_player_free(member->player);
    member->player = whole;
  }

  model = model_for(lineup, member->player, member->player->target, false);
  model.stamp = stamp = oxo_file_stamp(model.path);
  if (check_engine(lineup, member, &member->error)) {
    member->bot = oxo_bot_new(&model, member->player);
    if (model.isolation == OXO_ISOLATION_SANDBOX ||
        !(member->bot->oxo || oxo_rules_suit_gomocup(&lineup->rules)))
      rate(catalogue, lineup, member->bot, &member->error);
  }
  g_prefix_error(&member->error, "%s: ", model.path);
}

/* Gives the members their final names, and their bots those names. */
static void name_members(OxoLineup *lineup)
{
  for (unsigned i = 0; i < lineup->n_members; i++) {
    OxoMember *member = &lineup->members[i];
    const OxoPlayer *player = member->player;
    g_autofree char *stem = oxo_player_is_bot(player) ? oxo_file_stem(player->target) : NULL;

    if (member->name == NULL)
      member->name =
          stem != NULL ? oxo_player_name(player, stem, player->options) : g_strdup(player->target);
    if (member->spec == NULL && stem != NULL)
      member->spec = oxo_player_format(player, player->target);
  }
  if (!lineup->has_names)
    oxo_names_tell_apart(lineup->members, lineup->n_members);

  for (unsigned i = 0; i < lineup->n_members; i++) {
    OxoMember *member = &lineup->members[i];
    g_autoptr(OxoBot) unnamed = g_steal_pointer(&member->bot);

    if (unnamed != NULL && member->error == NULL) {
      OxoBot model = *unnamed;

      model.name = member->name;
      model.stamp = lineup->purpose == OXO_FOR_MATCH ? model.stamp : NULL;
      member->bot = oxo_bot_new(&model, NULL);
    }
  }
}

/* With no descriptor to open it, a good bot looks like one that is missing. */
static void excuse_shortage(OxoMember *member)
{
  GError *shortage = NULL;

  if (member->error == NULL || oxo_spare_fds_check(&shortage))
    return;
  g_error_free(member->error);
  member->error = shortage;
}

static void work(OxoCatalogue *catalogue, void *data)
{
  g_autoptr(OxoSurvey) survey = oxo_survey_new();
  OxoLineup *lineup = data;

  for (OxoMember *member = lineup->members; member < lineup->members + lineup->n_members;
       member++) {
    if (member->absent)
      continue;
    if (member->player->kind == OXO_PLAYER_BOT)
      resolve_plugin(catalogue, lineup, member);
    else if (member->player->kind == OXO_PLAYER_ENGINE)
      resolve_engine(catalogue, lineup, member);
    excuse_shortage(member);
    if (lineup->purpose == OXO_FOR_MATCH && member->error == NULL)
      member->files =
          oxo_survey_data_files(survey, member->player, (unsigned) (member - lineup->members));
  }
  name_members(lineup);
}

static void finish(G_GNUC_UNUSED OxoCatalogue *catalogue, void *data)
{
  OxoLineup *lineup = data;

  lineup->done(lineup, lineup->data);
}

void oxo_lineup_resolve(OxoLineup *lineup, OxoCatalogue *catalogue, OxoLineupFunc done, void *data)
{
  lineup->has_names = lineup->members[0].name != NULL;
  lineup->done = done;
  lineup->data = data;
  for (unsigned i = 0; i < lineup->n_members; i++) {
    if (oxo_player_is_bot(lineup->members[i].player)) {
      oxo_catalogue_run(catalogue, work, finish, lineup);
      return;
    }
  }
  name_members(lineup);
  finish(catalogue, lineup);
}
