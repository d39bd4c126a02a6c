#include "oxoctl/resource.h"

#include <gio/gio.h>

#define PREFIX "/org/oxod/oxoctl/"

bool resource_exists(const char *name)
{
  g_autofree char *path = g_strconcat(PREFIX, name, NULL);

  return g_resources_get_info(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL, NULL, NULL);
}

GString *resource_read(const char *name)
{
  g_autofree char *path = g_strconcat(PREFIX, name, NULL);
  g_autoptr(GBytes) bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  g_assert(bytes != NULL);
  return g_string_new(g_bytes_get_data(bytes, NULL));
}
