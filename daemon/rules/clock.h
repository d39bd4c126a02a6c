/* Time controls. They are given in milliseconds, where 0 means none, and run in microseconds. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* In microseconds. No limit or budget is less, since 0 would mean that there is none. */
#define OXO_CLOCK_LEAST 1000

/* A budget is one share of the clock, plus three quarters of the increment. There is a share for
 * each move that may remain, within these bounds. */
#define OXO_CLOCK_FEWEST_SHARES 2
#define OXO_CLOCK_MOST_SHARES 20

typedef struct {
  uint64_t move_time, game_time, increment;
  uint64_t margin; /* an overrun that is forgiven */
} OxoTimeControl;

/* The microseconds that a move may take, margin apart, with `left` on the clock; or 0. */
static inline int64_t oxo_clock_limit(const OxoTimeControl *control, int64_t left)
{
  int64_t move = (int64_t) control->move_time * G_TIME_SPAN_MILLISECOND;

  if (control->game_time == 0)
    return move;
  left = MAX(left, OXO_CLOCK_LEAST);
  return move == 0 ? left : MIN(move, left);
}

/* The microseconds after which the move is lost; or 0. */
static inline int64_t oxo_clock_allowance(const OxoTimeControl *control, int64_t left)
{
  int64_t limit = oxo_clock_limit(control, left);

  return limit == 0 ? 0 : limit + (int64_t) control->margin * G_TIME_SPAN_MILLISECOND;
}

/* A sensible part of the limit to spend, given how many moves this side may still have to make. */
static inline int64_t oxo_clock_budget(const OxoTimeControl *control, int64_t left, unsigned moves)
{
  int64_t limit = oxo_clock_limit(control, left);
  int64_t budget = limit - limit / 10; /* a tenth is kept for being late */

  if (control->game_time != 0) {
    int64_t share = left / CLAMP(moves, OXO_CLOCK_FEWEST_SHARES, OXO_CLOCK_MOST_SHARES);
    int64_t extra = (int64_t) control->increment * (G_TIME_SPAN_MILLISECOND * 3 / 4);

    budget = MIN(budget, share + extra);
  }
  return limit == 0 ? 0 : MAX(budget, OXO_CLOCK_LEAST);
}

/* What is left on the clock after a move that was made in time. */
static inline int64_t oxo_clock_charge(const OxoTimeControl *control, int64_t left, int64_t used)
{
  if (control->game_time == 0)
    return 0;
  return MAX(left - used, 0) + (int64_t) control->increment * G_TIME_SPAN_MILLISECOND;
}
