#include "runner/tools/check-strategy.h"

#include "base/error.h"
#include "host/rules-lookup.h"
#include "records/swap.h"
#include "rules/notation.h"
#include "runner/drivers/start.h"
#include "runner/now.h"

#define QUICK_MS 20
#define STRICT_MS 200
#define SEEDED_NODES 2000
#define GAME_PLIES 24
#define MAX_MISSES 50 /* random moves in a row that would end the game */
#define GROWTH_US G_TIME_SPAN_SECOND
#define GROWTH_MOVES 2000
#define GROWTH_BYTES (1 << 20)
#define CLOSE_US (450 * G_TIME_SPAN_MILLISECOND)

static const char *const usual_rules[] = {
    "3x3",           "4x4,k=3",     "5x3,k=3", "3x5,k=3",  "1x6,k=3", "4x4,k=3,misere",
    "6x6,k=4,exact", "connect4",    "gomoku",  "standard", "renju",   "caro",
    "20x20,k=5",     "100x100,k=5", NULL,
};

static const char *const usual_games[] = {"vanishing", "reversi",  "qubic",
                                          "connect6",  "ultimate", NULL};

typedef struct {
  const OxoTool *tool;
  bool plays_game_plugins;
  OxoRandom random;
  OxoDriver *driver;
  OxoGame *game; /* if a check fails, the position at fault */
  OxoReply reply;
  bool garbled; /* a comment of its had to be repaired */
  unsigned n_moves;
  const char *note;
} Bench;

static void on_said(const char *text, void *bench)
{
  ((Bench *) bench)->garbled |= strstr(text, "\xef\xbf\xbd") != NULL;
}

static bool start(Bench *bench, const OxoBot *model, GError **error)
{
  g_autoptr(OxoBot) bot = oxo_tool_bot(bench->tool, model, oxo_game_rules(bench->game), error);

  if (bot == NULL)
    return false;
  g_clear_pointer(&bench->driver, oxo_driver_free);
  bench->driver = oxo_start_driver(bot, oxo_game_rules(bench->game), true, error);
  if (bench->driver == NULL)
    return false;
  bench->driver->observer = (OxoDriverObserver){.said = on_said, .data = bench};
  return true;
}

/* Asks for a move, and leaves the position as it was. */
static bool ask(Bench *bench, bool new_game, GError **error)
{
  const OxoBot *bot = bench->driver->bot;
  OxoRequest request = {.game = bench->game,
                        .seed = bench->tool->seed,
                        .left = (int64_t) bot->control.game_time * 1000};

  bench->n_moves++;
  if (!oxo_driver_prepare(bench->driver, bench->game, new_game, error))
    return false;
  request.asked = oxo_now();
  if (oxo_driver_move(bench->driver, &request, &bench->reply, error) != OXO_MOVE_ANSWERED)
    return false;
  if (bench->reply.reason == OXO_REASON_NONE)
    oxo_game_undo(bench->game);

  if (bench->garbled && bot->kind != OXO_PLAYER_ENGINE)
    return OXO_BLAME(error, CRASH, "its comment is not UTF-8, or holds control characters");
  return true;
}

/* Adds up to `plies` random moves that do not end the game. */
static void wander(Bench *bench, unsigned plies)
{
  for (unsigned misses = 0; plies > 0 && misses < MAX_MISSES;) {
    uint32_t n_legal;
    const OxoMove *legal = oxo_game_legal(bench->game, &n_legal);

    oxo_game_play(bench->game, legal[oxo_random_below(&bench->random, n_legal)]);
    if (oxo_game_is_over(bench->game)) {
      oxo_game_undo(bench->game);
      misses++;
    } else {
      plies--;
      misses = 0;
    }
  }
}

static void set_up(Bench *bench, unsigned plies)
{
  oxo_game_reset(bench->game);
  wander(bench, plies);
}

static bool ask_to_swap(Bench *bench, unsigned n_stones, GError **error)
{
  OxoRequest request = {.game = bench->game, .seed = bench->tool->seed};
  OxoSwapCall call = oxo_swap_call_for(n_stones);

  if (!oxo_driver_prepare(bench->driver, bench->game, true, error))
    return false;
  request.asked = oxo_now();
  return oxo_driver_swap(bench->driver, &request, &call, &bench->reply, error) == OXO_MOVE_ANSWERED;
}

/* An engine that does not know SWAP2BOARD may not answer it at all, so only plugins are asked. */
static bool check_swaps(Bench *bench, GError **error)
{
  /* The stones that are on the board, and those that may be set. */
  static const unsigned requests[][2] = {{0, 3}, {3, 2}, {5, 0}, {0, 1}, {1, 0}};
  const OxoOptions options = {.opening_rule = OXO_OPENING_SWAP2};

  if (bench->tool->spec->kind == OXO_PLAYER_ENGINE ||
      !oxo_swap_check_options(&options, oxo_game_rules(bench->game), NULL))
    return true;
  for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
    set_up(bench, requests[i][0]);
    if (!ask_to_swap(bench, requests[i][1], error)) {
      g_prefix_error(error, "in swap(), ");
      return false;
    }
  }
  return true;
}

static bool check_games(Bench *bench, GError **error)
{
  OxoGame *game = bench->game;

  for (unsigned side = 0; side < 2; side++) {
    set_up(bench, side);
    for (unsigned ply = 0; ply < GAME_PLIES / 2 && oxo_game_turn(game) != OXO_MARK_NONE; ply += 2) {
      if (!ask(bench, ply == 0, error))
        return false;
      if (bench->reply.reason != OXO_REASON_NONE)
        continue;
      oxo_game_play(game, bench->reply.move);
      if (oxo_game_turn(game) != OXO_MARK_NONE)
        wander(bench, 1);
    }
  }
  return check_swaps(bench, error);
}

static bool check_full(Bench *bench, GError **error)
{
  const OxoRules *rules = oxo_game_rules(bench->game);
  unsigned cells = MIN(oxo_rules_cells(rules), oxo_rules_max_moves(rules));

  for (unsigned empty = 1; empty <= 4; empty++) {
    set_up(bench, cells - MIN(empty, cells));
    if (!ask(bench, true, error))
      return false;
  }
  return true;
}

static bool check_jumps(Bench *bench, GError **error)
{
  for (int i = 0; i < 6; i++) {
    set_up(bench,
           oxo_random_below(&bench->random, MIN(oxo_rules_cells(oxo_game_rules(bench->game)), 60)));
    if (!ask(bench, false, error))
      return false;
  }
  return true;
}

static bool check_time(Bench *bench, GError **error)
{
  OxoBot model = oxo_tool_model(bench->tool, STRICT_MS);

  model.control.margin = OXO_DEFAULT_MARGIN;
  set_up(bench, 2);
  if (!start(bench, &model, error))
    return false;
  return ask(bench, true, error);
}

static bool check_seed(Bench *bench, GError **error)
{
  OxoBot model = oxo_tool_model(bench->tool, STRICT_MS);
  OxoRandom origin = bench->random;
  OxoReply first[4];

  if (bench->tool->spec->kind == OXO_PLAYER_ENGINE) {
    bench->note = "the protocol gives an engine no seed";
    return true;
  }
  model.nodes = SEEDED_NODES;
  for (int run = 0; run < 2; run++) {
    bench->random = origin;
    if (!start(bench, &model, error))
      return false;
    for (unsigned i = 0; i < G_N_ELEMENTS(first); i++) {
      set_up(bench, i);
      if (!ask(bench, true, error))
        return false;
      if (run == 0)
        first[i] = bench->reply;
      if (MAX(first[i].used, bench->reply.used) > STRICT_MS * 1000 / 4) {
        bench->note =
            "it thinks by the clock, so its games will not repeat; it could heed setup->nodes";
        return true;
      }
      if (first[i].move != bench->reply.move)
        return OXO_BLAME(error, CRASH,
                         "it chose differently the second time: draw from turn->random alone");
    }
  }
  return true;
}

/* One position again and again, so that a table which fills up is not taken for a leak. */
static bool check_memory(Bench *bench, GError **error)
{
  uint64_t resident[3];

  set_up(bench, 2);
  for (size_t stage = 0; stage < G_N_ELEMENTS(resident); stage++) {
    int64_t deadline = g_get_monotonic_time() + GROWTH_US / 3;

    for (int i = 0; i < GROWTH_MOVES && (i < 3 || g_get_monotonic_time() < deadline); i++)
      if (!ask(bench, true, error))
        return false;
    resident[stage] = oxo_driver_resident(bench->driver);
  }
  if (resident[1] >= resident[0] + GROWTH_BYTES && resident[2] >= resident[1] + GROWTH_BYTES)
    return OXO_BLAME(
        error, MEMORY,
        "it grew from %.1f to %.1f to %.1f MiB on one position: free what each move allocates",
        (double) resident[0] / (1 << 20), (double) resident[1] / (1 << 20),
        (double) resident[2] / (1 << 20));
  return true;
}

static bool check_close(Bench *bench, GError **error)
{
  int64_t began = g_get_monotonic_time();

  g_clear_pointer(&bench->driver, oxo_driver_free);
  if (g_get_monotonic_time() - began >= CLOSE_US)
    return OXO_BLAME(error, TIME,
                     "it had not ended half a second after it was told to, and was killed");
  return true;
}

static const struct {
  const char *name;
  bool (*run)(Bench *bench, GError **error);
  bool once;  /* on one set of rules alone, since it is slow */
  bool vital; /* a bot that fails it would fail the rest in the same way */
} checks[] = {
    {.name = "legal moves", .run = check_games, .vital = true},
    {.name = "nearly full boards", .run = check_full},
    {.name = "positions that it has not seen built up", .run = check_jumps},
    {.name = "time limits", .run = check_time},
    {.name = "the same moves from the same seed", .run = check_seed, .once = true},
    {.name = "growing memory", .run = check_memory, .once = true},
    {.name = "stopping", .run = check_close, .once = true},
};

static void report_failure(const Bench *bench, const char *check, const GError *error)
{
  const OxoGame *game = bench->game;
  g_autofree char *moves =
      oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), oxo_game_n_moves(game));
  g_autofree char *spec = g_shell_quote(bench->tool->spec_text);
  char rules[OXO_RULES_NAME_SIZE];

  oxo_rules_name(oxo_game_rules(game), rules);
  oxo_tool_report("FAIL", check,
                  "%s\nposition: %s, %s%s\nrepeat: oxoctl debug --bot %s --rules %s --moves '%s' "
                  "--seed %" G_GUINT64_FORMAT "%s",
                  error->message, rules, oxo_game_n_moves(game) > 0 ? "after " : "the empty board",
                  moves, spec, rules, moves, bench->tool->seed,
                  bench->tool->isolation == OXO_ISOLATION_SANDBOX ? " --isolation sandbox" : "");
}

static bool start_on(Bench *bench, const char *text, GError **error)
{
  OxoBot model = oxo_tool_model(bench->tool, QUICK_MS);
  OxoRules rules;

  if (!oxo_rules_look_up(text, &rules, error))
    return false;
  g_clear_pointer(&bench->driver, oxo_driver_free);
  oxo_game_free(bench->game);
  bench->game = oxo_game_new(&rules);
  bench->garbled = false;
  return start(bench, &model, error);
}

static bool is_refusal(const GError *error)
{
  return g_error_matches(error, OXO_ERROR, OXO_ERROR_UNSUPPORTED) ||
         g_error_matches(error, OXO_FAULT, OXO_FAULT_REFUSED_BOARD);
}

static char **list_candidates(const Bench *bench)
{
  g_autoptr(GStrvBuilder) list = g_strv_builder_new();

  if (bench->tool->rules != NULL) {
    g_strv_builder_add(list, bench->tool->rules);
  } else if (bench->tool->spec->protocol == OXO_PROTOCOL_CODINGAME) {
    g_strv_builder_add(list, "ultimate,count");
  } else {
    if (bench->plays_game_plugins)
      g_strv_builder_addv(list, (const char **) usual_games);
    g_strv_builder_addv(list, (const char **) usual_rules);
  }
  return g_strv_builder_end(list);
}

static GPtrArray *find_rules(Bench *bench)
{
  g_auto(GStrv) candidates = list_candidates(bench);
  g_autoptr(GPtrArray) taken = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  g_autoptr(GError) error = NULL;
  g_autofree char *list = NULL;

  for (char **rules = candidates; *rules != NULL; rules++) {
    OxoRules unused;

    g_clear_error(&error);
    if (!oxo_rules_look_up(*rules, &unused, &error))
      continue; /* a game plugin that is missing or broken is not the bot's affair */
    if (start_on(bench, *rules, &error)) {
      g_clear_pointer(&bench->driver, oxo_driver_kill); /* its end is checked later, and once */
      g_ptr_array_add(taken, g_strdup(*rules));
    } else if (!is_refusal(error)) {
      report_failure(bench, "starts", error);
      return NULL;
    }
  }
  if (taken->len == 0) {
    g_assert(error != NULL); /* there is always a candidate */
    oxo_tool_report("FAIL", "starts", "%s\nname rules that it plays with --rules", error->message);
    return NULL;
  }
  list = g_strjoinv("  ", (char **) taken->pdata);
  oxo_tool_report("ok", "starts", "on %s", list);
  return g_steal_pointer(&taken);
}

static bool run_check_on(Bench *bench, size_t index, const char *rules, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (!start_on(bench, rules, error))
    return false;
  if (checks[index].run(bench, &cause))
    return true;
  if (is_refusal(cause) && bench->tool->spec->protocol == OXO_PROTOCOL_CODINGAME)
    bench->note = "not tried, since a CodinGame bot cannot be sent a position";
  if (is_refusal(cause)) /* or it started again with other limits, and will not play with those */
    return true;
  g_propagate_error(error, g_steal_pointer(&cause));
  return false;
}

static bool run_check(Bench *bench, size_t index, const GPtrArray *rules)
{
  g_autoptr(GError) error = NULL;
  unsigned first = 0, last = rules->len - 1;

  /* The last rules, which are the most demanding; but not the largest board, if there is another.
   */
  if (checks[index].once) {
    if (last > 0 && g_str_has_prefix(rules->pdata[last], "100"))
      last--;
    first = last;
  }

  bench->n_moves = 0;
  bench->note = NULL;
  for (unsigned i = first; i <= last; i++) {
    if (!run_check_on(bench, index, rules->pdata[i], &error)) {
      report_failure(bench, checks[index].name, error);
      return false;
    }
    g_clear_pointer(&bench->driver, oxo_driver_kill);
  }
  if (bench->note != NULL)
    oxo_tool_report("note", checks[index].name, "%s", bench->note);
  else if (bench->n_moves > 0)
    oxo_tool_report("ok", checks[index].name, "%u moves", bench->n_moves);
  else
    oxo_tool_report("ok", checks[index].name, "in time");
  return true;
}

static bool run_checks(Bench *bench)
{
  g_autoptr(GPtrArray) rules = find_rules(bench);
  bool all_passed = true;

  if (rules == NULL)
    return false;
  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
    if (run_check(bench, i, rules))
      continue;
    all_passed = false;
    if (checks[i].vital)
      break;
  }
  return all_passed;
}

int oxo_check_strategy(const OxoTool *tool, bool plays_game_plugins)
{
  Bench bench = {
      .tool = tool, .plays_game_plugins = plays_game_plugins, .random = {.state = tool->seed}};
  bool passed;

  /* The bot is in a process of its own, and waiting for it reads the clock often enough. */
  oxo_now_init();
  oxo_now_watch(true);
  passed = run_checks(&bench);
  g_clear_pointer(&bench.driver, oxo_driver_free);
  oxo_game_free(bench.game);
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
