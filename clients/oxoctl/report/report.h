/* A match's report, and the ways of showing it. */
#pragma once

#include "oxoctl/ui/print.h"

typedef struct {
  GVariant *all;
  GVariant *standings, *pairs, *reasons, *excluded, *warnings;
  GVariant *sprt; /* or NULL */
  unsigned n_players;
  GVariant **cross;    /* the pair for two places in the standings, in either order; or NULL */
  GPtrArray *forfeits; /* the records of the first thousand */
  uint64_t n_forfeits;
  char *command; /* as from ctl_command_for_later() */
} Report;

Report *report_fetch(Ctl *ctl, const char *path, bool with_forfeits, GError **error);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Wins, losses and draws of `row` against `column`. False if they do not meet. */
bool report_cross(const Report *report, unsigned row, unsigned column, uint64_t score[3]);

/* For each way in which games were forfeited, the command that lists them; none if it cannot. */
GPtrArray *report_words_forfeit_commands(const Report *report);

/* Sentences that the text and the page share. The last two may be NULL. */
char *report_words_legend(const Report *report);
char *report_words_headline(const Report *report);
char *report_words_endings(const Report *report);
char *report_words_duel(const Report *report);
char *report_words_sprt(const Report *report);

/* A figure, times `scale`, with this many decimals; or "-". */
char *format_figure(GVariant *dictionary, const char *key, double scale, int decimals, bool sign);

void report_text_print(const Report *report, FILE *out);
void report_csv_print(const Report *report, FILE *out);
void report_html_print(const Report *report, FILE *out);

/* Refuses --detach where oxoctl must stay. */
bool follower_check_detach(const Ctl *ctl, GError **error);
/* Shows progress until the match stops, then its report. Ctrl-C pauses it if `own`. */
bool follower_run(Ctl *ctl, const char *path, bool own, GError **error);
