/* Bringing a plugin's code into this process. */
#pragma once

#include "config/descriptor.h"

/* Opens any plugin, and reads its descriptor. It is never unloaded. Errors do not name the file. */
bool oxo_plugin_load(const char *path, OxoDescriptor *descriptor, GError **error);
