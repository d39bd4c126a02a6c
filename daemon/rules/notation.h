/* Cells, lists of moves and enums as text. */
#pragma once

#include "rules/game.h"

#define OXO_N_REASONS (OXO_REASON_ADJUDICATED + 1)

/* Writes "b3" or the like into OXO_CELL_NAME_SIZE bytes, and returns its length. */
size_t oxo_cell_name(const OxoRules *rules, OxoMove move, char *name);

/* Moves joined by spaces. */
char *oxo_moves_format(const OxoRules *rules, const OxoMove *moves, unsigned n_moves);

/* A letter for each: "XOOX". */
char *oxo_marks_format(const uint8_t *movers, unsigned n_moves);

/* Plays moves as people type them, in any case: "b2 a1", "b2,a1", "b2a1" or "1. b2 a1"; or offsets
 * from the centre, "0,0, 1,-1". With gravity a column alone will do, as a letter or a number from
 * 1. An error names the move, and leaves those before it played. */
bool oxo_moves_play(OxoGame *game, const char *text, GError **error);

/* The same, but each point is handed to `play`, which is to play it on the game. */
typedef bool (*OxoPointFunc)(void *data, int64_t row, int64_t column, GError **error);
bool oxo_moves_read(OxoGame *game, const char *text, OxoPointFunc play, void *data, GError **error);

/* Starts again, and plays an opening: moves as above, which must not end the game. With gravity,
 * numbers that are legal as offsets are those, and not columns. */
bool oxo_opening_play(OxoGame *game, const char *text, GError **error);

/* Reads one cell; or a column alone, by its letter or its number from 1, and then `*row` is
 * OXO_NO_ROW. It may be off any board. */
#define OXO_NO_ROW G_MAXUINT
bool oxo_cell_parse(const char *text, unsigned *row, unsigned *column, GError **error);

/* Plays at a point from a file, with the move's number in any error. */
bool oxo_point_play(OxoGame *game, int64_t row, int64_t column, GError **error);

/* Orders OxoMove by row, then column. */
int oxo_move_compare(const void *a, const void *b);

/* Each is "" for none, and for a value that is out of range. */
const char *oxo_mark_name(OxoMark mark);
const char *oxo_status_name(OxoStatus status);
const char *oxo_reason_name(OxoReason reason);

bool oxo_mark_parse(const char *text, OxoMark *mark, GError **error); /* X or O, in either case */
bool oxo_status_parse(const char *text, OxoStatus *status, GError **error);
bool oxo_reason_parse(const char *text, OxoReason *reason, GError **error);

/* Whether a bot lost by its own fault, and not by play or by resigning. */
static inline bool oxo_reason_is_forfeit(OxoReason reason)
{
  return reason >= OXO_REASON_TIME && reason <= OXO_REASON_CRASH;
}
