/* Starting an oxod-runner. */
#pragma once

#include <gio/gio.h>

/* Call it at start-up. If an upgrade replaces oxod-runner later, this daemon goes on with the old
 * one, whose frames it understands. */
void oxo_spawn_keep_runner(void);

/* `*fd` is the daemon's end of its socket. Closing that ends the runner, and its bots with it. It
 * takes `window`, which is a descriptor from protocol/window.h, or -1. */
GSubprocess *oxo_spawn_runner(int window, int *fd, GError **error);
