/* A report as one page that needs no other file, and has no script. */
#pragma once

#include "oxoctl/report/report.h"

void report_html_print(const Report *report, FILE *out);
