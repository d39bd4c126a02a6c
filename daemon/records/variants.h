/* The kinds of five in a row, by the names and numbers that SGF and PSQ files give them. */
#pragma once

#include "rules/rules.h"

/* What to add to a rule string for one, such as ",renju"; NULL if it is not known. `name` is its
 * number, or starts with its name in any case. */
const char *oxo_variant_modifiers(const char *name);

/* The reverse; NULL if these rules are not five in a row. */
const char *oxo_variant_name(const OxoRules *rules);
