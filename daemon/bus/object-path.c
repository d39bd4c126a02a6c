#include "bus/object-path.h"

#include "base/error.h"
#include "base/text.h"

char *oxo_object_path_format(const char *parent, uint64_t id)
{
  return g_strdup_printf("%s/%" G_GUINT64_FORMAT, parent, id);
}

GVariant *oxo_object_path_new(const char *parent, uint64_t id)
{
  g_autofree char *path = oxo_object_path_format(parent, id);

  return g_variant_new_object_path(path);
}

bool oxo_object_path_parse_id(const char *node, uint64_t *id, GError **error)
{
  guint64 value;

  if (node[0] == '0' || !g_ascii_string_to_unsigned(node, 10, 1, G_MAXINT64, &value, NULL))
    return OXO_THROW(error, UNKNOWN_OBJECT, "'%s' is no id: the path ends in a number, from 1",
                     OXO_EXCERPT(node));
  *id = value;
  return true;
}
