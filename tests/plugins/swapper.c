/* A bot that makes the choices of an opening rule as it is told, and otherwise plays at random.
 *
 * Its options say what to do with 0, 3 and 5 stones on the board; `three` is also for the 1 of
 * swap1. Each is a letter and then cells, as in "o/7": s sets stones, x takes X, o takes O, and t
 * adds two. With f it fails, with c it crashes, and with h it hangs. An empty one leaves it to the
 * host. */
#include <oxo/strategy.h>

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const OxoOption options[] = {
    {.name = "none", .type = OXO_OPTION_TEXT},
    {.name = "three", .type = OXO_OPTION_TEXT},
    {.name = "five", .type = OXO_OPTION_TEXT},
    {0},
};

static bool swap(void *self, const OxoTurn *turn, OxoSwap *swap, OxoError *error)
{
  const char *order = turn->setup->options[turn->n_history == 1 ? 1 : turn->n_history / 2].text;
  char *cells = (char *) order + (order[0] != '\0');

  if (order[0] == 'f')
    return oxo_fail(error, "as told");
  if (order[0] == 'c')
    (void) raise(SIGSEGV);
  while (order[0] == 'h')
    pause();

  if (order[0] == 'x')
    swap->choice = OXO_CHOICE_TAKE_X;
  else if (order[0] == 'o')
    swap->choice = OXO_CHOICE_TAKE_O;
  else if (order[0] == 't')
    swap->choice = OXO_CHOICE_ADD_TWO;
  for (int i = 0; i < 3 && *cells == '/'; i++)
    swap->stones[i] = (OxoMove) strtol(cells + 1, &cells, 10);
  return true;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  answer->move = turn->legal[oxo_random_below(turn->random, turn->n_legal)];
  return true;
}

OXO_STRATEGY(.name = "swapper", .options = options, .choose = choose, .swap = swap);
