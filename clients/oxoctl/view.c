#include "oxoctl/view.h"

#define LETTERS 26

static GArray *read_cells(GVariant *pairs)
{
  size_t n;
  const Cell *cells = g_variant_get_fixed_array(pairs, &n, sizeof(Cell));

  return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Cell)), cells, (unsigned) n);
}

/* Returns what follows the cell. A row that is not there is G_MAXUINT. */
static const char *read_cell(const char *text, Cell *cell)
{
  char *end;

  *cell = (Cell){0, 0};
  for (; g_ascii_isalpha(*text) && cell->column < LETTERS * LETTERS; text++)
    cell->column = cell->column * LETTERS + (unsigned) (g_ascii_tolower(*text) - 'a' + 1);
  cell->column--;
  cell->row = G_MAXUINT;
  if (!g_ascii_isdigit(*text))
    return text;
  cell->row = (unsigned) MIN(g_ascii_strtoull(text, &end, 10), G_MAXINT) - 1;
  return cell->row != G_MAXUINT ? end : text;
}

View *view_fetch(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(View) view = g_new0(View, 1);
  g_autoptr(GVariant) line = NULL;
  Cell cell;

  /* The record comes first, so a game that it shows as won has its line. */
  if ((view->record = bus_call_one(ctl, path, "Game.GetRecord", NULL, error)) == NULL ||
      (view->properties = bus_get_properties(ctl, path, "Game", error)) == NULL)
    return NULL;
  view->rows = (unsigned) dict_count(view->properties, "Rows");
  view->columns = (unsigned) dict_count(view->properties, "Columns");
  view->gravity = strstr(dict_text(view->record, "rules"), "gravity") != NULL;
  view->moves = g_array_new(FALSE, FALSE, sizeof(Cell));
  for (const char *p = dict_text(view->record, "moves"); g_ascii_isalpha(*p); p += *p == ' ') {
    p = read_cell(p, &cell);
    g_array_append_val(view->moves, cell);
  }
  line = g_variant_lookup_value(view->properties, "WinningLine", G_VARIANT_TYPE("a(uu)"));
  view->line = read_cells(line);
  if (!view_is_over(view))
    g_array_set_size(view->line, 0);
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

static bool is_bot(const View *view, unsigned ply)
{
  return bot_prefix(dict_text(view->record, ply % 2 == 0 ? "x" : "o")) != NULL;
}

bool view_bot_is_to_move(const View *view)
{
  return g_str_equal(dict_text(view->record, "status"), "in-progress") &&
         is_bot(view, view->moves->len);
}

char *cell_column_name(unsigned column, char name[CELL_NAME_SIZE])
{
  if (column < LETTERS)
    g_snprintf(name, CELL_NAME_SIZE, "%c", 'a' + column);
  else
    g_snprintf(name, CELL_NAME_SIZE, "%c%c", 'a' + column / LETTERS - 1, 'a' + column % LETTERS);
  return name;
}

char *cell_name(Cell cell, char name[CELL_NAME_SIZE])
{
  size_t length = strlen(cell_column_name(cell.column, name));

  g_snprintf(name + length, CELL_NAME_SIZE - length, "%u", cell.row + 1);
  return name;
}

static void draw_cell(const View *view, Cell cell, unsigned n_moves)
{
  unsigned number = view_move_at(view, cell);
  bool won = n_moves == view->moves->len && view_on_line(view, cell);
  const char *brackets = won ? "[]" : number == n_moves && number > 0 ? "()" : "  ";

  if (number == 0 || number > n_moves)
    style_set(stdout, "2");
  else if (number % 2 == 1)
    style_set(stdout, won ? "1;7;34" : "1;34");
  else
    style_set(stdout, won ? "1;7;31" : "1;31");
  print_to(stdout, "%c%c", brackets[0], number == 0 || number > n_moves ? '.' : "OX"[number % 2]);
  if (brackets[1] != ' ' || cell.column + 1 < view->columns)
    print_to(stdout, "%c", brackets[1]);
  style_set(stdout, "");
}

void picture_draw_board(const View *view, unsigned n_moves)
{
  char name[CELL_NAME_SIZE];

  print_to(stdout, "   ");
  for (unsigned column = 0; column < view->columns; column++)
    print_to(stdout, "%3s", cell_column_name(column, name));
  for (unsigned row = 0; row < view->rows; row++) {
    print_to(stdout, "\n%3u ", row + 1);
    for (unsigned column = 0; column < view->columns; column++)
      draw_cell(view, (Cell){row, column}, n_moves);
  }
  print_to(stdout, "\n");
}

static void print_as_json(const View *view)
{
  static const char *const keys[][2] = {{"Board", "board"},
                                        {"Turn", "turn"},
                                        {"WinningLine", "winning-line"},
                                        {"TimeLeft", "time-left"}};
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  EACH (entry, view->record)
    g_variant_builder_add_value(&all, entry);
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
    g_autoptr(GVariant) value = g_variant_lookup_value(view->properties, keys[i][0], NULL);

    g_variant_builder_add(&all, "{sv}", keys[i][1], value);
  }
  print_json(stdout, g_variant_builder_end(&all));
}

static const char *seat_name(const View *view, const char *key)
{
  return *dict_text(view->record, key) != '\0' ? dict_text(view->record, key) : "an open seat";
}

void picture_print_game(const Ctl *ctl, const View *view)
{
  g_autoptr(GVariant) clocks = g_variant_lookup_value(view->properties, "TimeLeft", NULL);
  g_autofree char *result = describe_result(view->record);
  char name[CELL_NAME_SIZE];
  const char *mark;
  uint64_t left;

  if (ctl->json) {
    print_as_json(view);
    return;
  }
  print_to(stdout, "Game " U64 ": %s (X) against %s (O), %s\n", dict_count(view->record, "id"),
           seat_name(view, "x"), seat_name(view, "o"), dict_text(view->record, "rules"));
  picture_draw_board(view, view->moves->len);
  if (view->moves->len > 0)
    print_to(stdout, "Move %u was %s; ", view->moves->len,
             cell_name(g_array_index(view->moves, Cell, view->moves->len - 1), name));
  print_to(stdout, "%s", result);
  for (size_t i = 0; i < g_variant_n_children(clocks); i++) {
    g_variant_get_child(clocks, i, "{&st}", &mark, &left);
    print_to(stdout, "; %s has %.1f s", mark, (double) left / 1000);
  }
  print_to(stdout, "\n");
  if (dict_has(view->record, "detail"))
    print_to(stdout, "%s\n", dict_text(view->record, "detail"));
}

bool game_show(Ctl *ctl, const char *path, bool wait, GError **error)
{
  g_autoptr(View) view = view_fetch(ctl, path, error);

  if (view != NULL && wait && view_bot_is_to_move(view) &&
      (!is_bot(view, view->moves->len + 1) || ctl->is_private)) {
    g_clear_pointer(&view, view_free);
    if (bus_call_void(ctl, path, "Game.Wait", g_variant_new("(s)", ""), error))
      view = view_fetch(ctl, path, error);
  }
  if (view != NULL)
    picture_print_game(ctl, view);
  return view != NULL;
}

bool moves_play(Ctl *ctl, const char *path, const char *text, GError **error)
{
  Cell cell;

  if (*read_cell(text, &cell) != '\0' || *text == '\0')
    return FAIL(error, USAGE, "'%s' is no move: give a cell such as b2, or with gravity a column",
                text);
  if (cell.row == G_MAXUINT || cell.column == G_MAXUINT)
    return bus_call_void(ctl, path, "Game.Drop", g_variant_new("(u)", MIN(cell.row, cell.column)),
                         error);
  return bus_call_void(ctl, path, "Game.Play", g_variant_new("(uu)", cell.row, cell.column), error);
}

static void warn_if_bot_is_meant(Ctl *ctl, const char *name)
{
  g_autoptr(GVariant) plugins =
      name != NULL && strchr(name, ':') == NULL ? manager_list_plugins(ctl, NULL) : NULL;
  g_autoptr(GVariant) plugin = dict_find_named(plugins, name);
  const char *kind = plugin != NULL ? dict_text(plugin, "kind") : "";

  if (g_str_equal(kind, "strategy") || g_str_equal(kind, "engine") || g_strcmp0(name, "best") == 0)
    print_to(stderr, "Note: '%s' is a person here. For the bot, write %s:%s\n", name,
             *kind == 'e' ? "engine" : "bot", name);
}

char *game_start(Ctl *ctl, const char *x, const char *o, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_autofree char *user = g_utf8_make_valid(g_get_user_name(), -1);
  g_autofree char *first = players_spec(ctl, x != NULL ? x : user, false);
  g_autofree char *second = players_spec(ctl, o != NULL ? o : user, false);
  g_autoptr(GVariant) path = NULL;
  g_autoptr(GVariant) properties = NULL;

  if (flags_to_options(ctl, &options, error))
    path = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.NewGame",
                        g_variant_new("(sss@a{sv})", first, second, flags_get_or(ctl, "rules", ""),
                                      g_variant_dict_end(&options)),
                        error);
  if (path == NULL)
    return NULL;
  properties = bus_get_properties(ctl, g_variant_get_string(path, NULL), "Game", NULL);
  if (properties != NULL)
    flags_warn_of_long_line(ctl, dict_text(properties, "Rules"));
  warn_if_bot_is_meant(ctl, x);
  warn_if_bot_is_meant(ctl, o);
  return g_variant_dup_string(path, NULL);
}
