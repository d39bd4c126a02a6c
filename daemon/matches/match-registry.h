/* Every match, by its id. Those that are under way share the cores; the rest live in the store. */
#pragma once

#include "matches/match.h"
#include "work/work.h"

typedef struct {
  void (*added)(uint64_t id, void *data);
  void (*removed)(uint64_t id, void *data);
  void (*changed)(OxoMatch *match, void *data);    /* its state */
  void (*progressed)(OxoMatch *match, void *data); /* games are committed */
  void (*amended)(OxoMatch *match, void *data);    /* a player has entered or retired */
  void (*warned)(OxoMatch *match, void *data);     /* its warnings have grown */
  /* The results after `sequence`, up to the store's last, are this match's and are to be
   * announced. No more games start until oxo_match_announced(). */
  void (*announce)(OxoMatch *match, uint64_t sequence, void *data);
  void *data;
} OxoMatchObserver;

/* Pauses the matches that were running when the last daemon ended. */
OxoMatchRegistry *oxo_match_registry_new(OxoStore *store, OxoCatalogue *catalogue, OxoWork *work);
void oxo_match_registry_free(OxoMatchRegistry *matches);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoMatchRegistry, oxo_match_registry_free)
void oxo_match_registry_observe(OxoMatchRegistry *matches, const OxoMatchObserver *observer);

/* What can be refused before the bots are looked for. */
bool oxo_match_registry_check(OxoMatchRegistry *matches, size_t n_players, GError **error);

/* Takes the lineup, which is resolved, and whose openings have been checked. */
OxoMatch *oxo_match_registry_create(OxoMatchRegistry *matches, OxoLineup *lineup, GError **error);

/* A new reference. The match is loaded if it is not in memory. */
OxoMatch *oxo_match_registry_get(OxoMatchRegistry *matches, uint64_t id, GError **error);

/* Fails unless it has ended, or is an incomplete merge. */
bool oxo_match_registry_delete(OxoMatchRegistry *matches, OxoMatch *match, GError **error);

/* Someone is playing a table game: for a while, matches trade some speed for prompt answers. */
void oxo_match_registry_give_way(OxoMatchRegistry *matches);
