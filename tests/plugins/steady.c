/* A bot whose moves follow from all that the host shows it: the random numbers, the order of the
 * legal moves and the history. The golden games rely on it, so it is never edited. */
#include <oxo/strategy.h>

static const OxoOption options[] = {
    {"stride", OXO_OPTION_INTEGER, "1", 1, 9, "Makes it another player"}, {0}};

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  uint32_t pick = oxo_random_below(turn->random, turn->n_legal);

  for (uint32_t i = 0; i < turn->n_history; i++)
    pick += turn->history[i] * (uint32_t) turn->setup->options[0].integer;
  answer->move = turn->legal[pick % turn->n_legal];
  return true;
}

OXO_STRATEGY(.name = "steady", .options = options, .choose = choose);
