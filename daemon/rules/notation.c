#include "rules/notation.h"

#include "base/error.h"
#include "base/text.h"

#define LETTERS 26
#define SEPARATORS " \t\r\n,;"

static const char *const marks[] = {"", "X", "O", NULL};
static const char *const statuses[] = {"waiting", "in-progress", "won", "draw", "aborted", NULL};
static const char *const reasons[] = {"",         "line",  "board-full", "no-moves",
                                      "resigned", "time",  "memory",     "illegal-move",
                                      "foul",     "crash", "aborted",    NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(reasons) == OXO_N_REASONS + 1);

size_t oxo_cell_name(const OxoRules *rules, OxoMove move, char *name)
{
  unsigned column = move % rules->columns, row = move / rules->columns + 1;
  char digits[OXO_CELL_NAME_SIZE];
  size_t length = 0, n_digits = 0;

  if (column >= LETTERS)
    name[length++] = (char) ('a' + column / LETTERS - 1);
  name[length++] = (char) ('a' + column % LETTERS);
  for (; row > 0; row /= 10)
    digits[n_digits++] = (char) ('0' + row % 10);
  while (n_digits > 0)
    name[length++] = digits[--n_digits];
  name[length] = '\0';
  return length;
}

char *oxo_moves_format(const OxoRules *rules, const OxoMove *moves, unsigned n_moves)
{
  char *text = g_malloc_n(n_moves + 1, OXO_CELL_NAME_SIZE);
  size_t length = 0;

  for (unsigned i = 0; i < n_moves; i++) {
    if (i > 0)
      text[length++] = ' ';
    length += oxo_cell_name(rules, moves[i], text + length);
  }
  text[length] = '\0';
  return text;
}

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

int oxo_move_compare(const void *a, const void *b)
{
  return *(const OxoMove *) a - *(const OxoMove *) b;
}

#define NAME_OF(names, value) ((size_t) (value) < G_N_ELEMENTS(names) - 1 ? (names)[value] : "")

const char *oxo_mark_name(OxoMark mark)
{
  return NAME_OF(marks, mark);
}

const char *oxo_status_name(OxoStatus status)
{
  return NAME_OF(statuses, status);
}

const char *oxo_reason_name(OxoReason reason)
{
  return NAME_OF(reasons, reason);
}

/* The index of a name from `first` on, or -1 with an error that lists them. */
static int find_name(const char *what, const char *const *names, int first, const char *text,
                     GError **error)
{
  g_autofree char *known = NULL;

  for (int i = first; names[i] != NULL; i++)
    if (g_ascii_strcasecmp(text, names[i]) == 0)
      return i;
  known = g_strjoinv(", ", (char **) names + first);
  oxo_error_set(error, OXO_ERROR_INVALID_ARGS, "'%s' is no %s: give one of %s", OXO_EXCERPT(text),
                what, known);
  return -1;
}

bool oxo_mark_parse(const char *text, OxoMark *mark, GError **error)
{
  int found = find_name("mark", marks, OXO_MARK_X, text, error);

  *mark = (OxoMark) MAX(found, 0);
  return found >= 0;
}

bool oxo_status_parse(const char *text, OxoStatus *status, GError **error)
{
  int found = find_name("status", statuses, 0, text, error);

  *status = (OxoStatus) MAX(found, 0);
  return found >= 0;
}

bool oxo_reason_parse(const char *text, OxoReason *reason, GError **error)
{
  int found = find_name("reason", reasons, OXO_REASON_LINE, text, error);

  *reason = (OxoReason) MAX(found, 0);
  return found >= 0;
}
