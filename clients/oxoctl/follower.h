/* Stays with a match until it stops. */
#pragma once

#include "oxoctl/ctl.h"

/* What Ctrl-C does. */
typedef enum {
  FOLLOWER_LEAVES, /* returns true at once, with ctl->interrupted still set */
  FOLLOWER_PAUSES_MATCH
} FollowerInterrupt;

/* Refuses --detach where oxoctl must stay. */
bool follower_check_detach(const Ctl *ctl, GError **error);

/* Shows progress until the match stops, then its report. Fails if it has stopped without finishing.
 */
bool follower_run(Ctl *ctl, const char *path, FollowerInterrupt interrupt, GError **error);
