/* The store that a daemon finds when it starts: one that it must refuse, or one from version 1. */
#include "inspect.h"

#define FIXTURES "\"$SOURCE\"/tests/fixtures"

typedef struct {
  const char *name;
  const char *spoil; /* commands that turn a good store into this one */
  const char *complaint;
} BadStore;

static const BadStore bad_stores[] = {
    {"a-newer-one", "sqlite3 " DB " 'pragma user_version = 99'",
     "oxod: */oxod.db was written by a newer oxod (schema 99, *"},
    {"another-program-s",
     "rm " DB "*\n"
     "sqlite3 " DB " 'create table recipes (name)'",
     "oxod: */oxod.db is another program's database: *"},
    {"one-that-is-damaged-after-its-header",
     "printf 'junk%.0s' {1..750} > junk\n"
     "dd if=junk of=" DB " bs=1 seek=100 conv=notrunc",
     "oxod: The store */oxod.db failed (*malformed*): restore it *"},
    {"one-that-is-no-database",
     "rm " DB "*\n"
     "printf 'y\\n%.0s' {1..4500} > " DB,
     "oxod: The store */oxod.db failed (file is not a database*"},
};

static void test_a_bad_store_is_left_untouched(const void *data)
{
  const BadStore *store = data;

  rig_stop(SIGTERM);
  shell(0, store->spoil);
  shell(0, "cp " DB " before");
  assert_like(shell(1, "oxod"), store->complaint);
  shell(0, "cmp before " DB);
}

static void test_a_read_only_folder_is_reported(void)
{
  rig_stop(SIGTERM);
  assert_like(shell(1, "bwrap --dev-bind / / --ro-bind state \"$PWD/state\" oxod"),
              "oxod: Cannot write in */state/oxod (Read-only file system): *");
}

static void start_on_version_1(void)
{
  shell(0, "mkdir -p state/oxod/scoreboard\n"
           "sqlite3 " DB " < " FIXTURES "/store-1.sql\n"
           "sqlite3 state/oxod/scoreboard/scores.db < " FIXTURES "/scoreboard-1.sql");
  rig_start();
}

static void test_version_1_s_games_are_exported_as_they_were(void)
{
  start_on_version_1();
  shell(0, "oxoctl export 1 2 3 4 > games\n"
           "oxoctl export --match 1 >> games\n"
           "diff games " FIXTURES "/games-1.jsonl");
}

static void test_version_1_s_scores_are_kept(void)
{
  start_on_version_1();
  assert_text(show(call(SCORES, "Scoreboard.GetScore", "'alice', ''")), "(1, 0, 0)");
}

static void test_version_1_s_matches_are_kept(void)
{
  GVariant *report;

  start_on_version_1();
  report = call(ROOT "/matches/1", "Match.Report", "");
  assert_field(report, "state", "finished");
  assert_field(report, "played", "6");
  entry(report, "sprt");
  assert_property(ROOT "/matches/2", "State", "paused");
}

static void test_version_1_s_open_games_go_on(void)
{
  start_on_version_1();
  assert_property(ROOT "/games/3", "Status", "waiting");
  assert_property(ROOT "/games/2", "TimeLeft", "{'X': 2000000000, 'O': 600000}");
  assert_text(show(call(ROOT "/games/2", "Game.Play", "5, 0")), "in-progress");
}

static void test_version_1_s_open_games_are_listed_with_their_turn(void)
{
  GVariant *games;

  shell(0,
        "mkdir -p state/oxod\n"
        "sqlite3 " DB " < " FIXTURES "/store-1.sql\n"
        "sqlite3 " DB " \"UPDATE games SET status = 1, o = 'dan', moves = x'0000' WHERE id = 3\"");
  rig_start();
  games = call(ROOT, "Manager.ListGames", "{'status': <'in-progress'>}");
  assert_field(item(games, 0), "turn", "X");
  assert_field(item(games, 1), "turn", "O");
}

/* A match of schema 1 does not say how it was made, which is no reason for a warning. */
static void test_schema_1_is_migrated(void)
{
  shell(0, "mkdir -p state/oxod\n"
           "sqlite3 " DB " < " FIXTURES "/store-1.sql");
  rig_start();
  assert_property(ROOT "/matches/2", "Warnings", "[]");
  assert_text(ask_store("pragma user_version"), "2\n");
  assert_text(ask_store("pragma integrity_check"), "ok\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(bad_stores); i++)
    add_case("/opening/a-bad-store-is-left-untouched", bad_stores[i].name,
             test_a_bad_store_is_left_untouched, &bad_stores[i]);
  add_test("/opening/a-read-only-folder-is-reported", test_a_read_only_folder_is_reported);
  add_bare_test("/opening/version-1-s-games-are-exported-as-they-were",
                test_version_1_s_games_are_exported_as_they_were);
  add_bare_test("/opening/version-1-s-scores-are-kept", test_version_1_s_scores_are_kept);
  add_bare_test("/opening/version-1-s-matches-are-kept", test_version_1_s_matches_are_kept);
  add_bare_test("/opening/version-1-s-open-games-go-on", test_version_1_s_open_games_go_on);
  add_bare_test("/opening/version-1-s-open-games-are-listed-with-their-turn",
                test_version_1_s_open_games_are_listed_with_their_turn);
  add_bare_test("/opening/schema-1-is-migrated", test_schema_1_is_migrated);
  return g_test_run();
}
