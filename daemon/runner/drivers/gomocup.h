/* The words of the Gomocup protocol. No I/O. */
#pragma once

#include "protocol/bot.h"
#include "protocol/inbox.h"
#include "records/evaluation.h"
#include "rules/game.h"

typedef enum {
  OXO_LINE_OTHER, /* skipped, as is anything that engines print for people */
  OXO_LINE_OK,
  OXO_LINE_ERROR,
  OXO_LINE_UNKNOWN,
  OXO_LINE_MESSAGE,
  OXO_LINE_DEBUG,
  OXO_LINE_OXO, /* an answer to ABOUT that holds oxo="1" */
  OXO_LINE_MOVE,
  OXO_LINE_SUGGEST,
  OXO_LINE_BAD_MOVE, /* meant as a move, and names no cell of the board */
} OxoLineKind;

typedef struct {
  OxoLineKind kind;
  const char *text; /* what follows MESSAGE or DEBUG; else the whole line */
  OxoMove move;
} OxoLine;

/* Takes the next whole line from what an engine has written; or returns NULL. It lasts until the
 * next call, and may be in `mended`. */
const char *oxo_gomocup_take_line(OxoInbox *inbox, GString *mended);

OxoLine oxo_gomocup_parse(const char *line, const OxoRules *rules);

/* An answer to SWAP2BOARD. With no cells, it is SWAP. */
typedef struct {
  bool is_on_board; /* else the rest is not set */
  unsigned n_cells; /* which may be more than are kept */
  OxoMove cells[3];
} OxoSwapLine;

/* False if the line is not meant as one. */
bool oxo_gomocup_parse_swap(const char *line, const OxoRules *rules, OxoSwapLine *answer);

/* Adds what a MESSAGE or a DEBUG says of the move that the engine is thinking about. */
void oxo_gomocup_evaluate(const OxoLine *line, const OxoRules *rules, OxoEvaluation *evaluation);

/* These add commands to `out`. */
void oxo_gomocup_start(GString *out, const OxoRules *rules);
void oxo_gomocup_option(GString *out, const char *option); /* "key=value" */
void oxo_gomocup_info(GString *out, const OxoBot *bot, const OxoRules *rules);
void oxo_gomocup_time_left(GString *out, const OxoTimeControl *control, int64_t left);
void oxo_gomocup_cell(GString *out, const char *command, const OxoRules *rules, OxoMove move);

void oxo_gomocup_legal_moves(GString *out, OxoGame *game);

/* Asks for a move, from an engine that has the first `known` moves. In a line game that is none, or
 * all but the last. */
void oxo_gomocup_position(GString *out, const OxoGame *game, unsigned known);

/* SWAP2BOARD with the game's stones. `with_owners` lists them as BOARD does. */
void oxo_gomocup_swap2(GString *out, const OxoGame *game, bool with_owners);
