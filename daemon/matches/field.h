/* A field is the players of many matches and games, with their results against one another, as
 * they are gathered for a rating list. It may be used on any one thread.
 *
 * In a match, a player is a build (builds.h), whatever it was called there. Of any other game only
 * the names are known, so there a player is a name. Players who would be shown alike are numbered,
 * in the order in which they came. */
#pragma once

#include "store/matches.h"

#include <oxo/listener.h>

typedef struct {
  char *name;
  uint64_t match; /* the first that it was in; or 0 */
  bool retired;   /* from every match that it was in */
} OxoFieldPlayer;

typedef struct OxoField OxoField;

OxoField *oxo_field_new(void);
void oxo_field_free(OxoField *field);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoField, oxo_field_free)

/* These fail if it would have too many players, or games under two sets of rules. */
bool oxo_field_add_match(OxoField *field, OxoStore *store, const OxoMatchRow *match,
                         GError **error);
bool oxo_field_add_game(OxoField *field, const OxoRecord *game, GError **error);

/* Its OxoFieldPlayer; and its OxoPairing, which name them by their places in that. */
const GArray *oxo_field_players(const OxoField *field);
const GArray *oxo_field_pairings(const OxoField *field);

/* Those of its games; or NULL if it has none. */
const char *oxo_field_rules(const OxoField *field);
