/* The expected failures. The bus gives each code a D-Bus error name. */
#pragma once

#include <glib.h>

#define OXO_ERROR (oxo_error_quark())

typedef enum {
  OXO_ERROR_OFF_BOARD,
  OXO_ERROR_CELL_TAKEN,
  OXO_ERROR_ILLEGAL_MOVE,
  OXO_ERROR_GAME_OVER,
  OXO_ERROR_NOT_YOUR_TURN,
  OXO_ERROR_NOTHING_TO_UNDO,
  OXO_ERROR_NO_OPEN_SEAT,
  OXO_ERROR_BAD_BOT,
  OXO_ERROR_BAD_GAME, /* a game plugin's fault */
  OXO_ERROR_UNSUPPORTED,
  OXO_ERROR_WRONG_STATE,
  OXO_ERROR_LIMIT_EXCEEDED,
  OXO_ERROR_STORAGE,
  OXO_ERROR_INVALID_ARGS,
  OXO_ERROR_ACCESS_DENIED,
  OXO_ERROR_UNKNOWN_OBJECT,
  OXO_ERROR_FAILED, /* the machine's fault, such as a spawn that failed */
} OxoErrorCode;

GQuark oxo_error_quark(void);

/* Sets `error`, with its text made printable. Callers use OXO_THROW(), which is false. */
void oxo_error_set(GError **error, OxoErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define OXO_THROW(error, code, ...) (oxo_error_set(error, OXO_ERROR_##code, __VA_ARGS__), false)
#define OXO_THROW_NULL(error, code, ...) (oxo_error_set(error, OXO_ERROR_##code, __VA_ARGS__), NULL)
