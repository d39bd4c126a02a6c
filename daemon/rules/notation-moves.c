/* Reading moves from text. Each is played as it is read, since where a dropped mark lands, and
 * whether a move is legal, depend on those before it. */
#include "rules/notation.h"

#include "base/error.h"
#include "base/text.h"

#define LETTERS 26
#define MAX_LETTERS 2
#define MAX_DIGITS 3
#define SEPARATORS " \t\r\n,;"

static const char *skip_separators(const char *text)
{
  return text + strspn(text, SEPARATORS);
}

bool oxo_point_play(OxoGame *game, int64_t row, int64_t column, GError **error)
{
  OxoMove move;

  if (row < 0 || column < 0 || row > G_MAXINT || column > G_MAXINT)
    return OXO_THROW(error, OFF_BOARD, "Move %u is off the %ux%u board", oxo_game_n_moves(game) + 1,
                     oxo_game_rules(game)->columns, oxo_game_rules(game)->rows);
  if (!oxo_game_check(game, (unsigned) row, (unsigned) column, &move, error)) {
    g_prefix_error(error, "Move %u: ", oxo_game_n_moves(game) + 1);
    return false;
  }
  return oxo_game_play(game, move);
}

static bool play_drop(OxoGame *game, unsigned column, GError **error)
{
  OxoMove move;

  if (!oxo_game_check_drop(game, column, &move, error)) {
    g_prefix_error(error, "Move %u: ", oxo_game_n_moves(game) + 1);
    return false;
  }
  return oxo_game_play(game, move);
}

/* A cell as it was written. Its column and row count from 1. */
typedef struct {
  unsigned column, row;
  unsigned letters, digits;
} Cell;

/* It reads one more letter or digit than is allowed, so that too many can be told from enough. */
static Cell read_cell(const char *text)
{
  Cell cell = {0};

  for (; g_ascii_isalpha(*text) && cell.letters <= MAX_LETTERS; text++, cell.letters++)
    cell.column = cell.column * LETTERS + (unsigned) (g_ascii_tolower(*text) - 'a' + 1);
  for (; g_ascii_isdigit(*text) && cell.digits <= MAX_DIGITS; text++, cell.digits++)
    cell.row = cell.row * 10 + (unsigned) (*text - '0');
  return cell;
}

static bool is_well_formed(const Cell *cell, const OxoRules *rules)
{
  if (cell->letters == 0 || cell->letters > MAX_LETTERS || cell->digits > MAX_DIGITS)
    return false;
  if (cell->digits == 0)
    return (rules->flags & OXO_RULE_GRAVITY) != 0;
  return cell->row > 0;
}

/* Plays the cell that starts at `*cursor`, and steps past it. */
static bool play_cell(OxoGame *game, const char **cursor, GError **error)
{
  Cell cell = read_cell(*cursor);

  if (!is_well_formed(&cell, oxo_game_rules(game))) {
    g_autofree char *word = g_strndup(*cursor, strcspn(*cursor, SEPARATORS));

    return OXO_THROW(
        error, INVALID_ARGS,
        "Move %u: '%s' is no cell: write its column's letter and its row from 1, as in b3",
        oxo_game_n_moves(game) + 1, OXO_EXCERPT(word));
  }
  *cursor += cell.letters + cell.digits;
  if (cell.digits == 0)
    return play_drop(game, cell.column - 1, error);
  return oxo_point_play(game, cell.row - 1, cell.column - 1, error);
}

bool oxo_moves_play(OxoGame *game, const char *text, GError **error)
{
  for (text = skip_separators(text); *text != '\0'; text = skip_separators(text))
    if (!play_cell(game, &text, error))
      return false;
  return true;
}

/* Reads a number and steps past it. A huge one is cut to a size that is still off the board. */
static bool read_offset(const char **cursor, int64_t *offset)
{
  const char *start = skip_separators(*cursor);
  char *end;
  int64_t value = g_ascii_strtoll(start, &end, 10);

  *offset = CLAMP(value, -OXO_MAX_CELLS, OXO_MAX_CELLS);
  *cursor = end;
  return end != start && (*end == '\0' || strchr(SEPARATORS, *end) != NULL);
}

static bool read_offsets(const char **cursor, int64_t *x, int64_t *y)
{
  if (!read_offset(cursor, x))
    return false;
  return read_offset(cursor, y);
}

static bool play_offsets(OxoGame *game, const char *text, GError **error)
{
  while (*skip_separators(text) != '\0') {
    int64_t x, y;

    if (!read_offsets(&text, &x, &y))
      return OXO_THROW(error, INVALID_ARGS,
                       "Move %u is not two offsets from the centre, such as 1,-2",
                       oxo_game_n_moves(game) + 1);
    if (!oxo_point_play(game, y + oxo_game_rules(game)->rows / 2,
                        x + oxo_game_rules(game)->columns / 2, error))
      return false;
  }
  return true;
}

static bool play_cells_or_offsets(OxoGame *game, const char *text, GError **error)
{
  char first = *skip_separators(text);

  if (g_ascii_isdigit(first) || first == '-' || first == '+')
    return play_offsets(game, text, error);
  return oxo_moves_play(game, text, error);
}

bool oxo_opening_play(OxoGame *game, const char *text, GError **error)
{
  oxo_game_reset(game);
  if (!play_cells_or_offsets(game, text, error))
    return false;
  if (!oxo_game_check_sound(game, error))
    return false;
  if (oxo_game_is_over(game))
    return OXO_THROW(error, INVALID_ARGS, "Move %u ends the game: stop before it",
                     oxo_game_n_moves(game));
  return true;
}
