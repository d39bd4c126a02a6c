/* Bringing a plugin's code into this process. */
#pragma once

#include "base/call-guard.h"
#include "config/descriptor.h"

/* Opens any plugin, and reads its descriptor. It is never unloaded. Errors do not name the file. */
bool oxo_plugin_load(const char *path, OxoDescriptor *descriptor, GError **error);

/* The same, with its constructors run as a guarded call. */
bool oxo_plugin_load_guarded(const char *path, const OxoSuspect *suspect, OxoDescriptor *descriptor,
                             GError **error);
