#include "records/swap.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/rules.h"

static const char *const choices_of[OXO_N_COURSES] = {
    [OXO_COURSE_NONE] = "",
    [OXO_COURSE_BEGUN] = "",
    [OXO_COURSE_TAKE_X] = "take-x",
    [OXO_COURSE_TAKE_O] = "take-o",
    [OXO_COURSE_ADD_TWO] = "add-two",
    [OXO_COURSE_ADD_TWO_TAKE_X] = "add-two take-x",
    [OXO_COURSE_ADD_TWO_TAKE_O] = "add-two take-o",
};

bool oxo_swap_check_options(const OxoOptions *options, const OxoRules *rules, GError **error)
{
  const char *name = oxo_opening_rules[options->opening_rule];
  unsigned least_k = options->opening_rule == OXO_OPENING_SWAP2 ? 4 : 2;
  uint64_t max_moves = options->adjudication.max_moves;

  if (options->opening_rule == OXO_OPENING_NONE)
    return true;
  if (oxo_rules_use_plugin(rules))
    return OXO_THROW(error, UNSUPPORTED,
                     "%s is only for games of k in a row. Give rules such as gomoku", name);
  if (rules->k < least_k || oxo_rules_cells(rules) <= OXO_SWAP_MOST_MOVES)
    return OXO_THROW(error, UNSUPPORTED,
                     "%s needs a game that cannot end before the sides are chosen: %u or more in a "
                     "row, on more than %d cells. Give rules such as gomoku",
                     name, least_k, OXO_SWAP_MOST_MOVES);
  if ((options->openings != NULL && options->openings[0] != NULL) || options->random_plies > 0)
    return OXO_THROW(error, INVALID_ARGS,
                     "In %s the bots set the opening, so it takes no openings or random-plies",
                     name);
  if (max_moves != 0 && max_moves < OXO_SWAP_MOST_MOVES)
    return OXO_THROW(error, INVALID_ARGS, "With %s, max-moves must be at least %d", name,
                     OXO_SWAP_MOST_MOVES);
  return true;
}

bool oxo_course_fits(OxoCourse course, OxoOpeningRule rule, unsigned n_set, unsigned n_moves)
{
  bool has_added = course >= OXO_COURSE_ADD_TWO;
  unsigned wanted = oxo_swap_first_stones(rule) + (has_added ? OXO_SWAP_ADDED_STONES : 0);

  if (rule == OXO_OPENING_NONE || course == OXO_COURSE_NONE)
    return rule == OXO_OPENING_NONE && course == OXO_COURSE_NONE;
  if (has_added && rule != OXO_OPENING_SWAP2)
    return false;
  if (course == OXO_COURSE_BEGUN && n_moves == 0)
    return true;
  if (n_set != wanted)
    return false;
  if (course == OXO_COURSE_BEGUN || course == OXO_COURSE_ADD_TWO) /* a forfeit ended it there */
    return n_moves == n_set;
  return n_moves > n_set || course == OXO_COURSE_TAKE_X || course == OXO_COURSE_ADD_TWO_TAKE_X;
}

void oxo_record_set_course(OxoRecord *record, OxoCourse course)
{
  g_assert(course < OXO_N_COURSES);
  record->choices = choices_of[course];
  if (course == OXO_COURSE_NONE)
    record->opener = OXO_MARK_NONE;
  else
    record->opener = oxo_course_swaps_sides(course) ? OXO_MARK_O : OXO_MARK_X;
}

OxoCourse oxo_record_course(const OxoRecord *record)
{
  OxoCourse course = OXO_COURSE_NONE;

  if (record->opener != OXO_MARK_NONE)
    oxo_course_parse(record->choices, &course, NULL);
  return course;
}

bool oxo_course_parse(const char *choices, OxoCourse *course, GError **error)
{
  for (OxoCourse known = OXO_COURSE_BEGUN; known < OXO_N_COURSES; known++) {
    if (g_str_equal(choices, choices_of[known])) {
      *course = known;
      return true;
    }
  }
  return OXO_THROW(error, INVALID_ARGS,
                   "'choices' must be take-x or take-o, perhaps after add-two; not '%s'",
                   OXO_EXCERPT(choices));
}
