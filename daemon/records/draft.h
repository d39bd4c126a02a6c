/* The game that a reader is putting together. It makes the checks that all formats share.
 *
 * For each game a reader calls oxo_draft_begin(), plays the moves, fills in what else the text has,
 * and calls oxo_draft_end(), which adds a record to the collection. Every move is played under the
 * rules. A result in the text is only a claim: it must agree with the board, and it decides only a
 * game that the moves leave unfinished. */
#pragma once

#include "records/evaluations.h"
#include "records/formats.h"

/* Where a text leaves its rules open, its game is read under each that it may mean, until one fits.
 */
typedef struct {
  unsigned index; /* of the one that is being tried */
  bool has_next;
  bool is_wrong; /* the moves go on past its end, or give another result */
} OxoGuess;

typedef struct {
  OxoCollection *collection; /* where games go */
  const char *given_rules;   /* the caller's, or NULL */
  char *last_text;           /* the rule string that was last looked up; or NULL */
  OxoRules last_rules;       /* and what it gave */
  unsigned line;             /* where the reader is, for errors */
  uint64_t n_begun;          /* games, good or bad */

  /* What readers keep from one game to the next. */
  GHashTable *lookups;  /* a file's own tables, as strings */
  GTimeZone *time_zone; /* or NULL */
  bool awaits_end;      /* the file is cut short if it stops here */
  bool is_by_columns;   /* its moves have no rows */

  /* The game in hand. */
  OxoGuess guess;
  OxoGame *game;
  uint32_t *times; /* milliseconds for each move */
  OxoEvaluations evaluations;
  bool fouled;           /* its last move was a foul, and is not in `game` */
  GError *illegal;       /* or it could not be played at all, for this reason */
  unsigned illegal_line; /* on this line */
  OxoRecord record;      /* a status of `waiting` means that the text claims no result */
  GString *notes;        /* they become its detail */
} OxoDraft;

/* A format's reader, as records/archive.c uses it. */
typedef struct OxoReader {
  /* The length, above 0, of the piece at the start of a text: one game, or something that is none.
   */
  size_t (*measure)(const char *text);
  /* It may be given the same piece again, for another guess at the rules. */
  bool (*read)(OxoDraft *draft, const char *piece, GError **error);
} OxoReader;

/* A draft for one file. It borrows the rules. */
OxoDraft oxo_draft_for(const char *given_rules);
void oxo_draft_clear(OxoDraft *draft);

/* Starts a game. `said` is the text's rules; `sized` is whether the text gave the board's size. */
bool oxo_draft_begin(OxoDraft *draft, const char *said, bool sized, GError **error);

/* The same for five in a row, as one of the `variants` of records/variants.h. `size` is as "15" or
 * "20x15"; NULL if the text gives none. */
bool oxo_draft_begin_five(OxoDraft *draft, const char *size, const char *const *variants,
                          GError **error);

/* After a failure: moves on to the next variant, if that could help. */
bool oxo_draft_guess_again(OxoDraft *draft);

/* A last move that is a renju foul loses, as engines' referees have it. So does one that cannot be
 * played, if the text claims that result; else oxo_draft_end() fails. */
bool oxo_draft_play(OxoDraft *draft, int64_t row, int64_t column, uint64_t time, GError **error);

/* That for each move of a text, as rules/notation.h reads it. */
bool oxo_draft_play_typed(OxoDraft *draft, const char *moves, GError **error);

/* Whether no move may follow: the game is over, or its last move could not be played. */
bool oxo_draft_has_stopped(const OxoDraft *draft);

void oxo_draft_claim(OxoDraft *draft, OxoOutcome outcome);

/* Keeps what can be kept of it, for a move that has been played. A second for one move is ignored.
 */
void oxo_draft_evaluate(OxoDraft *draft, unsigned index, OxoEvaluation *evaluation);

/* A name that is blank leaves the default: Black or White. */
bool oxo_draft_set_name(OxoDraft *draft, OxoMark mark, const char *name, GError **error);

/* Adds a sentence to the game's detail. */
void oxo_draft_note(OxoDraft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A copy that lives as long as the collection. */
const char *oxo_draft_keep(OxoDraft *draft, const char *text);

bool oxo_draft_end(OxoDraft *draft, GError **error);
