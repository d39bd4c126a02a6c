/* A lineup as a caller asks for it: NewGame, NewMatch, ImportMatch and Analyze all take one. */
#pragma once

#include "bus/call.h"

/* For a method's `needs_identity`: whether some text among the arguments may name a program. */
bool oxo_lineup_request_names_a_program(const OxoCall *call);

/* The rules are the invocation's. Any thread may call this. */
OxoLineup *oxo_lineup_request_parse(GDBusMethodInvocation *invocation, const char *const *specs,
                                    GVariant *options, OxoPurpose purpose, GError **error);

/* Checks that this caller may have these bots now, and lends them its environment. `identity` may
 * be NULL if the call names no program. */
bool oxo_lineup_request_admit(const OxoBus *bus, const OxoIdentity *identity, OxoLineup *lineup,
                              GError **error);

/* Fails unless the caller may give a spec that needs trust. */
bool oxo_lineup_request_check_trust(const OxoIdentity *identity, GError **error);
