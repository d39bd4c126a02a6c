/* The rounds of a Swiss or a knockout, as tables. The report must have some. */
#pragma once

#include "oxoctl/report/report.h"

/* Of many, it prints only the last few. */
void report_rounds_print_text(const Report *report, FILE *out);

void report_rounds_print_html(const Report *report, FILE *out);
