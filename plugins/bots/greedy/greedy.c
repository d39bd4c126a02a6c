/* Wins if it can, and blocks if it must. Under misère it avoids making a line. */
#include <oxo/strategy.h>

#define SUITS_BARELY 10 /* above a bot that claims nothing, and below those that search */

/* The worst first. */
typedef enum {
  MOVE_LOSES,
  MOVE_IS_QUIET,
  MOVE_BLOCKS,
  MOVE_WINS
} Merit;

static int suits(const OxoSetup *setup, OxoError *error)
{
  return SUITS_BARELY;
}

static Merit merit_of(const OxoTurn *turn, const OxoGame *game, OxoMove move)
{
  bool makes_line = turn->host->makes_line(game, move, turn->mark);

  if ((turn->rules->flags & OXO_RULE_MISERE) != 0)
    return makes_line ? MOVE_LOSES : MOVE_IS_QUIET;
  if (makes_line)
    return MOVE_WINS;
  return turn->host->makes_line(game, move, oxo_opponent(turn->mark)) ? MOVE_BLOCKS : MOVE_IS_QUIET;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  const OxoGame *game = turn->scratch(turn);
  Merit best = MOVE_LOSES;
  uint32_t n_best = 0;

  for (uint32_t i = 0; i < turn->n_legal; i++) {
    Merit merit = merit_of(turn, game, turn->legal[i]);

    if (merit < best)
      continue;
    n_best = merit > best ? 1 : n_best + 1;
    best = merit;
    /* The nth of equal moves takes over one time in n, which gives each the same chance. */
    if (oxo_random_below(turn->random, n_best) == 0)
      answer->move = turn->legal[i];
  }
  return true;
}

OXO_STRATEGY(.name = "greedy", .summary = "Wins if it can, and blocks if it must", .suits = suits,
             .choose = choose);
