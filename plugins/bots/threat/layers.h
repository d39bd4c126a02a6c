/* The arithmetic of the network. All is in integers, whose sums do not drift, and are the same on
 * every processor.
 *
 * This is built twice, by layers-portable.c and layers-avx2.c. Each first defines KERNEL, to start
 * a function with, and a Row of FEATURES numbers with these operations:
 *
 *   row_load(), row_store()   from and to an array
 *   row_add(), row_subtract() which wrap around
 *   row_clip()                to between 0 and a number
 *   row_gate()                each times a gate, rounded
 *   row_dot()                 the sum of the products of so many rows with the rows of an array */
#pragma once

#include "accumulator-private.h"

#include <string.h>

#define SUM_ROWS (N_SUMS / FEATURES)

KERNEL int clamp(int value, int least, int most)
{
  int floored = value > least ? value : least;

  return floored < most ? floored : most;
}

KERNEL Row add_array(Row sum, const int16_t *array)
{
  return row_add(sum, row_load(array));
}

/* Adds the rows for one side's shape or flags, to its own view and to the other side's. */
KERNEL void add_to_views(Row views[2], int side, const int16_t rows[2][FEATURES])
{
  views[side] = add_array(views[side], rows[VIEWER]);
  views[!side] = add_array(views[!side], rows[OTHER]);
}

/* The first layer, by side. A spot with a stone has no features. */
KERNEL void find_features(const Accumulator *accumulator, int spot,
                          uint16_t shapes[N_DIRECTIONS][2], Row features[2])
{
  const Network *network = accumulator->network;
  const Board *board = accumulator->board;
  const Spot *there = &board->spots[spot];
  int16_t most = there->content == VACANT ? MAX_FEATURE : 0;

  features[0] = features[1] = row_load(network->cell_bias);
#pragma GCC unroll 2
  for (int side = 0; side < 2; side++) {
    add_to_views(features, side, network->flags[board->flags[side][spot] % N_FLAG_SETS]);
#pragma GCC unroll 4
    for (int d = 0; d < N_DIRECTIONS; d++) {
      shapes[d][side] = accumulator->shapes[there->lines[d][side]];
      add_to_views(features, side, network->shapes[shapes[d][side]]);
    }
  }
  features[0] = row_clip(features[0], most);
  features[1] = row_clip(features[1], most);
}

KERNEL void update_cell(Accumulator *accumulator, int spot)
{
  const int16_t(*gates)[FEATURES] = accumulator->network->gates;
  int16_t(*lines)[2][FEATURES] = accumulator->lines;
  Cell *cell = &accumulator->cells[spot];
  uint16_t shapes[N_DIRECTIONS][2];
  Row features[2];

  find_features(accumulator, spot, shapes, features);
#pragma GCC unroll 2
  for (int side = 0; side < 2; side++) {
    Row was = row_load(cell->features[side]), is = features[side];
    int16_t *sums = accumulator->cell_sums[side];

    row_store(cell->features[side], is);
    row_store(sums, add_array(row_subtract(is, was), sums));
#pragma GCC unroll 4
    for (int d = 0; d < N_DIRECTIONS; d++) {
      int16_t *line = lines[cell->lines[d]][side];
      Row change = row_subtract(row_gate(is, gates[shapes[d][side]]),
                                row_gate(was, gates[cell->shapes[d][side]]));

      row_store(line, add_array(change, line));
      cell->shapes[d][side] = shapes[d][side];
    }
  }
}

KERNEL Row line_features(const Accumulator *accumulator, int line, int side)
{
  return row_clip(row_load(accumulator->lines[line][side]), MAX_FEATURE);
}

KERNEL void find_sums(const Accumulator *accumulator, Row sums[SUM_ROWS])
{
  static const int16_t zeros[FEATURES];
  int mover = accumulator->board->side;
  Row movers = row_load(zeros), waiters = movers;

#pragma GCC unroll 2
  for (int line = 0; line < accumulator->n_lines; line++) {
    movers = row_add(movers, line_features(accumulator, line, mover));
    waiters = row_add(waiters, line_features(accumulator, line, !mover));
  }
  sums[0] = row_clip(row_load(accumulator->cell_sums[mover]), MAX_SUM);
  sums[1] = row_clip(movers, MAX_SUM);
  sums[2] = row_clip(row_load(accumulator->cell_sums[!mover]), MAX_SUM);
  sums[3] = row_clip(waiters, MAX_SUM);
}

/* Brings the layers up to the board's position, and returns the head for that. */
KERNEL const Head *think(Accumulator *accumulator)
{
  const Board *board = accumulator->board;
  const Head *head = &accumulator->network->heads[network_head(accumulator->is_renju, board->side)];
  const int16_t *situation = head->situation[board_situation(board)];
  Row sums[SUM_ROWS];
  int n_stale;

  if (accumulator->has_hidden && accumulator->hidden_key == board->totals.key)
    return head;
  n_stale = accumulator_list_stale(accumulator);
  for (int i = 0; i < n_stale; i++) {
    accumulator->is_stale[accumulator->stale[i]] = false;
    update_cell(accumulator, accumulator->stale[i]);
  }

  find_sums(accumulator, sums);
  for (int h = 0; h < N_HIDDEN; h++) {
    int32_t sum = row_dot(sums, head->hidden[h], SUM_ROWS) + situation[h] * (1 << FEATURE_BITS);

    accumulator->hidden[h] = (int16_t) clamp(sum >> HEAD_BITS, 0, MAX_SUM);
  }
  accumulator->hidden_key = board->totals.key;
  accumulator->has_hidden = true;
  return head;
}

/* From a sum of features times a head's weights. */
KERNEL int score_of(int64_t sum)
{
  return (int) (sum * LOGIT >> (FEATURE_BITS + HEAD_BITS));
}

KERNEL int evaluate(Accumulator *accumulator)
{
  const Head *head = think(accumulator);
  Row hidden = row_load(accumulator->hidden);

  return score_of(row_dot(&hidden, head->value, 1));
}

/* The sum of a cell's four lines, each times the gate of its shape there. */
KERNEL Row sum_crossing(const Accumulator *accumulator, const Cell *cell, int side)
{
  Row gated[N_DIRECTIONS];

#pragma GCC unroll 4
  for (int d = 0; d < N_DIRECTIONS; d++)
    gated[d] = row_gate(line_features(accumulator, cell->lines[d], side),
                        accumulator->network->gates[cell->shapes[d][side]]);
  return row_add(row_add(gated[0], gated[1]), row_add(gated[2], gated[3]));
}

KERNEL void order(Accumulator *accumulator, Moves *moves)
{
  const Head *head = think(accumulator);
  Row hidden = row_load(accumulator->hidden);
  int mover = accumulator->board->side;
  int16_t weights[N_SUMS];

  for (int i = 0; i < N_SUMS; i++) {
    int32_t weight = head->order_bias[i] + (row_dot(&hidden, head->order[i], 1) >> FEATURE_BITS);

    weights[i] = (int16_t) clamp(weight, -MAX_SUM, MAX_SUM);
  }
  for (int i = 0; i < moves->n; i++) {
    const Cell *cell = &accumulator->cells[moves->spots[i]];
    const Row inputs[SUM_ROWS] = {
        row_load(cell->features[mover]), sum_crossing(accumulator, cell, mover),
        row_load(cell->features[!mover]), sum_crossing(accumulator, cell, !mover)};

    moves->scores[i] += score_of(row_dot(inputs, weights, SUM_ROWS));
  }
}
