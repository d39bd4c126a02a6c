/* @NAME@: a bot for oxod.
 *
 *   1. Build it:  cc -O2 -shared -fPIC $(pkg-config --cflags oxo-plugin) @NAME@.c -o @NAME@.so
 *   2. Check it:  oxoctl plugin check ./@NAME@.so
 *   3. Try it:    oxoctl match ./@NAME@.so random
 *   4. Keep it:   oxoctl plugin install ./@NAME@.so
 *
 * <oxo/strategy.h> describes all that a bot is given, and its other callbacks. */
#include <oxo/strategy.h>

/* The values of the options come in the order in which they are declared. */
enum {
  OPTION_TRIES
};

/* Set one like this: oxoctl match ./@NAME@.so,tries=50 random */
static const OxoOption options[] = {
    [OPTION_TRIES] = {.name = "tries",
                      .type = OXO_OPTION_INTEGER,
                      .fallback = "200",
                      .min = 1,
                      .max = 1000000,
                      .help = "Random games to play out for each move"},
    {0},
};

/* Plays at random to the end. Returns 1 if `me` wins, -1 if the opponent does, and 0 for a draw. */
static int play_out(const OxoHost *host, OxoGame *game, OxoRandom *random, OxoMark me)
{
  while (host->status(game) == OXO_STATUS_IN_PROGRESS) {
    uint32_t n_legal;
    const OxoMove *legal = host->legal(game, &n_legal);
    OxoMove move = legal[oxo_random_below(random, n_legal)];

    host->play(game, move);
  }
  if (host->winner(game) == OXO_MARK_NONE)
    return 0;
  return host->winner(game) == me ? 1 : -1;
}

/* The host knows the rules, so this plays tic-tac-toe, connect four and reversi alike. */
static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  const OxoHost *host = turn->host;
  /* Half of the budget, which is in milliseconds; the clock counts microseconds. */
  int64_t deadline = host->now() + turn->time_budget * 1000 / 2;
  int64_t tries = turn->setup->options[OPTION_TRIES].integer;
  int64_t best = INT64_MIN;

  (void) self;  /* what open() made, if there is an open() */
  (void) error; /* to give up: return oxo_fail(error, "why"); */

  answer->move = turn->legal[0];
  for (uint32_t i = 0; i < turn->n_legal; i++) {
    int64_t score = 0;

    for (int64_t done = 0; done < tries; done++) {
      OxoGame *game = turn->scratch(turn); /* a fresh copy of the position */

      if (turn->time_budget != 0 && host->now() > deadline)
        return true; /* with the best move so far */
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

/* The flag says that it plays the games of plugins too. Take it out if you come to rely on k in a
 * row, or on the sides taking turns. */
OXO_STRATEGY(.name = "@NAME@", .summary = "Plays the move that does best in random games",
             .options = options, .choose = choose, .flags = OXO_STRATEGY_GAME_PLUGINS);
