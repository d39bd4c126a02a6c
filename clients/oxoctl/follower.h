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

/* For a verb whose first argument is a match that it will follow: does that, checks --fail-on
 * against the match, and begins `output`. Returns the match's path. */
char *follower_prepare(Ctl *ctl, Output *output, GError **error);

/* Resumes the match if it is paused. Then it follows it, unless --detach was given. */
bool follower_play_on(Ctl *ctl, const char *path, Output *output, GError **error);

/* Shows progress until the match stops, and then its report. Fails if it has stopped without
 * finishing. Else it writes any shard that `output` was begun for, and acts on --fail-on. `output`
 * may be NULL. */
bool follower_run(Ctl *ctl, const char *path, FollowerInterrupt interrupt, Output *output,
                  GError **error);
