/* Plays any legal move. */
#include <oxo/strategy.h>

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  answer->move = turn->legal[oxo_random_below(turn->random, turn->n_legal)];
  return true;
}

OXO_STRATEGY(.name = "random", .summary = "Plays any legal move", .choose = choose,
             .flags = OXO_STRATEGY_GAME_PLUGINS);
