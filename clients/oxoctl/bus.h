/* Calls to the daemon. */
#pragma once

#include "oxoctl/ctl.h"

/* To the session bus; or with --private, starts a bus and a daemon. Does nothing if connected. */
bool bus_connect(Ctl *ctl, GError **error);
void bus_disconnect(Ctl *ctl);

/* Once connected: whether the bus would start the daemon for a call. */
bool bus_can_start_daemon(const Ctl *ctl);

/* The unique name of the daemon; or NULL if none runs. */
char *bus_find_daemon(const Ctl *ctl);

/* A method of the bus itself; NULL if it fails. A floating `arguments` is consumed. */
GVariant *bus_ask_bus(const Ctl *ctl, const char *method, GVariant *arguments);

/* A call connects if need be, runs the main context until the reply comes, and gives up at Ctrl-C.
 * `method` is as "Game.Play", or a full name that starts with "org.". `arguments` is a tuple or
 * NULL; if floating, it is consumed, even on failure. Returns the reply's tuple. */
GVariant *bus_call(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                   GError **error);

/* Returns the reply's only value. */
GVariant *bus_call_one(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                       GError **error);

/* Drops the reply. */
bool bus_call_void(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                   GError **error);

/* A copy of `fd` goes with the call, as the handle 0; unless it is -1. */
GVariant *bus_call_with_fd(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                           int fd, GError **error);

/* All of them, as a dictionary. `interface` is as "Game". */
GVariant *bus_get_properties(Ctl *ctl, const char *path, const char *interface, GError **error);

/* Listens to the daemon's signals, once connected. A NULL `path` or `name` stands for any. */
guint bus_subscribe(Ctl *ctl, const char *path, const char *name, GDBusSignalCallback callback,
                    void *data);
void bus_unsubscribe(Ctl *ctl, guint subscription);
