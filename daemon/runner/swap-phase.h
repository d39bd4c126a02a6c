/* The start of a game under an opening rule (records/swap.h), up to where each bot has its side.
 *
 * Throughout, the opener sits as X and the other bot as O, each with its own clock. Each request is
 * one turn on the clock of whoever is asked. */
#pragma once

#include "records/packed.h"
#include "runner/drivers/driver.h"

typedef struct {
  OxoOpeningRule rule;

  /* It borrows these, and keeps them up to date. The arrays of two are by seat. */
  OxoRequest *request;
  OxoDriver **drivers;
  int64_t *left;
  OxoPacked *record; /* its course, its opening and its times */
  uint32_t *times;

  OxoMark asked;  /* the seat of the bot that has a request, or had the last; NONE before any */
  bool has_moved; /* O was taken with a move, which has been played and not yet charged for */
  OxoReply reply; /* that move */
} OxoSwapPhase;

/* The board must be empty. The result is as of oxo_driver_move(), for the bot that was `asked`. */
OxoMoveResult oxo_swap_phase_play(OxoSwapPhase *phase, GError **error);
