/* Reading the daemon's a{sv} dictionaries, and arrays of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

bool dict_has(GVariant *dictionary, const char *key);

/* What is missing, or of another type, is "", 0, NaN or `fallback`. The text is borrowed. */
const char *dict_text(GVariant *dictionary, const char *key);
uint64_t dict_count(GVariant *dictionary, const char *key);
int32_t dict_integer(GVariant *dictionary, const char *key);
double dict_figure(GVariant *dictionary, const char *key);
bool dict_boolean(GVariant *dictionary, const char *key, bool fallback);

/* A floating copy, with one more entry at its end. A floating `value` is consumed. */
GVariant *dict_with(GVariant *dictionary, const char *key, GVariant *value);

/* From an array of dictionaries, which may be NULL, a reference to the one whose "name" is this; or
 * NULL. */
GVariant *dict_find_named(GVariant *array, const char *name);

/* Runs the statement that follows for each child of `array`, which may be NULL. It declares the
 * child as `item` and its place as `item_index`. `break`, `continue` and `return` work as usual.
 *
 * The inner loop runs once, to release the child. `item_once` stays 0 if a `break` left that loop,
 * which ends the outer one too. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `item` */
#define EACH(item, array)                                                                          \
  for (size_t item##_index = 0, item##_once = 1;                                                   \
       (array) != NULL && item##_once && item##_index < g_variant_n_children(array);               \
       item##_index++)                                                                             \
    for (g_autoptr(GVariant) item =                                                                \
             (item##_once = 0, g_variant_get_child_value(array, item##_index));                    \
         !item##_once; item##_once = 1)
/* NOLINTEND(bugprone-macro-parentheses) */
