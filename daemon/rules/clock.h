/* Time controls. They are given in milliseconds, where 0 means none, and run in microseconds. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint64_t move_time, game_time, increment;
  uint64_t margin; /* an overrun that is forgiven */
} OxoTimeControl;

/* The microseconds that a move may take, margin apart, with `left` on the clock; or 0. */
static inline int64_t oxo_clock_limit(const OxoTimeControl *control, int64_t left)
{
  int64_t move = (int64_t) control->move_time * 1000;

  if (control->game_time == 0)
    return move;
  left = MAX(left, 1000);
  return move == 0 ? left : MIN(move, left);
}

/* The microseconds after which the move is lost; or 0. */
static inline int64_t oxo_clock_allowance(const OxoTimeControl *control, int64_t left)
{
  int64_t limit = oxo_clock_limit(control, left);

  return limit == 0 ? 0 : limit + (int64_t) control->margin * 1000;
}

/* A sensible part of the limit to spend, given how many moves this side may still have to make. */
static inline int64_t oxo_clock_budget(const OxoTimeControl *control, int64_t left, unsigned moves)
{
  int64_t limit = oxo_clock_limit(control, left);
  int64_t budget = limit - limit / 10;

  if (control->game_time != 0)
    budget = MIN(budget, left / CLAMP(moves, 2, 20) + (int64_t) control->increment * 750);
  return limit == 0 ? 0 : MAX(budget, 1000);
}

/* What is left on the clock after a move that was made in time. */
static inline int64_t oxo_clock_charge(const OxoTimeControl *control, int64_t left, int64_t used)
{
  return control->game_time == 0 ? 0 : MAX(left - used, 0) + (int64_t) control->increment * 1000;
}
