/* Looking into replies. */
#define RIG_ITSELF
#include "rig.h"

GVariant *keep(GVariant *value)
{
  if (value != NULL)
    g_ptr_array_add(rig.values, value);
  return value;
}

const char *show(GVariant *value)
{
  g_autofree char *printed = g_variant_print(value, FALSE);

  return text("%s", g_variant_is_of_type(value, G_VARIANT_TYPE_STRING) ||
                            g_variant_is_of_type(value, G_VARIANT_TYPE_OBJECT_PATH)
                        ? g_variant_get_string(value, NULL)
                        : printed);
}

GVariant *item(GVariant *array, size_t index)
{
  if (index >= g_variant_n_children(array))
    rig_fail("wanted an item %zu in %.4000s", index, show(array));
  return keep(g_variant_get_child_value(array, index));
}

GVariant *value_of(GVariant *dictionary, const char *key)
{
  return keep(g_variant_lookup_value(dictionary, key, NULL));
}

GVariant *entry(GVariant *dictionary, const char *key)
{
  GVariant *value = value_of(dictionary, key);

  if (value == NULL)
    rig_fail("wanted the key '%s' in %.4000s", key, show(dictionary));
  return value;
}

const char *field(GVariant *dictionary, const char *key)
{
  return value_of(dictionary, key) != NULL ? show(value_of(dictionary, key)) : "";
}

uint64_t number(GVariant *dictionary, const char *key)
{
  const char *digits = show(entry(dictionary, key));
  guint64 value;

  if (!g_ascii_string_to_unsigned(digits, 10, 0, G_MAXUINT64, &value, NULL))
    rig_fail("wanted a count for the key '%s', and got %s", key, digits);
  return value;
}

double double_of(GVariant *dictionary, const char *key)
{
  GVariant *value = entry(dictionary, key);

  if (!g_variant_is_of_type(value, G_VARIANT_TYPE_DOUBLE))
    rig_fail("wanted a double for the key '%s', and got %s", key, show(value));
  return g_variant_get_double(value);
}
