/* The wording that the text and the page share. */
#pragma once

#include "oxoctl/report/report.h"

char *report_words_headline(const Report *report);
char *report_words_legend(const Report *report);
char *report_words_endings(const Report *report);
char *report_words_duel(const Report *report); /* NULL unless there is just one pair */
char *report_words_sprt(const Report *report); /* NULL if there is no such test */

/* The figures of a player in the standings; or "-". The score is a percentage. */
char *report_words_elo(GVariant *player);
char *report_words_elo_error(GVariant *player);
char *report_words_score(GVariant *player);

/* For each way in which games were forfeited, the command that lists them. There are none if the
 * games are not kept. */
GPtrArray *report_words_forfeit_commands(const Report *report);
