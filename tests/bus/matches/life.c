/* A match's life: it is paused, resumed, cancelled and deleted, and outlives the daemon. */
#include "matches.h"

#define LOG "state/oxod/logger/games.jsonl"

/* Returns once it has stored some games. */
static const char *start_endless_match(const char *players, const char *rules)
{
  const char *match = new_match(players, rules, "'games': <0>");

  UNTIL(played(match) > 0);
  return match;
}

static void test_a_running_one_cannot_be_resumed_or_deleted(void)
{
  const char *match = start_endless_match(TWO_BOTS, "");

  assert_text(error_of(match, "Match.Resume", ""),
              "WrongState: Match 1 is running, so it cannot be resumed");
  assert_text(error_of(match, "Match.Delete", ""),
              "WrongState: Match 1 is running: cancel it first");
}

static void test_a_pause_keeps_whole_pairs_and_no_process(void)
{
  const char *match = start_endless_match(TWO_BOTS, "");

  call(match, "Match.Pause", "");
  assert_property(match, "State", "paused");
  g_assert_cmpuint(played(match) % 2, ==, 0);
  UNTIL(count_processes() == 0);
}

static void test_a_resumed_one_plays_on(void)
{
  const char *match = start_endless_match(TWO_BOTS, ""), *state;
  uint64_t before;

  call(match, "Match.Pause", "");
  before = played(match);
  call(match, "Match.Resume", "");
  state = property(match, "State");
  if (!g_str_equal(state, "starting") && !g_str_equal(state, "running"))
    FAIL("wanted it to be starting or running, and it is %s", state);
  UNTIL(played(match) > before);
}

/* The cancel comes while the match is starting again, or just after. */
static void test_a_cancelled_one_is_over_and_keeps_its_games(void)
{
  const char *match = start_endless_match(TWO_BOTS, "");

  call(match, "Match.Pause", "");
  call(match, "Match.Resume", "");
  call(match, "Match.Cancel", "");
  assert_text(show(call(match, "Match.Wait", "")), "cancelled");
  assert_text(error_of(match, "Match.Pause", ""),
              "WrongState: Match 1 is cancelled, so it cannot be paused");
  assert_field(call(ROOT "/games/1", "Game.GetRecord", ""), "match", "1");
}

static void test_a_deleted_one_frees_the_room_of_its_games(void)
{
  const char *match = start_endless_match(TWO_BOTS, "");
  const char *leftovers = "sqlite3 -readonly state/oxod/oxod.db "
                          "'select count(*) from batches' 'pragma freelist_count'";

  /* Enough for several pages of the database, so that there are some to give back. */
  UNTIL(played(match) >= 2000);
  call(match, "Match.Cancel", "");
  call(ROOT "/games/1", "Game.GetRecord", "");
  call(match, "Match.Delete", "");
  assert_refused(match, "Match.Report", "", "UnknownObject: There is no match 1: *");
  assert_refused(ROOT "/games/1", "Game.GetRecord", "", "UnknownObject: There is no game 1: *");
  UNTIL(g_str_equal(shell(0, leftovers), "0\n0\n"));
}

/* Leaves half a line at the end of the logger's file, as a kill in mid-write would. */
static void restart_and_resume(const char *match, int signal)
{
  rig_stop(signal);
  shell(0, "printf '{\"id\":9,\"sequence\":99999,\"x' >> " LOG);
  rig_start();
  assert_property(match, "Error", "oxod stopped while the match was running: resume it to go on");
  call(match, "Match.Resume", "");
}

static void test_games_scores_and_log_are_whole_after_kills(void)
{
  static const int signals[] = {SIGTERM, SIGKILL, SIGKILL};
  const unsigned n_games = 400, between_stops = 30;
  const char *players = text("bot:random | %s", rogue("do=sleep,ms=1"));
  const char *options = text("'games': <%u>, 'seed': <3>, 'move-time': <0>", n_games);
  const char *match = new_match(players, "", options), *undisturbed;
  GVariant *pair;

  UNTIL(played(match) >= between_stops);
  call(match, "Match.Pause", "");
  call(match, "Match.Resume", "");
  for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
    UNTIL(played(match) >= between_stops * (i + 2));
    restart_and_resume(match, signals[i]);
  }
  pair = item(entry(finish_match(match), "pairs"), 0);

  assert_text(show(call(SCORES, "Scoreboard.HeadToHead", "'bot:random', 'bot:rogue', ''")),
              text("(" U64 ", " U64 ", " U64 ")", number(pair, "wins"), number(pair, "losses"),
                   number(pair, "draws")));
  UNTIL(number(plugin_named("logger"), "sequence") == n_games);
  shell(0, "oxoctl export --match 1 | cmp - " LOG);

  undisturbed = new_match(players, "", options);
  finish_match(undisturbed);
  assert_text(moves_of(match), moves_of_all(undisturbed, n_games));
}

static void test_runs_its_own_copy_of_a_plugin(void)
{
  const char *match;

  shell(0, "cp \"$BUILD/tests/rogue.so\" mine.so");
  match = new_match(text("bot:%s/mine.so | bot:random", rig.folder), "gomoku", "'games': <0>");
  shell(0, ": > mine.so");
  UNTIL(played(match) > 0);

  rig_stop(SIGTERM);
  rig_start();
  call(match, "Match.Resume", "");
  UNTIL(g_str_equal(property(match, "State"), "running"));
}

static void test_resumes_only_with_the_same_engine(void)
{
  const char *match;

  shell(0, "cp \"$BUILD/tests/engine\" mine");
  match = start_endless_match(text("bot:random | engine:%s/mine", rig.folder), "gomoku");
  rig_stop(SIGTERM);
  rig_start();

  shell(0, "mv mine old\n"
           "cat old bus.conf > mine\n"
           "chmod +x mine");
  assert_refused(match, "Match.Resume", "",
                 "BadBot: /*/mine: it has changed since the match began: put the old one back*");

  shell(0, "mv old mine");
  call(match, "Match.Resume", "");
  UNTIL(g_str_equal(property(match, "State"), "running"));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/match/a-running-one-cannot-be-resumed-or-deleted",
           test_a_running_one_cannot_be_resumed_or_deleted);
  add_test("/match/a-pause-keeps-whole-pairs-and-no-process",
           test_a_pause_keeps_whole_pairs_and_no_process);
  add_test("/match/a-resumed-one-plays-on", test_a_resumed_one_plays_on);
  add_test("/match/a-cancelled-one-is-over-and-keeps-its-games",
           test_a_cancelled_one_is_over_and_keeps_its_games);
  add_test("/match/a-deleted-one-frees-the-room-of-its-games",
           test_a_deleted_one_frees_the_room_of_its_games);
  add_test("/match/games-scores-and-log-are-whole-after-kills",
           test_games_scores_and_log_are_whole_after_kills);
  add_test("/match/runs-its-own-copy-of-a-plugin", test_runs_its_own_copy_of_a_plugin);
  add_test("/match/resumes-only-with-the-same-engine", test_resumes_only_with_the_same_engine);
  return g_test_run();
}
