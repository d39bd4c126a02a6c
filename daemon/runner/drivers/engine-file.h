/* What an engine's file says about why it did not start. */
#pragma once

#include "protocol/bot.h"

/* Whether it is empty, is open for writing, or no longer has this oxo_file_stamp(). */
bool oxo_engine_file_is_in_flux(const char *path, const char *stamp);

/* A sentence on what to try; or NULL. `mute` is whether it ran out of time without a word. */
char *oxo_engine_file_advice(const OxoBot *bot, bool mute);
