/* A report's first forfeits, in groups of those that are alike. */
#pragma once

#include "oxoctl/report/report.h"

/* One bot's forfeits for one reason, whose details differ at most in their numbers and cells. */
typedef struct {
  char *player, *reason;
  char *detail; /* the first one's */
  GArray *ids;  /* uint64_t */
} Forfeits;

/* Sets the report's `forfeits`, which is an array of those. It reads up to a thousand games. */
bool report_forfeits_fetch(Ctl *ctl, Report *report, GError **error);

/* How many games they have in all. */
uint64_t report_forfeits_count(const Report *report);

/* The whole report as JSON, with them as `forfeits`. */
void report_forfeits_print_json(const Report *report, FILE *out);
