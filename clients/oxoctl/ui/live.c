/* The standings and each game are a panel: some lines of one width. Panels are laid side by side,
 * in as many bands as the terminal has room for. */
#include "oxoctl/ui/live.h"

#include "common/dict.h"
#include "common/position.h"
#include "common/score.h"
#include "common/text.h"
#include "oxoctl/moves.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/style.h"

#define OTHER_SCREEN "\033[?1049h"
#define USUAL_SCREEN "\033[?1049l"
#define GO_HOME "\033[H"
#define ERASE_REST_OF_LINE "\033[K"
#define ERASE_BELOW "\033[J"

#define GAP 3
#define MIN_NAME_WIDTH 12
#define MAX_NAME_WIDTH 32
#define FIGURES_WIDTH 24 /* of the standings, besides the names */
#define MIN_GAME_WIDTH 30
#define GAME_HEADING_LINES 3
#define SCREEN_LINES 3 /* that are no panel's: the heading, a blank and the last */
#define PLAIN_HEIGHT 200

typedef struct {
  int width;
  GPtrArray *lines; /* each as wide as that, though it may hold escape sequences */
} Panel;

static void panel_clear(void *panel)
{
  g_ptr_array_unref(((Panel *) panel)->lines);
}

static Panel panel_new(int width)
{
  return (Panel){.width = width, .lines = g_ptr_array_new_with_free_func(g_free)};
}

static bool is_terminal(void)
{
  return style_is_smart_terminal(stderr);
}

void live_begin(void)
{
  if (is_terminal())
    (void) fputs(OTHER_SCREEN, stderr);
}

void live_end(void)
{
  if (is_terminal())
    (void) fputs(USUAL_SCREEN, stderr);
}

/* Appends any text, made printable and just so wide. */
static void append_fitted(GString *line, const char *text, int width)
{
  g_autofree char *printable = g_strdelimit(text_printable(text), "\n\t", ' ');
  g_autofree char *cut = style_cut_to_width(printable, width);

  g_string_append_printf(line, "%s%*s", cut, MAX(width - style_width_of(cut), 0), "");
}

static void append_mark(GString *line, char mark, bool is_last_move)
{
  const char *style = STYLE_FAINT;

  if (mark == 'X')
    style = is_last_move ? STYLE_REVERSE_BLUE : STYLE_BOLD_BLUE;
  else if (mark == 'O')
    style = is_last_move ? STYLE_REVERSE_RED : STYLE_BOLD_RED;

  if (is_terminal() && style_wants_colour())
    g_string_append_printf(line, "\033[%sm%c\033[m", style, mark);
  else
    g_string_append_c(line, mark);
}

static void add_line(Panel *panel, GString *line)
{
  g_ptr_array_add(panel->lines, g_string_free(line, FALSE));
}

static void add_standing(Panel *panel, const char *name, const char *elo, const char *bar,
                         const char *score)
{
  GString *line = g_string_new(NULL);

  append_fitted(line, name, panel->width - FIGURES_WIDTH);
  g_string_append_printf(line, " %8s %*s%s %7s", elo, MAX(6 - style_width_of(bar), 0), "", bar,
                         score);
  add_line(panel, line);
}

static Panel draw_standings(GVariant *summary, int most_width, unsigned height)
{
  g_autoptr(GVariant) standings = g_variant_lookup_value(summary, "standings", NULL);
  int name_width = 0;
  Panel panel;

  EACH (player, standings)
    name_width = MAX(name_width, style_width_of(dict_text(player, "name")));
  name_width = MIN(name_width, CLAMP(most_width - FIGURES_WIDTH, MIN_NAME_WIDTH, MAX_NAME_WIDTH));
  panel = panel_new(name_width + FIGURES_WIDTH);

  add_standing(&panel, "Bot", report_words_elo_heading(standings), "±", "Score %");
  EACH (player, standings) {
    g_autofree char *elo = report_words_elo(player);
    g_autofree char *bar = report_words_elo_error(player);
    g_autofree char *score = report_words_score(player);

    if (panel.lines->len < height)
      add_standing(&panel, dict_text(player, "name"), elo, bar, score);
  }
  return panel;
}

/* Its latest score and depth; and its clock, or if it has none how long it has been thinking. */
static char *describe_side(GVariant *game, const char *mark)
{
  g_autoptr(GVariant) all = g_variant_lookup_value(game, "latest-evaluations", NULL);
  g_autoptr(GVariant) latest = g_variant_lookup_value(all, mark, NULL);
  g_autoptr(GVariant) clocks = g_variant_lookup_value(game, "time-left", NULL);
  g_autofree char *score = latest != NULL ? score_text(latest) : g_strdup("");
  GString *text = g_string_new(NULL);

  if (*score != '\0')
    g_string_append_printf(text, " %s", score);
  if (*score != '\0' && dict_has(latest, "depth"))
    g_string_append_printf(text, "/" U64, dict_count(latest, "depth"));
  if (dict_has(clocks, mark))
    g_string_append_printf(text, " %5.1fs", (double) dict_count(clocks, mark) / 1000);
  else if (g_str_equal(dict_text(game, "turn"), mark))
    g_string_append_printf(text, " %5.1fs", (double) dict_count(game, "thinking") / 1000);
  else
    g_string_append(text, "       ");
  return g_string_free(text, FALSE);
}

static void add_side(Panel *panel, GVariant *game, const char *mark, const char *key)
{
  g_autofree char *figures = describe_side(game, mark);
  int width = panel->width - (int) strlen("X>");
  int figures_width = MIN((int) strlen(figures), width - 1);
  GString *line = g_string_new(NULL);

  append_mark(line, *mark, false);
  g_string_append_c(line, g_str_equal(dict_text(game, "turn"), mark) ? '>' : ' ');
  append_fitted(line, dict_text(game, key), width - figures_width);
  append_fitted(line, figures, figures_width);
  add_line(panel, line);
}

/* Where a stretch of `shown` out of `length` starts, if it is to have `centre` near its middle. */
static unsigned start_around(unsigned centre, unsigned shown, unsigned length)
{
  return MIN(centre - MIN(centre, shown / 2), length - shown);
}

static void add_heading(Panel *panel, GVariant *game, const GArray *moves)
{
  g_autoptr(GString) text = g_string_new(NULL);
  GString *line = g_string_new(NULL);
  char name[CELL_NAME_SIZE];

  g_string_printf(text, "Number " U64, dict_count(game, "number"));
  if (moves->len > 0)
    g_string_append_printf(text, ", move %u: %s", moves->len,
                           cell_name(g_array_index(moves, Cell, moves->len - 1), name));
  append_fitted(line, text->str, panel->width);
  add_line(panel, line);
}

/* A board that is too large is shown around its last move. */
static Panel draw_game(GVariant *game, int most_width, unsigned height)
{
  g_autoptr(GArray) moves = cell_array_parse(dict_text(game, "moves"));
  g_autofree const char **board = NULL;
  Cell size, shown, corner, last;
  Panel panel;

  g_variant_lookup(game, "board", "^a&s", &board);
  size = (Cell){.row = g_strv_length((char **) board), .column = (unsigned) strlen(board[0])};
  shown = (Cell){.row = MIN(size.row, height - GAME_HEADING_LINES),
                 .column = MIN(size.column, (unsigned) most_width / 2)};
  last = moves->len > 0 ? g_array_index(moves, Cell, moves->len - 1)
                        : (Cell){.row = size.row / 2, .column = size.column / 2};
  corner = (Cell){.row = start_around(last.row, shown.row, size.row),
                  .column = start_around(last.column, shown.column, size.column)};

  panel = panel_new(MAX(2 * (int) shown.column, MIN(MIN_GAME_WIDTH, most_width)));
  add_heading(&panel, game, moves);
  add_side(&panel, game, "X", "x");
  add_side(&panel, game, "O", "o");
  for (unsigned row = corner.row; row < corner.row + shown.row; row++) {
    GString *line = g_string_new(NULL);

    for (unsigned column = corner.column; column < corner.column + shown.column; column++) {
      const Cell cell = {row, column};

      append_mark(line, position_mark(board, cell), moves->len > 0 && cell_equal(cell, last));
      g_string_append_c(line, ' ');
    }
    append_fitted(line, "", panel.width - 2 * (int) shown.column);
    add_line(&panel, line);
  }
  return panel;
}

static void end_line(GString *picture)
{
  while (picture->len > 0 && picture->str[picture->len - 1] == ' ')
    g_string_truncate(picture, picture->len - 1);
  g_string_append(picture, is_terminal() ? ERASE_REST_OF_LINE "\n" : "\n");
}

static void append_band(GString *picture, const Panel *panels, unsigned count, unsigned height)
{
  for (unsigned row = 0; row < height; row++) {
    for (const Panel *panel = panels; panel < panels + count; panel++) {
      if (row < panel->lines->len)
        g_string_append_printf(picture, "%s%*s", (const char *) panel->lines->pdata[row], GAP, "");
      else
        append_fitted(picture, "", panel->width + GAP);
    }
    end_line(picture);
  }
}

/* Returns how many of the panels it had room for. */
static unsigned append_panels(GString *picture, const GArray *all, int width, unsigned height)
{
  const Panel *panels = (const Panel *) (void *) all->data;
  unsigned first = 0;

  while (first < all->len) {
    unsigned count = 0, band_height = 0;

    for (int room = width; first + count < all->len; count++) {
      const Panel *panel = &panels[first + count];

      if (count > 0 && panel->width > room)
        break;
      room -= panel->width + GAP;
      band_height = MAX(band_height, panel->lines->len);
    }
    if (band_height + 1 > height)
      break;
    end_line(picture);
    append_band(picture, panels + first, count, band_height);
    height -= band_height + 1;
    first += count;
  }
  return first;
}

void live_draw(const char *heading, GVariant *summary, GVariant *games)
{
  struct winsize size = style_terminal_size(stderr);
  unsigned rows = is_terminal() ? size.ws_row : PLAIN_HEIGHT;
  unsigned height = MAX(rows, SCREEN_LINES + GAME_HEADING_LINES + 1) - SCREEN_LINES;
  int width = MAX(size.ws_col - 1, MIN_NAME_WIDTH + FIGURES_WIDTH);
  g_autoptr(GString) picture = g_string_new(is_terminal() ? GO_HOME : NULL);
  g_autoptr(GArray) panels = g_array_new(FALSE, FALSE, sizeof(Panel));
  Panel standings = draw_standings(summary, width - GAP - MIN_GAME_WIDTH, height);
  int beside = width - standings.width - GAP;
  unsigned n_shown;

  g_array_set_clear_func(panels, panel_clear);
  g_array_append_val(panels, standings);
  EACH (game, games) {
    Panel panel = draw_game(game, beside >= MIN_GAME_WIDTH ? beside : width, height);

    g_array_append_val(panels, panel);
  }

  append_fitted(picture, heading, width);
  end_line(picture);
  n_shown = append_panels(picture, panels, width, height + 1);
  if (n_shown < panels->len)
    g_string_append_printf(picture, "No room for %u more", panels->len - n_shown);
  g_string_append(picture, is_terminal() ? ERASE_BELOW : "\n");
  (void) fputs(picture->str, stderr);
}
