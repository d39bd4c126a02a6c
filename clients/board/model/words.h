/* What the daemon says, in words for people. Each function that returns `char *` gives a copy. */
#pragma once

#include <glib.h>

/* The games that are built in and have names, and that are offered first. It ends with NULL. */
extern const char *const words_usual_rules[];

/* "Connect four", or "4 in a row on 6×6". `rules` is as in a record. */
char *words_rules(const char *rules);

/* A line on how it is played; NULL for a stranger's plugin, which has its own summary. */
char *words_how_to_play(const char *rules);

/* A player as a person's opponent: "Computer, level 3". */
char *words_player(const char *name);

/* The same among bots, where it matters which it is: "Computer, level 3 (mcts)". */
char *words_entrant(const char *name);

/* How a game ended, as a sentence. `winner` is in words already, or NULL. */
char *words_result(const char *status, const char *winner, const char *reason);

const char *words_match_state(const char *state);

/* "3 won · 1 lost · 0 drawn", from a dictionary with those counts. */
char *words_score(GVariant *player);

/* Each takes an item of ListMatches, or a report: "mcts against greedy", and "12 of 100 games". */
char *words_match_title(GVariant *match);
char *words_match_progress(GVariant *match);
