/* One match, and the changes of its state. Outside this folder it is only read. */
#pragma once

#include "matches/dispatcher.h"
#include "matches/planning.h"
#include "matches/preflight.h"

typedef struct OxoMatchRegistry OxoMatchRegistry;

typedef struct {
  OxoMatchRegistry *matches;
  unsigned refs;
  OxoMatchRow *row;
  unsigned revision; /* rises when its options or its players change */
  bool deleted;
  bool merging; /* games that were handed in are being counted, and nothing else may happen to it */

  OxoLineup *lineup;       /* while it is starting or running */
  OxoPreflight *preflight; /* while it is starting */

  /* While it is running. */
  OxoSchedule *schedule;
  OxoLedger *ledger;
  OxoDispatcher *dispatcher;
  OxoPlanning *planning; /* while it waits for its next encounters */
  guint commit_timer;
  int64_t committed; /* when games were last committed */
  bool announces;    /* each game's end is signalled on the bus */
} OxoMatch;

OxoMatch *oxo_match_ref(OxoMatch *match);
void oxo_match_unref(OxoMatch *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoMatch, oxo_match_unref)

/* These first commit what they can, which may finish the match instead. Other games are dropped,
 * and played again on resuming. Cancelling an incomplete merge deletes it. */
bool oxo_match_pause(OxoMatch *match, GError **error);
bool oxo_match_cancel(OxoMatch *match, GError **error);

/* Follows something that takes a while. `error` is NULL if it went well. */
typedef void (*OxoMatchDoneFunc)(const GError *error, void *data);

/* Whether resuming it would start a program that only a trusted caller may. */
bool oxo_match_needs_trust(const OxoMatch *match);

/* Finds the very same bots again, and is done once it is starting. `environment` may be NULL. */
bool oxo_match_resume(OxoMatch *match, char **environment, OxoMatchDoneFunc done, void *data,
                      GError **error);

/* Gives each pairing so many games, where 0 is no limit. A match that has finished starts again, as
 * if it were resumed. Any other stays in its state. */
void oxo_match_extend(OxoMatch *match, uint64_t games, char **environment, OxoMatchDoneFunc done,
                      void *data);

/* A match that has finished starts again for a newcomer, and one that is paused stays so. */
void oxo_match_add_player(OxoMatch *match, const char *spec, bool is_trusted, char **environment,
                          OxoMatchDoneFunc done, void *data);
void oxo_match_retire_player(OxoMatch *match, const char *name, OxoMatchDoneFunc done, void *data);

/* Lets it go on after its observer has announced some games. */
void oxo_match_announced(OxoMatch *match);
