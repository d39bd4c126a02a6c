/* How the sides of a game were chosen, under an opening rule.
 *
 * In swap2, the opener sets three stones (X, O, X). Its opponent takes X; or takes O and moves; or
 * adds two stones, and leaves those first two choices to the opener. In swap1 the opener sets one
 * stone, and none can be added. A record counts the stones that were set as its `opening`. */
#pragma once

#include "config/options.h"

#include <oxo/listener.h>

#define OXO_SWAP_ADDED_STONES 2
#define OXO_SWAP_MOST_MOVES 6 /* that are on the board once the sides are chosen */

/* How far the choosing got. Stores hold these numbers. */
typedef enum {
  OXO_COURSE_NONE, /* the game had no opening rule */
  OXO_COURSE_BEGUN,
  OXO_COURSE_TAKE_X,
  OXO_COURSE_TAKE_O,
  OXO_COURSE_ADD_TWO,
  OXO_COURSE_ADD_TWO_TAKE_X,
  OXO_COURSE_ADD_TWO_TAKE_O,
  OXO_N_COURSES,
} OxoCourse;

/* The stones that the opener sets. */
static inline unsigned oxo_swap_first_stones(OxoOpeningRule rule)
{
  return rule == OXO_OPENING_SWAP2 ? 3 : 1;
}

/* Whether the opener has become O. Until a side is taken, it counts as X. */
static inline bool oxo_course_swaps_sides(OxoCourse course)
{
  return course == OXO_COURSE_TAKE_X || course == OXO_COURSE_ADD_TWO_TAKE_O;
}

/* Fails unless a match with these options can be played by its opening rule, if it has one. */
bool oxo_swap_check_options(const OxoOptions *options, const OxoRules *rules, GError **error);

/* Whether a game under this rule can have gone that course, with so many stones set and so many
 * moves in all. */
bool oxo_course_fits(OxoCourse course, OxoOpeningRule rule, unsigned n_set, unsigned n_moves);

/* To and from a record's `opener` and `choices`. */
void oxo_record_set_course(OxoRecord *record, OxoCourse course);
OxoCourse oxo_record_course(const OxoRecord *record);

/* The name of whoever began the game: its opener, or with no opening rule X. */
static inline const char *oxo_record_opener(const OxoRecord *record)
{
  return record->opener == OXO_MARK_O ? record->o : record->x;
}

/* From a record's `choices` as text. */
bool oxo_course_parse(const char *choices, OxoCourse *course, GError **error);
