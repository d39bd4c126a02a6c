/* The part of a tune's report that takes the place of its standings. */
#pragma once

#include "oxoctl/report/report.h"

/* A table of the parameters, with a small plot of each one's path. */
void report_tune_print_text(const Report *report, FILE *out);
void report_tune_print_html(const Report *report, FILE *out);

/* The match that would show whether the tune has helped; or NULL if the bot is not known. */
char *report_tune_confirmation(const Report *report);
