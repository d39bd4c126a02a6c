#include "common/object-path.h"

#include "common/text.h"

#include <glib.h>

char *object_path_of_game(uint64_t id)
{
  return g_strdup_printf(OBJECT_PATH_ROOT "/games/" U64, id);
}

char *object_path_of_match(uint64_t id)
{
  return g_strdup_printf(OBJECT_PATH_ROOT "/matches/" U64, id);
}

uint64_t object_path_id(const char *path)
{
  return g_ascii_strtoull(strrchr(path, '/') + 1, NULL, 10);
}
