/* Has oxod-runner ask one bot about one position, in the foreground. The flags say which. If a game
 * is given, its record fills in the flags that were left out. */
#include "oxoctl/verbs/verbs.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/duration.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/moves.h"
#include "oxoctl/players.h"
#include "oxoctl/program.h"
#include "oxoctl/ui/print.h"

/* The record's key, "x" or "o", for the bot that lost a game off the board. */
static const char *loser_key(GVariant *record, GError **error)
{
  const char *winner = dict_text(record, "winner");
  const char *key = *winner == 'X' ? "o" : "x";
  bool lost_off_board = *winner != '\0' && !g_str_equal(dict_text(record, "reason"), "line");

  if (!lost_off_board || bot_prefix(dict_text(record, key)) == NULL)
    return FAIL_NULL(error, REFUSED,
                     "No bot forfeited or resigned game " U64
                     ": for any position, use --bot, --rules and --moves",
                     dict_count(record, "id"));
  if (dict_has(record, "opener") && strstr(dict_text(record, "choices"), "take") == NULL)
    return FAIL_NULL(error, REFUSED,
                     "Game " U64 " was lost while the sides were being chosen, which debug cannot "
                     "repeat: try `oxoctl plugin check`, or give an engine an @transcript",
                     dict_count(record, "id"));
  return key;
}

static void set_default_count(Ctl *ctl, const char *name, uint64_t count)
{
  g_autofree char *text = g_strdup_printf(U64, count);

  flags_set_default(ctl, name, text);
}

/* A shard may come from anyone, and its players could be any command. */
static bool confine_if_merged(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(GVariant) match = bus_get_properties(ctl, path, "Match", error);

  if (match == NULL)
    return false;
  if (dict_boolean(match, "HandedIn", false))
    flags_set_default(ctl, "isolation", "sandbox");
  return true;
}

/* A bot that was not trusted to play is not trusted to be debugged. */
static bool take_confinement(Ctl *ctl, GVariant *record, GError **error)
{
  bool in_match = dict_has(record, "match");
  g_autofree char *path = in_match ? object_path_of_match(dict_count(record, "match"))
                                   : object_path_of_game(dict_count(record, "id"));
  g_autoptr(GVariant) options = NULL;

  /* An imported game has no sequence. Its players are whatever its file said, which could be any
   * command. */
  if (!dict_has(record, "sequence") && !flags_has(ctl, "bot"))
    return FAIL(error, REFUSED,
                "Game " U64 " was imported, and not played here: say whom to ask with --bot",
                dict_count(record, "id"));
  if (in_match) {
    if (!confine_if_merged(ctl, path, error))
      return false;
  }
  options = bus_call_one(ctl, path, in_match ? "Match.GetOptions" : "Game.GetOptions", NULL, error);
  if (options == NULL)
    return false;
  if (g_str_equal(dict_text(options, "format"), "tune") && !flags_has(ctl, "bot"))
    return FAIL(error, REFUSED,
                "Game " U64 " is of a tune, whose bots' options change: give the bot with those of "
                "this game as --bot\n%s",
                dict_count(record, "id"), dict_text(record, "detail"));
  if (dict_has(options, "isolation"))
    flags_set_default(ctl, "isolation", dict_text(options, "isolation"));
  if (dict_has(options, "memory"))
    set_default_count(ctl, "memory", dict_count(options, "memory"));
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
  if (is_sandboxed(ctl) && flags_has(ctl, "wrapper"))
    return FAIL(error, USAGE,
                "A wrapper cannot run in the sandbox. If you trust this bot with your files, add "
                "--isolation process");
  return true;
}

/* Only the rules know whose turn it is, and any analysis says. If none can be had, it is `mark`'s.
 */
static bool is_to_move_at_end(Ctl *ctl, GVariant *record, char mark)
{
  g_autoptr(GVariant) analysis =
      bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.Analyze",
                   g_variant_new_parsed("(%s, %s, 'bot:random', @a{sv} {})",
                                        dict_text(record, "rules"), dict_text(record, "moves")),
                   NULL);

  return analysis == NULL || *dict_text(analysis, "turn") == mark;
}

/* The position that the loser was last asked about. If it died out of turn, that was the one before
 * its last move. */
static char *moves_last_asked(Ctl *ctl, GVariant *record, char loser)
{
  g_auto(GStrv) moves = g_strsplit(dict_text(record, "moves"), " ", -1);

  if (is_to_move_at_end(ctl, record, loser))
    return g_strjoinv(" ", moves);
  for (unsigned number = g_strv_length(moves); number > 0; number--) {
    g_clear_pointer(&moves[number - 1], g_free);
    if (moves_mover(record, number) == loser)
      break;
  }
  return g_strjoinv(" ", moves);
}

static bool take_game(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  g_autoptr(GVariant) record = NULL;
  g_autofree char *spec_key = NULL;
  g_autofree char *moves = NULL;
  const char *key;

  if (path == NULL)
    return false;
  record = bus_call_one(ctl, path, "Game.GetRecord", NULL, error);
  if (record == NULL)
    return false;
  key = loser_key(record, error);
  if (key == NULL)
    return false;
  if (!take_confinement(ctl, record, error))
    return false;

  if (dict_has(record, "detail"))
    print_to(stdout, "%s\n\n", dict_text(record, "detail"));
  spec_key = g_strconcat(key, "-spec", NULL);
  moves = moves_last_asked(ctl, record, g_ascii_toupper(*key));
  flags_set_default(ctl, "bot", dict_text(record, dict_has(record, spec_key) ? spec_key : key));
  flags_set_default(ctl, "rules", dict_text(record, "rules"));
  flags_set_default(ctl, "moves", moves);
  set_default_count(ctl, "seed", dict_count(record, "seed"));
  return true;
}

static GPtrArray *make_argv(const Ctl *ctl, const char *spec, uint64_t move_time_ms)
{
  static const char *const passed[] = {"rules", "moves", "seed", "wrapper", "memory"};
  GPtrArray *argv = g_ptr_array_new_with_free_func(g_free);

  g_ptr_array_add(argv, program_path("oxod-runner"));
  g_ptr_array_add(argv, g_strdup("debug"));
  g_ptr_array_add(argv, g_strdup(spec));
  g_ptr_array_add(argv, g_strdup_printf("move-time=" U64, move_time_ms));
  for (size_t i = 0; i < G_N_ELEMENTS(passed); i++)
    if (flags_has(ctl, passed[i]))
      g_ptr_array_add(argv, g_strconcat(passed[i], "=", flags_get(ctl, passed[i]), NULL));
  if (is_sandboxed(ctl))
    g_ptr_array_add(argv, g_strdup("sandbox"));
  g_ptr_array_add(argv, NULL);
  return argv;
}

static bool ask_bot(const Ctl *ctl, const char *spec, uint64_t move_time_ms, GError **error)
{
  g_autoptr(GPtrArray) argv = make_argv(ctl, spec, move_time_ms);
  int status;

  print_to(stdout, "Asking %s%s about %s after '%s'\n", spec,
           is_sandboxed(ctl) ? ", in the sandbox," : "", flags_get_or(ctl, "rules", "3x3"),
           flags_get_or(ctl, "moves", ""));
  if (!program_run((const char *const *) argv->pdata, NULL, &status, error))
    return false;
  if (status < 0)
    return FAIL(error, REFUSED, "It was killed by signal %d (%s): try --wrapper 'gdb --args'",
                -status, g_strsignal(-status));
  if (status != 0)
    return FAIL_QUIETLY(error, REFUSED);
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *spec = NULL;
  uint64_t move_time_ms;

  if (ctl->n_args > 0) {
    if (!take_game(ctl, error))
      return false;
  } else if (!flags_has(ctl, "bot")) {
    return FAIL(error, USAGE, "Give a game that a bot lost, or --bot");
  }
  if (!check_isolation(ctl, error))
    return false;
  if (!duration_parse("move-time", flags_get_or(ctl, "move-time", "1s"), &move_time_ms, error))
    return false;
  spec = players_trial_spec(ctl, flags_get(ctl, "bot"), error);
  if (spec == NULL)
    return false;
  return ask_bot(ctl, spec, move_time_ms, error);
}

static const Flag flags[] = {
    {.name = "wrapper",
     .value = "COMMAND",
     .help = "Run the bot under this, such as 'gdb --args' or valgrind"},
    {.name = "isolation",
     .value = "KIND",
     .help = "sandbox, or process for none; by default as in the game"},
    {.name = "bot", .value = "BOT", .help = "This bot, in place of the one that lost"},
    {.name = "moves", .value = "MOVES", .help = "This position"},
    {.name = "seed", .value = "N", .help = "This game's seed"},
    {.name = "move-time",
     .letter = 't',
     .value = "TIME",
     .help = "The time that the bot is told it has (1s)"},
    {0},
};

const Verb debug_verb = {
    .name = "debug",
    .usage = "[GAME]",
    .summary = "Run the bot that lost on the same position, in the foreground",
    .run = run,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_RULES,
    .flags = flags,
};
