/* A match as one of its players may be shown it: with nobody else's errors or paths. It may run on
 * any thread. */
#pragma once

#include "records/evaluations.h"
#include "store/matches.h"

/* As oxo_match_report(), with that player's pairs alone. */
GVariant *oxo_feedback_report(OxoStore *store, const OxoMatchRow *row, const char *player,
                              GError **error);

typedef struct {
  OxoRecord record; /* it borrows from the rest, and from the true record */
  char *opponent;
  OxoEvaluations evaluations;
} OxoFeedback;

/* `player` must be one of the record's. */
void oxo_feedback_init(OxoFeedback *feedback, const OxoRecord *record, const char *player);
void oxo_feedback_clear(OxoFeedback *feedback);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoFeedback, oxo_feedback_clear)
