#include "print.h"

/* The loser's side of a game that ended off the board. */
static const char *loser_key(GVariant *record, GError **error)
{
  const char *winner = text_of(record, "winner"), *key = *winner == 'X' ? "o" : "x";

  if (*winner == '\0' || g_str_equal(text_of(record, "reason"), "line") ||
      bot_prefix(text_of(record, key)) == NULL)
    return FAIL_NULL(error, REFUSED,
                     "No bot forfeited or resigned game " U64
                     ": for any position, use --bot, --rules and --moves",
                     count_of(record, "id"));
  return key;
}

static void set_default(Ctl *ctl, const char *name, char *value)
{
  if (flag(ctl, name) == NULL)
    g_hash_table_insert(ctl->flags, (char *) name, value);
  else
    g_free(value);
}

/* Fills in the flags that were not given from the game. */
static bool take_game(Ctl *ctl, GError **error)
{
  g_autofree char *path = game_path(ctl, ctl->args[0], error);
  g_autoptr(GVariant) record =
      path != NULL ? call_one(ctl, path, "Game.GetRecord", NULL, error) : NULL;
  const char *key = record != NULL ? loser_key(record, error) : NULL;
  g_autofree char *spec_key = g_strconcat(key != NULL ? key : "", "-spec", NULL);
  g_autofree char *moves = NULL;
  unsigned n_moves = 0;

  if (key == NULL)
    return false;
  moves = g_strdup(text_of(record, "moves"));
  for (const char *p = moves; *p != '\0'; p++)
    n_moves += p == moves || *p == ' ';
  /* A bot that died out of turn was last asked one move earlier. */
  if (n_moves > 0 && (n_moves % 2 == 0) != (*key == 'x'))
    *(strrchr(moves, ' ') != NULL ? strrchr(moves, ' ') : moves) = '\0';

  if (holds(record, "detail"))
    put(stdout, "%s\n\n", text_of(record, "detail"));
  set_default(ctl, "bot", g_strdup(text_of(record, holds(record, spec_key) ? spec_key : key)));
  set_default(ctl, "rules", g_strdup(text_of(record, "rules")));
  set_default(ctl, "moves", g_steal_pointer(&moves));
  set_default(ctl, "seed", g_strdup_printf(U64, count_of(record, "seed")));
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  static const char *const passed[] = {"rules", "moves", "seed", "wrapper"};
  g_autoptr(GPtrArray) argv = g_ptr_array_new_null_terminated(8, g_free, TRUE);
  char *spec;
  uint64_t time;
  int status;

  if (ctl->n_args == 0 && flag(ctl, "bot") == NULL)
    return FAIL(error, USAGE, "Give a game that a bot lost, or --bot");
  if ((ctl->n_args > 0 && !take_game(ctl, error)) ||
      !parse_time("move-time", flag_or(ctl, "move-time", "1s"), &time, error) ||
      (spec = trial_spec(ctl, flag(ctl, "bot"), error)) == NULL)
    return false;

  g_ptr_array_add(argv, program_path("oxod-runner"));
  g_ptr_array_add(argv, g_strdup("debug"));
  g_ptr_array_add(argv, spec);
  g_ptr_array_add(argv, g_strdup_printf("move-time=" U64, time));
  for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
    if (flag(ctl, passed[i]) != NULL)
      g_ptr_array_add(argv, g_strconcat(passed[i], "=", flag(ctl, passed[i]), NULL));
  put(stdout, "Asking %s about %s after '%s'\n", spec, flag_or(ctl, "rules", "3x3"),
      flag_or(ctl, "moves", ""));
  if (!program_run((const char *const *) argv->pdata, NULL, &status, error))
    return false;
  if (status < 0)
    return FAIL(error, REFUSED, "It was killed by signal %d (%s): try --wrapper 'gdb --args'",
                -status, g_strsignal(-status));
  return status == 0 || FAIL_QUIETLY(error);
}

static const Flag flags[] = {
    {"wrapper", 0, "COMMAND", "Run the bot under this, such as 'gdb --args' or valgrind"},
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
