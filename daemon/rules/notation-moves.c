/* The one reader of moves as people type and paste them.
 *
 * A text is either cells and columns, perhaps with move numbers, or offsets from the centre. Each
 * move is played as it is read, since where a dropped mark lands depends on those before it. */
#include "rules/notation.h"

#include "base/error.h"
#include "base/text.h"

#define LETTERS 26
#define MAX_LETTERS 2
#define MAX_DIGITS 3
#define MAX_ONE_DIGIT 9
#define SEPARATORS " \t\r\n,;|\"'[]"
#define AFTER_MOVE_NUMBER ".):"

typedef struct {
  OxoGame *game;
  const char *next;
  OxoPointFunc play;
  void *data;
  bool has_column_numbers; /* it has gravity, and no letter */
} Reader;

/* With those of word processors, and of Chinese and Japanese keyboards. */
static const char *skip_separators(const char *text)
{
  for (text += strspn(text, SEPARATORS); (*text & 0x80) != 0; text += strspn(text, SEPARATORS)) {
    gunichar c = g_utf8_get_char_validated(text, -1);

    if (!g_unichar_isspace(c) && c != u'，' && c != u'、' && c != u'；' && c != u'→')
      break;
    text = g_utf8_next_char(text);
  }
  return text;
}

static unsigned next_number(const Reader *reader)
{
  return oxo_game_n_moves(reader->game) + 1;
}

static bool has_gravity(const OxoGame *game)
{
  return (oxo_game_rules(game)->flags & OXO_RULE_GRAVITY) != 0;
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

/* `column` counts from 1. */
static bool drop(Reader *reader, unsigned column, GError **error)
{
  unsigned columns = oxo_game_rules(reader->game)->columns;
  OxoMove move;

  if (!oxo_game_check_drop(reader->game, column - 1, &move, error)) {
    g_prefix_error(error, "Move %u: ", next_number(reader));
    return false;
  }
  return reader->play(reader->data, move / columns, move % columns, error);
}

static bool refuse_word(const Reader *reader, GError **error)
{
  g_autofree char *word = g_strndup(reader->next, strcspn(reader->next, SEPARATORS));

  return OXO_THROW(
      error, INVALID_ARGS,
      "Move %u: '%s' is no cell: write its column's letter and its row from 1, as in b3",
      next_number(reader), OXO_EXCERPT(word));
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

static bool is_well_formed(const Cell *cell, const OxoGame *game)
{
  if (cell->letters == 0 || cell->letters > MAX_LETTERS || cell->digits > MAX_DIGITS)
    return false;
  return cell->digits == 0 ? has_gravity(game) : cell->row > 0;
}

bool oxo_cell_parse(const char *text, unsigned *row, unsigned *column, GError **error)
{
  const char *start = skip_separators(text);
  Cell cell = read_cell(start);
  bool is_one_word = *skip_separators(start + cell.letters + cell.digits) == '\0';

  if (!is_one_word || cell.letters > MAX_LETTERS || cell.digits > MAX_DIGITS ||
      (cell.digits > 0 ? cell.row : cell.column) == 0)
    return OXO_THROW(error, INVALID_ARGS,
                     "'%s' is no move: give a cell such as b2, or with gravity a column",
                     OXO_EXCERPT(text));
  *column = (cell.letters > 0 ? cell.column : cell.row) - 1;
  *row = cell.letters > 0 && cell.digits > 0 ? cell.row - 1 : OXO_NO_ROW;
  return true;
}

/* Whether the letters at `text` are columns that run together, as in "ddec". */
static bool are_column_letters(const OxoGame *game, const char *text)
{
  unsigned columns = oxo_game_rules(game)->columns;

  if (!has_gravity(game) || columns > LETTERS)
    return false;
  for (; g_ascii_isalpha(*text); text++)
    if ((unsigned) (g_ascii_tolower(*text) - 'a') >= columns)
      return false;
  return true;
}

static bool play_cell(Reader *reader, GError **error)
{
  Cell cell = read_cell(reader->next);

  if (cell.letters > 1 && are_column_letters(reader->game, reader->next)) {
    while (g_ascii_isalpha(reader->next[1])) {
      if (!drop(reader, (unsigned) (g_ascii_tolower(*reader->next) - 'a' + 1), error))
        return false;
      reader->next++;
    }
    cell = read_cell(reader->next);
  }
  if (!is_well_formed(&cell, reader->game))
    return refuse_word(reader, error);

  reader->next += cell.letters + cell.digits;
  if (reader->next[0] == '-' && g_ascii_isalpha(reader->next[1])) /* as in "h8-i9" */
    reader->next++;
  if (cell.digits == 0)
    return drop(reader, cell.column, error);
  return reader->play(reader->data, cell.row - 1, cell.column - 1, error);
}

/* Digits run together, as in "4453", only if every column's number is one digit. */
static bool play_column_numbers(Reader *reader, GError **error)
{
  unsigned columns = oxo_game_rules(reader->game)->columns;

  while (g_ascii_isdigit(*reader->next)) {
    size_t length = columns <= MAX_ONE_DIGIT ? 1 : strspn(reader->next, G_CSET_DIGITS);
    unsigned column = length == 1 ? (unsigned) (*reader->next - '0') : read_cell(reader->next).row;

    if (column == 0 || column > columns)
      return OXO_THROW(error, OFF_BOARD, "Move %u: there is no column %.*s: they go from 1 to %u",
                       next_number(reader), (int) MIN(length, OXO_EXCERPT_SIZE), reader->next,
                       columns);
    reader->next += length;
    if (!drop(reader, column, error))
      return false;
  }
  if (reader->next[0] == '-' && g_ascii_isdigit(reader->next[1])) /* as in "4-4-5" */
    reader->next++;
  return true;
}

/* A number counts either the moves or the pairs of them. Any other shows that some are missing. A
 * plugin's game may have turns of any length, so there it is not checked. */
static bool check_move_number(const Reader *reader, uint64_t number, GError **error)
{
  unsigned played = oxo_game_n_moves(reader->game);

  if (number == played + 1 || number == played / 2 + 1 ||
      oxo_rules_use_plugin(oxo_game_rules(reader->game)))
    return true;
  return OXO_THROW(error, INVALID_ARGS,
                   "Move %u is numbered %" G_GUINT64_FORMAT ": some are missing, or out of order",
                   played + 1, number);
}

/* Digits are a move's number, or under gravity they may be columns. */
static bool read_digits(Reader *reader, GError **error)
{
  char *end;
  uint64_t number = g_ascii_strtoull(reader->next, &end, 10);
  size_t n_marks = strspn(end, AFTER_MOVE_NUMBER);

  if (n_marks == 0 && reader->has_column_numbers)
    return play_column_numbers(reader, error);
  if (n_marks == 0 && !g_ascii_isalpha(*skip_separators(end)))
    return refuse_word(reader, error);
  reader->next = end + n_marks;
  return check_move_number(reader, number, error);
}

static bool play_cells(Reader *reader, GError **error)
{
  reader->has_column_numbers =
      has_gravity(reader->game) && strpbrk(reader->next, G_CSET_a_2_z G_CSET_A_2_Z) == NULL;
  for (;;) {
    bool was_read;

    reader->next = skip_separators(reader->next);
    if (*reader->next == '\0')
      return true;
    was_read =
        g_ascii_isdigit(*reader->next) ? read_digits(reader, error) : play_cell(reader, error);
    if (!was_read)
      return false;
  }
}

/* Reads a number and steps past it. A huge one is cut to a size that is still off the board. */
static bool read_offset(Reader *reader, int64_t *offset)
{
  const char *start = skip_separators(reader->next);
  char *end;
  int64_t value = g_ascii_strtoll(start, &end, 10);

  *offset = CLAMP(value, -OXO_MAX_CELLS, OXO_MAX_CELLS);
  reader->next = end;
  return end != start && (*end == '\0' || skip_separators(end) != end);
}

static bool play_offsets(Reader *reader, GError **error)
{
  const OxoRules *rules = oxo_game_rules(reader->game);

  while (*skip_separators(reader->next) != '\0') {
    int64_t x, y;

    if (!read_offset(reader, &x) || !read_offset(reader, &y))
      return OXO_THROW(error, INVALID_ARGS,
                       "Move %u is not two offsets from the centre, such as 1,-2",
                       next_number(reader));
    if (!reader->play(reader->data, y + rules->rows / 2, x + rules->columns / 2, error))
      return false;
  }
  return true;
}

/* Under gravity numbers are columns, unless one of them is 0 or has a sign. */
static bool is_offsets(const OxoGame *game, const char *text)
{
  const char *word = skip_separators(text);
  char *end;

  if (!g_ascii_isdigit(*word) && *word != '-' && *word != '+')
    return false;
  if (!has_gravity(game)) {
    g_ascii_strtoll(word, &end, 10);
    return strspn(end, AFTER_MOVE_NUMBER) == 0 && !g_ascii_isalpha(*skip_separators(end));
  }
  for (; g_ascii_isdigit(*word); word = skip_separators(end))
    if (g_ascii_strtoull(word, &end, 10) == 0)
      return true;
  return (*word == '-' || *word == '+') && (word == text || !g_ascii_isdigit(word[-1]));
}

bool oxo_moves_read(OxoGame *game, const char *text, OxoPointFunc play, void *data, GError **error)
{
  Reader reader = {.game = game, .next = text, .play = play, .data = data};

  return is_offsets(game, text) ? play_offsets(&reader, error) : play_cells(&reader, error);
}

static bool play_on_game(void *game, int64_t row, int64_t column, GError **error)
{
  return oxo_point_play(game, row, column, error);
}

bool oxo_moves_play(OxoGame *game, const char *text, GError **error)
{
  return oxo_moves_read(game, text, play_on_game, game, error);
}

/* Under gravity, "1,2" could be one offset or two columns. Stored matches have such openings, and
 * in those it is an offset. */
static bool play_opening(OxoGame *game, const char *text, GError **error)
{
  Reader reader = {.game = game, .next = text, .play = play_on_game, .data = game};

  oxo_game_reset(game);
  if (has_gravity(game)) {
    if (play_offsets(&reader, NULL))
      return true;
    oxo_game_reset(game);
  }
  return oxo_moves_play(game, text, error);
}

bool oxo_opening_play(OxoGame *game, const char *text, GError **error)
{
  if (!play_opening(game, text, error))
    return false;
  if (!oxo_game_check_sound(game, error))
    return false;
  if (oxo_game_is_over(game))
    return OXO_THROW(error, INVALID_ARGS, "Move %u ends the game: stop before it",
                     oxo_game_n_moves(game));
  return true;
}
