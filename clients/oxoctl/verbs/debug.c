#include "oxoctl/ui/print.h"

/* The loser's side of a game that ended off the board. */
static const char *loser_key(GVariant *record, GError **error)
{
  const char *winner = dict_text(record, "winner"), *key = *winner == 'X' ? "o" : "x";

  if (*winner == '\0' || g_str_equal(dict_text(record, "reason"), "line") ||
      bot_prefix(dict_text(record, key)) == NULL)
    return FAIL_NULL(error, REFUSED,
                     "No bot forfeited or resigned game " U64
                     ": for any position, use --bot, --rules and --moves",
                     dict_count(record, "id"));
  return key;
}

static void set_default(Ctl *ctl, const char *name, char *value)
{
  if (flags_get(ctl, name) == NULL)
    g_hash_table_insert(ctl->flags, (char *) name, value);
  else
    g_free(value);
}

/* A shard may come from anyone, and its players could be any command. */
static bool confine_if_merged(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(GVariant) match = bus_get_properties(ctl, path, "Match", error);
  gboolean handed_in = FALSE;

  if (match == NULL)
    return false;
  if (g_variant_lookup(match, "HandedIn", "b", &handed_in) && handed_in)
    set_default(ctl, "isolation", g_strdup("sandbox"));
  return true;
}

/* A bot that was not trusted to play is not trusted to be debugged. */
static bool take_confinement(Ctl *ctl, GVariant *record, GError **error)
{
  bool in_match = dict_has(record, "match");
  g_autofree char *path =
      path_of(in_match ? "matches" : "games", dict_count(record, in_match ? "match" : "id"));
  g_autoptr(GVariant) options = NULL;

  /* Its players are whatever the file said, which could be any command. */
  if (!dict_has(record, "sequence") && flags_get(ctl, "bot") == NULL)
    return FAIL(error, REFUSED,
                "Game " U64 " was imported, and not played here: say whom to ask with --bot",
                dict_count(record, "id"));
  if (in_match && !confine_if_merged(ctl, path, error))
    return false;
  options = bus_call_one(ctl, path, in_match ? "Match.GetOptions" : "Game.GetOptions", NULL, error);
  if (options == NULL)
    return false;
  if (dict_has(options, "isolation"))
    set_default(ctl, "isolation", g_strdup(dict_text(options, "isolation")));
  if (dict_has(options, "memory"))
    set_default(ctl, "memory", g_strdup_printf(U64, dict_count(options, "memory")));
  return true;
}

static bool is_sandboxed(const Ctl *ctl)
{
  return g_str_equal(flags_get_or(ctl, "isolation", ""), "sandbox");
}

static bool check_isolation(const Ctl *ctl, GError **error)
{
  static const char *const kinds[] = {"shared", "process", "sandbox", NULL};

  if (!g_strv_contains(kinds, flags_get_or(ctl, "isolation", "process")))
    return FAIL(error, USAGE, "--isolation must be one of shared, process, sandbox");
  if (is_sandboxed(ctl) && flags_get(ctl, "wrapper") != NULL)
    return FAIL(error, USAGE,
                "A wrapper cannot run in the sandbox. If you trust this bot with your files, add "
                "--isolation process");
  return true;
}

/* Fills in the flags that were not given from the game. */
static bool take_game(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  g_autoptr(GVariant) record =
      path != NULL ? bus_call_one(ctl, path, "Game.GetRecord", NULL, error) : NULL;
  const char *key = record != NULL ? loser_key(record, error) : NULL;
  g_autofree char *spec_key = g_strconcat(key != NULL ? key : "", "-spec", NULL);
  g_autofree char *moves = NULL;
  unsigned n_moves = 0;

  if (key == NULL || !take_confinement(ctl, record, error))
    return false;
  moves = g_strdup(dict_text(record, "moves"));
  for (const char *p = moves; *p != '\0'; p++)
    n_moves += p == moves || *p == ' ';
  /* A bot that died out of turn was last asked one move earlier. */
  if (n_moves > 0 && (n_moves % 2 == 0) != (*key == 'x'))
    *(strrchr(moves, ' ') != NULL ? strrchr(moves, ' ') : moves) = '\0';

  if (dict_has(record, "detail"))
    print_to(stdout, "%s\n\n", dict_text(record, "detail"));
  set_default(ctl, "bot", g_strdup(dict_text(record, dict_has(record, spec_key) ? spec_key : key)));
  set_default(ctl, "rules", g_strdup(dict_text(record, "rules")));
  set_default(ctl, "moves", g_steal_pointer(&moves));
  set_default(ctl, "seed", g_strdup_printf(U64, dict_count(record, "seed")));
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  static const char *const passed[] = {"rules", "moves", "seed", "wrapper", "memory"};
  g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(8, g_free, TRUE);
  char *spec;
  uint64_t time;
  int status;

  if (ctl->n_args == 0 && flags_get(ctl, "bot") == NULL)
    return FAIL(error, USAGE, "Give a game that a bot lost, or --bot");
  if ((ctl->n_args > 0 && !take_game(ctl, error)) || !check_isolation(ctl, error) ||
      !duration_parse("move-time", flags_get_or(ctl, "move-time", "1s"), &time, error) ||
      (spec = players_trial_spec(ctl, flags_get(ctl, "bot"), error)) == NULL)
    return false;

  g_ptr_array_add(argv, program_path("oxod-runner"));
  g_ptr_array_add(argv, g_strdup("debug"));
  g_ptr_array_add(argv, spec);
  g_ptr_array_add(argv, g_strdup_printf("move-time=" U64, time));
  for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
    if (flags_get(ctl, passed[i]) != NULL)
      g_ptr_array_add(argv, g_strconcat(passed[i], "=", flags_get(ctl, passed[i]), NULL));
  if (is_sandboxed(ctl))
    g_ptr_array_add(argv, g_strdup("sandbox"));
  print_to(stdout, "Asking %s%s about %s after '%s'\n", spec,
           is_sandboxed(ctl) ? ", in the sandbox," : "", flags_get_or(ctl, "rules", "3x3"),
           flags_get_or(ctl, "moves", ""));
  if (!program_run((const char *const *) argv->pdata, NULL, &status, error))
    return false;
  if (status < 0)
    return FAIL(error, REFUSED, "It was killed by signal %d (%s): try --wrapper 'gdb --args'",
                -status, g_strsignal(-status));
  return status == 0 || FAIL_QUIETLY(error);
}

static const Flag flags[] = {
    {"wrapper", 0, "COMMAND", "Run the bot under this, such as 'gdb --args' or valgrind"},
    {"isolation", 0, "KIND", "sandbox, or process for none; by default as in the game"},
    {"bot", 0, "BOT", "This bot, in place of the one that lost"},
    {"moves", 0, "MOVES", "This position"},
    {"seed", 0, "N", "This game's seed"},
    {"move-time", 't', "TIME", "The time that the bot is told it has (1s)"},
    {0},
};

const Verb debug_verb = {
    "debug",  "[GAME]",    "Run the bot that lost on the same position, in the foreground",
    run,      0,           1,
    ARG_GAME, TAKES_RULES, flags};
