/* The runners of one match. Each is a lane that plays one game at a time, from jobs of about ten
 * milliseconds. A lane whose runner dies plays its games again, with every bot kept apart. */
#pragma once

#include "catalogue/lineup.h"
#include "matches/ledger.h"

typedef struct OxoLanes OxoLanes;

typedef struct {
  /* Games have reached the ledger; or, with `trouble`, the lanes cannot go on. It may free them. */
  void (*played)(const char *trouble, void *data);
  void (*warned)(const char *warning, void *data);
  void *data;
} OxoLanesObserver;

/* It borrows these. No game starts before oxo_lanes_allow(). */
OxoLanes *oxo_lanes_new(const OxoLineup *lineup, const OxoMatchRow *match, OxoSchedule *schedule,
                        OxoLedger *ledger, const OxoLanesObserver *observer);
void oxo_lanes_free(OxoLanes *lanes);

/* The cores that one game needs. */
unsigned oxo_lanes_width(const OxoLanes *lanes);

/* From their next jobs on, `count` lanes may play, on the cores from `first_core`. */
void oxo_lanes_allow(OxoLanes *lanes, unsigned count, unsigned first_core);

/* Makes jobs small, and while `held` gives out none. */
void oxo_lanes_throttle(OxoLanes *lanes, bool held);

/* For a few seconds, its runners leave gaps for other work. */
void oxo_lanes_give_way(OxoLanes *lanes);

/* Gives out jobs, if the ledger's backlog had stopped that. */
void oxo_lanes_feed(OxoLanes *lanes);
