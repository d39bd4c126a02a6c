/* A cell of the board, and its name. Columns are a to z, then aa, ab and so on. Rows count from 1
 * in a name and from 0 in a Cell, so "b3" is row 2, column 1. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CELL_LETTERS 26
#define CELL_NAME_SIZE 16

/* Laid out as the bus's (uu). */
typedef struct {
  guint32 row, column;
} Cell;

static inline bool cell_equal(Cell a, Cell b)
{
  return a.row == b.row && a.column == b.column;
}

/* Each fills in `name`, and returns it. */
char *cell_name(Cell cell, char name[CELL_NAME_SIZE]);
char *cell_column_name(unsigned column, char name[CELL_NAME_SIZE]);

/* Makes an array of Cell hold just the cells of an a(uu). */
void cell_array_set(GArray *cells, GVariant *pairs);

/* Reads a column's letters and then a row's number. Either may be CELL_ABSENT. Returns what
 * follows. */
#define CELL_ABSENT G_MAXUINT
const char *cell_read(const char *text, Cell *cell);

/* The cells of a record's `moves`, such as "b2 a1", as an array of Cell. */
GArray *cell_array_parse(const char *text);
