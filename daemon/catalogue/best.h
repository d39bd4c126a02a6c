/* bot:best: the installed plugin that says it suits the rules best, and takes the spec's options.
 */
#pragma once

#include "catalogue/resolver.h"

OxoPlugin *oxo_best_find(const OxoResolver *resolver, const OxoSpec *spec, GError **error);
