/* Loads a game plugin into this process, and makes an edition of it (see rules/edition.h). */
#pragma once

#include "rules/edition.h"

/* `text` is a rule string that starts with the plugin's name. The file at `path` is loaded only
 * once, so it must not change. The result has its code. Any thread may call this. */
OxoEdition *oxo_game_code_load(const char *path, const char *text, GError **error);

/* The first part of a rule string. */
char *oxo_game_code_name_in(const char *text);
