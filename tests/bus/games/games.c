#include "rig.h"

#define X_WINS "a1 b1 b2 c1 c3"

static void test_whole_game(void)
{
  static const char *const last[] = {"* PropertiesChanged *'Status': <'won'>*",
                                     "* Moved (5, 'X', 2, 2)",
                                     "* GameOver ('won', 'X', 'line', {*'a1 b1 b2 c1 c3'*"};
  const char *game = new_game("alice", "bob", "", "'rated': <false>");

  play(game, "a1 b1 b2 c1");
  assert_like(property(game, "Board"), "['XOO', '.X.', '...']");
  assert_reply(game, "Game.ListLegalMoves", "", "[(1, 0), (1, 2), (2, 0), (2, 1), (2, 2)]");
  assert_reply(game, "Game.Play", "2, 2", "won");
  g_assert_cmpuint(count_signals("* GameOver *"), ==, 1);
  for (unsigned i = 0; i < 3; i++)
    assert_like(rig.signals->pdata[rig.signals->len - 3 + i], last[i]);
  assert_like(rig.signals->pdata[0], text(ROOT " GameAdded ('%s',)", game));
  assert_like(property(game, "WinningLine"), "[(0, 0), (1, 1), (2, 2)]");
  assert_like(property(game, "Turn"), "");
  assert_reply(game, "Game.ListMoves", "", "[(0, 0), (0, 1), (1, 1), (0, 2), (2, 2)]");
}

static void test_refusals(void)
{
  const char *game = new_game("alice", "bob", "5x3", "'moves': <'e3'>"),
             *drop = new_game("a", "b", "2x2,k=2,gravity", "'moves': <'a a'>");
  const char *renju = new_game("a", "b", "renju", "'moves': <'h8 a1 i8 c1 j9 e1 j10 g1'>");

  assert_refused(game, "Game.Play", "3, 0", "OffBoard: *0 to 2*");
  assert_refused(game, "Game.Play", "0, 4294967295", "OffBoard: *");
  assert_refused(game, "Game.Play", "2, 4", "CellTaken: e3*");
  assert_refused(game, "Game.PlayAt", "1, 9, 9", "NotYourTurn: *number 2*");
  assert_refused(game, "Game.Drop", "0", "IllegalMove: *no gravity*");
  assert_refused(game, "Game.Delete", "", "WrongState: *");
  assert_refused(game, "Game.Join", "'eve'", "NoOpenSeat: *");
  assert_refused(game, "Game.Wait", "'Z'", "InvalidArgs: *");
  assert_refused(drop, "Game.Drop", "0", "IllegalMove: *full*");
  assert_refused(drop, "Game.Play", "0, 1", "IllegalMove: *nothing under it*");
  assert_refused(renju, "Game.Play", "7, 9", "IllegalMove: *foul*");
  assert_like(property(game, "Turn"), "O");
  g_assert_cmpuint(count_signals("*/games/* *d (*"), ==, 0);

  assert_reply(game, "Game.PlayAt", "2, 0, 0", "in-progress");
  call(game, "Game.Resign", "'x'");
  assert_refused(game, "Game.Play", "9, 9", "GameOver: *O won*");
  assert_refused(game, "Game.Undo", "", "GameOver: *");
  assert_refused(new_game(rogue("do=loop"), "bob", "", "'move-time': <0>"), "Game.Play", "9, 9",
                 "NotYourTurn: *");
  assert_refused(ROOT "/games/99", "Game.Play", "0, 0", "UnknownObject: *no game 99*");
  assert_refused(ROOT "/games/01", "Properties.GetAll", "'org.oxod.Oxo1.Game'", "UnknownObject: *");
  assert_refused(ROOT "/matches/1", "Properties.Get", "'org.oxod.Oxo1.Match', 'Id'",
                 "UnknownObject: *");
  assert_refused(ROOT "/seats/abc", "Seat.Resign", "", "UnknownObject: *");
}

static void test_bad_games(void)
{
  static const char *const cases[][2] = {
      {"'a', 'a', '', {}", "InvalidArgs: Both*"},
      {"'a', 'b', 'chess', {}", "InvalidArgs: Unknown rule*"},
      {"'a', 'b', '', {'games': <1>}", "InvalidArgs: *move-time*time-persons"},
      {"'a', 'b', '', {'margin': <-1>}", "InvalidArgs: margin*"},
      {"'a', 'b', '', {'seed': <1.5>}", "InvalidArgs: seed*"},
      {"'a', 'b', '', {'rated': <[1]>}", "InvalidArgs: rated*"},
      {"'a', 'b', '', {'moves': <'" X_WINS "'>}", "InvalidArgs: *ends the game*"},
      {"'a\\n', 'b', '', {}", "InvalidArgs: *control*"},
      {"'a', 'bot:nobody', '', {}", "BadBot: *greedy*random*"},
      {"'a', 'bot:/no/such.so', '', {}", "BadBot: /no/such.so*"},
      {"'a', 'bot:logger', '', {}", "BadBot: *listener*"},
      {"'a', 'bot:mcts,playouts=x', '', {}", "InvalidArgs: *playouts*"},
      {"'a', 'bot:mcts,depth=1', '', {}", "InvalidArgs: *playouts, level"},
      {"'a', 'bot:perfect', 'gomoku', {}", "Unsupported: *"},
      {"'a', 'bot:best,level=6', '', {}", "InvalidArgs: *1 to 5*"},
  };
  g_autofree char *huge = g_strnfill(1 << 20, 'x');

  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_refused(ROOT, "Manager.NewGame", cases[i][0], cases[i][1]);
  assert_refused(ROOT, "Manager.NewGame", text("'%s', 'b', '', {}", huge), "LimitExceeded: *128*");
  assert_reply(ROOT, "Manager.ListGames", "{}", "[]");
  new_game("a", "b", "", "'margin': <byte 5>, 'seed': <'18446744073709551615'>, 'memory': <64.0>");
}

static void test_against_a_bot(void)
{
  const char *game = new_game("bot:best", "alice", "", "");

  assert_like(property(game, "PlayerX"), "bot:perfect");
  assert_reply(game, "Game.Wait", "''", "('in-progress', 'O')");
  assert_refused(game, "Game.Undo", "", "NothingToUndo: *");
  assert_refused(game, "Game.Resign", "'X'", "AccessDenied: *");
  for (int turn = 0; !g_str_equal(property(game, "Status"), "draw"); turn++) {
    const char *hint = show(call(game, "Game.Hint", ""));

    call(game, "Game.Play", text("%.4s", hint + 1));
    call(game, "Game.Wait", "'O'");
    if (turn == 1)
      call(game, "Game.Undo", "");
  }
  g_assert_cmpuint(count_signals("* Undone (3,)"), ==, 1);
  assert_like(show(finish_game(game)), "*'undos': <uint64 1>, 'hints': <uint64 5>*");
  assert_like(
      property(new_game("bot:mcts,level=5,playouts=7", "bot:mcts,playouts=7", "", ""), "PlayerO"),
      "bot:mcts,playouts=7#2");
  assert_like(property(new_game("a", "bot:best", "connect4", ""), "PlayerO"), "bot:mcts");
  assert_like(property(new_game("a", "bot:best,level=2", "renju", ""), "PlayerO"),
              "bot:threat,level=2");
}

static void test_seats(void)
{
  const char *game = new_game("", "", "", ""), *x = show(call(game, "Game.Join", "'ann'")), *o;

  assert_refused(x, "Seat.Play", "0, 0", "WrongState: *");
  assert_refused(game, "Game.Join", "'ann'", "InvalidArgs: *");
  o = show(call(game, "Game.Join", "'bo'"));
  assert_refused(game, "Game.Play", "0, 0", "AccessDenied: *");
  assert_refused(game, "Game.Resign", "'O'", "AccessDenied: *");
  assert_refused(game, "Game.Undo", "", "AccessDenied: *");
  assert_refused(o, "Seat.Play", "0, 0", "NotYourTurn: *");
  call(x, "Seat.Play", "0, 0");
  call(o, "Seat.Say", "'hi'");

  rig_stop(SIGKILL);
  rig_start();
  assert_reply(o, "Seat.Wait", "", "('in-progress', 'O')");
  assert_like(text("%s %s", property(o, "Game"), property(o, "Mark")), text("%s O", game));
  call(o, "Seat.Resign", "");
  g_assert_cmpuint(count_signals("*/games/1 Said ('O', 'hi')"), ==, 1);
  g_assert_cmpuint(count_signals("*/seats/*"), ==, 0);
  g_assert_null(strstr(shell(0, "busctl --user tree org.oxod.Oxo1"), strrchr(o, '/')));
}

static void test_clocks(void)
{
  const char *game =
      new_game("a", "b", "", "'game-time': <60000>, 'increment': <100000>, 'time-persons': <true>");

  assert_like(property(game, "TimeLeft"), "{'X': 60000, 'O': 60000}");
  play(game, "a1");
  assert_like(property(game, "TimeLeft"), "{'X': 1?????, 'O': 60000}");
  call(game, "Game.Undo", "");
  assert_like(property(game, "TimeLeft"), "{'X': ?????, 'O': ?????}");
  assert_like(
      show(finish_game(new_game("a", "b", "", "'move-time': <20>, 'time-persons': <true>"))),
      "*'winner': <'O'>, 'reason': <'time'>*");
  assert_like(property(new_game("a", "bot:random,@game-time=5000", "", ""), "TimeLeft"),
              "{'O': 5000}");
}

static const char *ids(const char *filter)
{
  GVariant *page = call(ROOT, "Manager.ListGames", text("{%s}", filter));
  const char *all = "";

  for (size_t i = 0; i < g_variant_n_children(page); i++)
    all = text("%s%s ", all, field(item(page, i), "id"));
  return all;
}

static void test_lists(void)
{
  const char *first = new_game("ann", "bo", "", "'tag': <'app'>"),
             *second = new_game("bo", "cy", "", "");

  call(second, "Game.Abort", "");
  finish_match(new_match("bot:perfect | bot:perfect", "", "'games': <600>"));
  play(first, X_WINS);
  new_game("cy", "", "", "");
  assert_like(ids(""), "1 2 603 ");
  assert_like(ids("'newest-first': <true>, 'limit': <2>"), "603 2 ");
  assert_like(ids("'after': <1>, 'before': <603>"), "2 ");
  assert_like(ids("'player': <'bo'>"), "1 2 ");
  assert_like(ids("'status': <'waiting'>"), "603 ");
  assert_like(ids("'reason': <'line'>"), "1 ");
  assert_like(ids("'tag': <'app'>"), "1 ");
  assert_like(ids("'after-sequence': <0>, 'limit': <3>"), "2 3 4 ");
  assert_like(ids("'after-sequence': <599>"), "601 602 1 ");
  assert_like(ids("'after-sequence': <0>, 'newest-first': <true>, 'limit': <3>"), "1 602 601 ");
  assert_like(ids("'match': <1>, 'before': <300>, 'newest-first': <true>, 'limit': <2>"),
              "299 298 ");
  assert_like(ids("'match': <1>, 'status': <'won'>"), "");
  assert_refused(ROOT, "Manager.ListGames", "{'limit': <1001>}", "InvalidArgs: *");
  assert_like(property(ROOT "/games/300", "Status"), "draw");
  assert_refused(ROOT "/games/300", "Game.Delete", "", "WrongState: *match*");
  assert_like(
      shell(0, "gdbus introspect -e -d org.oxod.Oxo1 -o " ROOT "/games | grep -c '^  node'"),
      "100\n");

  call(first, "Game.Delete", "");
  assert_refused(first, "Game.GetRecord", "", "UnknownObject: *");
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(1, 0, 0)");
  assert_like(new_game("a", "b", "", ""), "*/604");
}

static void test_restart(void)
{
  const char *people = new_game("a", "b", "", ""), *done = new_game("a", "b", "", "");
  const char *bots = new_game(rogue("do=sleep,ms=20"), "bot:random", "9", "");

  play(people, "a1 b1");
  play(done, X_WINS);
  rig_stop(SIGKILL);
  rig_start();
  UNTIL(count_signals(text("%s GameOver *", bots)) == 1);
  assert_like(property(people, "Board"), "['XO.', '...', '...']");
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', 'TicTacToe'", "(1, 0, 0)");
  g_assert_cmpuint(count_signals(text("%s GameOver *", done)), ==, 1);
}

static void test_analysis(void)
{
  GDBusConnection *caller = rig_connect();

  assert_reply(ROOT, "Manager.Analyze", "'3', 'a1 b1', 'bot:perfect', {}", "*'win'*");
  assert_like(field(call(ROOT, "Manager.Analyze", "'3', 'a1 a2 b1 b2', '', {}"), "move"), "c1");
  assert_like(field(call(ROOT, "Manager.Analyze",
                         "'connect4', '', 'perfect', {'move-time': <30>, 'margin': <9000>}"),
                    "value"),
              "unknown");
  assert_refused(ROOT, "Manager.Analyze", "'3', '" X_WINS "', '', {}", "GameOver: *");
  assert_refused(ROOT, "Manager.Analyze", text("'3', '', '%s', {}", rogue("do=abort")),
                 "BadBot: *SIGABRT*");

  UNTIL(count_processes() == 0);
  send_call(caller, ROOT, "Manager.Analyze", "'connect4', '', 'perfect', {'move-time': <600000>}");
  send_call(caller, new_game("a", "b", "", ""), "Game.Wait", "'end'");
  UNTIL(count_processes() > 0);
  g_dbus_connection_close_sync(caller, NULL, NULL);
  g_object_unref(caller);
  UNTIL(count_processes() == 0);
}

static void test_import(void)
{
  const char *game =
      show(item(call(ROOT, "Manager.Import", "'(;PB[ann]RE[B+R];B[hh]C[7ms])', {}"), 0));

  assert_reply(game, "Game.Export", "'psq'", "Piskvorky 15x15*8,8,7\r\nann\r\n*");
  assert_refused(ROOT, "Manager.Import", "'(;B[aa])\\n(;B[aa];W[aa])', {}",
                 "InvalidArgs: Line 2: *");
  assert_refused(new_game("a", "b", "", ""), "Game.Export", "'psq'", "Unsupported: *");
  assert_like(ids(""), "1 2 ");
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");
  g_assert_cmpuint(count_signals("* GameOver *"), ==, 0);
}

static void test_confined_callers(void)
{
  const char *game = new_game("", "b", "", "");
  const char *flatpak = IN_FLATPAK "gdbus call -e -d org.oxod.Oxo1";
  const char *new = text("%s -o " ROOT " -m org.oxod.Oxo1.Manager.NewGame a", flatpak);

  call(game, "Game.Join", "'a'");
  assert_like(shell(1, text("%s '%s' 3 {}", new, rogue("do=fail"))), "*AccessDenied*");
  assert_like(shell(1, text("%s engine:x,@arg=y 3 {}", new)), "*AccessDenied*");
  assert_like(shell(1, text("%s -o %s -m org.oxod.Oxo1.Game.Abort", flatpak, game)),
              "*AccessDenied*");
  shell(0, text("%s bot:random 3 {}", new));
  call(game, "Game.Abort", "");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/game/signals-come-in-order-before-the-reply", test_whole_game);
  add_test("/game/a-refusal-keeps-the-turn", test_refusals);
  add_test("/game/a-bad-request-makes-no-game", test_bad_games);
  add_test("/game/a-person-plays-a-bot-with-hints-and-undo", test_against_a_bot);
  add_test("/game/a-seat-is-the-right-to-play", test_seats);
  add_test("/game/clocks-bind-whom-they-should", test_clocks);
  add_test("/game/lists-are-filtered-and-paged", test_lists);
  add_test("/game/games-and-scores-survive-kill-9", test_restart);
  add_test("/game/analysis-answers-and-stops-with-its-caller", test_analysis);
  add_test("/game/imports-are-whole-and-reach-no-listener", test_import);
  add_test("/game/a-flatpak-may-not-give-paths", test_confined_callers);
  return g_test_run();
}
