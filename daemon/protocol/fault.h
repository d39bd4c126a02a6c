/* A fault is a failure by a bot's own doing, which loses it the game. Any other error, in the
 * OXO_ERROR domain, is the machine's or the caller's, and costs no game. */
#pragma once

#include <glib.h>
#include <oxo/game.h>

#define OXO_FAULT (oxo_fault_quark())
GQuark oxo_fault_quark(void);

typedef enum {
  OXO_FAULT_TIME,
  OXO_FAULT_MEMORY,
  OXO_FAULT_ILLEGAL_MOVE,
  OXO_FAULT_FOUL,
  OXO_FAULT_CRASH,
  OXO_FAULT_REFUSED_BOARD, /* an engine will not play on this size; it loses as by a crash */
} OxoFaultCode;

/* Sets `error`, with its text made printable. Callers use OXO_BLAME(), which is false. */
void oxo_fault_set(GError **error, OxoFaultCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define OXO_BLAME(error, code, ...) (oxo_fault_set(error, OXO_FAULT_##code, __VA_ARGS__), false)

/* The reason that the lost game's record gives. */
OxoReason oxo_fault_reason(const GError *fault);
