/* A window is memory that a match's runner shares with the daemon. The referee keeps the game in
 * hand there, and the daemon looks whenever it likes. So a match that is watched sends no frame and
 * waits for nobody, and one that is not pays a few stores for each move.
 *
 * There is no lock. A game's moves only grow, so a reader needs only to see the same `number`
 * before and after it copies them. The evaluations have a count of their own, which is odd during a
 * change. A bot may write anything here, so a reader trusts none of it. */
#pragma once

#include "rules/game.h"

#include <oxo/listener.h>
#include <stdatomic.h>

#define OXO_WINDOW_FD 4 /* in the runner */

/* Its arrays of two are by side. */
typedef struct {
  _Atomic uint64_t number;     /* of the game in its match; 0 while there is none */
  _Atomic uint32_t is_swapped; /* the bot that opened it has become O */
  _Atomic uint32_t n_moves;
  _Atomic uint32_t changes;   /* to the evaluations */
  _Atomic int64_t turn_began; /* on the monotonic clock */
  _Atomic int64_t left[2];    /* microseconds on the clocks then */
  uint64_t evaluated[2];      /* the number of the game that each evaluation is of */
  OxoEvaluation evaluations[2];
  OxoMove moves[OXO_MAX_MOVES];
} OxoWindow;

/* For the daemon: makes one, and a descriptor to give to the runner; or returns NULL. */
OxoWindow *oxo_window_new(int *fd);

/* For the runner. If it was given none, it gets one that nobody sees. It closes the descriptor. */
OxoWindow *oxo_window_inherit(void);

void oxo_window_free(OxoWindow *window);

/* The game has its opening. Under an opening rule, this comes again once the sides are chosen. */
void oxo_window_begin(OxoWindow *window, uint64_t number, bool is_swapped, const OxoGame *game,
                      const int64_t left[2], int64_t now);

/* Adds the move at `index`, after which its side has `left`. */
static inline void oxo_window_move(OxoWindow *window, unsigned index, OxoMove move, int side,
                                   int64_t left, int64_t now)
{
  window->moves[index] = move;
  atomic_store_explicit(&window->left[side], left, memory_order_relaxed);
  atomic_store_explicit(&window->turn_began, now, memory_order_relaxed);
  atomic_store_explicit(&window->n_moves, index + 1, memory_order_release);
}

/* Comes before the move that it is of. */
void oxo_window_evaluate(OxoWindow *window, unsigned index, int side,
                         const OxoEvaluation *evaluation);

static inline void oxo_window_end(OxoWindow *window)
{
  atomic_store_explicit(&window->number, 0, memory_order_relaxed);
}

/* What was in a window at one moment. */
typedef struct {
  uint64_t number;
  bool is_swapped;
  int64_t thinking; /* microseconds since the turn began */
  int64_t left[2];
  OxoEvaluation evaluations[2]; /* each side's latest, of one of `moves` and tidy; or empty */
  unsigned n_moves;
  OxoMove moves[];
} OxoGlimpse;

/* NULL if no game is there, or if games go by too fast to be seen. The moves may not be legal. */
OxoGlimpse *oxo_window_look(const OxoWindow *window, const OxoRules *rules);
