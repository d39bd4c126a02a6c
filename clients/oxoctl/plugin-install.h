/* `oxoctl plugin install` and `remove`. A plugin is NAME.so in the user's folder of plugins, and
 * its data files are in the folder NAME beside that. */
#pragma once

#include "oxoctl/ctl.h"

bool plugin_install(Ctl *ctl, const char *file, GError **error);
bool plugin_remove(Ctl *ctl, const char *given, GError **error);
