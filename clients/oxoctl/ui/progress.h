/* A match while it runs, on stderr: a bar on a terminal, and else a plain line now and then.
 * `match` is always the Match's properties. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t time; /* monotonic */
  uint64_t played;
} ProgressPoint;

typedef struct {
  bool terminal;
  bool shows_moves;            /* so there is news even when no game has ended */
  ProgressPoint first, latest; /* the rate is measured between these */
  size_t warnings_shown;
} Progress;

void progress_init(Progress *progress, bool shows_moves);

/* Prints those that are new. */
void progress_show_warnings(Progress *progress, GVariant *match);

/* Takes note of the count of games. Returns whether it is time for progress_draw(). */
bool progress_advance(Progress *progress, GVariant *match);

/* The line for that. `summary` is from Match.Summarize, and may be NULL. */
char *progress_describe(const Progress *progress, GVariant *match, GVariant *summary);
void progress_draw(const Progress *progress, const char *line);

/* For work that is no match: notes how far it is, and draws that if it is time to. */
void progress_count(Progress *progress, uint64_t done, uint64_t total, const char *unit);

/* Takes the bar away. */
void progress_wipe(const Progress *progress);
