/* The game that a reader is putting together. It makes the checks that all formats share.
 *
 * For each game in its text a reader calls oxo_draft_begin(), plays the moves, fills in what else
 * the text has, and calls oxo_draft_end(), which adds a record to the collection. Every move is
 * played under the rules. A result in the text is only a claim: it must agree with the board, and
 * it decides only a game that the moves leave unfinished. */
#pragma once

#include "records/evaluations.h"
#include "records/formats.h"

typedef struct {
  OxoCollection *collection;
  const char *given_rules; /* the caller's, or NULL */
  char *last_text;         /* the rule string that was last looked up; or NULL */
  OxoRules last_rules;     /* and what it gave */
  unsigned line;           /* where the reader is, for errors */

  /* The game in hand. */
  OxoGame *game;
  uint32_t *times; /* milliseconds for each move */
  OxoEvaluations evaluations;
  bool fouled;      /* its last move was a foul, and is not in `game` */
  OxoRecord record; /* a status of `waiting` means that the text claims no result */
  GString *notes;   /* they become its detail */
} OxoDraft;

/* A draft for one text. It borrows both. */
OxoDraft oxo_draft_for(OxoCollection *collection, const char *given_rules);
void oxo_draft_clear(OxoDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoDraft, oxo_draft_clear)

/* Starts a game. `said` is the text's rules; `sized` is whether the text gave the board's size. */
bool oxo_draft_begin(OxoDraft *draft, const char *said, bool sized, GError **error);

/* A last move that is a renju foul loses, as engines' referees have it. */
bool oxo_draft_play(OxoDraft *draft, int64_t row, int64_t column, uint64_t time, GError **error);

/* Keeps what can be kept of it, for a move that has been played. A second for one move is ignored.
 */
void oxo_draft_evaluate(OxoDraft *draft, unsigned index, OxoEvaluation *evaluation);

/* A name that is blank leaves the default: Black or White. */
bool oxo_draft_set_name(OxoDraft *draft, OxoMark mark, const char *name, GError **error);

/* Adds a sentence to the game's detail. */
void oxo_draft_note(OxoDraft *draft, const char *note);

/* A copy that lives as long as the collection. */
const char *oxo_draft_keep(OxoDraft *draft, const char *text);

bool oxo_draft_end(OxoDraft *draft, GError **error);
