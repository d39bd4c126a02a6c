/* The store's files: when they vanish, when the disk is full, and when they should shrink. */
#include "inspect.h"

#define GONE "The store */oxod.db was deleted or replaced *"
#define NO_LOGGER "[listener logger]\nenabled = false\n"

static void test_nothing_is_written_once_the_folder_is_deleted(void)
{
  const char *game = new_game("ann", "bo", "", "");

  shell(0, "rm -r state/oxod");
  assert_refused(game, "Game.Play", "0, 0", "Storage: " GONE);
  assert_refused(ROOT, "Manager.NewGame", "'ann', 'bot:random', '', {}", "Storage: " GONE);
  assert_property(game, "MoveCount", "0");
}

static void test_no_move_is_taken_once_the_write_ahead_log_is_deleted(void)
{
  const char *game = new_game("ann", "bo", "", "");

  shell(0, "rm " DB "-wal");
  assert_refused(game, "Game.Play", "0, 0", "Storage: " GONE);
  assert_property(game, "MoveCount", "0");
}

static void test_a_folder_that_is_put_back_works_again(void)
{
  const char *game = new_game("ann", "bo", "", "");

  shell(0, "mv state/oxod away");
  assert_refused(game, "Game.Play", "0, 0", "Storage: " GONE);
  shell(0, "rm -rf state/oxod\n"
           "mv away state/oxod");
  assert_text(show(call(game, "Game.Play", "0, 0")), "in-progress");
}

static void test_doctor_sees_a_deleted_folder(void)
{
  shell(0, "rm -r state/oxod");
  assert_like(shell(1, "oxoctl doctor"), "*PROBLEM store: *was deleted or replaced*");
}

static void test_deleted_copies_of_plugins_are_made_again(void)
{
  GVariant *report;

  finish_game(new_game("bot:random", "bot:greedy", "", ""));
  UNTIL(count_processes() == 0);
  shell(0, "rm -r state/oxod/plugins.d");
  report = finish_match(new_match("bot:random | bot:greedy", "", ""));
  assert_field(report, "state", "finished");
  assert_no_forfeits(report);
}

/* The rogue crashes in every game, so its copy is loaded again and again. */
static void test_a_match_whose_copies_are_deleted_can_be_resumed(void)
{
  const char *match = new_match(text("%s | bot:random", rogue("do=abort")), "", "'games': <0>");
  uint64_t played;

  UNTIL(is_in_state(match, "running"));
  shell(0, "rm -r state/oxod/plugins.d");
  UNTIL(is_in_state(match, "paused"));
  assert_like(property(match, "Error"), "*oxod's copy of it, */plugins.d/*, has been deleted*");

  played = count_played(match);
  call(match, "Match.Resume", "");
  UNTIL(count_played(match) > played);
  assert_property(match, "State", "running");
}

static void test_prune_gives_the_space_back(void)
{
  settings(NO_LOGGER);
  rig_start();
  finish_match(new_match("bot:random | bot:random", "", "'games': <150000>"));
  g_assert_cmpuint(store_kibibytes(), >, 3000);
  shell(0, "oxoctl prune --older-than 0");
  UNTIL(store_kibibytes() < 300);
}

/* A match with no end fills a disk of this size, with the logger's help if it is on. Then it is
 * deleted, and a game is made. Returns all that was printed. */
static const char *fill_and_free_disk(const char *size)
{
  spit("script",
       text("mkdir state\n"
            "mount -t tmpfs -o size=%s none state\n"
            "oxod 2>log &\n"
            "daemon=$!\n"
            "trap 'kill $daemon; wait $daemon' EXIT\n"
            "gdbus wait -e org.oxod.Oxo1\n"

            "if oxoctl match random greedy -n 0 >/dev/null; then exit 9; fi\n"
            "# Use up what is left, on the disk and within the store.\n"
            "cat /dev/zero > state/ballast || true\n"
            "while oxoctl new ann bo >/dev/null; do :; done\n"

            "oxoctl cancel 1\n"
            "oxoctl delete 1\n"
            "store_kib() { du -ck --apparent-size " DB " " DB "-wal | awk 'END { print $1 }'; }\n"
            "until [ \"$(store_kib)\" -lt 500 ]; do sleep .05; done\n"
            "oxoctl new ann bo\n",
            size));
  return shell(0, IN_NAMESPACE "'timeout 100 dbus-run-session -- bash -eo pipefail script'");
}

#define FILLED_AND_FREED "*is paused: The store*full*ann to move as X\n"

static void test_oxoctl_frees_a_disk_that_the_logger_has_filled(void)
{
  assert_like(fill_and_free_disk("24m"), FILLED_AND_FREED);
}

static void test_oxoctl_frees_a_disk_that_games_have_filled(void)
{
  settings(NO_LOGGER);
  assert_like(fill_and_free_disk("40m"), FILLED_AND_FREED);
}

static uint64_t count_rows_of_games(void)
{
  return g_ascii_strtoull(ask_store("select count(*) from games"), NULL, 10);
}

/* The kill nearly always comes in the middle, but the import may just have got to its end. */
static void test_a_killed_import_is_whole_or_gone(void)
{
  send_call_with(ROOT, "Manager.Import", g_variant_new("(sa{sv})", json_games(60000), NULL));
  UNTIL(count_rows_of_games() > 0);
  rig_stop(SIGKILL);
  rig_start();
  if (g_variant_n_children(call(ROOT, "Manager.ListGames", "{}")) > 0) {
    g_assert_cmpuint(count_rows_of_games(), ==, 60000);
    assert_property(ROOT "/games/60000", "PlayerX", "p59999");
  } else {
    UNTIL(count_rows_of_games() == 0);
  }
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/storage/nothing-is-written-once-the-folder-is-deleted",
           test_nothing_is_written_once_the_folder_is_deleted);
  add_test("/storage/no-move-is-taken-once-the-write-ahead-log-is-deleted",
           test_no_move_is_taken_once_the_write_ahead_log_is_deleted);
  add_test("/storage/a-folder-that-is-put-back-works-again",
           test_a_folder_that_is_put_back_works_again);
  add_test("/storage/doctor-sees-a-deleted-folder", test_doctor_sees_a_deleted_folder);
  add_test("/storage/deleted-copies-of-plugins-are-made-again",
           test_deleted_copies_of_plugins_are_made_again);
  add_test("/storage/a-match-whose-copies-are-deleted-can-be-resumed",
           test_a_match_whose_copies_are_deleted_can_be_resumed);
  add_bare_test("/storage/prune-gives-the-space-back", test_prune_gives_the_space_back);
  add_bare_test("/storage/oxoctl-frees-a-disk-that-the-logger-has-filled",
                test_oxoctl_frees_a_disk_that_the_logger_has_filled);
  add_bare_test("/storage/oxoctl-frees-a-disk-that-games-have-filled",
                test_oxoctl_frees_a_disk_that_games_have_filled);
  add_test("/storage/a-killed-import-is-whole-or-gone", test_a_killed_import_is_whole_or_gone);
  return g_test_run();
}
