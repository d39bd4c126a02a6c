/* Starting an engine's file, and what that file says about why it did not start. */
#pragma once

#include "runner/process/child.h"

/* Starts its process, unless its file is not the one that its match began with. Either way,
 * `*stamp` is replaced with the file's oxo_file_stamp(). */
OxoChild *oxo_engine_file_spawn(OxoBot *bot, char **stamp, GError **error);

/* Passes on why it did not start; but a file that is being replaced fails through no fault of the
 * engine's. Takes `cause`. */
void oxo_engine_file_pass_on(const OxoBot *bot, const char *stamp, GError *cause, GError **error);

/* A sentence on what to try; or NULL. `mute` is whether it ran out of time without a word. */
char *oxo_engine_file_advice(const OxoBot *bot, bool mute);
