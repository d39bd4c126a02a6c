/* The board is one array of spots, row after row. MAX_REACH spots of wall lie between two rows, and
 * as many rows of wall above and below. So a walk of that length from any cell, in any direction,
 * needs no test of bounds, and never comes out on the far side.
 *
 * Between calls, these hold for every vacant spot and for both sides:
 *
 *   - `lines` has the index of what lies around it in each direction, as patterns.c defines it.
 *   - `codes` has the patterns of those four lines, and Board.flags the flags of that code.
 *   - The totals include its worth and its counted flags, and those of no other kind of spot.
 *
 * A stone changes one digit of one index in each vacant spot within reach, so a move costs the same
 * on any board, and an evaluation only reads the totals.
 *
 * A spot with a stone is not kept up to date: its lines and codes stay as they were when the stone
 * was played. Moves are undone in reverse order, so they are right again by the time it is vacant.
 * Meanwhile the last stone's codes say what that move made. An undo passes over the same vacant
 * spots in the same order as its move did, so a Step keeps their old codes as a plain list. */
#include "board.h"

#include <stdlib.h>
#include <string.h>

#define PASS_KEY UINT64_C(0x5bd1e995a3c59ac3)
#define GOMOKU_REACH 4

#define MAX_CLOSE_DISTANCE 4
#define FAR_AWAY (N_CLOSENESSES - 1)

#define SPOTS_IN_WORD ((int) sizeof(uint64_t)) /* in Board.flags */
#define EACH_BYTE UINT64_C(0x0101010101010101)

/* The bits 0, `gap`, and so on: one for each counted flag. */
static inline uint64_t comb(int gap)
{
  const uint64_t one = 1;

  return one | one << gap | one << (2 * gap) | one << (3 * gap) | one << (4 * gap);
}

/* Moves each counted flag to the lowest bit of its field in Totals.counts, so that one addition
 * counts them all. The product is a row of copies of the flags, one bit closer together than the
 * fields are. That puts flag i of copy i at the start of field i, and the mask keeps only those. */
static inline uint64_t counted(uint8_t flags)
{
  uint64_t counted_flags = flags & ((1u << N_COUNTED) - 1);

  return (counted_flags * comb(COUNT_BITS - 1)) & comb(COUNT_BITS);
}

/* Adds a vacant spot to the totals and sets its flags; or with a `sign` of -1 takes it out and
 * clears them. */
static inline void tally(Board *board, Totals *totals, int spot, int sign)
{
  for (int side = 0; side < 2; side++) {
    unsigned code = board->spots[spot].codes[side];
    uint8_t flags = board->tables->flags[side][code];

    totals->value[side][MOVER] += sign * board->tables->worth[code].value[MOVER];
    totals->value[side][WAITER] += sign * board->tables->worth[code].value[WAITER];
    totals->counts[side] += (uint64_t) sign * counted(flags);
    board->flags[side][spot] = sign > 0 ? flags : 0;
  }
}

/* The place value, in a spot's index, of the cell that is `distance` along the line. The spot
 * itself has no digit. The mask only shows the compiler that the index is in range. */
static inline int place_value(int distance, int reach)
{
  static const uint16_t powers_of_3[16] = {1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683};
  int digit = reach + distance - (distance > 0);

  return powers_of_3[digit & 15];
}

/* What a stone of `owner`, `distance` along the line, adds to `side`'s index. LINE_BLOCKED is twice
 * LINE_OWN, so a shift chooses between them. */
static inline int index_change(int owner, int side, int distance, int reach)
{
  return (LINE_OWN * place_value(distance, reach)) << (side != owner);
}

/* On an empty board, where only the walls block a line. */
static void set_up_spot(Board *board, int spot)
{
  int reach = board->tables->reach;
  Spot *here = &board->spots[spot];

  for (int d = 0; d < N_DIRECTIONS; d++) {
    int index = 0;

    for (int i = -reach; i <= reach; i++)
      if (board->spots[spot + i * board->steps[d]].content == WALL)
        index += LINE_BLOCKED * place_value(i, reach);
    for (int side = 0; side < 2; side++) {
      here->lines[d][side] = (uint16_t) index;
      here->codes[side] = code_with(here->codes[side], d, board->tables->lines[side][index]);
    }
  }
  tally(board, &board->totals, spot, 1);
}

/* For two spots that differ by `offset`: 0 to 3 if they are in line and 1 to 4 apart, 4 to 6 if
 * they are out of line and 2 to 4 apart, and else FAR_AWAY. */
static uint8_t closeness_of(int offset, int stride)
{
  /* The later spot may be in a column to the left, so the division starts from there. */
  int down = (offset + MAX_CLOSE_DISTANCE) / stride;
  int across = abs((offset + MAX_CLOSE_DISTANCE) % stride - MAX_CLOSE_DISTANCE);
  int distance = down > across ? down : across;
  bool in_line = down == 0 || across == 0 || down == across;

  if (distance == 0 || distance > MAX_CLOSE_DISTANCE)
    return FAR_AWAY;
  return (uint8_t) (in_line ? distance - 1 : MAX_CLOSE_DISTANCE + distance - 2);
}

Board *board_new(const Tables *tables, const OxoRules *rules)
{
  int columns = (int) rules->columns, rows = (int) rules->rows;
  int stride = columns + MAX_REACH;
  int margin = MAX_REACH * (stride + 1); /* the longest walk */
  int end = margin + rows * stride;
  size_t size = (size_t) end + (size_t) margin + SPOTS_IN_WORD;
  Board *board = malloc(sizeof *board);

  if (board == NULL)
    return NULL;
  *board = (Board){.tables = tables,
                   .columns = columns,
                   .rows = rows,
                   .stride = stride,
                   .first = margin,
                   .end = end,
                   .n_spots = (int) size,
                   .steps = {1, stride, stride + 1, stride - 1},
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
    board->closeness[spot] = closeness_of((int) spot, stride);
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
  Totals totals = board->totals; /* a copy, which can stay in registers */
  int mover = board->side, n_changes = 0;

  step->before = totals;
  tally(board, &totals, spot, -1);
  board->spots[spot].content = (uint8_t) mover;
  for (int d = 0; d < N_DIRECTIONS; d++) {
#pragma GCC unroll 11
    for (int i = -reach; i <= reach; i++) {
      int near = spot - i * board->steps[d]; /* from there, the stone is `i` along the line */
      Spot *there = &board->spots[near];
      uint16_t codes[2];

      if (i == 0 || there->content != VACANT)
        continue;
      for (int side = 0; side < 2; side++) {
        uint16_t *index = &there->lines[d][side];

        *index = (uint16_t) (*index + index_change(mover, side, i, reach));
        codes[side] = code_with(there->codes[side], d, tables->lines[side][*index]);
      }
      memcpy(step->codes[n_changes], there->codes, sizeof codes);
      n_changes++;
      tally(board, &totals, near, -1);
      memcpy(there->codes, codes, sizeof codes);
      tally(board, &totals, near, 1);
    }
  }
  totals.key ^= board_stone_key(mover, spot);
  board->totals = totals;
  board->side = !mover;
  step->spot = spot;
}

/* With the reach as a constant, the compiler unrolls the walk and works out each place value. */
void board_play(Board *board, int spot)
{
  if (board->tables->reach == GOMOKU_REACH)
    play(board, spot, GOMOKU_REACH);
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
  int mover = !board->side, reach = board->tables->reach, n_changes = 0;

  board->side = mover;
  for (int d = 0; d < N_DIRECTIONS; d++) {
    for (int i = -reach; i <= reach; i++) {
      int near = step->spot - i * board->steps[d];
      Spot *there = &board->spots[near];

      if (there->content != VACANT)
        continue;
      for (int side = 0; side < 2; side++) {
        uint16_t *index = &there->lines[d][side];

        *index = (uint16_t) (*index - index_change(mover, side, i, reach));
      }
      memcpy(there->codes, step->codes[n_changes], sizeof there->codes);
      n_changes++;
      restore_flags(board, near);
    }
  }
  board->spots[step->spot].content = VACANT;
  restore_flags(board, step->spot);
  board->totals = step->before;
}

void board_set_moves(Board *board, const OxoMove *moves, int n_moves)
{
  int same = 0;

  while (same < board->n_moves && same < n_moves &&
         board->history[same].spot == board_spot(board, moves[same]))
    same++;
  while (board->n_moves > same)
    board_undo(board);
  while (board->n_moves < n_moves)
    board_play(board, board_spot(board, moves[board->n_moves]));
}

void board_pass(Board *board)
{
  board->side = !board->side;
  board->totals.key ^= PASS_KEY;
}

int board_spot(const Board *board, OxoMove move)
{
  return board->first + move / board->columns * board->stride + move % board->columns;
}

OxoMove board_move(const Board *board, int spot)
{
  int offset = spot - board->first;

  return (OxoMove) (offset / board->stride * board->columns + offset % board->stride);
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
  int lead = totals->value[board->side][MOVER] - totals->value[!board->side][WAITER];
  int score = lead / VALUE_SCALE + board->tables->weights->situation[board_situation(board)];

  if (score > MAX_SCORE)
    return MAX_SCORE;
  return score < -MAX_SCORE ? -MAX_SCORE : score;
}

/* It tests a word of spots at a time, since most have nothing. */
int board_find(const Board *board, int side, uint8_t flags, int *spots, int room)
{
  int n = 0;

  for (int base = board->first; base < board->end; base += SPOTS_IN_WORD) {
    uint64_t word;

    memcpy(&word, board->flags[side] + base, sizeof word);
    if ((word & (flags * EACH_BYTE)) == 0)
      continue;
    for (int spot = base; spot < base + SPOTS_IN_WORD; spot++) {
      spots[n] = spot;
      if ((board->flags[side][spot] & flags) == 0)
        continue;
      n++;
      if (n == room)
        return n;
    }
  }
  return n;
}
