#include <oxo/listener.h>
#include <oxo/strategy.h>

#include <algorithm>
#include <vector>

static bool choose(void *, const OxoTurn *turn, OxoAnswer *answer, OxoError *)
{
  std::vector<OxoMove> moves(turn->legal, turn->legal + turn->n_legal);

  answer->move = *std::min_element(moves.begin(), moves.end());
  return true;
}

OXO_STRATEGY(.name = "plus", .choose = choose);
