/* A knockout's bracket. Before its first round is drawn, these print nothing. */
#pragma once

#include "oxoctl/report/report.h"

void report_bracket_print_text(const Report *report, FILE *out);

/* With a heading, for the page. */
void report_bracket_print_svg(const Report *report, FILE *out);
