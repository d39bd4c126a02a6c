#include "oxoctl/ui/picture.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/style.h"

const char *picture_brackets(bool is_on_line, bool is_last)
{
  if (is_on_line)
    return "[]";
  return is_last ? "()" : "  ";
}

static const char *style_of(char mark, bool is_on_line)
{
  if (mark == 'X')
    return is_on_line ? STYLE_REVERSE_BLUE : STYLE_BOLD_BLUE;
  if (mark == 'O')
    return is_on_line ? STYLE_REVERSE_RED : STYLE_BOLD_RED;
  return mark == '+' ? STYLE_GREEN : STYLE_FAINT;
}

static void draw_cell(const View *view, Cell cell, char mark, unsigned n_moves)
{
  bool is_now = n_moves == view->moves->len;
  bool is_on_line = is_now && view_on_line(view, cell);
  bool ends_row = cell.column + 1 == view->columns;
  const char *brackets = picture_brackets(is_on_line, view_is_move(view, n_moves, cell));

  if (mark == '.' && is_now && view_is_offered(view, cell))
    mark = '+';
  style_set(stdout, style_of(mark, is_on_line));
  print_to(stdout, "%c%c", brackets[0], mark);
  if (brackets[1] != ' ' || !ends_row)
    print_to(stdout, "%c", brackets[1]);
  style_set(stdout, STYLE_PLAIN);
}

static void draw_rule(const View *view)
{
  print_to(stdout, "\n    ");
  for (unsigned column = 0; column < view->columns; column++)
    print_to(stdout, "%s---", view_column_starts_block(view, column) ? "+" : "");
}

void picture_draw_board(const View *view, char **board, unsigned n_moves)
{
  char name[CELL_NAME_SIZE];

  print_to(stdout, "   ");
  for (unsigned column = 0; column < view->columns; column++)
    print_to(stdout, "%s%3s", view_column_starts_block(view, column) ? " " : "",
             cell_column_name(column, name));
  for (unsigned row = 0; row < view->rows; row++) {
    if (view_row_starts_block(view, row))
      draw_rule(view);
    print_to(stdout, "\n%3u ", row + 1);
    for (unsigned column = 0; column < view->columns; column++) {
      const Cell cell = {row, column};

      if (view_column_starts_block(view, column))
        print_to(stdout, "|");
      draw_cell(view, cell, position_mark((const char *const *) board, cell), n_moves);
    }
  }
  print_to(stdout, "\n");
}

/* The record, and the properties that it lacks. */
static void print_as_json(const View *view)
{
  static const struct {
    const char *property, *key;
  } extras[] = {
      {.property = "Board", .key = "board"},
      {.property = "Turn", .key = "turn"},
      {.property = "WinningLine", .key = "winning-line"},
      {.property = "TimeLeft", .key = "time-left"},
  };
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  EACH (entry, view->record) {
    const char *key;

    g_variant_get_child(entry, 0, "&s", &key);
    if (!g_str_equal(key, "turn")) /* which is here even when it is nobody's */
      g_variant_builder_add_value(&all, entry);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(extras); i++) {
    g_autoptr(GVariant) value = g_variant_lookup_value(view->properties, extras[i].property, NULL);

    g_variant_builder_add(&all, "{sv}", extras[i].key, value);
  }
  if (view->evaluations != NULL)
    g_variant_builder_add(&all, "{sv}", "evaluations", view->evaluations);
  print_json(stdout, g_variant_builder_end(&all));
}

static const char *player_name(const View *view, const char *key)
{
  const char *name = dict_text(view->record, key);

  return *name != '\0' ? name : "an open seat";
}

static void print_status(const View *view)
{
  g_autoptr(GVariant) clocks = g_variant_lookup_value(view->properties, "TimeLeft", NULL);
  g_autofree char *result = describe_result(view->record);
  unsigned n_moves = view->moves->len;
  char name[CELL_NAME_SIZE];

  if (n_moves > 0)
    print_to(stdout, "Move %u was %s; ", n_moves, cell_name(view_move(view, n_moves), name));
  print_to(stdout, "%s", result);
  EACH (clock, clocks) {
    const char *mark;
    uint64_t milliseconds;

    g_variant_get(clock, "{&st}", &mark, &milliseconds);
    print_to(stdout, "; %s has %.1f s", mark, (double) milliseconds / 1000);
  }
  print_to(stdout, "\n");
}

void picture_print_game(const View *view, bool json)
{
  if (json) {
    print_as_json(view);
    return;
  }
  print_to(stdout, "Game " U64 ": %s (X) against %s (O), %s\n", dict_count(view->record, "id"),
           player_name(view, "x"), player_name(view, "o"), dict_text(view->record, "rules"));
  picture_draw_board(view, view->board, view->moves->len);
  print_status(view);
  if (dict_has(view->record, "opener"))
    print_to(stdout, "%s set the first stones%s%s\n", dict_text(view->record, "opener"),
             *dict_text(view->record, "choices") != '\0' ? ", and the choices were: " : "",
             dict_text(view->record, "choices"));
  if (dict_has(view->record, "detail"))
    print_to(stdout, "%s\n", dict_text(view->record, "detail"));
}
