/* Counts how many of a match's games differ, in fixed space. A sketch is an array of uint64_t,
 * which starts empty. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* Hashes must be evenly spread. One that was added before changes nothing. */
void oxo_sketch_add(GArray *sketch, uint64_t hash);

/* How many distinct hashes were added: exact below 256, and then with a standard error of 6%. */
uint64_t oxo_sketch_count(const GArray *sketch);
