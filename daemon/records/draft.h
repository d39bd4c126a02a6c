/* The game that a reader is putting together. It makes the checks that all formats share. */
#pragma once

#include "records/formats.h"

typedef struct {
  OxoCollection *collection;
  const char *given_rules;
  unsigned line; /* where the reader is, for errors */

  OxoGame *game;
  uint32_t *times;
  bool fouled;
  /* A reader fills in what its text has. The outcome is a claim, and a status of `waiting` none. */
  OxoRecord record;
  GString *notes;
} OxoDraft;

/* Starts a game. `rules` is what the text says; `sized` is whether that includes the board. */
bool oxo_draft_begin(OxoDraft *draft, const char *rules, bool sized, GError **error);

/* A last move that is a renju foul loses, as engines' referees have it. */
bool oxo_draft_play(OxoDraft *draft, int64_t row, int64_t column, uint64_t time, GError **error);

bool oxo_draft_set_name(OxoDraft *draft, OxoMark mark, const char *name, GError **error);
void oxo_draft_note(OxoDraft *draft, const char *note);

/* A copy that lives as long as the collection. */
const char *oxo_draft_keep(OxoDraft *draft, const char *text);

bool oxo_draft_end(OxoDraft *draft, GError **error);
