#include "rules/notation.h"

#include "base/error.h"
#include "base/text.h"

#define LETTERS 26

static const char *const marks[] = {
    [OXO_MARK_NONE] = "",
    [OXO_MARK_X] = "X",
    [OXO_MARK_O] = "O",
    NULL,
};

static const char *const statuses[] = {
    [OXO_STATUS_WAITING] = "waiting", [OXO_STATUS_IN_PROGRESS] = "in-progress",
    [OXO_STATUS_WON] = "won",         [OXO_STATUS_DRAW] = "draw",
    [OXO_STATUS_ABORTED] = "aborted", NULL,
};

static const char *const reasons[] = {
    [OXO_REASON_NONE] = "",
    [OXO_REASON_LINE] = "line",
    [OXO_REASON_BOARD_FULL] = "board-full",
    [OXO_REASON_NO_MOVES] = "no-moves",
    [OXO_REASON_RESIGNED] = "resigned",
    [OXO_REASON_TIME] = "time",
    [OXO_REASON_MEMORY] = "memory",
    [OXO_REASON_ILLEGAL_MOVE] = "illegal-move",
    [OXO_REASON_FOUL] = "foul",
    [OXO_REASON_CRASH] = "crash",
    [OXO_REASON_ABORTED] = "aborted",
    [OXO_REASON_COUNT] = "count",
    [OXO_REASON_MOVE_LIMIT] = "move-limit",
    [OXO_REASON_ADJUDICATED] = "adjudicated",
    NULL,
};
G_STATIC_ASSERT(G_N_ELEMENTS(reasons) == OXO_N_REASONS + 1);

/* Columns go a to z, then aa, ab and so on. An export names every move, so this avoids printf. */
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

char *oxo_marks_format(const uint8_t *movers, unsigned n_moves)
{
  char *text = g_malloc(n_moves + 1);

  for (unsigned i = 0; i < n_moves; i++)
    text[i] = movers[i] == OXO_MARK_X ? 'X' : 'O';
  text[n_moves] = '\0';
  return text;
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
