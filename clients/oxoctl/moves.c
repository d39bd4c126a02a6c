#include "oxoctl/moves.h"

#include "common/cell.h"
#include "common/dict.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"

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
  const char *rest = cell_read(text, &cell);
  unsigned column;

  if (*text == '\0' || *rest != '\0')
    return FAIL(error, USAGE, "'%s' is no move: give a cell such as b2, or with gravity a column",
                text);
  if (cell.row != CELL_ABSENT && cell.column != CELL_ABSENT)
    return bus_call_void(ctl, path, "Game.Play", g_variant_new("(uu)", cell.row, cell.column),
                         error);

  /* A number alone was read as a row, but means a column. */
  column = cell.column != CELL_ABSENT ? cell.column : cell.row;
  return bus_call_void(ctl, path, "Game.Drop", g_variant_new("(u)", column), error);
}
