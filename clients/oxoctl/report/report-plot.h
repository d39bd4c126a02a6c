/* The page's plots: each is a heading and inline SVG, whose classes report.css styles. */
#pragma once

#include "oxoctl/report/report.h"

/* Each bot's rating or Elo, with its error bar. A league's are in the order of entry. */
void report_plot_elo(const Report *report, FILE *out);

/* How the log-likelihood ratio moved between its bounds. The report must have an SPRT. */
void report_plot_llr(const Report *report, FILE *out);

/* The same, without a heading, for one of the `paths` of a tune. */
void report_plot_path(const Report *report, GVariant *parameter, FILE *out);

/* The values that such a plot spans: all of the path, and at least a step. */
void report_plot_span_path(GVariant *parameter, double *low, double *high);
