/* What `match` and `tune` share: from a request to its report. */
#pragma once

#include "oxoctl/output.h"

#define NEW_MATCH_OPENINGS_FLAG                                                                    \
  {                                                                                                \
    .name = "openings", .value = "FILE",                                                           \
    .help = "One opening a line; or the book gomoku, standard, renju or connect4"                  \
  }
#define NEW_MATCH_DETACH_FLAG                                                                      \
  {                                                                                                \
    .name = "detach", .letter = 'd', .help = "Print the match's id, and leave it running"          \
  }

/* Gives the bots' specs, once the daemon is there to be asked; or NULL. */
typedef char **(*NewMatchPlayers)(Ctl *ctl, const void *data, GError **error);

/* Starts the match with these options, with those of the flags and with any --openings. It then
 * follows it, unless it is to --detach. */
bool new_match_run(Ctl *ctl, GVariantDict *options, NewMatchPlayers list_players, const void *data,
                   GError **error);
