/* SGF, as gomoku programs write it. GM is not believed, since real files get it wrong.
 * A move's comment holds its time, as "74ms". XR, a private property, holds the reason. */
#pragma once

#include "records/draft.h"

/* A coordinate is one letter: a to z, and then A to Z. */
#define OXO_SGF_LETTERS 26

/* The comment on a move that was given, not chosen. */
#define OXO_SGF_OPENING_COMMENT "opening move"

extern const OxoReader oxo_sgf_reader;

bool oxo_sgf_write(GString *out, const OxoRecord *record, GError **error);
