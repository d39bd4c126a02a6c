/* The wording that the text and the page share. */
#pragma once

#include "oxoctl/report/report-forfeits.h"

char *report_words_headline(const Report *report);
char *report_words_legend(const Report *report);
char *report_words_endings(const Report *report);
char *report_words_duel(const Report *report);    /* NULL unless there is just one pair */
char *report_words_outcome(const Report *report); /* NULL unless it is an event that has ended */
char *report_words_sprt(const Report *report);    /* NULL if there is no such test */

/* To one decimal place; or "-" for NaN. */
char *report_words_figure(double figure, bool with_sign);

/* Whether standings have ratings, which are then shown in the place of Elo; and that heading. */
bool report_words_are_ratings(GVariant *standings);
const char *report_words_elo_heading(GVariant *standings);

/* A player's rating or Elo, and its error; or NaN. */
double report_words_strength(GVariant *player, double *error);

/* For a player in the standings: its name, with a word if it has retired; and its figures, or "-".
 * The score is a percentage. */
char *report_words_name(GVariant *player);
char *report_words_elo(GVariant *player);
char *report_words_elo_error(GVariant *player);
char *report_words_score(GVariant *player);

/* For each way in which games were forfeited, the command that lists them. There are none if the
 * games are not kept. */
GPtrArray *report_words_forfeit_commands(const Report *report);

/* An option's value, with its unit. It must not be a list. */
char *report_words_option(const char *key, GVariant *value);

/* The keys of the report's options in the order in which to show them, without `openings` and
 * `param`, which are shown apart. */
GPtrArray *report_words_option_keys(const Report *report);

char *report_words_first_mover(const Report *report); /* NULL if that is not known */

/* "Forfeit in game 3", or "Forfeit in game 3 and 11 more". */
char *report_words_forfeits(const Forfeits *group);
