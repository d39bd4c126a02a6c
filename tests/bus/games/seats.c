/* Seats: Join gives a secret path, which alone may act for its side. */
#include "rig.h"

typedef struct {
  const char *game;
  const char *x, *o; /* the seats */
} Joined;

static const char *join(const char *game, const char *name)
{
  return show(call(game, "Game.Join", text("'%s'", name)));
}

static Joined joined_game(void)
{
  Joined joined = {.game = new_game("", "", "", "")};

  joined.x = join(joined.game, "ann");
  joined.o = join(joined.game, "bo");
  return joined;
}

static void test_nobody_plays_while_a_seat_is_open(void)
{
  const char *seat = join(new_game("", "", "", ""), "ann");

  assert_refused(seat, "Seat.Play", "0, 0", "WrongState: Game 1 has an open seat: *");
}

static void test_one_name_cannot_take_both_seats(void)
{
  const char *game = new_game("", "", "", "");

  join(game, "ann");
  assert_refused(game, "Game.Join", "'ann'", "InvalidArgs: Join takes *not the other player's");
  assert_property(game, "Status", "waiting");
}

static void test_the_game_does_not_act_for_a_joined_side(void)
{
  const char *game = joined_game().game;

  assert_refused(game, "Game.Play", "0, 0", "AccessDenied: ann has joined as X: *");
  assert_refused(game, "Game.Resign", "'O'", "AccessDenied: bo has joined as O: *");
  assert_refused(game, "Game.Undo", "", "AccessDenied: A game with a joined seat has no Undo");
}

static void test_a_seat_plays_only_in_its_turn(void)
{
  Joined joined = joined_game();

  assert_refused(joined.o, "Seat.Play", "0, 0", "NotYourTurn: It is the turn of X (ann): *");
  assert_text(show(call(joined.x, "Seat.Play", "0, 0")), "in-progress");
  assert_property(joined.game, "Board", "['X..', '...', '...']");
}

static void test_a_seat_survives_kill_9(void)
{
  Joined joined = joined_game();

  call(joined.x, "Seat.Play", "0, 0");
  rig_stop(SIGKILL);
  rig_start();
  assert_text(show(call(joined.o, "Seat.Wait", "")), "('in-progress', 'O')");
  assert_property(joined.o, "Game", joined.game);
  assert_property(joined.o, "Mark", "O");
  call(joined.o, "Seat.Resign", "");
  assert_property(joined.game, "Winner", "X");
}

static void test_the_game_announces_what_a_seat_says(void)
{
  Joined joined = joined_game();

  call(joined.o, "Seat.Say", "'hi'");
  assert_signals(text("%s Said ('O', 'hi')", joined.game), 1);
}

static void assert_secret(const char *seat, const char *tree)
{
  const char *secret = strrchr(seat, '/') + 1;

  assert_signals(text("*%s*", secret), 0);
  if (strstr(tree, secret) != NULL)
    FAIL("wanted no seat %s in the tree of objects:\n%s", seat, tree);
}

static void test_no_signal_or_listing_gives_a_seat_away(void)
{
  Joined joined = joined_game();
  const char *tree;

  call(joined.x, "Seat.Play", "0, 0");
  call(joined.o, "Seat.Say", "'hi'");
  call(joined.o, "Seat.Resign", "");
  assert_signals("* GameOver *", 1);
  assert_signals("*/seats/*", 0);

  tree = shell(0, "busctl --user tree org.oxod.Oxo1");
  assert_like(tree, text("*%s\n*", joined.game));
  assert_secret(joined.x, tree);
  assert_secret(joined.o, tree);
}

static void test_only_a_trusted_caller_aborts_a_joined_game(void)
{
  const char *game = new_game("", "b", "", "");
  const char *confined_abort =
      text(IN_FLATPAK "gdbus call -e -d org.oxod.Oxo1 -o %s -m org.oxod.Oxo1.Game.Abort", game);

  join(game, "a");
  assert_like(shell(1, confined_abort), "*AccessDenied: * may abort a game with a joined seat: *");
  assert_property(game, "Status", "in-progress");
  call(game, "Game.Abort", "");
  assert_property(game, "Status", "aborted");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/seat/nobody-plays-while-a-seat-is-open", test_nobody_plays_while_a_seat_is_open);
  add_test("/seat/one-name-cannot-take-both-seats", test_one_name_cannot_take_both_seats);
  add_test("/seat/the-game-does-not-act-for-a-joined-side",
           test_the_game_does_not_act_for_a_joined_side);
  add_test("/seat/a-seat-plays-only-in-its-turn", test_a_seat_plays_only_in_its_turn);
  add_test("/seat/a-seat-survives-kill-9", test_a_seat_survives_kill_9);
  add_test("/seat/the-game-announces-what-a-seat-says", test_the_game_announces_what_a_seat_says);
  add_test("/seat/no-signal-or-listing-gives-a-seat-away",
           test_no_signal_or_listing_gives_a_seat_away);
  add_test("/seat/only-a-trusted-caller-aborts-a-joined-game",
           test_only_a_trusted_caller_aborts_a_joined_game);
  return g_test_run();
}
