/* Some plugins run inside our own processes, so their crash is ours. This gives the part that
 * called one a last moment in which to say whose crash it was. */
#pragma once

/* It runs on the thread at fault, perhaps in a signal handler, and the process then ends. */
typedef void (*OxoLastActFunc)(void);

/* From now on, a fatal signal or an exit() calls `func`, once however often it was added. The
 * calling thread gets a spare stack, so that this works even when it has overflowed its own. */
void oxo_fatal_signals_watch(OxoLastActFunc func);
