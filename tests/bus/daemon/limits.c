/* Nobody can take all that there is: the limits of docs/limits.md, memory and descriptors. */
#include "inspect.h"
#include "oxo-interfaces.h"

#include <sys/resource.h>

#define MAX_ANALYSES 256
#define MAX_WAITS_FOR_A_CALLER 10000
#define MAX_MATCHES 64
#define MAX_RUNNERS 256
#define MAX_TIMED_GAMES_ON_100X100 2000
#define MIB 1024 /* in KiB, as /proc gives sizes */

static void test_a_text_that_is_too_long_is_refused(void)
{
  const char *seat = show(call(new_game("", "b", "", ""), "Game.Join", "'a'"));
  g_autofree char *huge = g_strnfill(200000, 'a');

  assert_refused(seat, "Seat.Say", text("'%s'", huge),
                 "LimitExceeded: Say takes at most 1024 bytes");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'b', '%s', {}", huge),
                 "LimitExceeded: Rules may be at most 256 bytes long");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'bot:%s', '', {}", huge),
                 "LimitExceeded: A bot and its options may be at most 8192 bytes");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'b', '', {'moves': <'%s'>}", huge),
                 "LimitExceeded: moves may be at most 160000 bytes");
  assert_refused(ROOT, "Manager.NewGame", text("'a', 'b', '', {'tag': <'%s'>}", huge),
                 "LimitExceeded: tag may be at most *");
}

/* One connection's calls are taken in order, so after this reply the daemon has had them all. */
static void catch_up_with(GDBusConnection *connection)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      connection, "org.oxod.Oxo1", ROOT, oxo_manager_interface.name, "ListMatches",
      g_variant_new("(a{sv})", NULL), NULL, G_DBUS_CALL_FLAGS_NONE, G_MAXINT, NULL, &error);

  g_assert_no_error(error);
}

/* A game of one move, which needs a runner of the pool. */
static GVariant *play_shortest_game(void)
{
  return finish_game(new_game("bot:random", "bot:random", "1", "'move-time': <0>"));
}

static void test_analyses_are_bounded_and_leave_room_for_games(void)
{
  g_autoptr(GDBusConnection) greedy = rig_connect();

  for (int i = 0; i < MAX_ANALYSES; i++)
    send_call(greedy, ROOT, "Manager.Analyze",
              "'connect4', '', 'perfect', {'move-time': <600000>}");
  catch_up_with(greedy);
  assert_refused(ROOT, "Manager.Analyze", "'3', '', 'perfect', {}",
                 "LimitExceeded: 256 hints and analyses are under way: *");
  assert_field(play_shortest_game(), "reason", "line");
  g_dbus_connection_close_sync(greedy, NULL, NULL);
}

static void test_one_caller_s_waits_are_bounded(void)
{
  const char *game = new_game("a", "b", "", "");

  for (int i = 0; i < MAX_WAITS_FOR_A_CALLER; i++)
    send_call(rig.connection, game, "Game.Wait", "'end'");
  assert_refused(game, "Game.Wait", "'end'",
                 "LimitExceeded: Too many calls are waiting (10000 for one caller, *");
  call(game, "Game.Abort", "");
}

/* The players of a match in which no game ends. */
static const char *sleeper_and_random(void)
{
  return text("%s | bot:random", rogue("do=sleep,ms=100000"));
}

static void test_matches_under_way_are_bounded(void)
{
  const char *options = "'move-time': <0>, 'concurrency': <1>, 'start-time': <0>";

  for (int i = 0; i < MAX_MATCHES; i++)
    new_match(sleeper_and_random(), "", options);
  assert_refused(ROOT, "Manager.NewMatch", "['bot:random', 'bot:random'], '', {}",
                 "LimitExceeded: 64 matches are under way: *");
  call(text(ROOT "/matches/%d", MAX_MATCHES), "Match.Pause", "");
  new_match("bot:random | bot:random", "", "");
}

static unsigned count_runners(void)
{
  g_autoptr(GArray) runners = children_of(rig_pid());

  return runners->len;
}

static void test_all_matches_together_have_256_runners(void)
{
  const char *options = "'concurrency': <256>, 'games': <999>, 'isolation': <'shared'>, "
                        "'move-time': <0>, 'start-time': <0>";
  const char *first = new_match(sleeper_and_random(), "", options);
  const char *second = new_match(sleeper_and_random(), "", options);

  UNTIL(is_in_state(first, "running"));
  UNTIL(is_in_state(second, "running"));
  UNTIL(count_runners() >= MAX_RUNNERS);
  play_shortest_game(); /* time for any more to start */
  UNTIL(count_runners() == MAX_RUNNERS);
}

static void test_timed_games_are_bounded(void)
{
  const char *arguments = "'ann', 'bo', '100', {'time-persons': <true>, 'move-time': <900000>}";

  rig_go_deaf();
  for (int i = 0; i < MAX_TIMED_GAMES_ON_100X100; i++) {
    call(ROOT, "Manager.NewGame", arguments);
    rig_forget();
  }
  assert_refused(ROOT, "Manager.NewGame", arguments,
                 "LimitExceeded: Too many games have a clock running *");

  /* Those that there are go on, and one that ends makes room. */
  assert_text(show(call(ROOT "/games/1", "Game.Play", "0, 0")), "in-progress");
  call(ROOT "/games/1", "Game.Abort", "");
  call(ROOT, "Manager.NewGame", arguments);
}

/* Each of these openings counts as 7 bytes, so 8 MiB holds 1,198,372. */
static void test_too_many_openings_are_refused_in_bounded_memory(void)
{
  shell(0, "head -n 10000000 <(yes a1) > book");
  assert_like(shell(1, CAP_MEMORY "oxoctl match random greedy --openings book"),
              "oxoctl: book:1198373: A match's openings may be at most 8 MiB, *");
}

#ifndef PRODUCT_IS_SANITIZED /* which keeps what is freed on purpose */
static void test_the_daemon_gives_back_a_large_call_s_memory(void)
{
  g_auto(GVariantBuilder) openings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
  GVariant *arguments;
  uint64_t before;

  g_unsetenv("G_SLICE"); /* as for a user */
  rig_start();
  before = status_of(rig_pid(), "VmRSS");
  for (int i = 0; i < 1000000; i++)
    g_variant_builder_add(&openings, "s", "a1 b1 c1");
  arguments = g_variant_new_parsed("(['bot:random', 'bot:greedy'], '', {'openings': <%@as>})",
                                   g_variant_builder_end(&openings));
  send_call_with(ROOT, "Manager.NewMatch", arguments);
  UNTIL(status_of(rig_pid(), "VmHWM") > before + 64 * MIB);
  UNTIL(status_of(rig_pid(), "VmRSS") < before + 16 * MIB);
}
#endif

static void limit_descriptors(rlim_t count)
{
  struct rlimit limit;

  g_assert_no_errno(prlimit(rig_pid(), RLIMIT_NOFILE, NULL, &limit));
  limit.rlim_cur = count;
  g_assert_no_errno(prlimit(rig_pid(), RLIMIT_NOFILE, &limit, NULL));
}

/* Makes a call that may fail, but only for want of a descriptor. Returns whether it did. */
static bool is_short_of_descriptors(const char *path, const char *method, const char *arguments)
{
  const char *outcome = error_of(path, method, arguments);

  if (g_str_equal(outcome, "no error"))
    return false;
  if (!g_pattern_match_simple("Failed: *Too many open files*", outcome))
    FAIL("wanted %s (%s) to work or to lack a descriptor, and got %s", method, arguments, outcome);
  return true;
}

/* The limit rises one by one, so that each step of each call is the first to be refused. */
static void test_with_no_descriptor_a_call_fails_and_the_daemon_serves_on(void)
{
  const char *game = new_game("ann", "bo", "9", "'move-time': <1>");
  unsigned n_failed = 0;
  GVariant *report;

  for (int limit = 16; limit < 60; limit++) {
    const char *unseen_bot = rogue(text("ms=%d", limit));
    const struct {
      const char *path, *method, *arguments;
    } calls[] = {
        {ROOT, "Manager.NewGame", "'ann', 'bot:greedy', '', {}"},
        {ROOT, "Manager.NewGame", text("'ann', '%s', '', {}", unseen_bot)},
        {ROOT, "Manager.ListGames", "{}"},
        {ROOT, "Manager.ReloadPlugins", ""},
        {game, "Game.Hint", ""},
    };

    limit_descriptors((rlim_t) limit);
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++)
      n_failed += is_short_of_descriptors(calls[i].path, calls[i].method, calls[i].arguments);
  }
  g_assert_cmpuint(n_failed, >, 0);

  limit_descriptors(1024);
  report = finish_match(new_match("bot:random | bot:greedy", "", ""));
  assert_field(report, "state", "finished");
  assert_no_forfeits(report);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/limits/a-text-that-is-too-long-is-refused", test_a_text_that_is_too_long_is_refused);
  add_test("/limits/analyses-are-bounded-and-leave-room-for-games",
           test_analyses_are_bounded_and_leave_room_for_games);
  add_test("/limits/one-caller-s-waits-are-bounded", test_one_caller_s_waits_are_bounded);
  add_test("/limits/matches-under-way-are-bounded", test_matches_under_way_are_bounded);
  add_test("/limits/all-matches-together-have-256-runners",
           test_all_matches_together_have_256_runners);
  add_test("/limits/timed-games-are-bounded", test_timed_games_are_bounded);
  add_bare_test("/limits/too-many-openings-are-refused-in-bounded-memory",
                test_too_many_openings_are_refused_in_bounded_memory);
#ifndef PRODUCT_IS_SANITIZED
  add_bare_test("/limits/the-daemon-gives-back-a-large-call-s-memory",
                test_the_daemon_gives_back_a_large_call_s_memory);
#endif
  add_test("/limits/with-no-descriptor-a-call-fails-and-the-daemon-serves-on",
           test_with_no_descriptor_a_call_fails_and_the_daemon_serves_on);
  return g_test_run();
}
