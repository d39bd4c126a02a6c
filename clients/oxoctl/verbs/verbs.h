/* The list of verbs. To add one, define its Verb in a file of this folder, declare it here, and
 * give it a place in verbs.c. */
#pragma once

#include "oxoctl/verb.h"

/* Games. */
extern const Verb play_verb, new_verb, move_verb, show_verb, undo_verb, hint_verb, resign_verb,
    abort_verb, games_verb, replay_verb, watch_verb, scores_verb, rules_verb;
/* Matches. */
extern const Verb match_verb, matches_verb, follow_verb, pause_verb, resume_verb, extend_verb,
    enter_verb, retire_verb, cancel_verb, report_verb, ratings_verb, merge_verb, book_verb,
    tune_verb;
/* The store. */
extern const Verb delete_verb, prune_verb, import_verb, export_verb;
/* Bots, and the installation. */
extern const Verb solve_verb, analyze_verb, plugins_verb, plugin_verb, debug_verb, doctor_verb,
    restart_verb;

/* In the order of --help, ending with NULL. */
extern const Verb *const verbs_all[];

/* NULL if there is none of that name. */
const Verb *verbs_find(const char *name);
