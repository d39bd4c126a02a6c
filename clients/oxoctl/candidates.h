/* The candidates for a book: random openings from the daemon, each with what a bot made of it. The
 * bot is asked about several at once, but they are handed over in the order of their seed. */
#pragma once

#include "oxoctl/ctl.h"

/* It is borrowed. */
typedef struct {
  const char *rules, *bot;
  uint64_t plies, seed;
  uint64_t most; /* candidates */
  unsigned at_once;
  GVariant *options; /* for Manager.Analyze */
} CandidateRequest;

typedef struct Candidates Candidates;

Candidates *candidates_new(Ctl *ctl, const CandidateRequest *request);
void candidates_free(Candidates *candidates);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidates, candidates_free)

/* Waits for the next. Its moves live as long as the candidates do, and the caller owns the
 * analysis. That is NULL once there are no more, and at Ctrl-C. */
bool candidates_next(Candidates *candidates, const char **moves, GVariant **analysis,
                     GError **error);
