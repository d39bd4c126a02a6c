/* A report's standings for a spreadsheet. A bot that was excluded has no rank. */
#pragma once

#include "oxoctl/report/report.h"

void report_csv_print(const Report *report, FILE *out);
