#include "oxoctl/path.h"

#include <glib.h>

char *path_expand_home(const char *path)
{
  if (!g_str_has_prefix(path, "~/"))
    return g_strdup(path);
  return g_build_filename(g_get_home_dir(), path + strlen("~/"), NULL);
}

char *path_make_absolute(const char *path)
{
  g_autofree char *expanded = path_expand_home(path);

  return g_canonicalize_filename(expanded, NULL);
}
