/* The files that are compiled into oxoctl, which oxoctl.gresource.xml lists. */
#pragma once

#include <glib.h>

GString *resource_read(const char *name);
