/* Reading moves from text. Each is played as it is read, since where a dropped mark lands, and
 * whether a move is legal, depend on those before it. */
#include "rules/notation.h"

#include "base/error.h"
#include "base/text.h"

#define LETTERS 26
#define SEPARATORS " \t\r\n,;"

bool oxo_point_play(OxoGame *game, int64_t row, int64_t column, GError **error)
{
  OxoMove move;

  if (row < 0 || column < 0 || row > G_MAXINT || column > G_MAXINT)
    return OXO_THROW(error, OFF_BOARD, "Move %u is off the %ux%u board", game->n_moves + 1,
                     game->rules.columns, game->rules.rows);
  if (!oxo_game_check(game, (unsigned) row, (unsigned) column, &move, error)) {
    g_prefix_error(error, "Move %u: ", game->n_moves + 1);
    return false;
  }
  return oxo_game_play(game, move);
}

/* Plays the cell that starts at `*cursor`, and steps past it. */
static bool play_cell(OxoGame *game, const char **cursor, GError **error)
{
  const char *start = *cursor, *p = start;
  unsigned column = 0, row = 0, letters = 0, digits = 0;
  OxoMove move;

  for (; g_ascii_isalpha(*p) && letters < 3; p++, letters++)
    column = column * LETTERS + (unsigned) (g_ascii_tolower(*p) - 'a' + 1);
  for (; g_ascii_isdigit(*p) && digits < 4; p++, digits++)
    row = row * 10 + (unsigned) (*p - '0');
  *cursor = p;

  if (letters == 0 || letters > 2 || digits > 3 ||
      (row == 0 && (digits > 0 || (game->rules.flags & OXO_RULE_GRAVITY) == 0))) {
    g_autofree char *word = g_strndup(start, strcspn(start, SEPARATORS));

    return OXO_THROW(
        error, INVALID_ARGS,
        "Move %u: '%s' is no cell: write its column's letter and its row from 1, as in b3",
        game->n_moves + 1, OXO_EXCERPT(word));
  }
  if (digits > 0)
    return oxo_point_play(game, row - 1, column - 1, error);

  if (!oxo_game_check_drop(game, column - 1, &move, error)) {
    g_prefix_error(error, "Move %u: ", game->n_moves + 1);
    return false;
  }
  return oxo_game_play(game, move);
}

bool oxo_moves_play(OxoGame *game, const char *text, GError **error)
{
  while (*(text += strspn(text, SEPARATORS)) != '\0')
    if (!play_cell(game, &text, error))
      return false;
  return true;
}

static bool read_offset(const char **cursor, int64_t *offset)
{
  const char *start = *cursor + strspn(*cursor, SEPARATORS);
  char *end;
  int64_t value = g_ascii_strtoll(start, &end, 10);

  *offset = CLAMP(value, -OXO_MAX_CELLS, OXO_MAX_CELLS);
  *cursor = end;
  return end != start && (*end == '\0' || strchr(SEPARATORS, *end) != NULL);
}

static bool play_offsets(OxoGame *game, const char *text, GError **error)
{
  while (text[strspn(text, SEPARATORS)] != '\0') {
    int64_t x, y;

    if (!read_offset(&text, &x) || !read_offset(&text, &y))
      return OXO_THROW(error, INVALID_ARGS,
                       "Move %u is not two offsets from the centre, such as 1,-2",
                       game->n_moves + 1);
    if (!oxo_point_play(game, y + game->rules.rows / 2, x + game->rules.columns / 2, error))
      return false;
  }
  return true;
}

bool oxo_opening_play(OxoGame *game, const char *text, GError **error)
{
  char first = text[strspn(text, SEPARATORS)];
  bool offsets = g_ascii_isdigit(first) || first == '-' || first == '+';

  oxo_game_reset(game);
  if (!(offsets ? play_offsets(game, text, error) : oxo_moves_play(game, text, error)))
    return false;
  if (oxo_outcome_is_final(&game->outcome))
    return OXO_THROW(error, INVALID_ARGS, "Move %u ends the game: stop before it", game->n_moves);
  return true;
}
