#include "board.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SCORE 6000
#define PASS_CODE UINT64_C(0x5bd1e995a3c59ac3)

/* Spreads the counted flags out, one to a field. */
static inline uint64_t counted(uint8_t flags)
{
  const uint64_t spread =
      1 | UINT64_C(1) << 11 | UINT64_C(1) << 22 | UINT64_C(1) << 33 | UINT64_C(1) << 44;
  const uint64_t fields =
      1 | UINT64_C(1) << 12 | UINT64_C(1) << 24 | UINT64_C(1) << 36 | UINT64_C(1) << 48;

  return (flags & ((1u << N_COUNTED) - 1)) * spread & fields;
}

/* Adds a vacant spot to the totals, or with a `sign` of -1 takes it out. */
static inline void tally(Board *board, Totals *totals, int spot, int sign)
{
  for (int side = 0; side < 2; side++) {
    unsigned code = board->spots[spot].codes[side];
    uint8_t flags = board->tables->flags[side][code];

    totals->value[side][0] += sign * board->tables->worth[code].value[0];
    totals->value[side][1] += sign * board->tables->worth[code].value[1];
    totals->counts[side] += (uint64_t) sign * counted(flags);
    board->flags[side][spot] = sign > 0 ? flags : 0;
  }
}

/* What a stone, `distance` along a line, counts for in a spot's index. */
static inline int power_of(int distance, int reach)
{
  static const uint16_t powers[16] = {1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683};

  return powers[(reach + distance - (distance > 0)) & 15];
}

static void set_up_spot(Board *board, int spot)
{
  int reach = board->tables->reach;
  Spot *here = &board->spots[spot];

  for (int side = 0; side < 2; side++) {
    for (int d = 0; d < 4; d++) {
      for (int i = -reach; i <= reach; i++)
        if (board->spots[spot + i * board->steps[d]].content == WALL)
          here->lines[d][side] = (uint16_t) (here->lines[d][side] + 2 * power_of(i, reach));
      here->codes[side] |= (uint16_t) (board->tables->lines[side][here->lines[d][side]] << 4 * d);
    }
  }
  tally(board, &board->totals, spot, 1);
}

/* 0 to 3 in line, 4 to 6 out of line, and 7 for far away. */
static uint8_t closeness_of(int down, int across)
{
  int distance = down > across ? down : across;

  if (distance == 0 || distance > 4)
    return 7;
  return (uint8_t) (down == 0 || across == 0 || down == across ? distance - 1 : distance + 2);
}

Board *board_new(const Tables *tables, const OxoRules *rules)
{
  int columns = (int) rules->columns, rows = (int) rules->rows, stride = columns + MAX_REACH;
  int first = MAX_REACH * (stride + 1);
  size_t size = (size_t) first * 2 + (size_t) rows * (size_t) stride + sizeof(uint64_t);
  Board *board = malloc(sizeof *board);

  if (board == NULL)
    return NULL;
  *board = (Board){tables,
                   columns,
                   rows,
                   stride,
                   first,
                   first + rows * stride,
                   {1, stride, stride + 1, stride - 1},
                   .spots = calloc(size, sizeof(Spot)),
                   .flags = {calloc(size, 1), calloc(size, 1)},
                   .closeness = malloc(size),
                   .history = malloc((size_t) columns * (size_t) rows * sizeof(Step))};
  if (board->spots == NULL || board->flags[0] == NULL || board->flags[1] == NULL ||
      board->closeness == NULL || board->history == NULL) {
    board_free(board);
    return NULL;
  }
  for (size_t spot = 0; spot < size; spot++) {
    board->spots[spot].content = WALL;
    board->closeness[spot] =
        closeness_of(((int) spot + 4) / stride, abs(((int) spot + 4) % stride - 4));
  }
  for (int move = 0; move < columns * rows; move++)
    board->spots[board_spot(board, (OxoMove) move)].content = VACANT;
  for (int move = 0; move < columns * rows; move++)
    set_up_spot(board, board_spot(board, (OxoMove) move));
  return board;
}

void board_free(Board *board)
{
  if (board == NULL)
    return;
  free(board->spots);
  free(board->flags[0]);
  free(board->flags[1]);
  free(board->closeness);
  free(board->history);
  free(board);
}

static inline __attribute__((always_inline)) void play(Board *board, int spot, int reach)
{
  const Tables *tables = board->tables;
  Step *step = &board->history[board->n_moves++];
  Totals totals = step->before = board->totals;
  int side = board->side, n_changes = 0;

  tally(board, &totals, spot, -1);
  board->spots[spot].content = (uint8_t) side;
  for (int d = 0; d < 4; d++) {
#pragma GCC unroll 11
    for (int i = -reach; i <= reach; i++) {
      int near = spot - i * board->steps[d];
      Spot *there = &board->spots[near];
      uint16_t codes[2];

      /* A stone that is there now will still be when this one is taken back. */
      if (i == 0 || there->content != VACANT)
        continue;
      for (int s = 0; s < 2; s++) {
        there->lines[d][s] = (uint16_t) (there->lines[d][s] + (power_of(i, reach) << (s != side)));
        codes[s] = (uint16_t) ((there->codes[s] & ~(15 << 4 * d)) |
                               tables->lines[s][there->lines[d][s]] << 4 * d);
      }
      memcpy(step->codes[n_changes++], there->codes, sizeof codes);
      tally(board, &totals, near, -1);
      memcpy(there->codes, codes, sizeof codes);
      tally(board, &totals, near, 1);
    }
  }
  totals.key ^= board_code(side, spot);
  board->totals = totals;
  board->side = !side;
  step->spot = spot;
}

void board_play(Board *board, int spot)
{
  if (board->tables->reach == 4)
    play(board, spot, 4);
  else
    play(board, spot, board->tables->reach);
}

static inline void restore_flags(Board *board, int spot)
{
  for (int side = 0; side < 2; side++)
    board->flags[side][spot] = board->tables->flags[side][board->spots[spot].codes[side]];
}

void board_undo(Board *board)
{
  const Step *step = &board->history[--board->n_moves];
  int side = board->side = !board->side, reach = board->tables->reach, n_changes = 0;

  for (int d = 0; d < 4; d++) {
    for (int i = -reach; i <= reach; i++) {
      int near = step->spot - i * board->steps[d];
      Spot *there = &board->spots[near];

      if (there->content != VACANT)
        continue;
      for (int s = 0; s < 2; s++)
        there->lines[d][s] = (uint16_t) (there->lines[d][s] - (power_of(i, reach) << (s != side)));
      memcpy(there->codes, step->codes[n_changes++], sizeof there->codes);
      restore_flags(board, near);
    }
  }
  board->spots[step->spot].content = VACANT;
  restore_flags(board, step->spot);
  board->totals = step->before;
}

void board_pass(Board *board)
{
  board->side = !board->side;
  board->totals.key ^= PASS_CODE;
}

int board_spot(const Board *board, OxoMove move)
{
  return board->first + move / board->columns * board->stride + move % board->columns;
}

OxoMove board_move(const Board *board, int spot)
{
  return (OxoMove) ((spot - board->first) / board->stride * board->columns +
                    (spot - board->first) % board->stride);
}

int board_situation(const Board *board)
{
  int me = board->side, other = !me;

  return (board_count(board, me, MAKES_FOUR) > 0) |
         (board_count(board, me, MAKES_FOUR_THREE) > 0) << 1 |
         (board_count(board, me, MAKES_TWO_THREES) > 0) << 2 |
         (board_count(board, other, MAKES_FREE_FOUR) > 0) << 3 |
         (board_count(board, other, MAKES_FOUR_THREE) > 0) << 4 |
         (board_count(board, other, MAKES_TWO_THREES) > 0) << 5;
}

int board_evaluate(const Board *board)
{
  const Totals *totals = &board->totals;
  int score = (totals->value[board->side][0] - totals->value[!board->side][1]) / VALUE_SCALE +
              board->tables->weights->situation[board_situation(board)];

  return score > MAX_SCORE ? MAX_SCORE : score < -MAX_SCORE ? -MAX_SCORE : score;
}

/* Eight spots at a time, since most have nothing. */
int board_find(const Board *board, int side, uint8_t flags, int *spots, int room)
{
  int n = 0;

  for (int base = board->first; base < board->end; base += 8) {
    uint64_t word;

    memcpy(&word, board->flags[side] + base, sizeof word);
    if ((word & flags * UINT64_C(0x0101010101010101)) == 0)
      continue;
    for (int spot = base; spot < base + 8; spot++) {
      spots[n] = spot;
      if ((board->flags[side][spot] & flags) != 0 && ++n == room)
        return n;
    }
  }
  return n;
}
