/* Has runners play the games of one match, and passes their records to its ledger. */
#pragma once

#include "catalogue/lineup.h"
#include "matches/ledger.h"
#include "protocol/window.h"

typedef struct OxoDispatcher OxoDispatcher;

typedef struct {
  /* Games have reached the ledger; or, with `trouble`, no more can be played. It may free the
   * dispatcher. */
  void (*played)(const char *trouble, void *data);
  void (*warned)(const char *warning, void *data);
  void *data;
} OxoDispatcherObserver;

/* It borrows these. No game starts before oxo_dispatcher_allow(). */
OxoDispatcher *oxo_dispatcher_new(const OxoLineup *lineup, const OxoMatchRow *match,
                                  OxoSchedule *schedule, OxoLedger *ledger,
                                  const OxoDispatcherObserver *observer);
void oxo_dispatcher_free(OxoDispatcher *dispatcher);

/* The cores that one game needs. */
unsigned oxo_dispatcher_width(const OxoDispatcher *dispatcher);

/* The lanes that the match asked for; or 0 if it did not say. */
unsigned oxo_dispatcher_concurrency(const OxoDispatcher *dispatcher);

/* From their next jobs on, `count` lanes may play, on the cores from `first_core`. */
void oxo_dispatcher_allow(OxoDispatcher *dispatcher, unsigned count, unsigned first_core);

/* Makes jobs small for good, and while `held` gives out none. */
void oxo_dispatcher_throttle(OxoDispatcher *dispatcher, bool held);

/* For a few seconds, its runners leave gaps for other work. */
void oxo_dispatcher_give_way(OxoDispatcher *dispatcher);

/* For when the lineup's bots have been given other options, between two games. */
void oxo_dispatcher_renew_bots(OxoDispatcher *dispatcher);

/* Gives out jobs, if the ledger's backlog had stopped that. */
void oxo_dispatcher_feed(OxoDispatcher *dispatcher);

/* The game that a lane below OXO_MAX_CONCURRENCY is playing, to be freed; or NULL. */
OxoGlimpse *oxo_dispatcher_look(const OxoDispatcher *dispatcher, unsigned lane_index);
