/* Load and faults, seeded. With `-m thorough` each trial runs at its full size. */
#include "inspect.h"
#include "oxo-interfaces.h"
#include "random-calls.h"

#define MAX_CLIENTS 200
#define RANDOM_CALLS_IN_A_ROUND 60

static unsigned size(unsigned full, unsigned brief)
{
  return g_test_thorough() ? full : brief;
}

static uint64_t count_results(void)
{
  GVariant *newest = call(ROOT, "Manager.ListGames",
                          "{'after-sequence': <0>, 'newest-first': <true>, 'limit': <1>}");

  return g_variant_n_children(newest) > 0 ? number(item(newest, 0), "sequence") : 0;
}

static void hang_up(GDBusConnection *connection)
{
  g_dbus_connection_close_sync(connection, NULL, NULL);
  g_object_unref(connection);
}

/* Starts a client that has asked for the daemon's signals, and has stopped reading them. */
static GSubprocess *spawn_deaf_subscriber(void)
{
  GSubprocess *monitor = spawn_shell("exec gdbus monitor -e -d org.oxod.Oxo1");
  char first;
  gssize n_read = g_input_stream_read(g_subprocess_get_stdout_pipe(monitor), &first, 1, NULL, NULL);

  g_assert_cmpint(n_read, ==, 1);
  g_subprocess_send_signal(monitor, SIGSTOP);
  return monitor;
}

static void test_open_games_keep_their_moves_despite_a_deaf_subscriber(void)
{
  unsigned games = size(100000, 1500);
  g_autoptr(GSubprocess) deaf = spawn_deaf_subscriber();

  rig_go_deaf();
  for (unsigned i = 0; i < games; i++) {
    const char *game = new_game("a", "b", "", "");

    call(game, "Game.Play", text("%u, 0", i % 3));
    rig_forget();
  }
  for (unsigned i = 0; i < games; i += 7) {
    const char *game = text(ROOT "/games/%u", i + 1);

    assert_text(show(call(game, "Game.ListMoves", "")), text("[(%u, 0)]", i % 3));
    rig_forget();
  }
  g_subprocess_force_exit(deaf);
  g_subprocess_wait(deaf, NULL, NULL);
  g_test_message("%u open games", games);
}

/* Each client plays a game of its own, while it has a Wait and an Analyze that never end. */
static void test_clients_that_vanish_leave_nothing_running(void)
{
  const char *endless = new_game("a", "b", "", "");
  unsigned n = size(MAX_CLIENTS, 40);
  GDBusConnection *clients[MAX_CLIENTS];
  const char *games[MAX_CLIENTS];

  for (unsigned i = 0; i < n; i++) {
    games[i] = new_game("a", "b", "2", "");
    clients[i] = rig_connect();
    send_call(clients[i], endless, "Game.Wait", "'end'");
    send_call(clients[i], ROOT, "Manager.Analyze",
              "'connect4', '', 'perfect', {'move-time': <600000>}");
    send_call(clients[i], games[i], "Game.Play", "0, 0");
  }
  for (unsigned i = 0; i < n; i++)
    send_call(clients[i], games[i], "Game.Play", "0, 1");
  for (unsigned i = 0; i < n; i++)
    send_call(clients[i], games[i], "Game.Play", "1, 1");
  UNTIL(count_signals("* GameOver *") == n);
  UNTIL(count_processes() > 0);

  for (unsigned i = 0; i < n; i++)
    hang_up(clients[i]);
  UNTIL(count_processes() == 0);
  assert_text(show(call(SCORES, "Scoreboard.GetScore", "'a', ''")), text("(%u, 0, 0)", n));
  g_test_message("%u clients, each of which vanished inside Wait and Analyze", n);
}

/* Plays the person's side, always on the first free cell. */
static void play_to_the_end(const char *game)
{
  for (;;) {
    const char *state = show(call(game, "Game.Wait", "''"));
    GVariant *cell;

    if (!g_str_equal(state, "('in-progress', 'O')"))
      return;
    cell = item(call(game, "Game.ListLegalMoves", ""), 0);
    call(game, "Game.Play", text("%s, %s", show(item(cell, 0)), show(item(cell, 1))));
  }
}

static void test_many_games_against_a_bot_share_a_few_runners(void)
{
  static const char *const forfeits[] = {"crash", "time", "memory", "illegal-move"};
  unsigned games = size(10000, 300);

  rig_go_deaf();
  for (unsigned i = 0; i < games; i++) {
    new_game("bot:random", "a", "", "'move-time': <0>");
    rig_forget();
  }
  g_assert_cmpuint(count_processes(), <=, 2 * g_get_num_processors() + 16);

  for (unsigned id = 1; id <= games; id++) {
    play_to_the_end(text(ROOT "/games/%u", id));
    rig_forget();
  }
  g_assert_cmpuint(count_results(), ==, games);
  for (size_t i = 0; i < G_N_ELEMENTS(forfeits); i++)
    assert_text(show(call(ROOT, "Manager.ListGames", text("{'reason': <'%s'>}", forfeits[i]))),
                "[]");
  g_test_message("%u games against a bot, all open at once", games);
}

/* Kills a process of that generation, and starts the daemon again if it was the one. Returns false
 * if there was none to kill. */
static bool kill_one_of(Generation generation)
{
  int pid = rig_pid();

  if (generation == DAEMON) {
    rig_stop(SIGKILL);
    rig_start();
    return true;
  }
  for (Generation reached = DAEMON; reached < generation; reached++) {
    g_autoptr(GArray) children = children_of(pid);

    if (children->len == 0)
      return false;
    pid = g_array_index(children, int, roll(children->len));
  }
  return kill(pid, SIGKILL) == 0;
}

static bool has_killed_enough(const unsigned *kills)
{
  bool some_of_each = kills[DAEMON] > 0 && kills[RUNNERS] > 0 && kills[BOTS] > 0;

  return some_of_each && kills[DAEMON] + kills[RUNNERS] + kills[BOTS] >= size(200, 15);
}

/* Checks that the store, the scoreboard and the logger each have every game of the report once. */
static void assert_counted_once(GVariant *report)
{
  GVariant *pair = item(entry(report, "pairs"), 0);
  uint64_t played = number(report, "played");

  g_assert_cmpuint(count_results(), ==, played);
  assert_text(show(call(SCORES, "Scoreboard.GetScore", "'bot:random', ''")),
              text("(" U64 ", " U64 ", " U64 ")", number(pair, "wins"), number(pair, "losses"),
                   number(pair, "draws")));
  assert_logged(played);
  shell(0, "oxoctl export --match 1 | cmp - " GAME_LOG);
  assert_text(ask_store("pragma integrity_check"), "ok\n");
}

/* The game's moves leave out the last column, so that no line of 100 is ever made. */
static void test_kills_lose_nothing_and_count_nothing_twice(void)
{
  const char *game = new_game("a", "b", "100", "");
  const char *match = new_match("bot:random | bot:greedy", "connect4",
                                "'games': <0>, 'isolation': <'process'>, 'move-time': <0>");
  unsigned kills[BOTS + 1] = {0};
  unsigned moves = 0;
  uint64_t played = 0;
  GVariant *report;

  rig_go_deaf();
  while (!has_killed_enough(kills)) {
    Generation victim = roll(G_N_ELEMENTS(kills));

    for (unsigned n = roll(40); n > 0; n--) {
      call(game, "Game.PlayAt", text("%u, %u, %u", moves + 1, moves / 99, moves % 99));
      moves++;
    }
    played = count_played(match);
    if (kill_one_of(victim))
      kills[victim]++;

    assert_property(game, "MoveCount", text("%u", moves));
    g_assert_cmpuint(count_played(match), >=, played);
    if (is_in_state(match, "paused"))
      call(match, "Match.Resume", "");
    UNTIL(count_played(match) > played || is_in_state(match, "paused"));
    g_assert_cmpuint(count_played(match), >=, played);
  }

  call(match, "Match.Cancel", "");
  report = finish_match(match);
  g_assert_cmpuint(number(report, "played"), >, 0);
  g_assert_cmpuint(count_ended_by(report, "crash"), <=, kills[BOTS]);
  assert_counted_once(report);
  g_test_message("killed the daemon %u times, a runner %u and a bot %u; %u moves and " U64
                 " results kept",
                 kills[DAEMON], kills[RUNNERS], kills[BOTS], moves, number(report, "played"));
}

static const char *either(const char *one, const char *other)
{
  return roll(2) == 0 ? one : other;
}

/* Makes an object of each kind, calls them at random, and ends those that are still going. */
static void play_a_random_round(void)
{
  const char *joined = new_game(either("a", "bot:random"), "", "3x4,gravity", "");
  const char *seat = show(call(joined, "Game.Join", "'b'"));
  const char *plain = new_game("a", either("b", "bot:greedy"), "", "'move-time': <20>");
  const char *match = new_match("bot:random | bot:greedy", "", "'games': <200>");

  for (int n_calls = 0; n_calls < RANDOM_CALLS_IN_A_ROUND; n_calls += 5) {
    const char *game = plain;

    if (roll(4) == 0)
      game = text(ROOT "/games/%u", roll(500));
    call_at_random(&oxo_manager_interface, ROOT);
    call_at_random(&oxo_game_interface, game);
    call_at_random(&oxo_seat_interface, seat);
    call_at_random(&oxo_match_interface, match);
    call_at_random(&oxo_scoreboard_interface, SCORES);
  }
  try_call(match, "Match.Cancel", "", NULL);
  try_call(plain, "Game.Abort", "", NULL);
  try_call(joined, "Game.Abort", "", NULL);
  rig_forget();
}

static void test_random_calls_get_answers(void)
{
  unsigned rounds = size(500, 50);

  rig_go_deaf();
  for (unsigned round = 0; round < rounds; round++)
    play_a_random_round();
  assert_text(show(call(new_game("a", "b", "1", ""), "Game.Play", "0, 0")), "won");
  g_test_message("%u random calls", RANDOM_CALLS_IN_A_ROUND * rounds);
}

/* The bot `threat` plays only four to six in a row, with no gravity or misere, and is left out of
 * the rest. No other bot may be. */
static void test_no_bundled_bot_forfeits(void)
{
  enum {
    PAIRINGS_OF_FOUR = 6,
    PAIRINGS_OF_FIVE = 10
  };
  static const struct {
    const char *rules;
    unsigned pairings;
  } matches[] = {
      {"3", PAIRINGS_OF_FOUR},           {"4,k=3,misere", PAIRINGS_OF_FOUR},
      {"connect4", PAIRINGS_OF_FOUR},    {"1x9,k=3", PAIRINGS_OF_FOUR},
      {"6,k=4,exact", PAIRINGS_OF_FIVE}, {"gomoku", PAIRINGS_OF_FIVE},
      {"renju", PAIRINGS_OF_FIVE},       {"9,caro", PAIRINGS_OF_FIVE},
      {"4", PAIRINGS_OF_FIVE},           {"20x9,k=6", PAIRINGS_OF_FIVE},
  };
  unsigned games_each = size(14, 1);
  const char *options = text("'games': <%u>, 'move-time': <%u>, 'margin': <%u>, "
                             "'random-plies': <1>, 'exclude-bad-bots': <true>",
                             games_each, size(20, 2), size(100, 20000));
  uint64_t games = 0;

  rig_go_deaf();
  for (size_t i = 0; i < G_N_ELEMENTS(matches); i++) {
    GVariant *report = finish_match(new_match(
        "bot:best | bot:mcts | bot:greedy | bot:threat | bot:random", matches[i].rules, options));
    unsigned wanted = matches[i].pairings * games_each;

    if (number(report, "played") != wanted)
      FAIL("wanted %u games in %.4000s", wanted, show(report));
    assert_no_forfeits(report);
    games += wanted;
  }
  g_test_message(U64 " games of the bundled bots, with no forfeit", games);
}

typedef struct {
  uint64_t resident_kib;
  unsigned descriptors; /* but for the two that each of its processes takes */
} Usage;

/* Makes random calls for five minutes, and lets the daemon come to rest. */
static Usage soak(void)
{
  int64_t end = g_get_monotonic_time() + 5 * G_TIME_SPAN_MINUTE;
  Usage usage;

  while (g_get_monotonic_time() < end)
    play_a_random_round();

  /* A new connection, since the old one's abandoned calls are rightly still waited on. */
  hang_up(rig.connection);
  rig.connection = rig_connect();
  /* A random call may have started a match that goes on. */
  end = g_get_monotonic_time() + 30 * G_TIME_SPAN_SECOND;
  UNTIL(count_processes() == 0 || g_get_monotonic_time() > end);

  usage = (Usage){.resident_kib = status_of(rig_pid(), "VmRSS"),
                  .descriptors = count_descriptors() - 2 * count_processes()};
  g_test_message(U64 " KiB and %u descriptors after " U64 " results", usage.resident_kib,
                 usage.descriptors, count_results());
  return usage;
}

/* The second half may use no more than the first, give or take what caches hold. */
static void test_memory_and_descriptors_stay_flat(void)
{
  Usage first, second;

  rig_go_deaf();
  first = soak();
  second = soak();
  g_assert_cmpuint(second.resident_kib, <=, first.resident_kib + 2048);
  g_assert_cmpuint(second.descriptors, <=, first.descriptors + 2);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/stress/open-games-keep-their-moves-despite-a-deaf-subscriber",
           test_open_games_keep_their_moves_despite_a_deaf_subscriber);
  add_test("/stress/clients-that-vanish-leave-nothing-running",
           test_clients_that_vanish_leave_nothing_running);
  add_test("/stress/many-games-against-a-bot-share-a-few-runners",
           test_many_games_against_a_bot_share_a_few_runners);
  add_test("/stress/kills-lose-nothing-and-count-nothing-twice",
           test_kills_lose_nothing_and_count_nothing_twice);
  add_test("/stress/random-calls-get-answers", test_random_calls_get_answers);
  add_test("/stress/no-bundled-bot-forfeits", test_no_bundled_bot_forfeits);
  if (g_test_thorough())
    add_test("/stress/memory-and-descriptors-stay-flat", test_memory_and_descriptors_stay_flat);
  return g_test_run();
}
