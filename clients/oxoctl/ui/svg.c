#include "oxoctl/ui/svg.h"

#include "common/dict.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"

/* In pixels. */
#define CELL 36
#define MARGIN 30 /* above and to the left, for the names; half of it on the other sides */
#define STONE_RADIUS (CELL / 2 - 3)
#define BASELINE 5 /* below the middle of a line of text */
#define LABEL_GAP 9

#define BLACK "#222"
#define WHITE "#fff"
#define RED "#e01b24"
#define FIRST_LONG_NUMBER 1000 /* which needs smaller type to fit its stone */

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
    print_to(out, "<text x='%u' y='%u'>%s</text>\n", centre(column), MARGIN - LABEL_GAP,
             cell_column_name(column, name));
  for (unsigned row = 0; row < view->rows; row++)
    print_to(out, "<text x='%u' y='%u'>%u</text>\n", MARGIN / 2, centre(row) + BASELINE, row + 1);
}

static void draw_blocks(const View *view, FILE *out)
{
  if (view->block.row == view->rows && view->block.column == view->columns)
    return;
  print_to(out, "<path stroke='#5e4b28' stroke-width='3' stroke-linecap='square' d='");
  for (unsigned column = 0; column <= view->columns; column += view->block.column)
    print_to(out, "M%u %uv%u", MARGIN + column * CELL, MARGIN, view->rows * CELL);
  for (unsigned row = 0; row <= view->rows; row += view->block.row)
    print_to(out, "M%u %uh%u", MARGIN, MARGIN + row * CELL, view->columns * CELL);
  print_to(out, "'/>\n");
}

/* `number` is that of the last move on its cell; or 0 if there was none. */
static void draw_stone(const View *view, Cell cell, unsigned number, FILE *out)
{
  unsigned x = centre(cell.column), y = centre(cell.row);
  bool is_black = view_mark_at(view, cell) == 'X';
  bool is_on_line = view_on_line(view, cell);

  print_to(out, "<circle cx='%u' cy='%u' r='%u' fill='%s' stroke='%s' stroke-width='%u'/>", x, y,
           STONE_RADIUS, is_black ? BLACK : WHITE, is_on_line ? RED : BLACK, is_on_line ? 3 : 1);
  if (number > 0)
    print_to(out, "<text x='%u' y='%u' fill='%s'%s>%u</text>", x, y + BASELINE,
             is_black ? WHITE : BLACK, number >= FIRST_LONG_NUMBER ? " font-size='10'" : "",
             number);
  print_to(out, "\n");
}

static void draw_stones(const View *view, FILE *out)
{
  g_autofree unsigned *numbers = g_new0(unsigned, (size_t) view->rows * view->columns);

  for (unsigned number = 1; number <= view->moves->len; number++) {
    Cell cell = view_move(view, number);

    numbers[cell.row * view->columns + cell.column] = number;
  }
  for (unsigned row = 0; row < view->rows; row++)
    for (unsigned column = 0; column < view->columns; column++)
      if (view_mark_at(view, (Cell){row, column}) != '.')
        draw_stone(view, (Cell){row, column}, numbers[row * view->columns + column], out);
}

void svg_print_game(const View *view, FILE *out)
{
  g_autofree char *result = describe_result(view->record);
  unsigned width = MARGIN + view->columns * CELL + MARGIN / 2;
  unsigned height = MARGIN + view->rows * CELL + MARGIN / 2;

  print_to(out,
           "<svg xmlns='http://www.w3.org/2000/svg' width='%u' height='%u' viewBox='0 0 %u %u'"
           " font-family='sans-serif' font-size='14' text-anchor='middle' fill='#5e4b28'>\n",
           width, height, width, height);
  print_markup(out, "<title>%s against %s: %s</title>\n", dict_text(view->record, "x"),
               dict_text(view->record, "o"), result);
  print_to(out, "<rect width='100%%' height='100%%' fill='#f3e3bf'/>\n");
  draw_grid(view, out);
  draw_blocks(view, out);
  draw_stones(view, out);
  print_to(out, "</svg>\n");
}
