#include "oxoctl/view.h"

#include "common/bot.h"
#include "common/dict.h"
#include "oxoctl/bus.h"
#include "oxoctl/moves.h"

View *view_fetch(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(View) view = g_new0(View, 1);
  g_autoptr(GVariant) line = NULL;

  /* The game may move on between the two calls. The record comes first, so that a game that it
   * shows as won has its line. */
  view->record = bus_call_one(ctl, path, "Game.GetRecord", NULL, error);
  if (view->record == NULL)
    return NULL;
  view->properties = bus_get_properties(ctl, path, "Game", error);
  if (view->properties == NULL)
    return NULL;

  view->rows = (unsigned) dict_count(view->properties, "Rows");
  view->columns = (unsigned) dict_count(view->properties, "Columns");
  view->gravity = strstr(dict_text(view->record, "rules"), "gravity") != NULL;
  view->moves = moves_parse(dict_text(view->record, "moves"));
  view->line = g_array_new(FALSE, FALSE, sizeof(Cell));
  line = g_variant_lookup_value(view->properties, "WinningLine", G_VARIANT_TYPE("a(uu)"));
  if (view_is_over(view))
    cell_array_set(view->line, line);
  return g_steal_pointer(&view);
}

void view_free(View *view)
{
  g_clear_pointer(&view->record, g_variant_unref);
  g_clear_pointer(&view->properties, g_variant_unref);
  g_clear_pointer(&view->moves, g_array_unref);
  g_clear_pointer(&view->line, g_array_unref);
  g_free(view);
}

Cell view_move(const View *view, unsigned number)
{
  g_assert(number >= 1 && number <= view->moves->len);
  return g_array_index(view->moves, Cell, number - 1);
}

char view_mark(unsigned number)
{
  return number % 2 == 1 ? 'X' : 'O';
}

/* Its place, from 1; or 0. */
static unsigned find(const GArray *cells, Cell cell)
{
  for (unsigned i = 0; i < cells->len; i++)
    if (g_array_index(cells, Cell, i).row == cell.row &&
        g_array_index(cells, Cell, i).column == cell.column)
      return i + 1;
  return 0;
}

unsigned view_move_at(const View *view, Cell cell)
{
  return find(view->moves, cell);
}

bool view_on_line(const View *view, Cell cell)
{
  return find(view->line, cell) != 0;
}

bool view_is_over(const View *view)
{
  return dict_has(view->record, "ended");
}

static bool is_bot(const View *view, char mark)
{
  return bot_prefix(dict_text(view->record, mark == 'X' ? "x" : "o")) != NULL;
}

bool view_bot_is_to_move(const View *view)
{
  return g_str_equal(dict_text(view->record, "status"), "in-progress") &&
         is_bot(view, view_mark(view->moves->len + 1));
}

bool view_is_between_bots(const View *view)
{
  return is_bot(view, 'X') && is_bot(view, 'O');
}
