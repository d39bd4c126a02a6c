/* The memory behind a solver's hash table.
 *
 * A table is an anonymous mapping, so it starts as zeros and uses memory only for the pages that
 * are written. Wiping it hands those pages back to the kernel, which makes them read as zeros
 * again. So a wipe costs only as much as was used, which after a short game is next to nothing.
 *
 * The layout of an entry is each solver's own affair, but an entry of all zeros must claim nothing
 * that is false. Sizes are in bytes. */
#pragma once

#include <stddef.h>

/* Returns NULL if there is no room. */
void *table_new(size_t size);
void table_wipe(void *table, size_t size);
/* Accepts NULL. */
void table_free(void *table, size_t size);
