#include "oxoctl/ui/screen-layout.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/picture.h"
#include "oxoctl/ui/style.h"

#include <curses.h>

#define TOP 3    /* lines above the board */
#define BOTTOM 3 /* and below it */
#define LEFT 4
#define MARK_WIDTH 3 /* with its brackets */
#define ROOMY_WIDTH 5
#define ROOMY_HEIGHT 2
#define DEFAULT_BACKGROUND (-1)

enum {
  COLOUR_X = 1,
  COLOUR_O,
  COLOUR_LINE
};

void screen_layout_set_up_colours(void)
{
  if (!style_wants_colour())
    return;
  if (start_color() != OK)
    return;
  if (use_default_colors() != OK)
    return;
  init_pair(COLOUR_X, COLOR_BLUE, DEFAULT_BACKGROUND);
  init_pair(COLOUR_O, COLOR_RED, DEFAULT_BACKGROUND);
  init_pair(COLOUR_LINE, COLOR_GREEN, DEFAULT_BACKGROUND);
}

/* The gap between two marks. */
static unsigned gap_of(const ScreenAxis *axis)
{
  return axis->step - axis->mark;
}

/* Where a cell's mark is, from the first that is shown. A dividing line has a gap on each side. */
static unsigned offset_of(const ScreenAxis *axis, unsigned cell)
{
  unsigned lines = cell / axis->block - axis->first / axis->block;

  return (cell - axis->first) * axis->step + lines * (1 + gap_of(axis));
}

/* The characters that the cells up to `last` take. */
static unsigned length_to(const ScreenAxis *axis, unsigned last)
{
  return offset_of(axis, last) + axis->step;
}

/* Scrolls as little as will keep the cursor in sight, and leave no room unused. */
static void scroll_to(ScreenAxis *axis, unsigned cursor, unsigned n_cells, unsigned room)
{
  axis->first = MIN(axis->first, cursor);
  while (axis->first > 0) {
    ScreenAxis earlier = *axis;

    earlier.first--;
    if (length_to(&earlier, n_cells - 1) > room)
      break;
    *axis = earlier;
  }
  while (axis->first < cursor && length_to(axis, cursor) > room)
    axis->first++;
  axis->shown = 1;
  while (axis->first + axis->shown < n_cells && length_to(axis, axis->first + axis->shown) <= room)
    axis->shown++;
}

static void lay_out(ScreenLayout *layout, const View *view, Cell cursor)
{
  unsigned width = (unsigned) MAX(COLS - LEFT, MARK_WIDTH);
  unsigned height = (unsigned) MAX(LINES - TOP - BOTTOM, 1);
  ScreenAxis rows = {.block = view->block.row, .mark = 1, .step = ROOMY_HEIGHT};
  ScreenAxis columns = {.block = view->block.column, .mark = MARK_WIDTH, .step = ROOMY_WIDTH};

  if (length_to(&rows, view->rows - 1) > height || length_to(&columns, view->columns - 1) > width) {
    rows.step = rows.mark;
    columns.step = columns.mark;
  }
  rows.first = layout->rows.first;
  columns.first = layout->columns.first;
  scroll_to(&rows, cursor.row, view->rows, height);
  scroll_to(&columns, cursor.column, view->columns, width);
  *layout = (ScreenLayout){.rows = rows, .columns = columns};
}

static unsigned last_shown(const ScreenAxis *axis)
{
  return axis->first + axis->shown - 1;
}

static attr_t look_of(char mark, bool is_on_line, bool has_cursor)
{
  int colour = mark == 'X' ? COLOUR_X : COLOUR_O;

  if (mark == '.')
    return has_cursor ? A_REVERSE : A_DIM;
  if (is_on_line || mark == '+')
    colour = COLOUR_LINE;
  return A_BOLD | COLOR_PAIR(colour) | (has_cursor ? A_REVERSE : A_NORMAL);
}

static void draw_cell(const View *view, Cell cell, Cell cursor, int y, int x)
{
  bool is_on_line = view_on_line(view, cell);
  bool has_cursor = cell_equal(cell, cursor) && !view_is_over(view);
  const char *brackets = picture_brackets(is_on_line, view_is_move(view, view->moves->len, cell));
  char mark = view_mark_at(view, cell);

  if (mark == '.' && view_is_offered(view, cell))
    mark = '+';
  attrset(look_of(mark, is_on_line, has_cursor));
  mvprintw(y, x, "%c%c%c", brackets[0], mark, brackets[1]);
  attrset(A_NORMAL);
}

/* Where the dividing line before this cell is. */
static int line_before(const ScreenAxis *axis, unsigned cell)
{
  return (int) (offset_of(axis, cell) - gap_of(axis) - 1);
}

static void draw_dividing_lines(const ScreenLayout *layout, const View *view)
{
  const ScreenAxis *rows = &layout->rows, *columns = &layout->columns;
  int width = (int) (offset_of(columns, last_shown(columns)) + columns->mark);
  int height = (int) (offset_of(rows, last_shown(rows)) + rows->mark);

  for (unsigned row = rows->first + 1; row <= last_shown(rows); row++)
    if (view_row_starts_block(view, row))
      mvhline(TOP + line_before(rows, row), LEFT, ACS_HLINE, width);
  for (unsigned column = columns->first + 1; column <= last_shown(columns); column++) {
    int x = LEFT + line_before(columns, column);

    if (!view_column_starts_block(view, column))
      continue;
    mvvline(TOP, x, ACS_VLINE, height);
    for (unsigned row = rows->first + 1; row <= last_shown(rows); row++)
      if (view_row_starts_block(view, row))
        mvaddch(TOP + line_before(rows, row), x, ACS_PLUS);
  }
}

static void draw_board(const ScreenLayout *layout, const View *view, Cell cursor)
{
  const ScreenAxis *rows = &layout->rows, *columns = &layout->columns;
  char name[CELL_NAME_SIZE];

  for (unsigned column = columns->first; column <= last_shown(columns); column++)
    mvprintw(TOP - 1, (int) (LEFT + offset_of(columns, column)), "%2s",
             cell_column_name(column, name));
  for (unsigned row = rows->first; row <= last_shown(rows); row++) {
    int y = (int) (TOP + offset_of(rows, row));

    mvprintw(y, 0, "%3u", row + 1);
    for (unsigned column = columns->first; column <= last_shown(columns); column++)
      draw_cell(view, (Cell){row, column}, cursor, y, (int) (LEFT + offset_of(columns, column)));
  }
  draw_dividing_lines(layout, view);
}

static void draw_line(int y, attr_t look, const char *text)
{
  g_autofree char *printable = text_printable(text);
  g_autofree char *fitting =
      g_utf8_substring(printable, 0, MIN(g_utf8_strlen(printable, -1), MAX(COLS - 2, 0)));

  attrset(look);
  mvaddstr(y, 1, fitting);
  attrset(A_NORMAL);
}

void screen_layout_draw(ScreenLayout *layout, const View *view, Cell cursor, const char *message)
{
  GVariant *record = view->record;
  g_autofree char *title =
      g_strdup_printf("Game " U64 ": %s (X) against %s (O), %s", dict_count(record, "id"),
                      dict_text(record, "x"), dict_text(record, "o"), dict_text(record, "rules"));
  g_autofree char *result = describe_result(record);
  g_autofree char *status =
      g_strconcat(result, view_bot_is_to_move(view) ? ": thinking…" : "", NULL);
  int below;

  lay_out(layout, view, cursor);
  below = (int) (TOP + length_to(&layout->rows, last_shown(&layout->rows)));
  erase();
  draw_line(0, A_BOLD, title);
  draw_board(layout, view, cursor);
  draw_line(below, A_BOLD, status);
  draw_line(below + 1, A_NORMAL, message != NULL ? message : dict_text(record, "detail"));
  draw_line(below + 2, A_DIM,
            view_is_over(view)
                ? "q quit"
                : "arrows move  enter or click play  u undo  h hint  r resign  q quit");
  refresh();
}

/* A cell reaches half way to its neighbours. */
static bool find_on_axis(const ScreenAxis *axis, unsigned offset, unsigned *cell)
{
  offset += gap_of(axis) / 2;
  for (*cell = axis->first; *cell <= last_shown(axis); ++*cell)
    if (offset >= offset_of(axis, *cell) && offset < length_to(axis, *cell))
      return true;
  return false;
}

bool screen_layout_find_cell(const ScreenLayout *layout, int y, int x, Cell *cell)
{
  Cell found;

  if (y < TOP || x < LEFT)
    return false;
  if (!find_on_axis(&layout->rows, (unsigned) (y - TOP), &found.row) ||
      !find_on_axis(&layout->columns, (unsigned) (x - LEFT), &found.column))
    return false;
  *cell = found;
  return true;
}
