/* The argument `rules` of a call. Finding a game plugin can take a while, so a call that names one
 * is put aside meanwhile, and what is found is kept with its invocation. */
#pragma once

#include "rules/rules.h"

#include <gio/gio.h>

/* The text, which the invocation owns. The method must have such an argument. */
const char *oxo_call_rules_text(GDBusMethodInvocation *invocation);

/* Whether they name a plugin, and have not been found yet. */
bool oxo_call_rules_need_looking_up(GDBusMethodInvocation *invocation);
void oxo_call_rules_keep(GDBusMethodInvocation *invocation, const OxoRules *rules);

/* It never blocks, and any thread may call it. */
bool oxo_call_rules_get(GDBusMethodInvocation *invocation, OxoRules *rules, GError **error);
