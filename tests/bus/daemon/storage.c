/* The store's files: when they vanish, when the disk is full, and when they should shrink. */
#include "rig.h"

#define DB "state/oxod/oxod.db"

static void test_folder_deleted(void)
{
  const char *game = new_game("ann", "bo", "", "");

  shell(0, "rm -r state/oxod");
  assert_refused(game, "Game.Play", "0, 0", "Storage: *was deleted or replaced*");
  assert_refused(ROOT, "Manager.NewGame", "'ann', 'bot:random', '', {}",
                 "Storage: *was deleted or replaced*");
  assert_like(property(game, "MoveCount"), "0");
}

static void test_log_deleted(void)
{
  const char *game = new_game("ann", "bo", "", "");

  shell(0, "rm " DB "-wal");
  assert_refused(game, "Game.Play", "0, 0", "Storage: *was deleted or replaced*");
}

static void test_folder_put_back(void)
{
  const char *game = new_game("ann", "bo", "", "");

  shell(0, "mv state/oxod away");
  assert_refused(game, "Game.Play", "0, 0", "Storage: *");
  shell(0, "rm -rf state/oxod; mv away state/oxod");
  assert_reply(game, "Game.Play", "0, 0", "in-progress");
}

static void test_doctor(void)
{
  assert_like(shell(1, "rm -r state/oxod; oxoctl doctor"),
              "*PROBLEM store: *was deleted or replaced*");
}

static void test_copies_deleted(void)
{
  finish_game(new_game("bot:random", "bot:greedy", "", ""));
  UNTIL(count_processes() == 0);
  shell(0, "rm -r state/oxod/plugins.d");
  assert_like(field(finish_match(new_match("bot:random | bot:greedy", "", "")), "state"),
              "finished");
}

static void test_copies_deleted_in_a_match(void)
{
  const char *match = new_match(text("%s | bot:random", rogue("do=abort")), "", "'games': <0>");

  UNTIL(g_str_equal(property(match, "State"), "running"));
  shell(0, "rm -r state/oxod/plugins.d");
  UNTIL(g_str_equal(property(match, "State"), "paused"));
  assert_like(property(match, "Error"), "*oxod's copy of it*has been deleted*");
  call(match, "Match.Resume", "");
  UNTIL(g_str_equal(property(match, "State"), "running"));
}

static void test_prune(void)
{
  settings("[listener logger]\nenabled = false\n");
  rig_start();
  finish_match(new_match("bot:random | bot:random", "", "'games': <150000>"));
  g_assert_cmpuint(store_kibibytes(), >, 3000);
  shell(0, "oxoctl prune --older-than 0");
  UNTIL(store_kibibytes() < 300);
}

/* A match with no end fills a disk of this size, with the logger's help if it is on. */
static void assert_way_out(const char *size)
{
  spit(
      "script",
      text("mkdir state; mount -t tmpfs -o size=%s none state\n"
           "oxod 2>log & trap 'kill $!; wait' EXIT; gdbus wait -e org.oxod.Oxo1\n"
           "oxoctl match random greedy -n 0 >/dev/null && exit 9\n"
           "cat /dev/zero > state/ballast || true; while oxoctl new ann bo >/dev/null; do :; done\n"
           "oxoctl cancel 1; oxoctl delete 1\n"
           "until [ $(du -ck --apparent-size " DB " " DB
           "-wal | awk 'END { print $1 }') -lt 500 ]; do sleep .05; done\n"
           "oxoctl new ann bo",
           size));
  assert_like(shell(0, IN_NAMESPACE "'timeout 100 dbus-run-session -- bash -e script'"),
              "*is paused: The store*full*ann to move as X\n");
}

static void test_full_disk(void)
{
  assert_way_out("24m");
}

static void test_disk_full_of_games(void)
{
  settings("[listener logger]\nenabled = false\n");
  assert_way_out("40m");
}

static void test_import_killed(void)
{
  send_call_with(ROOT, "Manager.Import", g_variant_new("(sa{sv})", json_games(60000), NULL));
  UNTIL(!g_str_equal(shell(0, "sqlite3 -readonly " DB " 'select count(*) from games'"), "0\n"));
  rig_stop(SIGKILL);
  rig_start();
  if (g_variant_n_children(call(ROOT, "Manager.ListGames", "{}")) > 0)
    assert_like(property(ROOT "/games/60000", "PlayerX"), "p59999"); /* it had just got there */
  else
    UNTIL(g_str_equal(shell(0, "sqlite3 -readonly " DB " 'select count(*) from games'"), "0\n"));
}

/* The fixture is from before matches said how they were made. */
static void test_migration(void)
{
  shell(0, "mkdir -p state/oxod; sqlite3 " DB " < \"$SOURCE/tests/fixtures/store-1.sql\"");
  rig_start();
  assert_like(property(ROOT "/matches/2", "Warnings"), "[]");
  g_assert_cmpstr(
      shell(0, "sqlite3 -readonly " DB " 'pragma user_version; pragma integrity_check'"), ==,
      "2\nok\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/storage/no-move-is-taken-once-the-folder-is-deleted", test_folder_deleted);
  add_test("/storage/nor-once-the-log-is", test_log_deleted);
  add_test("/storage/a-folder-that-is-put-back-works-again", test_folder_put_back);
  add_test("/storage/doctor-sees-a-deleted-folder", test_doctor);
  add_test("/storage/deleted-copies-of-plugins-are-made-again", test_copies_deleted);
  add_test("/storage/a-match-whose-copies-are-deleted-can-be-resumed",
           test_copies_deleted_in_a_match);
  add_bare_test("/storage/prune-gives-the-space-back", test_prune);
  add_bare_test("/storage/oxoctl-frees-a-disk-that-the-log-has-filled", test_full_disk);
  add_bare_test("/storage/oxoctl-frees-a-disk-that-games-have-filled", test_disk_full_of_games);
  add_test("/storage/a-killed-import-is-whole-or-gone", test_import_killed);
  add_bare_test("/storage/schema-1-is-migrated", test_migration);
  return g_test_run();
}
