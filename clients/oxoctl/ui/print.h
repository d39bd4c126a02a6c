/* Reading the daemon's dictionaries, and writing for people and for programs. */
#pragma once

#include "oxoctl/ctl.h"

/* What is missing is "", 0 or NaN. The text is borrowed. */
bool dict_has(GVariant *dictionary, const char *key);
const char *dict_text(GVariant *dictionary, const char *key);
uint64_t dict_count(GVariant *dictionary, const char *key);
double dict_figure(GVariant *dictionary, const char *key);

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
char *text_printable(const char *text);

/* As fprintf(), with what it writes made printable. */
void print_to(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether `out` is a terminal that takes escape sequences. */
bool style_is_smart_terminal(FILE *out);

/* Whether NO_COLOR is unset or empty. */
bool style_wants_colour(void);

/* An SGR sequence, if `out` is a terminal and NO_COLOR is not set. "" ends it. */
void style_set(FILE *out, const char *codes);

/* On one line, with seeds as strings. A floating value is consumed. */
void print_json(FILE *out, GVariant *value);

bool print_flush(FILE *out, GError **error);

/* Columns that fit their text. `alignment` has an 'l' or an 'r' for each. */
typedef struct Table Table;
Table *table_new(const char *alignment);
void table_cell(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_heading(Table *table, const char *names); /* joined by '|' */
void table_print(Table *table, FILE *out);           /* and frees it */

/* "bob won as O (time)", "draw", "X to move". */
char *describe_result(GVariant *record);
char *describe_instant(int64_t microseconds);
