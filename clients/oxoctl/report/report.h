/* A match's report, fetched from the daemon. The other files of this folder show it. */
#pragma once

#include "oxoctl/ctl.h"

typedef struct {
  GVariant *all;                                               /* as from Match.Report */
  GVariant *standings, *pairs, *reasons, *excluded, *warnings; /* its parts */
  GVariant *sprt;                                              /* or NULL */
  unsigned n_players;
  GVariant **cross;    /* for report_cross() */
  GPtrArray *forfeits; /* the records of the first thousand, if they were asked for */
  uint64_t n_forfeits;
  char *command; /* from ctl_command_for_later(); or NULL */
} Report;

typedef struct {
  uint64_t wins, losses, draws;
} ReportScore;

/* The reasons for an ending that make it a forfeit, ending with NULL. */
extern const char *const report_forfeit_reasons[];

Report *report_fetch(Ctl *ctl, const char *path, bool with_forfeits, GError **error);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* The score of `row` against `column`, which are places in the standings. False if they do not
 * meet. */
bool report_cross(const Report *report, unsigned row, unsigned column, ReportScore *score);
