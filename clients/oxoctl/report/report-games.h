/* The games that a report's page holds, as the JSON that viewer.js reads. */
#pragma once

#include "oxoctl/report/report.h"

typedef struct ReportGames ReportGames;

/* Sets the report's `games`: as many as a page could hold, the most telling first. */
bool report_games_fetch(Ctl *ctl, Report *report, GError **error);
void report_games_free(ReportGames *games);

/* How many of them fit in so many bytes. */
unsigned report_games_fit(const ReportGames *games, size_t room);

/* What a page with so many has left out. NULL if that is nothing. */
char *report_games_describe_rest(const Report *report, unsigned n_shown);

/* The first so many, as text that may stand in a <script> element. */
void report_games_print(const Report *report, unsigned n_shown, FILE *out);
