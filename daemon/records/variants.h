/* The kinds of five in a row, by the names and numbers that SGF and PSQ files give them. */
#pragma once

#include "rules/rules.h"

/* A variant is what to add to a rule string, such as ",renju". A file's words may mean any of
 * several, so they give a list, with the likeliest first and NULL at its end. */

/* For a file that does not say. */
extern const char *const oxo_variants_unsaid[];

/* `words` is a number, or has a name in it, in any case. NULL if they are not known. */
const char *const *oxo_variants_named(const char *words);

/* The name to write; NULL if these rules are not five in a row. */
const char *oxo_variant_name(const OxoRules *rules);
