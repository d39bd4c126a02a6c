/* The properties of a Match. */
#pragma once

#include "bus/call.h"

/* An OxoPropertyFunc. */
GVariant *oxo_match_properties_get(const OxoCall *call, const char *name);
