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

/* The first row or column to show, moved as little as will keep the cursor among those shown. */
static unsigned scroll_to(unsigned first, unsigned cursor, unsigned shown, unsigned all)
{
  g_assert(shown <= all);
  if (cursor < first)
    first = cursor;
  else if (cursor >= first + shown)
    first = cursor + 1 - shown;
  return MIN(first, all - shown);
}

static void lay_out(ScreenLayout *layout, const View *view, Cell cursor)
{
  unsigned width = (unsigned) MAX(COLS - LEFT, MARK_WIDTH);
  unsigned height = (unsigned) MAX(LINES - TOP - BOTTOM, 1);
  bool roomy = view->rows * ROOMY_HEIGHT <= height && view->columns * ROOMY_WIDTH <= width;

  layout->cell_width = roomy ? ROOMY_WIDTH : MARK_WIDTH;
  layout->cell_height = roomy ? ROOMY_HEIGHT : 1;
  layout->rows = MIN(view->rows, height / layout->cell_height);
  layout->columns = MIN(view->columns, width / layout->cell_width);
  layout->corner.row = scroll_to(layout->corner.row, cursor.row, layout->rows, view->rows);
  layout->corner.column =
      scroll_to(layout->corner.column, cursor.column, layout->columns, view->columns);
}

static attr_t look_of(char mark, bool is_on_line, bool has_cursor)
{
  int colour = mark == 'X' ? COLOUR_X : COLOUR_O;

  if (mark == '.')
    return has_cursor ? A_REVERSE : A_DIM;
  if (is_on_line)
    colour = COLOUR_LINE;
  return A_BOLD | COLOR_PAIR(colour) | (has_cursor ? A_REVERSE : A_NORMAL);
}

static void draw_cell(const View *view, Cell cell, Cell cursor, int y, int x)
{
  unsigned number = view_move_at(view, cell);
  bool is_on_line = view_on_line(view, cell);
  bool has_cursor = cell.row == cursor.row && cell.column == cursor.column && !view_is_over(view);
  const char *brackets = picture_brackets(is_on_line, number > 0 && number == view->moves->len);
  char mark = '.';

  if (number > 0)
    mark = view_mark(number);
  attrset(look_of(mark, is_on_line, has_cursor));
  mvprintw(y, x, "%c%c%c", brackets[0], mark, brackets[1]);
  attrset(A_NORMAL);
}

static void draw_board(const ScreenLayout *layout, const View *view, Cell cursor)
{
  char name[CELL_NAME_SIZE];

  for (unsigned c = 0; c < layout->columns; c++)
    mvprintw(TOP - 1, (int) (LEFT + c * layout->cell_width), "%2s",
             cell_column_name(layout->corner.column + c, name));
  for (unsigned r = 0; r < layout->rows; r++) {
    int y = (int) (TOP + r * layout->cell_height);

    mvprintw(y, 0, "%3u", layout->corner.row + r + 1);
    for (unsigned c = 0; c < layout->columns; c++) {
      Cell cell = {layout->corner.row + r, layout->corner.column + c};

      draw_cell(view, cell, cursor, y, (int) (LEFT + c * layout->cell_width));
    }
  }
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
  below = (int) (TOP + layout->rows * layout->cell_height);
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

bool screen_layout_find_cell(const ScreenLayout *layout, int y, int x, Cell *cell)
{
  unsigned row, column, half_gap;

  g_assert(layout->cell_width >= MARK_WIDTH && layout->cell_height > 0);
  if (y < TOP || x < LEFT)
    return false;
  half_gap = (layout->cell_width - MARK_WIDTH) / 2;
  row = (unsigned) (y - TOP) / layout->cell_height;
  column = ((unsigned) (x - LEFT) + half_gap) / layout->cell_width;
  if (row >= layout->rows || column >= layout->columns)
    return false;
  *cell = (Cell){layout->corner.row + row, layout->corner.column + column};
  return true;
}
