#include "oxoctl/verbs/verbs.h"

const Verb *const verbs_all[] = {
    &play_verb,   &new_verb,     &move_verb,    &show_verb,    &undo_verb,   &hint_verb,
    &resign_verb, &abort_verb,   &games_verb,   &replay_verb,  &watch_verb,  &scores_verb,
    &rules_verb,  &match_verb,   &matches_verb, &follow_verb,  &pause_verb,  &resume_verb,
    &extend_verb, &enter_verb,   &retire_verb,  &cancel_verb,  &report_verb, &ratings_verb,
    &merge_verb,  &book_verb,    &tune_verb,    &delete_verb,  &prune_verb,  &import_verb,
    &export_verb, &solve_verb,   &analyze_verb, &plugins_verb, &plugin_verb, &debug_verb,
    &doctor_verb, &restart_verb, NULL,
};

const Verb *verbs_find(const char *name)
{
  for (const Verb *const *verb = verbs_all; *verb != NULL; verb++)
    if (g_str_equal((*verb)->name, name))
      return *verb;
  return NULL;
}
