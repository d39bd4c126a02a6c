/* A report as one page that needs no other file. Its forfeits and games must have been fetched. */
#pragma once

#include "oxoctl/report/report.h"

void report_html_print(const Report *report, FILE *out);
