/* One run of oxoctl: what was typed, and the connection once there is one.
 *
 * oxoctl has one thread and no standing main loop. Whatever waits, be it a call on the bus or
 * ctl_pause(), runs the main context meanwhile. So callbacks and Ctrl-C are only heard inside such
 * a wait. They mostly set a boolean, which the code that waited then looks at. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define CTL_FOREVER G_MAXINT

typedef struct {
  const struct Verb *verb;
  char **args; /* the words after the verb that are not flags; NULL if there are none */
  unsigned n_args;
  GHashTable *flags; /* see flags.h */
  bool json;
  bool is_private;
  char *private_folder;    /* the DIR of --private=DIR; or NULL */
  struct Private *private; /* the private bus and daemon, once they run */
  GDBusConnection *bus;    /* NULL until bus_connect() */
  bool interrupted;        /* by SIGINT or SIGTERM; clear it to make more calls */
} Ctl;

/* Runs the main context until `*done` is set, the time is up, or Ctrl-C. `done` may be NULL. */
void ctl_pause(Ctl *ctl, unsigned milliseconds, const bool *done);

/* How a later command would reach the same store; or NULL if that will be gone. */
char *ctl_command_for_later(const Ctl *ctl);
