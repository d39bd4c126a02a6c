/* Reading the daemon's dictionaries, and writing for people and for programs. */
#pragma once

#include "oxoctl/ctl.h"

/* What is missing is "", 0 or NaN. The text is borrowed. */
bool holds(GVariant *dictionary, const char *key);
const char *text_of(GVariant *dictionary, const char *key);
uint64_t count_of(GVariant *dictionary, const char *key);
double figure_of(GVariant *dictionary, const char *key);

/* Iterates over an array of dictionaries, which may be NULL. */
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `item` */
#define EACH(item, array)                                                                          \
  for (size_t item##_index = 0, item##_once = 1;                                                   \
       (array) != NULL && item##_once && item##_index < g_variant_n_children(array);               \
       item##_index++)                                                                             \
    for (g_autoptr(GVariant) item =                                                                \
             (item##_once = 0, g_variant_get_child_value(array, item##_index));                    \
         !item##_once; item##_once = 1)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A copy with a '?' for each character that could act on a terminal or spoil a document. Newlines
 * and tabs stay. */
char *make_printable(const char *text);

/* As fprintf(), with what it writes made printable. */
void put(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether `out` is a terminal that takes escape sequences. */
bool is_smart_terminal(FILE *out);

/* Whether NO_COLOR is unset or empty. */
bool colour_is_wanted(void);

/* An SGR sequence, if `out` is a terminal and NO_COLOR is not set. "" ends it. */
void put_style(FILE *out, const char *codes);

/* On one line, with seeds as strings. A floating value is consumed. */
void put_json(FILE *out, GVariant *value);

bool flush_output(FILE *out, GError **error);

/* Columns that fit their text. `alignment` has an 'l' or an 'r' for each. */
typedef struct Table Table;
Table *table_new(const char *alignment);
void table_cell(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_heading(Table *table, const char *names); /* joined by '|' */
void table_print(Table *table, FILE *out);           /* and frees it */

/* "bob won as O (time)", "draw", "X to move". */
char *describe_result(GVariant *record);
char *format_instant(int64_t microseconds);
