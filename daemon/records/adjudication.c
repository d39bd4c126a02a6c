#include "records/adjudication.h"

#include <math.h>

/* As it is stored, so that a record gives the same verdict as its game did. A mate is beyond every
 * score. NaN if there is neither. */
static double score_of(const OxoEvaluation *evaluation)
{
  if (evaluation == NULL)
    return NAN;
  if (evaluation->mate != 0)
    return evaluation->mate > 0 ? INFINITY : -INFINITY;
  if (!evaluation->has_score)
    return NAN;
  return oxo_score_as_stored(evaluation->score);
}

static void count_if(unsigned *count, bool holds)
{
  *count = holds ? *count + 1 : 0;
}

void oxo_adjudicator_note(OxoAdjudicator *adjudicator, unsigned number, OxoMark mover,
                          const OxoEvaluation *evaluation)
{
  const OxoAdjudication *rules = adjudicator->rules;
  double score = score_of(evaluation);
  int side = oxo_side(mover);

  if (isnan(score)) {
    *adjudicator = (OxoAdjudicator){.rules = rules};
    return;
  }
  count_if(&adjudicator->losing[side], score <= -rules->resign_score);
  count_if(&adjudicator->winning[side], score >= rules->resign_score);
  count_if(&adjudicator->level[side],
           number >= rules->draw_after && fabs(score) <= rules->draw_score);
}

static bool has_lost(const OxoAdjudicator *adjudicator, OxoMark mark)
{
  uint64_t needed = adjudicator->rules->resign_moves;
  int side = oxo_side(mark);

  return needed != 0 && adjudicator->losing[side] >= needed &&
         adjudicator->winning[!side] >= needed;
}

static bool is_drawn(const OxoAdjudicator *adjudicator, unsigned n_moves)
{
  const OxoAdjudication *rules = adjudicator->rules;

  if (rules->max_moves != 0 && n_moves >= rules->max_moves)
    return true;
  return rules->draw_moves != 0 &&
         MIN(adjudicator->level[0], adjudicator->level[1]) >= rules->draw_moves;
}

bool oxo_adjudicator_decides(const OxoAdjudicator *adjudicator, unsigned n_moves,
                             OxoOutcome *outcome)
{
  if (has_lost(adjudicator, OXO_MARK_X))
    *outcome = oxo_outcome_loss(OXO_MARK_X, OXO_REASON_ADJUDICATED);
  else if (has_lost(adjudicator, OXO_MARK_O))
    *outcome = oxo_outcome_loss(OXO_MARK_O, OXO_REASON_ADJUDICATED);
  else if (is_drawn(adjudicator, n_moves))
    *outcome = oxo_outcome_draw(OXO_REASON_ADJUDICATED);
  else
    return false;
  return true;
}
