/* All that one part of the app has going on the bus: its calls, signals and timers.
 *
 * Nothing blocks. Each callback is given the part's `data`, and none comes after calls_free(). So a
 * part that goes away only has to free this. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>

typedef struct Calls Calls;

/* `value` is the reply's only value, or else its tuple. It is borrowed. */
typedef void (*CallsReplyFunc)(void *data, GVariant *value);
typedef void (*CallsErrorFunc)(void *data, const char *message);
typedef void (*CallsSignalFunc)(void *data, GVariant *arguments);
typedef void (*CallsFunc)(void *data);

/* `on_error` hears of each call that fails. */
Calls *calls_new(void *data, CallsErrorFunc on_error);
void calls_free(Calls *calls);

/* The same, on a connection of its own. The daemon answers a connection's calls in order, so this
 * is for long ones. Freeing it ends whatever the daemon is doing for it. */
Calls *calls_new_apart(void *data, CallsErrorFunc on_error);

/* `method` is as "Game.Play". A floating `arguments` is consumed; it and `done` may be NULL. */
void calls_call(Calls *calls, const char *path, const char *method, GVariant *arguments,
                CallsReplyFunc done);

/* The same, where a failure is no news: `done` then gets NULL. */
void calls_try(Calls *calls, const char *path, const char *method, GVariant *arguments,
               CallsReplyFunc done);

/* Why the latest call failed; or NULL if its object is simply not there. */
const char *calls_last_failure(const Calls *calls);

/* A copy of `fd` goes with the call, as the handle 0. */
void calls_call_with_fd(Calls *calls, const char *path, const char *method, GVariant *arguments,
                        int fd, CallsReplyFunc done);

/* All of an object's properties, as a dictionary; or NULL. `interface` is as "Game". */
void calls_get_properties(Calls *calls, const char *path, const char *interface,
                          CallsReplyFunc done);

/* A NULL `path` stands for any. */
void calls_listen(Calls *calls, const char *path, const char *signal, CallsSignalFunc func);

/* Calls `func` whenever a new daemon has come. If the daemon goes, the bus is asked for another. */
void calls_follow_daemon(Calls *calls, CallsFunc func);

/* Calls `func` after this long, unless it is due already. So a flood of news costs few looks. */
void calls_soon(Calls *calls, unsigned milliseconds, CallsFunc func);

/* For other work that must end with this. */
GCancellable *calls_cancellable(const Calls *calls);
