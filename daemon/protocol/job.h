/* The frames with which the daemon has a runner play a match's games. The runner is first sent the
 * roster. Each job is then a list of fixtures, which name their bots by place in the roster. In a
 * tune more rosters follow, which differ only in the bots' options. */
#pragma once

#include "protocol/bot.h"
#include "protocol/frame.h"
#include "rules/game.h"

#define OXO_MAX_CPUS 1024

/* How to play a job's games. It travels as it is, so its members have fixed sizes. */
typedef struct {
  uint64_t cpus[OXO_MAX_CPUS / 64]; /* a mask; none set for anywhere */
  uint64_t careful;                 /* no bot may share the runner's process */
  uint64_t polite;       /* someone is playing on the bus, and waits for the same cores */
  uint64_t restart;      /* each game gets new processes */
  uint64_t opening_rule; /* an OxoOpeningRule */
  uint64_t match, first; /* the match's id, and the number of the job's first game */
  OxoAdjudication adjudication;
} OxoJob;

/* One game to play. Its opening's moves follow it. */
typedef struct {
  uint64_t seed;
  uint16_t x, o;
  uint32_t n_opening;
} OxoFixture;

/* `bots` is an array of OxoBot, with NULL in the place of one that is excluded. */
void oxo_roster_add(GByteArray *out, const char *rules, const GPtrArray *bots);
GPtrArray *oxo_roster_read(const OxoFrame *frame, OxoRules *rules, GError **error);

/* Collect the fixtures with the first, then add the job's frame with the second. */
void oxo_job_append_fixture(GByteArray *fixtures, const OxoFixture *fixture,
                            const OxoMove *opening);
void oxo_job_add(GByteArray *out, const OxoJob *job, const GByteArray *fixtures);

/* Each takes its part from the start of `rest`. The second plays the opening on `game`. */
bool oxo_job_take(OxoFrame *rest, OxoJob *job, GError **error);
bool oxo_job_take_fixture(OxoFrame *rest, unsigned n_bots, OxoFixture *fixture, OxoGame *game,
                          GError **error);
