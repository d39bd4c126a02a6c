/* Guards short calls into code that is not ours. It cannot survive one that crashes or never
 * returns, but it says who was to blame before the process ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define OXO_CALL_GUARD_SECONDS 3 /* a call that takes this long has hung */

/* Whose code it is. It must live as long as the process. */
typedef struct {
  const char *id;             /* fit to be a file's name */
  const char *crashed, *hung; /* sentences, made beforehand since a signal handler can make none */
} OxoSuspect;

/* It may run in a signal handler. `charge` is one of the suspect's sentences. */
typedef void (*OxoBlameFunc)(const OxoSuspect *suspect, const char *charge);

/* For the start of a process, before any guarded call. With `watch_for_hangs`, a thread looks at
 * the calls while there are any, and ends the process when one has hung. */
void oxo_call_guard_set_up(OxoBlameFunc blame, bool watch_for_hangs);

/* An OxoBlameFunc that writes the charge to standard error. */
void oxo_call_guard_complain(const OxoSuspect *suspect, const char *charge);

/* Put these around each call, on any thread. They take a few instructions, and do not nest. */
void oxo_call_guard_enter(const OxoSuspect *suspect);
void oxo_call_guard_leave(void);

/* Whether this thread is between those two. A signal handler may ask. */
bool oxo_call_guard_is_entered(void);

/* For when another thread is late. If it is in a guarded call, and still in that one a moment
 * later, this blames the suspect and returns true. */
bool oxo_call_guard_blame_if_stuck(void);
