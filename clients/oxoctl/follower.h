/* Stays with a match until it stops. */
#pragma once

#include "oxoctl/output.h"

/* What Ctrl-C does. */
typedef enum {
  FOLLOWER_LEAVES, /* returns at once, with ctl->interrupted still set */
  FOLLOWER_PAUSES_MATCH
} FollowerInterrupt;

/* Checks --fail-on, and refuses --detach where oxoctl must stay. */
bool follower_check_flags(const Ctl *ctl, GError **error);

/* Shows progress until the match stops, and then its report. Fails if it has stopped without
 * finishing. Else it writes any shard that `output` was begun for, and acts on --fail-on. `output`
 * may be NULL. */
bool follower_run(Ctl *ctl, const char *path, FollowerInterrupt interrupt, Output *output,
                  GError **error);
