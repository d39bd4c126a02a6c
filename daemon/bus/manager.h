/* The Manager, which is the root object. */
#pragma once

#include "bus/object.h"

extern const OxoKindOfObject oxo_manager_object;
