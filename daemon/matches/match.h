/* One match, and the changes of its state. Others only read it. */
#pragma once

#include "matches/lanes.h"
#include "matches/trials.h"

typedef struct OxoMatches OxoMatches;

typedef struct {
  OxoMatches *matches;
  unsigned refs;
  OxoMatchRow *row;
  bool deleted;

  /* While it is starting or running. */
  OxoLineup *lineup;
  OxoTrials *trials;
  OxoSchedule *schedule;
  OxoLedger *ledger;
  OxoLanes *lanes;
  guint timer;
  int64_t committed; /* when it last did */
  bool announces;
} OxoMatch;

OxoMatch *oxo_match_ref(OxoMatch *match);
void oxo_match_unref(OxoMatch *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoMatch, oxo_match_unref)

/* Games that are under way are dropped, and played again on resuming. */
bool oxo_match_pause(OxoMatch *match, GError **error);
bool oxo_match_cancel(OxoMatch *match, GError **error);

/* Finds the very same bots again, which takes a while. `done` gets NULL once it is starting. */
typedef void (*OxoResumeFunc)(const GError *error, void *data);
bool oxo_match_resume(OxoMatch *match, OxoResumeFunc done, void *data, GError **error);

/* Lets it go on after its observer has announced some games. */
void oxo_match_announced(OxoMatch *match);

OxoOptions *oxo_match_load_options(const OxoMatch *match, GError **error);
