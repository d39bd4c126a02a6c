/* The tables, and the way from an older version of them to this one. */
#pragma once

#include "store/store.h"

/* Sets up the writer's connection, and makes or migrates the tables. A database that belongs to
 * another program or to a newer oxod is refused before anything is written. */
bool oxo_schema_prepare(OxoStore *store, GError **error);
