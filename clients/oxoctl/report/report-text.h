/* A report for the terminal. */
#pragma once

#include "oxoctl/report/report.h"

void report_text_print(const Report *report, FILE *out);
