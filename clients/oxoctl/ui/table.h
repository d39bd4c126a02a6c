/* Columns that fit their text. Cells are added row by row, and the first row is the heading. */
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct Table Table;

/* `alignment` has an 'l' or an 'r' for each column. */
Table *table_new(const char *alignment);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

void table_cell(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
void table_heading(Table *table, const char *names); /* cells, joined by '|' */

/* The last row must be full. */
void table_print(const Table *table, FILE *out);
