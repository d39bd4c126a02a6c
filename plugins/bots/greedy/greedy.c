/* Wins if it can, and blocks if it must. Under misère it avoids making a line. */
#include <oxo/strategy.h>

static int suits(const OxoSetup *setup, OxoError *error)
{
  return 10;
}

static int urgency(const OxoTurn *turn, const OxoGame *game, OxoMove move)
{
  bool mine = turn->host->makes_line(game, move, turn->mark);

  if ((turn->rules->flags & OXO_RULE_MISERE) != 0)
    return mine ? 0 : 1;
  return mine ? 2 : turn->host->makes_line(game, move, oxo_opponent(turn->mark));
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  const OxoGame *game = turn->scratch(turn);
  uint32_t n_best = 0;
  int best = 0;

  /* Each of the most urgent moves has the same chance. */
  for (uint32_t i = 0; i < turn->n_legal; i++) {
    int value = urgency(turn, game, turn->legal[i]);

    if (value > best) {
      best = value;
      n_best = 0;
    }
    if (value == best && oxo_random_below(turn->random, ++n_best) == 0)
      answer->move = turn->legal[i];
  }
  return true;
}

OXO_STRATEGY(.name = "greedy", .summary = "Wins if it can, and blocks if it must", .suits = suits,
             .choose = choose);
