/* A match's report, fetched from the daemon. The other files of this folder show it. */
#pragma once

#include "oxoctl/manager.h"

typedef struct {
  GVariant *all; /* as from Match.Report */
  GVariant *standings, *pairs, *reasons, *excluded, *warnings, *options, *openings; /* its parts */
  GVariant *sprt, *rounds, *tuning;                                                 /* or NULL */
  unsigned n_players;
  GVariant **cross;    /* for report_cross() */
  char *player;        /* whose feedback it is; or NULL */
  char *command;       /* from ctl_command_for_later(); or NULL */
  uint64_t n_forfeits; /* with a `player`, its own */

  /* Each is NULL until it is fetched, by the file of its name. */
  GPtrArray *forfeits;
  struct ReportGames *games;
} Report;

typedef struct {
  uint64_t wins, losses, draws;
} ReportScore;

/* The reasons for an ending that make it a forfeit, ending with NULL. */
extern const char *const report_forfeit_reasons[];

/* With a `player`, it is that one's feedback. */
Report *report_fetch(Ctl *ctl, const char *path, const char *player, GError **error);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

bool report_has_format(const Report *report, const char *format);

/* The games that it is about. */
MatchGames report_match_games(const Report *report);

/* The score of `row` against `column`, which are places in the standings. False if they do not
 * meet. */
bool report_cross(const Report *report, unsigned row, unsigned column, ReportScore *score);
