/* Ending a match's game early, by what its bots think of it or by its length. The referee does
 * that, and the daemon does it again to check each record. */
#pragma once

#include "config/options.h"
#include "records/evaluation.h"
#include "rules/game.h"

/* For one game. Set `rules`, and zero the rest. */
typedef struct {
  const OxoAdjudication *rules;

  /* By side: for how many of its moves in a row it has scored itself so. */
  unsigned losing[2], winning[2], level[2];
} OxoAdjudicator;

static inline bool oxo_adjudication_is_on(const OxoAdjudication *rules)
{
  return rules->resign_moves != 0 || rules->draw_moves != 0 || rules->max_moves != 0;
}

/* Takes note of the move with this number, from 1. `evaluation` is NULL if it has none. */
void oxo_adjudicator_note(OxoAdjudicator *adjudicator, unsigned number, OxoMark mover,
                          const OxoEvaluation *evaluation);

/* Whether a game that has had so many moves, and is not over by its rules, ends here. */
bool oxo_adjudicator_decides(const OxoAdjudicator *adjudicator, unsigned n_moves,
                             OxoOutcome *outcome);
