/* oxoctl's exit statuses, --private, and the remedies that it gives for common slips. */
#include "rig.h"

enum {
  REFUSED = 1,
  WRONG_USAGE = 2,
  NO_DAEMON = 3
};

/* The start of a command whose session bus is a socket that is not there. */
#define WITHOUT_BUS "DBUS_SESSION_BUS_ADDRESS=unix:path=none "

static void test_wrong_usage_exits_2_with_its_cause(void)
{
  static const struct {
    const char *arguments, *message;
  } cases[] = {
      {"", "Usage: oxoctl [--private[=DIR]] VERB *"},
      {"dance", "oxoctl: 'dance' is no verb: *"},
      {"move 1", "oxoctl: Usage: oxoctl move GAME CELL *"},
      {"show one", "oxoctl: 'one' is no id: *"},
      {"new --colour", "oxoctl: Unknown option --colour: *"},
      {"match a b -t soon", "oxoctl: --move-time takes a time *, not 'soon'\n"},
      {"--private match random greedy -n abc",
       "oxoctl: --games must be a whole number *, not 'abc'\n"},
      {"--private match random greedy --isolation zz",
       "oxoctl: --isolation must be one of shared, process, sandbox, not 'zz'\n"},
      {"--private match random greedy -n 1.000",
       "oxoctl: --games must be a whole number *, not '1.000'\n"},
      {"match a b -o results.csv", "oxoctl: Here --output writes JSON lines *for results.csv, *"},
      {"export 1 -o game.png", "oxoctl: 'png' is no format here: *"},
      {"export 1 -f sgf --json", "oxoctl: Give either --json or --format sgf\n"},
      {"prune --older-than 30", "oxoctl: Say what is old, with its unit: *"},
      {"report 1 -f pdf", "oxoctl: 'pdf' is no format here: *"},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_like(shell(WRONG_USAGE, text("oxoctl %s", cases[i].arguments)), cases[i].message);
}

static void test_no_bus_exits_3_and_points_to_private(void)
{
  assert_like(shell(NO_DAEMON, WITHOUT_BUS "oxoctl games"),
              "oxoctl: There is no session bus (*).\n"
              "To run without one, use: oxoctl --private ...\n");
}

static void test_no_daemon_exits_3_and_points_to_doctor(void)
{
  assert_like(shell(NO_DAEMON, "oxoctl games"), "*oxod is not answering: `oxoctl doctor` *");
}

static void test_private_keeps_results_only_in_its_folder(void)
{
  shell(0, WITHOUT_BUS "oxoctl --private=kept match random greedy -n10");
  assert_like(shell(0, WITHOUT_BUS "oxoctl --private=kept matches"),
              "Id *\n 1 * finished  10/10  bot:random, bot:greedy\n");
  assert_text(shell(0, WITHOUT_BUS "oxoctl --private matches --json"), "[]\n");
}

/* Each listener that runs has a folder beside the store. */
static void test_private_runs_only_the_bundled_listeners(void)
{
  install_plugin("witness", "witness");
  shell(0, WITHOUT_BUS "oxoctl --private=kept match random greedy -n 2");
  assert_like(shell(0, "ls kept"), "*logger\noxod.db*scoreboard\n");
  shell(0, "test ! -e kept/witness");
}

/* The shell leaves a ~ alone in the middle of a word. */
static void test_a_tilde_inside_a_word_is_the_home_folder(void)
{
  shell(0, "install -D \"$BUILD/tests/engine\" a/bot");
  assert_like(
      shell(0, "HOME=$PWD oxoctl --private=~/kept match engine:~/a/bot random -r gomoku -n 2"),
      "Match 1: finished after 2 games *");
  shell(0, "test -d kept");
}

static void test_a_person_with_a_bot_s_name_gets_a_note(void)
{
  assert_like(shell(0, "oxoctl new ann perfect -r connect4"),
              "Note: 'perfect' is a person here. For the bot, write bot:perfect\nGame 1: *");
}

static void test_a_bad_column_is_told_in_letters(void)
{
  shell(0, "oxoctl new ann bo -r connect4 --moves 'd d d d d d'");
  assert_text(shell(REFUSED, "oxoctl move 1 4"), "oxoctl: Column d is full: choose another\n");
  assert_text(
      shell(REFUSED, "oxoctl move 1 8"),
      "oxoctl: That column is off the board: they go from a to g, or on the bus from 0 to 6\n");
}

static void test_an_unknown_name_points_to_the_scoreboard(void)
{
  assert_like(shell(0, "oxoctl scores nobody"), "*Names are as `oxoctl scores` lists them*");
}

static void test_memory_with_a_suffix_is_told_its_unit(void)
{
  assert_like(shell(WRONG_USAGE, "oxoctl match random greedy --memory 1G"),
              "oxoctl: --memory must be a whole number of MiB *, not '1G'\n");
}

static void test_a_slip_in_the_settings_is_given_its_line(void)
{
  settings("[engine timed]\n"
           "path = /bin/true\n"
           "move-time = 50ms\n"
           "[engine moved]\n"
           "cmd = /bin/true");
  assert_like(shell(REFUSED, "oxoctl plugin check engine:timed"),
              "oxoctl: /*/oxod.conf:3: move-time: *whole number of ms*, not '50ms'\n");
  assert_like(shell(REFUSED, "oxoctl debug --bot engine:moved"),
              "oxoctl: /*/oxod.conf:5: cmd: an engine's keys are path, args, *");
}

static void test_a_value_may_look_like_a_flag(void)
{
  shell(0, "oxoctl new al bo --tag -v2\n"
           "oxoctl new al bo --tag --no-rated");
  assert_field(call(ROOT "/games/1", "Game.GetRecord", ""), "tag", "-v2");
  assert_field(call(ROOT "/games/2", "Game.GetRecord", ""), "tag", "--no-rated");
  assert_field(call(ROOT "/games/2", "Game.GetRecord", ""), "rated", "true");
}

static void test_a_file_after_two_dashes_may_look_like_a_flag(void)
{
  spit("-a1.json", json_games(1));
  shell(0, "oxoctl import -- -a1.json");
  assert_field(call(ROOT "/games/1", "Game.GetRecord", ""), "x", "p0");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_bare_test("/oxoctl/wrong-usage-exits-2-with-its-cause",
                test_wrong_usage_exits_2_with_its_cause);
  add_bare_test("/oxoctl/no-bus-exits-3-and-points-to-private",
                test_no_bus_exits_3_and_points_to_private);
  add_bare_test("/oxoctl/no-daemon-exits-3-and-points-to-doctor",
                test_no_daemon_exits_3_and_points_to_doctor);
  add_bare_test("/oxoctl/private-keeps-results-only-in-its-folder",
                test_private_keeps_results_only_in_its_folder);
  add_bare_test("/oxoctl/private-runs-only-the-bundled-listeners",
                test_private_runs_only_the_bundled_listeners);
  add_bare_test("/oxoctl/a-tilde-inside-a-word-is-the-home-folder",
                test_a_tilde_inside_a_word_is_the_home_folder);
  add_test("/oxoctl/a-person-with-a-bot-s-name-gets-a-note",
           test_a_person_with_a_bot_s_name_gets_a_note);
  add_test("/oxoctl/a-bad-column-is-told-in-letters", test_a_bad_column_is_told_in_letters);
  add_test("/oxoctl/an-unknown-name-points-to-the-scoreboard",
           test_an_unknown_name_points_to_the_scoreboard);
  add_test("/oxoctl/memory-with-a-suffix-is-told-its-unit",
           test_memory_with_a_suffix_is_told_its_unit);
  add_test("/oxoctl/a-slip-in-the-settings-is-given-its-line",
           test_a_slip_in_the_settings_is_given_its_line);
  add_test("/oxoctl/a-value-may-look-like-a-flag", test_a_value_may_look_like_a_flag);
  add_test("/oxoctl/a-file-after-two-dashes-may-look-like-a-flag",
           test_a_file_after_two_dashes_may_look_like_a_flag);
  return g_test_run();
}
