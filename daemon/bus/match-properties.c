#include "bus/match-properties.h"

#include "matches/report.h"

GVariant *oxo_match_properties_get(const OxoCall *call, const char *name)
{
  const OxoMatchRow *row = call->match->row;

  if (g_str_equal(name, "Players"))
    return oxo_match_players(row);
  if (g_str_equal(name, "Warnings"))
    return oxo_match_warnings(row);
  if (g_str_equal(name, "Rules"))
    return g_variant_new_string(row->rules_name);
  if (g_str_equal(name, "Error"))
    return g_variant_new_string(row->error);
  if (g_str_equal(name, "State"))
    return g_variant_new_string(oxo_match_states[row->state]);
  if (g_str_equal(name, "HandedIn"))
    return g_variant_new_boolean(row->handed_in > 0);
  if (g_str_equal(name, "Id"))
    return g_variant_new_uint64(row->id);
  if (g_str_equal(name, "Total"))
    return g_variant_new_uint64(row->total);
  if (g_str_equal(name, "Played"))
    return g_variant_new_uint64(row->played);
  g_assert_not_reached();
}
