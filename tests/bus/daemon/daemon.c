/* The daemon's life, and its store under faults. */
#include "rig.h"

#include <sys/resource.h>

#define DB "state/oxod/oxod.db"

static void test_second_daemon(void)
{
  UNTIL(strstr(slurp("log"), "oxod: ready as org.oxod.Oxo1") != NULL);
  assert_like(shell(1, "oxod --state other"), text("oxod: Process %d already owns *", rig_pid()));
  assert_like(shell(3, "oxoctl --private=state/oxod games"),
              text("*Another oxod, process %d, holds *", rig_pid()));
  assert_like(shell(1, "DBUS_SESSION_BUS_ADDRESS=unix:path=none oxod"), "*no session bus*");
  assert_like(shell(2, "oxod --nonsense"), "*--help*");
}

static void test_loss_of_the_bus(void)
{
  new_game(rogue("do=loop"), "a", "", "'move-time': <0>");
  UNTIL(count_processes() >= 2);
  g_subprocess_send_signal(rig.bus, SIGTERM);
  g_assert_true(g_subprocess_wait_check(rig.daemon, NULL, NULL));
  assert_like(shell(0, "oxoctl --private=state/oxod games"), "*bot:rogue to move*");
  g_subprocess_wait(rig.bus, NULL, NULL);
}

static void test_refused_databases(void)
{
  static const char *const cases[][2] = {
      {"sqlite3 " DB " 'pragma user_version = 99'", "*newer oxod*"},
      {"rm " DB "*; sqlite3 " DB " 'create table recipes (name)'", "*another program's*"},
      {"rm " DB "*; cp good " DB "; dd if=/dev/urandom of=" DB
       " bs=1 seek=100 count=3000 conv=notrunc",
       "*restore it*"},
      {"rm " DB "*; yes | head -c 9000 > " DB " || true", "*not a database*"},
  };

  rig_stop(SIGTERM);
  shell(0, "cp " DB " good");
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    shell(0, text("%s; cp " DB " before", cases[i][0]));
    assert_like(shell(1, "oxod"), cases[i][1]);
    shell(0, "cmp before " DB);
  }
  assert_like(shell(1, "bwrap --dev-bind / / --ro-bind state \"$PWD/state\" oxod"),
              "*Cannot write in*Read-only*");
}

/* The kernel then fails every write past that size, as a full disk would. */
static void limit_files(rlim_t size)
{
  g_assert_cmpint(prlimit(rig_pid(), RLIMIT_FSIZE, &(struct rlimit){size, RLIM_INFINITY}, NULL), ==,
                  0);
}

static void test_failed_writes(void)
{
  const char *game = new_game("a", "b", "", "'moves': <'a1 a2 b1 b2'>"),
             *open = new_game("a", "", "", "");
  const char *match = new_match("bot:random | bot:greedy", "", "'games': <0>"),
             *slow = new_game(rogue("do=sleep,ms=30"), "bot:random", "9", "");
  uint64_t played;

  UNTIL(!g_str_equal(property(match, "Played"), "0"));
  limit_files(1);
  UNTIL(g_str_equal(property(match, "State"), "paused") &&
        count_signals("* Said *cannot move yet*") > 0);
  assert_like(property(match, "Error"), "The store *");
  assert_refused(game, "Game.Play", "0, 2", "Storage: *");
  assert_refused(game, "Game.Play", "2, 2", "Storage: *");
  assert_refused(game, "Game.Undo", "", "Storage: *");
  assert_refused(open, "Game.Join", "'b'", "Storage: *");
  assert_refused(match, "Match.Cancel", "", "Storage: *");
  assert_refused(ROOT, "Manager.NewGame", "'a', 'b', '', {}", "Storage: *");
  assert_like(text("%s %s %s", property(game, "Board"), property(game, "Status"),
                   property(open, "PlayerO")),
              "['XX.', 'OO.', '...'] in-progress ");
  g_assert_cmpuint(count_signals("*/games/1 *"), ==, 0);

  limit_files(RLIM_INFINITY);
  assert_reply(game, "Game.Play", "0, 2", "won");
  call(match, "Match.Resume", "");
  assert_like(field(finish_game(slow), "detail"), "");
  call(match, "Match.Cancel", "");
  played = number(finish_match(match), "played");
  UNTIL(number(plugin_named("logger"), "sequence") == played + 2);
  assert_like(shell(0, "cat state/oxod/logger/* | wc -l"), text(U64 "\n", played + 2));
}

/* The match alone needs more than the room that is left, however far the logger gets. */
static void test_full_disk(void)
{
  const char *script =
      "oxod & until gdbus wait -e -t 1 org.oxod.Oxo1; do :; done\n"
      "head -c 8M /dev/zero > state/ballast || true; truncate -s -1M state/ballast\n"
      "oxoctl match random greedy -n 100000 && exit 9\n"
      "rm state/ballast; mount --options-mode ignore -o remount,size=128m state\n"
      "oxoctl resume 1\n"
      "until [ \"$(wc -l < state/oxod/logger/games.jsonl)\" = 100000 ]; do sleep .05; done\n"
      "oxoctl export --match 1 | cmp - state/oxod/logger/games.jsonl; kill $!; wait $!";

  spit("script", text("mkdir state; mount -t tmpfs -o size=8m none state\n%s", script));
  assert_like(shell(0, "unshare -rm timeout 100 bash -e script"),
              "*Match 1 is paused: The store*full*finished after 100000 games*");
}

static void test_fixtures(void)
{
  shell(0,
        "mkdir -p state/oxod/scoreboard; sqlite3 " DB " < \"$SOURCE/tests/fixtures/store-1.sql\"\n"
        "sqlite3 state/oxod/scoreboard/scores.db < \"$SOURCE/tests/fixtures/scoreboard-1.sql\"");
  rig_start();
  shell(0, "{ oxoctl export 1 2 3 4; oxoctl export --match 1; } | diff - "
           "\"$SOURCE/tests/fixtures/games-1.jsonl\"");
  assert_reply(SCORES, "Scoreboard.GetScore", "'alice', ''", "(1, 0, 0)");
  assert_like(show(call(ROOT "/matches/1", "Match.Report", "")),
              "*'finished'*'played': <uint64 6>*'sprt'*");
  assert_like(property(ROOT "/games/2", "TimeLeft"), "{'X': 2000000000, 'O': 600000}");
  assert_like(property(ROOT "/games/3", "Status"), "waiting");
  assert_like(property(ROOT "/matches/2", "State"), "paused");
  play(ROOT "/games/2", "a6");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/daemon/a-second-one-says-who-is-there", test_second_daemon);
  add_test("/daemon/stops-cleanly-when-the-bus-goes", test_loss_of_the_bus);
  add_test("/daemon/a-damaged-or-newer-store-is-left-untouched", test_refused_databases);
  add_test("/daemon/a-refused-write-changes-nothing", test_failed_writes);
  add_bare_test("/daemon/work-goes-on-once-a-full-disk-has-room", test_full_disk);
  add_bare_test("/daemon/opens-what-version-1-wrote", test_fixtures);
  return g_test_run();
}
