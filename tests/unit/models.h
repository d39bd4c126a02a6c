/* The bundled games once more, as plainly as can be and with nothing kept between calls. Each model
 * goes through a whole list of moves, and says how the game then stands. */
#pragma once

#include "rules/game.h"

#define MODEL_CELLS 361

typedef struct {
  uint8_t cells[MODEL_CELLS];
  bool legal[MODEL_CELLS];
  OxoMark turn;
  OxoOutcome outcome;
} Model;

typedef void (*ModelFunc)(Model *model, const OxoMove *moves, unsigned n_moves);

static inline void model_end(Model *model, OxoMark winner, OxoReason reason)
{
  model->turn = OXO_MARK_NONE;
  model->outcome = winner == OXO_MARK_NONE ? oxo_outcome_draw(reason)
                                           : oxo_outcome_loss(oxo_opponent(winner), reason);
}

static inline OxoMark side_with_more(const uint8_t *marks, int n)
{
  int lead = 0;

  for (int i = 0; i < n; i++)
    lead += (marks[i] == OXO_MARK_X) - (marks[i] == OXO_MARK_O);
  if (lead == 0)
    return OXO_MARK_NONE;
  return lead > 0 ? OXO_MARK_X : OXO_MARK_O;
}

/* Who has `k` in a row on a square board; or nobody. */
static inline OxoMark side_with_line(const uint8_t *cells, int side, int k)
{
  static const int steps[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};

  for (int cell = 0; cell < side * side; cell++) {
    for (int d = 0; d < 4 && cells[cell] != OXO_MARK_NONE; d++) {
      int row = cell / side, column = cell % side, length = 0;

      while (row < side && column >= 0 && column < side &&
             cells[row * side + column] == cells[cell]) {
        length++;
        row += steps[d][0];
        column += steps[d][1];
      }
      if (length >= k)
        return cells[cell];
    }
  }
  return OXO_MARK_NONE;
}

/* For a game in which every empty cell is legal. */
static inline void model_settle(Model *model, OxoMark winner, unsigned n_cells)
{
  if (winner != OXO_MARK_NONE)
    model_end(model, winner, OXO_REASON_LINE);
  else if (memchr(model->cells, OXO_MARK_NONE, n_cells) == NULL)
    model_end(model, OXO_MARK_NONE, OXO_REASON_BOARD_FULL);
  for (unsigned cell = 0; cell < n_cells; cell++)
    model->legal[cell] = model->cells[cell] == OXO_MARK_NONE;
}

static inline OxoMark alternately(unsigned ply)
{
  return ply % 2 == 0 ? OXO_MARK_X : OXO_MARK_O;
}

static inline void model_vanishing(Model *model, const OxoMove *moves, unsigned n_moves)
{
  for (unsigned ply = n_moves > 6 ? n_moves - 6 : 0; ply < n_moves; ply++)
    model->cells[moves[ply]] = (uint8_t) alternately(ply);
  model->turn = alternately(n_moves);
  model_settle(model, side_with_line(model->cells, 3, 3), 9);
  if (model->turn != OXO_MARK_NONE && n_moves == 100)
    model_end(model, OXO_MARK_NONE, OXO_REASON_MOVE_LIMIT);
}

static inline void model_connect6(Model *model, const OxoMove *moves, unsigned n_moves)
{
  for (unsigned ply = 0; ply < n_moves; ply++)
    model->cells[moves[ply]] = (uint8_t) alternately((ply + 1) / 2);
  model->turn = alternately((n_moves + 1) / 2);
  model_settle(model, side_with_line(model->cells, 19, 6), 361);
}

/* On each axis a line stays at 0, 1, 2 or 3, or rises (4), or falls (5). */
static inline int qubic_coordinate(int way, int step)
{
  if (way < 4)
    return way;
  return way == 4 ? step : 3 - step;
}

/* The cell at a step of one of 216 ways through the cube. Each line is two of those. */
static inline OxoMove qubic_cell(int way, int step)
{
  return (OxoMove) (qubic_coordinate(way % 6, step) + 4 * qubic_coordinate(way / 6 % 6, step) +
                    16 * qubic_coordinate(way / 36, step));
}

static inline void model_qubic(Model *model, const OxoMove *moves, unsigned n_moves)
{
  OxoMark winner = OXO_MARK_NONE;

  for (unsigned ply = 0; ply < n_moves; ply++)
    model->cells[moves[ply]] = (uint8_t) alternately(ply);
  for (int way = 0; way < 216; way++) {
    OxoMark mark = model->cells[qubic_cell(way, 0)];
    int same = 0;

    for (int step = 0; step < 4; step++)
      same += model->cells[qubic_cell(way, step)] == mark;
    if (same == 4 && mark != OXO_MARK_NONE && qubic_cell(way, 0) != qubic_cell(way, 1))
      winner = mark;
  }
  model->turn = alternately(n_moves);
  model_settle(model, winner, 64);
}

static inline int ultimate_cell(int block, int place)
{
  return (block / 3 * 3 + place / 3) * 9 + block % 3 * 3 + place % 3;
}

static inline void model_any_ultimate(Model *model, const OxoMove *moves, unsigned n_moves,
                                      bool counts)
{
  int sent_to = n_moves > 0 ? moves[n_moves - 1] / 9 % 3 * 3 + moves[n_moves - 1] % 3 : -1;
  bool is_open[9], any_is_open = false;
  uint8_t owners[9];

  for (unsigned ply = 0; ply < n_moves; ply++)
    model->cells[moves[ply]] = (uint8_t) alternately(ply);
  for (int block = 0; block < 9; block++) {
    uint8_t small[9];

    for (int place = 0; place < 9; place++)
      small[place] = model->cells[ultimate_cell(block, place)];
    owners[block] = (uint8_t) side_with_line(small, 3, 3);
    is_open[block] = owners[block] == OXO_MARK_NONE && memchr(small, OXO_MARK_NONE, 9) != NULL;
    any_is_open |= is_open[block];
  }
  for (int block = 0; block < 9; block++)
    for (int place = 0; place < 9; place++)
      model->legal[ultimate_cell(block, place)] =
          is_open[block] && (sent_to < 0 || sent_to == block || !is_open[sent_to]) &&
          model->cells[ultimate_cell(block, place)] == OXO_MARK_NONE;

  model->turn = alternately(n_moves);
  if (side_with_line(owners, 3, 3) != OXO_MARK_NONE)
    model_end(model, side_with_line(owners, 3, 3), OXO_REASON_LINE);
  else if (!any_is_open && counts)
    model_end(model, side_with_more(owners, 9), OXO_REASON_COUNT);
  else if (!any_is_open)
    model_end(model, OXO_MARK_NONE, OXO_REASON_NO_MOVES);
}

static inline void model_ultimate(Model *model, const OxoMove *moves, unsigned n_moves)
{
  model_any_ultimate(model, moves, n_moves, false);
}

static inline void model_ultimate_count(Model *model, const OxoMove *moves, unsigned n_moves)
{
  model_any_ultimate(model, moves, n_moves, true);
}

static inline OxoMark disc_at(const uint8_t *cells, int row, int column)
{
  return row < 0 || row > 7 || column < 0 || column > 7 ? OXO_MARK_NONE : cells[row * 8 + column];
}

/* How many discs a move would turn over; with `turn_them`, it does. */
static inline int enclose(uint8_t *cells, int cell, OxoMark mark, bool turn_them)
{
  int total = 0;

  for (int d = 0; d < 9; d++) {
    int down = d / 3 - 1, right = d % 3 - 1, n = 1;

    while (d != 4 &&
           disc_at(cells, cell / 8 + n * down, cell % 8 + n * right) == oxo_opponent(mark))
      n++;
    if (disc_at(cells, cell / 8 + n * down, cell % 8 + n * right) != mark)
      continue;
    total += n - 1;
    while (turn_them && --n > 0)
      cells[cell + n * (down * 8 + right)] = (uint8_t) mark;
  }
  return total;
}

static inline bool reversi_offer_turn(Model *model, OxoMark mark)
{
  bool can_move = false;

  for (int cell = 0; cell < 64; cell++) {
    model->legal[cell] =
        model->cells[cell] == OXO_MARK_NONE && enclose(model->cells, cell, mark, false) > 0;
    can_move |= model->legal[cell];
  }
  model->turn = mark;
  return can_move;
}

static inline void model_reversi(Model *model, const OxoMove *moves, unsigned n_moves)
{
  model->cells[28] = model->cells[35] = OXO_MARK_X;
  model->cells[27] = model->cells[36] = OXO_MARK_O;
  reversi_offer_turn(model, OXO_MARK_X);
  for (unsigned ply = 0; ply < n_moves; ply++) {
    OxoMark mover = model->turn;

    enclose(model->cells, moves[ply], mover, true);
    model->cells[moves[ply]] = (uint8_t) mover;
    if (!reversi_offer_turn(model, oxo_opponent(mover)) && !reversi_offer_turn(model, mover))
      model_end(model, side_with_more(model->cells, 64), OXO_REASON_COUNT);
  }
}
