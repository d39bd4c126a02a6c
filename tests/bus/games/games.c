/* Playing a game: moves, what they announce, taking them back, and what is refused. */
#include "positions.h"
#include "rig.h"

static void test_a_move_shows_on_the_board_and_in_the_legal_moves(void)
{
  const char *game = new_game("alice", "bob", "", "");

  play(game, X_ABOUT_TO_WIN);
  assert_property(game, "Board", "['XOO', '.X.', '...']");
  assert_text(show(call(game, "Game.ListLegalMoves", "")),
              "[(1, 0), (1, 2), (2, 0), (2, 1), (2, 2)]");
}

static void test_a_line_wins(void)
{
  const char *game = new_game("alice", "bob", "", "");

  play(game, X_ABOUT_TO_WIN);
  assert_text(show(call(game, "Game.Play", "2, 2")), "won");
  assert_property(game, "WinningLine", "[(0, 0), (1, 1), (2, 2)]");
  assert_property(game, "Turn", "");
  assert_text(show(call(game, "Game.ListMoves", "")), "[(0, 0), (0, 1), (1, 1), (0, 2), (2, 2)]");
}

/* No call follows the last move, so the signals that are seen came before its reply. */
static void test_signals_come_in_order_before_the_reply(void)
{
  const char *game = new_game("alice", "bob", "", "'rated': <false>");
  char **last_three;

  play(game, X_WINS);
  assert_signals("* GameOver *", 1);
  assert_signals("* Moved *", 5);
  assert_text(rig.signals->pdata[0], text(ROOT " GameAdded ('%s',)", game));

  last_three = (char **) &rig.signals->pdata[rig.signals->len - 3];
  assert_like(last_three[0], text("%s PropertiesChanged *'Status': <'won'>*", game));
  assert_text(last_three[1], text("%s Moved (5, 'X', 2, 2)", game));
  assert_like(last_three[2],
              text("%s GameOver ('won', 'X', 'line', {*'moves': <'" X_WINS "'>*", game));
}

static void test_play_cell_takes_a_cell_or_a_column(void)
{
  const char *game = new_game("a", "", "connect4", "");
  const char *seat = show(call(game, "Game.Join", "'b'"));

  assert_reply(game, "Game.PlayCell", "'D6'", "in-progress");
  call(seat, "Seat.PlayCell", "'d'");
  call(game, "Game.PlayCell", "' 5'");
  assert_field(call(game, "Game.GetRecord", ""), "moves", "d6 d5 e6");
}

static void test_play_cell_refuses_what_is_not_one_move(void)
{
  const char *game = new_game("a", "b", "", "");

  for (const char *const *cell = (const char *[]){"''", "'a0'", "'a1 b2'", "'a1b2'", "'0'", NULL};
       *cell != NULL; cell++)
    assert_refused(game, "Game.PlayCell", *cell, "InvalidArgs: * is no move: *");
  assert_refused(game, "Game.PlayCell", "'b'", "IllegalMove: This game has no gravity*");
  assert_refused(game, "Game.PlayCell", "'d1'", "OffBoard: *");
}

static void test_play_at_takes_the_next_number(void)
{
  const char *game = new_game("alice", "bob", "5x3", "'moves': <'e3'>");

  assert_text(show(call(game, "Game.PlayAt", "2, 0, 0")), "in-progress");
  assert_property(game, "Board", "['O....', '.....', '....X']");
}

typedef struct {
  const char *name;
  const char *rules, *moves, *turn; /* the position */
  const char *method, *arguments, *error;
} Refusal;

#define WIDE_BOARD "5x3", "e3", "O"
#define FULL_COLUMN "2x2,k=2,gravity", "a a", "X"
#define TWO_THREES_AT_J8 "renju", "h8 a1 i8 c1 j9 e1 j10 g1", "X"

static const Refusal refusals[] = {
    {"a-row-off-the-board", WIDE_BOARD, "Game.Play", "3, 0",
     "OffBoard: Row 3, column 0 is off the board: rows go from 0 to 2 *"},
    {"the-largest-column", WIDE_BOARD, "Game.Play", "0, 4294967295",
     "OffBoard: Row 0, column 4294967295 is off the board: *columns from 0 to 4 *"},
    {"a-taken-cell", WIDE_BOARD, "Game.Play", "2, 4",
     "CellTaken: e3 (row 2, column 4) is taken by X: *"},
    {"a-stale-move-number", WIDE_BOARD, "Game.PlayAt", "1, 9, 9",
     "NotYourTurn: The next move is number 2, not 1"},
    {"a-drop-without-gravity", WIDE_BOARD, "Game.Drop", "0",
     "IllegalMove: This game has no gravity: *"},
    {"deleting-a-game-in-progress", WIDE_BOARD, "Game.Delete", "",
     "WrongState: Game 1 is not over: *"},
    {"joining-a-full-game", WIDE_BOARD, "Game.Join", "'eve'",
     "NoOpenSeat: Game 1 has both its players"},
    {"waiting-for-no-side", WIDE_BOARD, "Game.Wait", "'Z'", "InvalidArgs: Wait takes *, not 'Z'"},
    {"a-drop-in-a-full-column", FULL_COLUMN, "Game.Drop", "0", "IllegalMove: Column a is full: *"},
    {"a-cell-with-nothing-under-it", FULL_COLUMN, "Game.Play", "0, 1",
     "IllegalMove: b1 has nothing under it: *"},
    {"a-foul-in-renju", TWO_THREES_AT_J8, "Game.Play", "7, 9", "IllegalMove: j8 is a foul: *"},
};

static void test_a_refusal_changes_nothing(const void *data)
{
  const Refusal *refusal = data;
  const char *game =
      new_game("alice", "bob", refusal->rules, text("'moves': <'%s'>", refusal->moves));
  const char *board = property(game, "Board");

  assert_refused(game, refusal->method, refusal->arguments, refusal->error);
  assert_property(game, "Turn", refusal->turn);
  assert_property(game, "Board", board);
  assert_signals(text("%s *", game), 0);
}

/* The cell is off the board too, which is checked later. */
static void test_a_resigned_game_is_final(void)
{
  const char *over = "GameOver: Game 1 is over, and O won it (resigned): *";
  const char *game = new_game("alice", "bob", "", "");

  play(game, "a1 b1");
  call(game, "Game.Resign", "'x'");
  assert_refused(game, "Game.Play", "9, 9", over);
  assert_refused(game, "Game.Undo", "", over);
}

/* The cell is off the board too, which is checked later. */
static void test_nobody_moves_for_a_bot(void)
{
  const char *game = new_game(rogue("do=loop"), "bob", "", "'move-time': <0>");

  assert_refused(game, "Game.Play", "9, 9", "NotYourTurn: It is the turn of X (bot:rogue): *");
}

/* A game in which the bot has made the first move. */
static const char *game_against_a_bot(void)
{
  const char *game = new_game("bot:best", "alice", "", "");

  assert_text(show(call(game, "Game.Wait", "''")), "('in-progress', 'O')");
  return game;
}

static void test_nobody_resigns_for_a_bot(void)
{
  assert_refused(game_against_a_bot(), "Game.Resign", "'X'",
                 "AccessDenied: X is bot:perfect, and nobody resigns for a bot: *");
}

static void test_a_bot_s_first_move_cannot_be_undone(void)
{
  assert_refused(game_against_a_bot(), "Game.Undo", "",
                 "NothingToUndo: No person has made a move *");
}

/* On this board nobody can have a line after five moves. */
static void test_undo_against_a_bot_goes_back_to_the_person_s_turn(void)
{
  const char *game = new_game("bot:random", "alice", "4,gravity", "");

  call(game, "Game.Wait", "'O'");
  for (int column = 0; column < 2; column++) {
    call(game, "Game.Drop", text("%d", column));
    call(game, "Game.Wait", "'O'");
  }
  assert_property(game, "MoveCount", "5");

  call(game, "Game.Undo", "");
  assert_signals(text("%s Undone (3,)", game), 1);
  assert_property(game, "MoveCount", "3");
  assert_property(game, "Turn", "O");
}

/* Game 1 exists, so that "01" is refused for its spelling. */
static void test_a_path_to_nothing_is_an_unknown_object(void)
{
  new_game("alice", "bob", "", "");
  assert_refused(ROOT "/games/99", "Game.Play", "0, 0", "UnknownObject: There is no game 99: *");
  assert_refused(ROOT "/games/01", "Properties.GetAll", "'org.oxod.Oxo1.Game'",
                 "UnknownObject: '01' is no id: *");
  assert_refused(ROOT "/matches/1", "Properties.Get", "'org.oxod.Oxo1.Match', 'Id'",
                 "UnknownObject: There is no match 1: *");
  assert_refused(ROOT "/seats/abc", "Seat.Resign", "", "UnknownObject: There is no such seat: *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/game/a-move-shows-on-the-board-and-in-the-legal-moves",
           test_a_move_shows_on_the_board_and_in_the_legal_moves);
  add_test("/game/a-line-wins", test_a_line_wins);
  add_test("/game/signals-come-in-order-before-the-reply",
           test_signals_come_in_order_before_the_reply);
  add_test("/game/play-at-takes-the-next-number", test_play_at_takes_the_next_number);
  add_test("/game/a-resigned-game-is-final", test_a_resigned_game_is_final);
  add_test("/game/nobody-moves-for-a-bot", test_nobody_moves_for_a_bot);
  add_test("/game/nobody-resigns-for-a-bot", test_nobody_resigns_for_a_bot);
  add_test("/game/a-bot-s-first-move-cannot-be-undone", test_a_bot_s_first_move_cannot_be_undone);
  add_test("/game/undo-against-a-bot-goes-back-to-the-person-s-turn",
           test_undo_against_a_bot_goes_back_to_the_person_s_turn);
  add_test("/game/a-path-to-nothing-is-an-unknown-object",
           test_a_path_to_nothing_is_an_unknown_object);
  for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
    add_case("/game/a-refusal-changes-nothing", refusals[i].name, test_a_refusal_changes_nothing,
             &refusals[i]);
  add_test("/game/play-cell-takes-a-cell-or-a-column", test_play_cell_takes_a_cell_or_a_column);
  add_test("/game/play-cell-refuses-what-is-not-one-move",
           test_play_cell_refuses_what_is_not_one_move);
  return g_test_run();
}
