#include "bus/call-rules.h"

#define FOUND_KEY "oxo-found-rules"

const char *oxo_call_rules_text(GDBusMethodInvocation *invocation)
{
  const GDBusMethodInfo *method = g_dbus_method_invocation_get_method_info(invocation);
  const char *text;
  size_t index = 0;

  while (!g_str_equal(method->in_args[index]->name, "rules"))
    index++;
  g_variant_get_child(g_dbus_method_invocation_get_parameters(invocation), index, "&s", &text);
  return text;
}

bool oxo_call_rules_need_looking_up(GDBusMethodInvocation *invocation)
{
  return oxo_rules_name_a_plugin(oxo_call_rules_text(invocation)) &&
         g_object_get_data(G_OBJECT(invocation), FOUND_KEY) == NULL;
}

void oxo_call_rules_keep(GDBusMethodInvocation *invocation, const OxoRules *rules)
{
  g_object_set_data_full(G_OBJECT(invocation), FOUND_KEY, g_memdup2(rules, sizeof *rules), g_free);
}

bool oxo_call_rules_get(GDBusMethodInvocation *invocation, OxoRules *rules, GError **error)
{
  const OxoRules *found = g_object_get_data(G_OBJECT(invocation), FOUND_KEY);

  if (found == NULL)
    return oxo_rules_parse(oxo_call_rules_text(invocation), rules, error);
  *rules = *found;
  return true;
}
