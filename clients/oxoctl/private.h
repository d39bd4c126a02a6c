/* --private: a bus and a daemon for one command. Neither outlives it, however it ends. */
#pragma once

#include <gio/gio.h>

typedef struct Private Private;

/* Returns once the daemon is on the bus, with a connection in `*bus`. The daemon's state is in
 * `folder`; or if that is NULL, in one that is deleted afterwards. */
Private *private_start(const char *folder, GDBusConnection **bus, GError **error);

/* Stops both, prints what is of note in the daemon's log, and frees it. */
void private_stop(Private *private);
