/* A bracket is a tree that lies on its side. Column 0 has a line for each entrant, and for each
 * missing one whose opponent has a bye. Column N has a line for each tie of round N, on which its
 * winner stands, halfway between the two lines that lead to it. */
#include "oxoctl/report/report-bracket.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/style.h"

#define MAX_COLUMNS 9 /* for 256 players */
#define MAX_LINES 256
#define TEXT_NAME_WIDTH 32

/* In pixels. */
#define COLUMN_WIDTH 200
#define ROW_HEIGHT 19
#define TEXT_INSET 6
#define TEXT_RISE 5
#define TEXT_DROP 15
#define SVG_NAME_WIDTH 22 /* characters */

typedef struct {
  char *name;    /* NULL while it is not known; "" for nobody */
  unsigned seed; /* from 1 */
  char *score;   /* of the tie that leads here, from its winner's side; or NULL */
} Line;

typedef struct {
  unsigned n_columns, n_lines; /* the second is of column 0 */
  Line lines[MAX_COLUMNS][MAX_LINES];
} Bracket;

static void bracket_free(Bracket *bracket)
{
  for (unsigned column = 0; column < bracket->n_columns; column++) {
    for (unsigned i = 0; i < bracket->n_lines >> column; i++) {
      g_free(bracket->lines[column][i].name);
      g_free(bracket->lines[column][i].score);
    }
  }
  g_free(bracket);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bracket, bracket_free)

/* Those who were excluded have no seed. */
static void set_player(Line *line, const Report *report, const char *name)
{
  g_autoptr(GVariant) players = g_variant_lookup_value(report->all, "players", NULL);

  line->name = g_strdup(name);
  EACH (player, players) {
    const char *other = g_variant_get_string(player, NULL);
    g_autoptr(GVariant) excluded = dict_find_named(report->excluded, other);

    line->seed += excluded == NULL;
    if (g_str_equal(other, name))
      break;
  }
}

static void set_tie(Line *line, const Report *report, GVariant *tie)
{
  bool second_won = g_str_equal(dict_text(tie, "winner"), dict_text(tie, "second"));

  if (!dict_has(tie, "winner"))
    return;
  set_player(line, report, dict_text(tie, "winner"));
  if (*dict_text(tie, "second") != '\0')
    line->score =
        g_strdup_printf(U64 "-" U64 "-" U64, dict_count(tie, second_won ? "losses" : "wins"),
                        dict_count(tie, second_won ? "wins" : "losses"), dict_count(tie, "draws"));
}

static Bracket *bracket_new(const Report *report)
{
  Bracket *bracket = g_new0(Bracket, 1);
  unsigned n_ties[MAX_COLUMNS] = {0};

  bracket->n_columns = g_bit_storage(MIN(report->n_players, MAX_LINES) - 1) + 1;
  bracket->n_lines = 1u << (bracket->n_columns - 1);
  EACH (tie, report->rounds) {
    uint64_t round = dict_count(tie, "round");
    size_t index;

    if (round == 0 || round >= bracket->n_columns || n_ties[round] == bracket->n_lines >> round)
      continue;
    index = n_ties[round]++;
    set_tie(&bracket->lines[round][index], report, tie);
    if (round == 1) {
      set_player(&bracket->lines[0][2 * index], report, dict_text(tie, "first"));
      set_player(&bracket->lines[0][2 * index + 1], report, dict_text(tie, "second"));
    }
  }
  return bracket;
}

static unsigned row_of(unsigned column, unsigned index)
{
  return ((2 * index + 1) << column) - 1;
}

/* Between the first column and the last, a player is only its seed, which keeps the text narrow. */
static char *label_in_text(const Bracket *bracket, unsigned column, unsigned index)
{
  const Line *line = &bracket->lines[column][index];
  g_autofree char *name = NULL;

  if (line->name == NULL)
    return g_strdup("");
  if (line->name[0] == '\0')
    return g_strdup("   (bye) ");
  name = style_cut_to_width(line->name, TEXT_NAME_WIDTH);
  if (column == 0)
    return g_strdup_printf("%2u %s ", line->seed, name);
  if (line->score == NULL)
    return g_strdup_printf(" %u ", line->seed);
  if (column + 1 < bracket->n_columns)
    return g_strdup_printf(" %u (%s) ", line->seed, line->score);
  return g_strdup_printf(" %u (%s) %s", line->seed, line->score, name);
}

static int width_in_text(const Bracket *bracket, unsigned column)
{
  int widest = 0;

  for (unsigned i = 0; i < bracket->n_lines >> column; i++) {
    g_autofree char *label = label_in_text(bracket, column, i);

    widest = MAX(widest, style_width_of(label));
  }
  return widest + 1;
}

/* What joins a column's lines to the next column's, in this row. */
static const char *joint_at(unsigned column, unsigned row)
{
  unsigned tie = row >> (column + 2);
  unsigned upper = row_of(column, 2 * tie), lower = row_of(column, 2 * tie + 1);

  if (row == upper || row == lower)
    return row == upper ? "┐" : "┘";
  if (row == row_of(column + 1, tie))
    return "├";
  return row > upper && row < lower ? "│" : " ";
}

static void append_cell(GString *text, const Bracket *bracket, unsigned column, unsigned row)
{
  unsigned index = row >> (column + 1);
  bool has_line = row == row_of(column, index);
  g_autofree char *label = has_line ? label_in_text(bracket, column, index) : g_strdup("");

  g_string_append(text, label);
  if (column + 1 == bracket->n_columns)
    return;
  for (int gap = width_in_text(bracket, column) - style_width_of(label); gap > 0; gap--)
    g_string_append(text, has_line ? "─" : " ");
  g_string_append(text, joint_at(column, row));
}

void report_bracket_print_text(const Report *report, FILE *out)
{
  g_autoptr(Bracket) bracket = NULL;

  if (g_variant_n_children(report->rounds) == 0)
    return;
  bracket = bracket_new(report);
  for (unsigned row = 0; row < 2 * bracket->n_lines - 1; row++) {
    g_autoptr(GString) text = g_string_new(NULL);

    for (unsigned column = 0; column < bracket->n_columns; column++)
      append_cell(text, bracket, column, row);
    print_to(out, "%s\n", g_strchomp(text->str));
  }
  print_to(out, "Each line has a seed, and the wins-losses-draws that brought it there.\n");
}

static unsigned y_of(unsigned column, unsigned index)
{
  return (row_of(column, index) + 1) * ROW_HEIGHT;
}

static void draw_line(const Bracket *bracket, unsigned column, unsigned index, FILE *out)
{
  const Line *line = &bracket->lines[column][index];
  bool is_last = column + 1 == bracket->n_columns;
  bool goes_on = is_last || g_strcmp0(bracket->lines[column + 1][index / 2].name, line->name) == 0;
  unsigned x = column * COLUMN_WIDTH, y = y_of(column, index);
  g_autofree char *name = NULL;

  print_to(out, "<path d='M%u %uh%dV%u'/>", x, y, COLUMN_WIDTH,
           is_last ? y : y_of(column + 1, index / 2));
  if (line->name == NULL)
    return;
  if (line->name[0] == '\0') {
    print_to(out, "<text class='tick' x='%u' y='%u'>bye</text>\n", x + TEXT_INSET, y - TEXT_RISE);
    return;
  }
  name = style_cut_to_width(line->name, SVG_NAME_WIDTH);
  print_markup(out, "<text class='%s' x='%u' y='%u'><title>%s</title>%u %s</text>\n",
               goes_on ? "through" : "out", x + TEXT_INSET, y - TEXT_RISE, line->name, line->seed,
               name);
  if (line->score != NULL)
    print_to(out, "<text class='tick' x='%u' y='%u'>%s</text>\n", x + TEXT_INSET, y + TEXT_DROP,
             line->score);
}

void report_bracket_print_svg(const Report *report, FILE *out)
{
  g_autoptr(Bracket) bracket = NULL;
  unsigned width, height;

  if (g_variant_n_children(report->rounds) == 0)
    return;
  bracket = bracket_new(report);
  width = bracket->n_columns * COLUMN_WIDTH;
  height = 2 * bracket->n_lines * ROW_HEIGHT;
  /* It shrinks to fit the page while it can still be read, and then it scrolls. */
  print_to(out,
           "<h2>Bracket</h2>\n<div class='wide'><svg id='bracket' viewBox='0 0 %u %u' "
           "style='max-width: %upx; min-width: %upx' role='img' "
           "aria-label='The bracket, whose ties are listed below'>\n",
           width, height, width, width * 7 / 10);
  for (unsigned column = 0; column < bracket->n_columns; column++)
    for (unsigned i = 0; i < bracket->n_lines >> column; i++)
      draw_line(bracket, column, i, out);
  print_to(out, "</svg></div>\n");
}
