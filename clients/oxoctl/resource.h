/* The files that are compiled into oxoctl, which oxoctl.gresource.xml lists. */
#pragma once

#include <glib.h>
#include <stdbool.h>

bool resource_exists(const char *name);
GString *resource_read(const char *name);
