/* What `games` and `matches` share: the newest of each, printed oldest first. Each of such a verb's
 * own flags is sent as the filter of the same name. */
#pragma once

#include "oxoctl/ctl.h"
#include "oxoctl/ui/table.h"

#define LISTING_LIMIT_FLAG                                                                         \
  {                                                                                                \
    .name = "limit", .letter = 'n', .value = "N", .help = "How many of the newest (20)"            \
  }
#define LISTING_PLAYER_FLAG                                                                        \
  {                                                                                                \
    .name = "player", .value = "NAME", .help = "Only with this player"                             \
  }
#define LISTING_TAG_FLAG                                                                           \
  {                                                                                                \
    .name = "tag", .value = "TEXT", .help = "Only with this tag"                                   \
  }

typedef struct {
  const char *method;
  const char *heading; /* of three columns, after the id, start and rules */
  void (*add_cells)(Table *table, GVariant *item); /* fills those three */
  void (*explain_none)(Ctl *ctl);                  /* after an empty table; or NULL */
} Listing;

bool listing_print(Ctl *ctl, const Listing *listing, GError **error);
