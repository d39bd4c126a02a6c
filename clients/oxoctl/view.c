#include "oxoctl/view.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/rules.h"
#include "oxoctl/bus.h"
#include "oxoctl/moves.h"

char **view_fetch_board(Ctl *ctl, const char *path, unsigned n_moves, GError **error)
{
  g_autoptr(GVariant) board =
      bus_call_one(ctl, path, "Game.GetBoard", g_variant_new("(u)", n_moves), error);

  return board != NULL ? g_variant_dup_strv(board, NULL) : NULL;
}

/* The game may move on between two calls. If it has, the board of the record's last move is asked
 * for; and if that move has been undone since, the newer board will have to do. */
static void fetch_board(Ctl *ctl, const char *path, View *view)
{
  if (dict_count(view->properties, "MoveCount") != view->moves->len)
    view->board = view_fetch_board(ctl, path, view->moves->len, NULL);
  if (view->board == NULL)
    g_variant_lookup(view->properties, "Board", "^as", &view->board);
}

static bool fetch_legal_moves(Ctl *ctl, const char *path, View *view, GError **error)
{
  g_autoptr(GVariant) legal = NULL;

  if (rules_are_built_in(dict_text(view->record, "rules")) || !dict_has(view->record, "turn") ||
      view_bot_is_to_move(view))
    return true;
  legal = bus_call_one(ctl, path, "Game.ListLegalMoves", NULL, error);
  if (legal == NULL)
    return false;
  cell_array_set(view->legal, legal);
  if (!position_restricts_moves((const char *const *) view->board, view->legal))
    g_array_set_size(view->legal, 0);
  return true;
}

View *view_fetch(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(View) view = g_new0(View, 1);
  g_autoptr(GVariant) line = NULL;
  g_autoptr(GVariant) block = NULL;

  /* The record comes first, so that a game that it shows as won has its line. */
  view->record = bus_call_one(ctl, path, "Game.GetRecord", NULL, error);
  if (view->record == NULL)
    return NULL;
  view->properties = bus_get_properties(ctl, path, "Game", error);
  if (view->properties == NULL)
    return NULL;

  view->rows = (unsigned) dict_count(view->properties, "Rows");
  view->columns = (unsigned) dict_count(view->properties, "Columns");
  block = g_variant_lookup_value(view->properties, "BlockSize", G_VARIANT_TYPE("(uu)"));
  view->block = position_block_size(block, view->rows, view->columns);
  view->gravity = rules_have_gravity(dict_text(view->record, "rules"));
  view->moves = cell_array_parse(dict_text(view->record, "moves"));
  view->line = g_array_new(FALSE, FALSE, sizeof(Cell));
  view->legal = g_array_new(FALSE, FALSE, sizeof(Cell));
  line = g_variant_lookup_value(view->properties, "WinningLine", G_VARIANT_TYPE("a(uu)"));
  if (view_is_over(view))
    cell_array_set(view->line, line);
  fetch_board(ctl, path, view);
  if (!fetch_legal_moves(ctl, path, view, error))
    return NULL;
  return g_steal_pointer(&view);
}

/* The game may have moved on, or back, since its record was fetched. */
bool view_fetch_evaluations(Ctl *ctl, const char *path, View *view, GError **error)
{
  g_autoptr(GVariant) listed = bus_call_one(ctl, path, "Game.ListEvaluations", NULL, error);
  g_auto(GVariantBuilder) fitted = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));

  if (listed == NULL)
    return false;
  EACH (evaluation, listed)
    if (evaluation_index < view->moves->len)
      g_variant_builder_add_value(&fitted, evaluation);
  for (size_t i = g_variant_n_children(listed); i < view->moves->len; i++)
    g_variant_builder_add_parsed(&fitted, "@a{sv} {}");
  view->evaluations = g_variant_ref_sink(g_variant_builder_end(&fitted));
  return true;
}

void view_free(View *view)
{
  g_clear_pointer(&view->evaluations, g_variant_unref);
  g_clear_pointer(&view->record, g_variant_unref);
  g_clear_pointer(&view->properties, g_variant_unref);
  g_clear_pointer(&view->moves, g_array_unref);
  g_clear_pointer(&view->line, g_array_unref);
  g_clear_pointer(&view->legal, g_array_unref);
  g_strfreev(view->board);
  g_free(view);
}

Cell view_move(const View *view, unsigned number)
{
  g_assert(number >= 1 && number <= view->moves->len);
  return g_array_index(view->moves, Cell, number - 1);
}

char view_mover(const View *view, unsigned number)
{
  return moves_mover(view->record, number);
}

char view_mark_at(const View *view, Cell cell)
{
  return position_mark((const char *const *) view->board, cell);
}

bool view_is_move(const View *view, unsigned number, Cell cell)
{
  return number > 0 && cell_equal(view_move(view, number), cell);
}

static bool holds(const GArray *cells, Cell cell)
{
  for (unsigned i = 0; i < cells->len; i++)
    if (cell_equal(g_array_index(cells, Cell, i), cell))
      return true;
  return false;
}

bool view_on_line(const View *view, Cell cell)
{
  return holds(view->line, cell);
}

bool view_is_offered(const View *view, Cell cell)
{
  return holds(view->legal, cell);
}

bool view_row_starts_block(const View *view, unsigned row)
{
  return row > 0 && row % view->block.row == 0;
}

bool view_column_starts_block(const View *view, unsigned column)
{
  return column > 0 && column % view->block.column == 0;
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
  const char *turn = dict_text(view->record, "turn");

  return *turn != '\0' && is_bot(view, *turn);
}

bool view_is_between_bots(const View *view)
{
  return is_bot(view, 'X') && is_bot(view, 'O');
}
