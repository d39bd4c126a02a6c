#include "bus/lineup-request.h"

#include "bus/call-rules.h"
#include "matches/schedules/schedule.h"

OxoLineup *oxo_lineup_request_parse(GDBusMethodInvocation *invocation, const char *const *specs,
                                    GVariant *options, OxoPurpose purpose, GError **error)
{
  g_autoptr(OxoOptions) parsed_options = NULL;
  OxoRules parsed_rules;

  if (!oxo_call_rules_get(invocation, &parsed_rules, error))
    return NULL;
  parsed_options = oxo_options_parse(options, purpose, error);
  if (parsed_options == NULL || !oxo_schedule_check_openings(&parsed_rules, parsed_options, error))
    return NULL;
  return oxo_lineup_new(specs, &parsed_rules, parsed_options, purpose, error);
}

static bool holds_program(GVariant *value)
{
  if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
    return oxo_spec_may_name_a_program(g_variant_get_string(value, NULL));
  if (!g_variant_is_of_type(value, G_VARIANT_TYPE_TUPLE) &&
      !g_variant_is_of_type(value, G_VARIANT_TYPE_STRING_ARRAY))
    return false;
  for (size_t i = 0; i < MIN(g_variant_n_children(value), OXO_MAX_PLAYERS); i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(value, i);

    if (holds_program(child))
      return true;
  }
  return false;
}

bool oxo_lineup_request_names_a_program(const OxoCall *call)
{
  return holds_program(call->arguments);
}

bool oxo_lineup_request_check_trust(const OxoIdentity *identity, GError **error)
{
  return oxo_identity_check_trust(
      identity,
      "give a path, or a program's arguments or variables: name an installed bot or engine", error);
}

bool oxo_lineup_request_admit(const OxoBus *bus, const OxoIdentity *identity, OxoLineup *lineup,
                              GError **error)
{
  if (oxo_lineup_has_bots(lineup) && !oxo_catalogue_has_room(bus->parts.catalogue, error))
    return false;
  if (lineup->needs_trust && !oxo_lineup_request_check_trust(identity, error))
    return false;
  lineup->is_for_stranger = identity == NULL || !identity->trusted;
  if (identity != NULL)
    lineup->environment = g_strdupv(identity->environment);
  return true;
}
