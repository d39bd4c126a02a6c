#include "oxoctl/files.h"
#include "oxoctl/view.h"

#define CELL 36
#define MARGIN 30

typedef struct {
  const char *format;
  FILE *out;
} Exporter;

static unsigned centre(unsigned index)
{
  return MARGIN + index * CELL + CELL / 2;
}

static void draw_grid(const View *view, FILE *out)
{
  char name[CELL_NAME_SIZE];

  print_to(out, "<path stroke='#b9a47c' d='");
  for (unsigned column = 0; column <= view->columns; column++)
    print_to(out, "M%u %uv%u", MARGIN + column * CELL, MARGIN, view->rows * CELL);
  for (unsigned row = 0; row <= view->rows; row++)
    print_to(out, "M%u %uh%u", MARGIN, MARGIN + row * CELL, view->columns * CELL);
  print_to(out, "'/>\n");
  for (unsigned column = 0; column < view->columns; column++)
    print_to(out, "<text x='%u' y='%u'>%s</text>\n", centre(column), MARGIN - 9,
             cell_column_name(column, name));
  for (unsigned row = 0; row < view->rows; row++)
    print_to(out, "<text x='%u' y='%u'>%u</text>\n", MARGIN / 2, centre(row) + 5, row + 1);
}

static void draw_svg(const View *view, FILE *out)
{
  g_autofree char *result = describe_result(view->record);
  g_autofree char *title = g_markup_printf_escaped(
      "%s against %s: %s", dict_text(view->record, "x"), dict_text(view->record, "o"), result);
  unsigned width = view->columns * CELL + MARGIN * 3 / 2,
           height = view->rows * CELL + MARGIN * 3 / 2;

  print_to(out,
           "<svg xmlns='http://www.w3.org/2000/svg' width='%u' height='%u' viewBox='0 0 %u %u'"
           " font-family='sans-serif' font-size='14' text-anchor='middle' fill='#5e4b28'>\n"
           "<title>%s</title>\n<rect width='100%%' height='100%%' fill='#f3e3bf'/>\n",
           width, height, width, height, title);
  draw_grid(view, out);
  for (unsigned i = 0; i < view->moves->len; i++) {
    Cell cell = g_array_index(view->moves, Cell, i);
    bool won = view_on_line(view, cell);

    print_to(out,
             "<circle cx='%u' cy='%u' r='%u' fill='%s' stroke='%s' stroke-width='%u'/><text x='%u' "
             "y='%u' fill='%s'%s>%u</text>\n",
             centre(cell.column), centre(cell.row), CELL / 2 - 3, i % 2 == 0 ? "#222" : "#fff",
             won ? "#e01b24" : "#222", won ? 3 : 1, centre(cell.column), centre(cell.row) + 5,
             i % 2 == 0 ? "#fff" : "#222", i >= 999 ? " font-size='10'" : "", i + 1);
  }
  print_to(out, "</svg>\n");
}

static bool export_path(Ctl *ctl, const Exporter *exporter, const char *path, GError **error)
{
  g_autoptr(GVariant) text = NULL;
  g_autoptr(View) view = NULL;

  if (g_str_equal(exporter->format, "svg")) {
    if ((view = view_fetch(ctl, path, error)) != NULL)
      draw_svg(view, exporter->out);
  } else if ((text = bus_call_one(ctl, path, "Game.Export", g_variant_new("(s)", exporter->format),
                                  error)) != NULL) {
    (void) fputs(g_variant_get_string(text, NULL), exporter->out);
  }
  return view != NULL || text != NULL;
}

static bool export_match(Ctl *ctl, Exporter *exporter, GError **error)
{
  g_autofree char *path = manager_find_match(ctl, flags_get(ctl, "match"), error);
  g_autoptr(GVariant) there = path != NULL ? bus_get_properties(ctl, path, "Match", error) : NULL;

  return there != NULL && manager_write_match_games(ctl, object_path_id(path), exporter->format,
                                                    exporter->out, error);
}

static bool run(Ctl *ctl, GError **error)
{
  static const char *const formats[] = {"json", "sgf", "psq", "svg", NULL};
  Exporter exporter = {output_choose_format(ctl, formats, error)};
  bool match = flags_get(ctl, "match") != NULL;
  g_auto(Output) output = {0};

  if (exporter.format == NULL)
    return false;
  if (match == (ctl->n_args > 0) || (g_str_equal(exporter.format, "svg") && ctl->n_args != 1))
    return FAIL(error, USAGE, "Give either games or --match; and for svg, one game");
  if (!output_open(&output, flags_get(ctl, "output"), error))
    return false;
  exporter.out = output.file;
  for (unsigned i = 0; i < ctl->n_args; i++) {
    g_autofree char *path = manager_find_game(ctl, ctl->args[i], error);

    if (path == NULL || !export_path(ctl, &exporter, path, error))
      return false;
  }
  return (!match || export_match(ctl, &exporter, error)) && output_close(&output, error);
}

static const Flag flags[] = {
    {"match", 0, "MATCH", "Every game of this match"},
    {"format", 'f', "FORMAT", "json, sgf, psq or svg; by default, the file's extension or json"},
    {"output", 'o', "FILE", "Write to this file"},
    {0},
};

const Verb export_verb = {"export", "[GAME...]", "Write games as JSON, SGF, PSQ or a picture",
                          run,      0,           ANY_NUMBER,
                          ARG_GAME, TAKES_JSON,  flags};
