/* What may befall the daemon: a rival, no bus, kill -9, and writes that fail. */
#include "inspect.h"

#include <sys/resource.h>

#define X_ABOUT_TO_WIN "a1 a2 b1 b2"
#define WRITE_FAILED "The store */oxod.db failed (*): nothing was changed; *"

static void test_it_says_when_it_is_ready(void)
{
  UNTIL(strstr(slurp("log"), "oxod: ready as org.oxod.Oxo1") != NULL);
}

static void test_a_second_one_on_the_bus_says_who_owns_the_name(void)
{
  assert_like(shell(1, "oxod --state other"),
              text("oxod: Process %d already owns org.oxod.Oxo1 on this bus: *", rig_pid()));
}

static void test_a_second_one_on_the_store_says_who_holds_it(void)
{
  assert_like(shell(3, "oxoctl --private=state/oxod games"),
              text("*Another oxod, process %d, holds */state/oxod: *", rig_pid()));
}

static void test_it_does_not_start_without_a_bus(void)
{
  assert_like(shell(1, "DBUS_SESSION_BUS_ADDRESS=unix:path=none oxod"),
              "oxod: There is no session bus (*");
}

static void test_an_unknown_flag_points_to_the_help(void)
{
  assert_text(shell(2, "oxod --nonsense"), "oxod: Unknown option --nonsense: see oxod --help\n");
}

static void test_it_stops_cleanly_when_the_bus_goes(void)
{
  g_autoptr(GError) error = NULL;

  new_game(rogue("do=loop"), "a", "", "'move-time': <0>");
  UNTIL(count_processes() >= 2); /* a runner and the bot */
  g_subprocess_send_signal(rig.bus, SIGTERM);
  if (!g_subprocess_wait_check(rig.daemon, NULL, &error))
    FAIL("wanted the daemon to end well: %s\n%s", error->message, slurp("log"));
  assert_like(shell(0, "oxoctl --private=state/oxod games"), "*bot:rogue to move*");
  g_subprocess_wait(rig.bus, NULL, NULL);
}

static void kill_and_restart(void)
{
  rig_stop(SIGKILL);
  rig_start();
}

static void test_moves_survive_kill_9(void)
{
  const char *game = new_game("a", "b", "", "");

  play(game, "a1 b1");
  kill_and_restart();
  assert_property(game, "Board", "['XO.', '...', '...']");
}

static void test_a_result_counts_once_across_kill_9(void)
{
  play(new_game("a", "b", "", ""), X_ABOUT_TO_WIN " c1");
  kill_and_restart();
  assert_text(show(call(SCORES, "Scoreboard.GetScore", "'a', 'TicTacToe'")), "(1, 0, 0)");
  assert_signals("* GameOver *", 1);
}

/* A game between bots, whose first has been started and does not move before open_gate(). */
static const char *gated_game(const char *opponent)
{
  const char *gated = script_engine("gated", text("touch '%s/started'\n"
                                                  "until [ -e '%s/gate' ]; do sleep .01; done",
                                                  rig.folder, rig.folder));
  const char *game = new_game(gated, opponent, "9,k=5", "'start-time': <0>, 'move-time': <0>");

  UNTIL(g_file_test("started", G_FILE_TEST_EXISTS));
  return game;
}

static void open_gate(void)
{
  spit("gate", "");
}

/* No call wakes the game: only its signal is waited for. */
static void test_bots_play_on_after_kill_9(void)
{
  const char *game = gated_game(rogue("ms=0"));

  rig_stop(SIGKILL);
  assert_signals("* GameOver *", 0);
  open_gate();
  rig_start();
  UNTIL(count_signals(text("%s GameOver *", game)) == 1);
  assert_lacks(finish_game(game), "detail");
}

static void limit_file_size(rlim_t size)
{
  const struct rlimit limit = {.rlim_cur = size, .rlim_max = RLIM_INFINITY};

  g_assert_no_errno(prlimit(rig_pid(), RLIMIT_FSIZE, &limit, NULL));
}

/* The kernel then fails every write past a file's first byte, as a full disk would. */
static void refuse_writes(void)
{
  limit_file_size(1);
}

static void allow_writes(void)
{
  limit_file_size(RLIM_INFINITY);
}

static void test_a_refused_write_leaves_a_game_as_it_was(void)
{
  const char *game = new_game("a", "b", "", "'moves': <'" X_ABOUT_TO_WIN "'>");

  refuse_writes();
  assert_refused(game, "Game.Play", "0, 2", "Storage: " WRITE_FAILED); /* which would win */
  assert_refused(game, "Game.Play", "2, 2", "Storage: " WRITE_FAILED);
  assert_refused(game, "Game.Undo", "", "Storage: " WRITE_FAILED);
  assert_property(game, "Board", "['XX.', 'OO.', '...']");
  assert_property(game, "Status", "in-progress");
  assert_signals(text("%s *", game), 0);

  allow_writes();
  assert_text(show(call(game, "Game.Play", "0, 2")), "won");
  assert_logged(1);
}

static void test_a_refused_write_leaves_a_seat_open(void)
{
  const char *game = new_game("a", "", "", "");

  refuse_writes();
  assert_refused(game, "Game.Join", "'b'", "Storage: " WRITE_FAILED);
  assert_property(game, "PlayerO", "");
  assert_property(game, "Status", "waiting");
  allow_writes();
}

static void test_a_refused_write_makes_no_game(void)
{
  refuse_writes();
  assert_refused(ROOT, "Manager.NewGame", "'a', 'b', '', {}", "Storage: " WRITE_FAILED);
  allow_writes();
  assert_text(show(call(ROOT, "Manager.ListGames", "{}")), "[]");
  assert_signals("* GameAdded *", 0);
}

static void test_a_refused_write_delays_a_bot_s_move(void)
{
  const char *game = gated_game("bot:random");

  refuse_writes();
  open_gate();
  UNTIL(count_signals(text("%s Said ('X', '* cannot move yet: The store *", game)) > 0);
  assert_property(game, "MoveCount", "0");

  allow_writes();
  assert_lacks(finish_game(game), "detail");
  assert_logged(1);
}

static void test_a_refused_write_pauses_a_match(void)
{
  const char *match = new_match("bot:random | bot:greedy", "", "'games': <0>");
  uint64_t played;

  UNTIL(count_played(match) > 0);
  refuse_writes();
  UNTIL(is_in_state(match, "paused"));
  assert_like(property(match, "Error"), WRITE_FAILED);
  assert_refused(match, "Match.Cancel", "", "Storage: " WRITE_FAILED);

  allow_writes();
  played = count_played(match);
  call(match, "Match.Resume", "");
  UNTIL(count_played(match) > played);
  call(match, "Match.Cancel", "");
  played = number(finish_match(match), "played");
  assert_logged(played);
}

/* The match alone needs more than the room that is left, however far the logger gets. */
static void test_work_goes_on_once_a_full_disk_has_room(void)
{
  spit("script", "mkdir state\n"
                 "mount -t tmpfs -o size=8m none state\n"
                 "oxod &\n"
                 "daemon=$!\n"
                 "until gdbus wait -e -t 1 org.oxod.Oxo1; do :; done\n"

                 "# Leave 1 MiB.\n"
                 "head -c 8M /dev/zero > state/ballast || true\n"
                 "truncate -s -1M state/ballast\n"
                 "if oxoctl match random greedy -n 100000; then exit 9; fi\n"

                 "rm state/ballast\n"
                 "mount --options-mode ignore -o remount,size=128m state\n"
                 "oxoctl resume 1\n"
                 "until [ \"$(wc -l < " GAME_LOG ")\" = 100000 ]; do sleep .05; done\n"
                 "oxoctl export --match 1 | cmp - " GAME_LOG "\n"
                 "kill $daemon\n"
                 "wait $daemon\n");
  assert_like(shell(0, "unshare -rm timeout 100 bash -eo pipefail script"),
              "*Match 1 is paused: The store*full*finished after 100000 games*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/daemon/it-says-when-it-is-ready", test_it_says_when_it_is_ready);
  add_test("/daemon/a-second-one-on-the-bus-says-who-owns-the-name",
           test_a_second_one_on_the_bus_says_who_owns_the_name);
  add_test("/daemon/a-second-one-on-the-store-says-who-holds-it",
           test_a_second_one_on_the_store_says_who_holds_it);
  add_bare_test("/daemon/it-does-not-start-without-a-bus", test_it_does_not_start_without_a_bus);
  add_bare_test("/daemon/an-unknown-flag-points-to-the-help",
                test_an_unknown_flag_points_to_the_help);
  add_test("/daemon/it-stops-cleanly-when-the-bus-goes", test_it_stops_cleanly_when_the_bus_goes);
  add_test("/daemon/moves-survive-kill-9", test_moves_survive_kill_9);
  add_test("/daemon/a-result-counts-once-across-kill-9", test_a_result_counts_once_across_kill_9);
  add_test("/daemon/bots-play-on-after-kill-9", test_bots_play_on_after_kill_9);
  add_test("/daemon/a-refused-write-leaves-a-game-as-it-was",
           test_a_refused_write_leaves_a_game_as_it_was);
  add_test("/daemon/a-refused-write-leaves-a-seat-open", test_a_refused_write_leaves_a_seat_open);
  add_test("/daemon/a-refused-write-makes-no-game", test_a_refused_write_makes_no_game);
  add_test("/daemon/a-refused-write-delays-a-bot-s-move", test_a_refused_write_delays_a_bot_s_move);
  add_test("/daemon/a-refused-write-pauses-a-match", test_a_refused_write_pauses_a_match);
  add_bare_test("/daemon/work-goes-on-once-a-full-disk-has-room",
                test_work_goes_on_once_a_full_disk_has_room);
  return g_test_run();
}
