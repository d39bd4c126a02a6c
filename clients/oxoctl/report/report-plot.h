/* The page's plots: each is a heading and inline SVG, whose classes report.css styles. */
#pragma once

#include "oxoctl/report/report.h"

/* Each bot's rating or Elo, with its error bar. A league's are in the order of entry. */
void report_plot_elo(const Report *report, FILE *out);

/* How the log-likelihood ratio moved between its bounds. The report must have an SPRT. */
void report_plot_llr(const Report *report, FILE *out);
