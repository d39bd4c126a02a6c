/* --private: a bus and a daemon for one command. Neither outlives it, however it ends. A command
 * that finds those running in its folder uses them. */
#pragma once

#include "oxoctl/ctl.h"

typedef struct Private Private;

/* Returns once the daemon is on the bus, with a connection in `*bus`. The daemon's state is in
 * `folder`; or if that is NULL, in one that is deleted afterwards. */
Private *private_start(const char *folder, GDBusConnection **bus, GError **error);

/* Returns once no other command uses this one's daemon, or at Ctrl-C. */
void private_await_guests(Private *private, Ctl *ctl);

/* Stops both, prints what is of note in the daemon's log, and frees it. */
void private_stop(Private *private);
