/* The Match. */
#pragma once

#include "bus/object.h"

extern const OxoKindOfObject oxo_match_object;
