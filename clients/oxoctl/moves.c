#include "oxoctl/moves.h"

#include "common/cell.h"
#include "common/dict.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"

#define ABSENT G_MAXUINT

/* Reads a column's letters and then a row's number. Either may be ABSENT. Returns what follows. */
static const char *read_cell(const char *text, Cell *cell)
{
  unsigned column = 0; /* from 1 */
  uint64_t row = 0;    /* from 1 */
  char *end = NULL;

  for (; g_ascii_isalpha(*text) && column < CELL_LETTERS * CELL_LETTERS; text++)
    column = column * CELL_LETTERS + (unsigned) (g_ascii_tolower(*text) - 'a' + 1);
  if (g_ascii_isdigit(*text))
    row = g_ascii_strtoull(text, &end, 10);

  cell->column = column > 0 ? column - 1 : ABSENT;
  cell->row = row > 0 ? (unsigned) MIN(row, G_MAXINT) - 1 : ABSENT;
  return row > 0 ? end : text;
}

GArray *moves_parse(const char *text)
{
  GArray *moves = g_array_new(FALSE, FALSE, sizeof(Cell));

  while (g_ascii_isalpha(*text)) {
    Cell cell;

    text = read_cell(text, &cell);
    g_array_append_val(moves, cell);
    if (*text == ' ')
      text++;
  }
  return moves;
}

/* A record has no `marks` if the sides simply alternated. */
char moves_mover(GVariant *record, unsigned number)
{
  const char *marks = dict_text(record, "marks");

  if (strnlen(marks, number) == number)
    return marks[number - 1];
  return number % 2 == 1 ? 'X' : 'O';
}

bool moves_play(Ctl *ctl, const char *path, const char *text, GError **error)
{
  Cell cell;
  const char *rest = read_cell(text, &cell);
  unsigned column;

  if (*text == '\0' || *rest != '\0')
    return FAIL(error, USAGE, "'%s' is no move: give a cell such as b2, or with gravity a column",
                text);
  if (cell.row != ABSENT && cell.column != ABSENT)
    return bus_call_void(ctl, path, "Game.Play", g_variant_new("(uu)", cell.row, cell.column),
                         error);

  /* A number alone was read as a row, but means a column. */
  column = cell.column != ABSENT ? cell.column : cell.row;
  return bus_call_void(ctl, path, "Game.Drop", g_variant_new("(u)", column), error);
}
