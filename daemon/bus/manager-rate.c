#include "bus/manager-rate.h"

#include "bus/query.h"
#include "matches/rating-list.h"

static GVariant *read_ratings(OxoStore *reader, GVariant *arguments,
                              G_GNUC_UNUSED const OxoMatchRow *match, GError **error)
{
  g_autoptr(GVariant) request = g_variant_get_child_value(arguments, 0);
  GVariant *list = oxo_rating_list(reader, request, error);

  return list != NULL ? g_variant_new_tuple(&list, 1) : NULL;
}

bool oxo_manager_rate(OxoCall *call, GError **error)
{
  return oxo_query_start(call, read_ratings, error);
}
