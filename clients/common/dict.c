#include "common/dict.h"

#include <math.h>

bool dict_has(GVariant *dictionary, const char *key)
{
  g_autoptr(GVariant) value = g_variant_lookup_value(dictionary, key, NULL);

  return value != NULL;
}

const char *dict_text(GVariant *dictionary, const char *key)
{
  const char *text = "";

  g_variant_lookup(dictionary, key, "&s", &text);
  return text;
}

uint64_t dict_count(GVariant *dictionary, const char *key)
{
  uint64_t count;
  uint32_t small;

  if (g_variant_lookup(dictionary, key, "t", &count))
    return count;
  if (g_variant_lookup(dictionary, key, "x", &count))
    return count;
  if (g_variant_lookup(dictionary, key, "u", &small))
    return small;
  return 0;
}

int32_t dict_integer(GVariant *dictionary, const char *key)
{
  int32_t integer = 0;

  g_variant_lookup(dictionary, key, "i", &integer);
  return integer;
}

double dict_figure(GVariant *dictionary, const char *key)
{
  double figure = NAN;

  g_variant_lookup(dictionary, key, "d", &figure);
  return figure;
}

bool dict_boolean(GVariant *dictionary, const char *key, bool fallback)
{
  gboolean value = fallback;

  g_variant_lookup(dictionary, key, "b", &value);
  return value;
}

GVariant *dict_with(GVariant *dictionary, const char *key, GVariant *value)
{
  g_auto(GVariantBuilder) longer = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  EACH (entry, dictionary)
    g_variant_builder_add_value(&longer, entry);
  g_variant_builder_add(&longer, "{sv}", key, value);
  return g_variant_builder_end(&longer);
}

GVariant *dict_find_named(GVariant *array, const char *name)
{
  EACH (item, array)
    if (g_str_equal(dict_text(item, "name"), name))
      return g_variant_ref(item);
  return NULL;
}
