/* The opponent will take whichever side an opening favours, so the best opening is the most even.
 * This one tries several at random, and searches each for a share of its time. When the choice is
 * its own, it takes the side that its search prefers. */
#include "swap.h"

#include "choose.h"

#include <math.h>
#include <string.h>

#define N_TRIALS 12
#define REACH 4 /* of the later stones, from the first */
#define MAX_STONES 3

static int clamp(int value, int limit)
{
  if (value < 0)
    return 0;
  return value < limit ? value : limit - 1;
}

static OxoMove cell_near(const OxoTurn *turn, OxoMove centre)
{
  int columns = (int) turn->rules->columns, rows = (int) turn->rules->rows;
  int column = centre % columns - REACH + (int) oxo_random_below(turn->random, 2 * REACH + 1);
  int row = centre / columns - REACH + (int) oxo_random_below(turn->random, 2 * REACH + 1);

  return (OxoMove) (clamp(row, rows) * columns + clamp(column, columns));
}

/* Plays them on an empty board. */
static void scatter_stones(const OxoTurn *turn, OxoGame *game, OxoMove *stones, uint32_t n_stones)
{
  stones[0] = (OxoMove) oxo_random_below(turn->random, turn->rules->columns * turn->rules->rows);
  turn->host->play(game, stones[0]);
  for (uint32_t i = 1; i < n_stones; i++) {
    do
      stones[i] = cell_near(turn, stones[0]);
    while (!turn->host->play(game, stones[i]));
  }
}

/* Searches the position after these stones, in which O is to move, with a share of the turn. */
static OxoAnswer search_for_o(void *player, const OxoTurn *turn, OxoGame *game,
                              const OxoMove *stones, uint32_t n_stones)
{
  OxoAnswer answer = {.size = sizeof answer};
  OxoSetup setup = {.size = sizeof setup, .options = turn->setup->options, .analysis = true};
  OxoTurn trial = {.size = sizeof trial,
                   .mark = OXO_MARK_O,
                   .host = turn->host,
                   .setup = &setup,
                   .rules = turn->rules,
                   .history = stones,
                   .n_history = n_stones,
                   .random = turn->random,
                   .time_left = turn->time_left};

  /* One share is left for all that is not search. Neither limit may become 0, which is none. */
  if (turn->time_budget != 0)
    trial.time_budget = turn->time_budget / (N_TRIALS + 1) + 1;
  if (turn->setup->nodes != 0 || turn->time_budget == 0)
    setup.nodes = (turn->setup->nodes != 0 ? turn->setup->nodes : UNTIMED_NODES) / N_TRIALS + 1;
  trial.legal = turn->host->legal(game, &trial.n_legal);
  choose_move(player, &trial, game, &answer);
  return answer;
}

static void set_even_opening(void *player, const OxoTurn *turn, OxoSwap *swap)
{
  int64_t deadline = turn->host->now() + turn->time_budget * 1000;
  double least = INFINITY;

  for (int trial = 0; trial < N_TRIALS; trial++) {
    OxoGame *game = turn->scratch(turn);
    OxoMove stones[MAX_STONES] = {0};
    OxoAnswer answer;

    scatter_stones(turn, game, stones, swap->n_stones);
    answer = search_for_o(player, turn, game, stones, swap->n_stones);
    if (fabs(answer.score) < least) {
      least = fabs(answer.score);
      memcpy(swap->stones, stones, sizeof stones);
    }
    if (turn->time_budget != 0 && turn->host->now() >= deadline)
      break;
  }
}

bool swap_choose(void *player, const OxoTurn *turn, OxoSwap *swap, OxoError *error)
{
  OxoAnswer answer = {.size = sizeof answer};

  if (turn->n_history == 0) {
    set_even_opening(player, turn, swap);
    return true;
  }
  /* At the levels that do not search there is no score, and X is the better guess. */
  choose_move(player, turn, turn->scratch(turn), &answer);
  swap->choice = answer.has_score && answer.score >= 0 ? OXO_CHOICE_TAKE_O : OXO_CHOICE_TAKE_X;
  swap->stones[0] = answer.move;
  return true;
}
