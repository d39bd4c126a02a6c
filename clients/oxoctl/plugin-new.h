/* `oxoctl plugin new`: a folder with a plugin or an engine to start from. */
#pragma once

#include "oxoctl/ctl.h"

bool plugin_new(Ctl *ctl, const char *name, GError **error);

/* Fails unless a plugin may have this name. */
bool plugin_new_check_name(const char *name, GError **error);

/* What `new`, `install` and `remove` print with --json. */
void plugin_new_print_json(const char *name, const char *path);
