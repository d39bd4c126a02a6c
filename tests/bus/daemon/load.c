/* One caller does not hold up the rest, and its own calls keep their order. */
#include "rig.h"

#define N_MUTE_ENGINES 16
#define EXTRA_RUNNERS 12 /* that the pool adds for moves that take long */

/* Begins a slow call, and checks that a move which comes after it is answered first. */
static void assert_move_overtakes(const char *path, const char *method, GVariant *arguments)
{
  const char *game = new_game("ann", "bo", "", "");
  Pending *slow, *move;

  rig_go_deaf();
  rig_hold();
  slow = begin_call_with(path, method, arguments);
  move = begin_other_call(game, "Game.Play", "0, 0");
  rig_release();
  assert_overtakes(move, slow);
}

static GVariant *import_arguments(unsigned n_games)
{
  return g_variant_new("(sa{sv})", json_games(n_games), NULL);
}

static void test_a_move_overtakes_an_import(void)
{
  assert_move_overtakes(ROOT, "Manager.Import", import_arguments(10000));
}

static void test_a_move_overtakes_a_large_report(void)
{
  const char *match = new_match(many_bots(128), "", "'games': <0>");

  call(match, "Match.Pause", "");
  assert_move_overtakes(match, "Match.Report", NULL);
}

/* The rogue only ever resigns, so every game is looked at, and none is found. */
static void test_a_move_overtakes_a_sparse_list(void)
{
  const char *players = text("bot:random | bot:random | %s", rogue("do=resign"));
  const char *options = text("'games': <%d>, 'isolation': <'shared'>", SLOW_SIZE(100000));

  settings("[listener logger]\nenabled = false\n");
  rig_start();
  assert_field(finish_match(new_match(players, "", options)), "state", "finished");
  assert_move_overtakes(
      ROOT, "Manager.ListGames",
      g_variant_new_parsed("({'match': <1>, 'player': <'bot:rogue'>, 'reason': <'line'>},)"));
}

/* As ImportMatch takes a player. Any hash will do. */
static const char *absent_player(const char *spec)
{
  return text("{'name': <'%s'>, 'spec': <'%s'>, 'hash': <'%064d'>}", spec, spec, 0);
}

static void test_a_move_overtakes_games_that_are_handed_in(void)
{
  const char *games, *match;

  shell(0, "oxoctl --private match random greedy -n 10000 --seed 1 -o shard");
  games = shell(0, "tail -n +2 shard"); /* the first line describes the match */
  match = show(call(ROOT, "Manager.ImportMatch",
                    text("[%s, %s], '', {'seed': <1>, 'games': <10000>}",
                         absent_player("bot:random"), absent_player("bot:greedy"))));
  assert_move_overtakes(match, "Match.AddGames", g_variant_new("(s)", games));
}

static void test_one_connection_s_calls_keep_their_order(void)
{
  Pending *import = begin_call_with(ROOT, "Manager.Import", import_arguments(5000));
  GVariant *newest = call(ROOT, "Manager.ListGames", "{'newest-first': <true>}");

  assert_field(item(newest, 0), "id", "5000");
  end_call(import);
}

static bool has_given_out_ids(void)
{
  return !g_str_equal(shell(0, "sqlite3 -readonly state/oxod/oxod.db 'select games from counts'"),
                      "0\n");
}

/* A game is made while an import that has lower ids is under way. A client that was shown that game
 * would go on from its id, and never see the import. So the page must be empty, unless the import
 * has just ended. */
static void test_a_follower_of_ids_misses_no_import(void)
{
  const unsigned n_games = SLOW_SIZE(60000);
  const char *later;
  GVariant *page;

  rig_go_deaf();
  send_call_with(ROOT, "Manager.Import", import_arguments(n_games));
  UNTIL(has_given_out_ids());
  later = show(end_call(begin_other_call(ROOT, "Manager.NewGame", "'ann', 'bo', '', {}")));
  page = end_call(begin_other_call(ROOT, "Manager.ListGames", "{'after': <0>, 'limit': <1>}"));

  g_assert_cmpstr(later, !=, ROOT "/games/1");
  if (g_variant_n_children(page) > 0)
    assert_field(item(page, 0), "id", "1");
}

/* Its place among the signals so far. */
static unsigned place_of_signal(const char *pattern)
{
  unsigned place = 0;

  assert_signals(pattern, 1);
  while (!g_pattern_match_simple(pattern, rig.signals->pdata[place]))
    place++;
  return place;
}

/* MatchOver carries a report, which for this many bots is still being made when Delete comes. */
static void test_a_match_is_deleted_only_after_its_match_over(void)
{
  const char *match = new_match(many_bots(64), "", "'games': <0>");
  Pending *cancel = begin_call(match, "Match.Cancel", "");
  unsigned over, removed;

  call(match, "Match.Delete", "");
  end_call(cancel);
  UNTIL(count_signals("* MatchRemoved *") == 1);
  over = place_of_signal("* MatchOver *'pairs'*");
  removed = place_of_signal("* MatchRemoved *");
  g_assert_cmpuint(over, <, removed);
}

static const char *mute_engine(void)
{
  return script_engine("mute", "exec sleep 600");
}

/* On these rules an engine is started before the game is, to ask whether it knows them. */
static GDBusConnection *ask_for_mute_engines(void)
{
  const char *arguments = text("'ann', '%s', 'connect4', {'start-time': <0>}", mute_engine());
  GDBusConnection *caller = rig_connect();

  for (int i = 0; i < N_MUTE_ENGINES; i++)
    send_call(caller, ROOT, "Manager.NewGame", arguments);
  UNTIL(count_processes() == 2 * N_MUTE_ENGINES); /* each has a runner */
  return caller;
}

static void test_mute_engines_go_when_their_caller_does(void)
{
  g_autoptr(GDBusConnection) caller = ask_for_mute_engines();

  g_dbus_connection_close_sync(caller, NULL, NULL);
  UNTIL(count_processes() == 0);
}

static void test_mute_engines_keep_nobody_from_a_bot(void)
{
  g_autoptr(GDBusConnection) caller = ask_for_mute_engines();
  Pending *game = begin_call(ROOT, "Manager.NewGame", "'ann', 'bot:random', '', {}");

  UNTIL(has_ended(game));
  assert_text(show(end_call(game)), ROOT "/games/1");
  g_dbus_connection_close_sync(caller, NULL, NULL);
}

static void test_bots_with_no_deadline_cannot_keep_the_whole_pool(void)
{
  unsigned whole_pool = MAX(2 * g_get_num_processors(), 4) + EXTRA_RUNNERS;
  const char *mute = mute_engine();
  const char *game;

  for (unsigned i = 0; i < whole_pool; i++)
    new_game(mute, "ann", "gomoku", "'start-time': <0>");
  game = new_game("bot:random", "ann", "", "");
  UNTIL(g_str_equal(property(game, "MoveCount"), "1"));
  assert_signals("* GameOver *", 0); /* room was not made by ending the others */
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/load/a-move-overtakes-an-import", test_a_move_overtakes_an_import);
  add_test("/load/a-move-overtakes-a-large-report", test_a_move_overtakes_a_large_report);
  add_bare_test("/load/a-move-overtakes-a-sparse-list", test_a_move_overtakes_a_sparse_list);
  add_test("/load/a-move-overtakes-games-that-are-handed-in",
           test_a_move_overtakes_games_that_are_handed_in);
  add_test("/load/one-connection-s-calls-keep-their-order",
           test_one_connection_s_calls_keep_their_order);
  add_test("/load/a-follower-of-ids-misses-no-import", test_a_follower_of_ids_misses_no_import);
  add_test("/load/a-match-is-deleted-only-after-its-match-over",
           test_a_match_is_deleted_only_after_its_match_over);
  add_test("/load/mute-engines-go-when-their-caller-does",
           test_mute_engines_go_when_their_caller_does);
  add_test("/load/mute-engines-keep-nobody-from-a-bot", test_mute_engines_keep_nobody_from_a_bot);
  add_test("/load/bots-with-no-deadline-cannot-keep-the-whole-pool",
           test_bots_with_no_deadline_cannot_keep_the_whole_pool);
  return g_test_run();
}
