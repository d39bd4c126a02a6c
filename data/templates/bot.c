/* @NAME@: a bot for oxod.
 *
 *   1. Build it:  cc -shared -fPIC $(pkg-config --cflags oxo-plugin) @NAME@.c -o @NAME@.so
 *   2. Check it:  oxoctl plugin check ./@NAME@.so
 *   3. Try it:    oxoctl match ./@NAME@.so random
 *   4. Keep it:   oxoctl plugin install ./@NAME@.so
 *
 * <oxo/strategy.h> describes all that a bot is given, and its other callbacks. */
#include <oxo/strategy.h>

/* Set one like this: oxoctl match ./@NAME@.so,tries=50 random */
static const OxoOption options[] = {
    {"tries", OXO_OPTION_INTEGER, "200", 1, 1000000, "Random games to play out for each move"},
    {0},
};

/* Plays at random to the end. Returns 1 if `me` wins, -1 if the opponent does, and 0 for a draw. */
static int play_out(const OxoHost *host, OxoGame *game, OxoRandom *random, OxoMark me)
{
  while (host->status(game) == OXO_STATUS_IN_PROGRESS) {
    uint32_t n_legal;
    const OxoMove *legal = host->legal(game, &n_legal);

    host->play(game, legal[oxo_random_below(random, n_legal)]);
  }
  return (host->winner(game) == me) - (host->winner(game) == oxo_opponent(me));
}

/* The host knows the rules, so this plays tic-tac-toe, connect four and gomoku alike. */
static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  const OxoHost *host = turn->host;
  int64_t deadline = host->now() + turn->time_budget * 1000 / 2;
  int64_t tries = turn->setup->options[0].integer, best = -tries - 1;

  (void) self;  /* what open() made, if there is an open() */
  (void) error; /* to give up: return oxo_fail(error, "why"); */

  answer->move = turn->legal[0];
  for (uint32_t i = 0; i < turn->n_legal; i++) {
    int64_t score = 0;

    for (int64_t done = 0; done < tries; done++) {
      OxoGame *game = turn->scratch(turn); /* a fresh copy of the position */

      if (turn->time_budget != 0 && host->now() > deadline)
        return true;
      host->play(game, turn->legal[i]);
      score += play_out(host, game, turn->random, turn->mark);
    }
    if (score > best) {
      best = score;
      answer->move = turn->legal[i];
    }
  }
  return true;
}

OXO_STRATEGY(.name = "@NAME@", .summary = "Plays the move that does best in random games",
             .options = options, .choose = choose);
