#include "records/move-lists.h"

#include "records/results.h"
#include "records/variants.h"
#include "rules/notation.h"

#define SPACES " \t\f\v"
#define BETWEEN_MOVES SPACES ",;\"\n"
#define CONNECT4_DIGITS "1234567"
#define CONNECT4_LETTERS "abcdefgABCDEFG"
#define TITLE_LETTERS 3
#define MAX_TITLES 20 /* lines that are looked past, to recognise the format */

static const char *next_line(const char *line)
{
  const char *end = strchrnul(line, '\n');

  return *end != '\0' ? end + 1 : end;
}

static bool ends_line(char c)
{
  return c == '\0' || c == '\n' || c == '#';
}

static bool is_blank(const char *line)
{
  line += strspn(line, SPACES);
  return *line == ';' || g_str_has_prefix(line, "//") ||
         ends_line(line[strspn(line, SPACES ",;\"")]);
}

/* Where a line's moves end: before any score, comment or line break. */
static const char *end_of_moves(const char *line)
{
  const char *end = line + strcspn(line, "#\n"), *word;
  char score[sizeof "1/2-1/2"] = "";

  while (end > line && strchr(SPACES, end[-1]) != NULL)
    end--;
  for (word = end; word > line && strchr(SPACES, word[-1]) == NULL;)
    word--;
  if ((size_t) (end - word) < sizeof score)
    memcpy(score, word, (size_t) (end - word));
  return oxo_results_is_score(score) ? word : end;
}

static bool consists_of(const char *line, const char *characters)
{
  for (const char *end = end_of_moves(line); line < end; line++)
    if (strchr(characters, *line) == NULL && strchr(BETWEEN_MOVES, *line) == NULL)
      return false;
  return true;
}

static unsigned count_cells(const char *line)
{
  unsigned count = 0;

  for (const char *p = line; !ends_line(*p); p++)
    count +=
        g_ascii_isalpha(p[0]) && g_ascii_isdigit(p[1]) && (p == line || !g_ascii_isalpha(p[-1]));
  return count;
}

/* Only a game with gravity can be played by columns alone. */
static bool has_only_columns(const char *line)
{
  return consists_of(line, CONNECT4_DIGITS) || consists_of(line, CONNECT4_LETTERS);
}

/* No cell has three letters in a row, and nearly every title has. A line with a cell at its start,
 * or with several, is a game with a mistake in it. */
static bool is_title(const char *line)
{
  const char *start = line + strspn(line, BETWEEN_MOVES G_CSET_DIGITS ".");
  unsigned letters = 0;

  if (has_only_columns(line) || count_cells(line) > 1 ||
      (g_ascii_isalpha(start[0]) && g_ascii_isdigit(start[1])))
    return false;
  for (; !ends_line(*line) && letters < TITLE_LETTERS; line = g_utf8_next_char(line))
    letters = g_unichar_isalpha(g_utf8_get_char(line)) ? letters + 1 : 0;
  return letters == TITLE_LETTERS;
}

bool oxo_move_lists_fit(const char *text)
{
  for (unsigned i = 0; i < MAX_TITLES && *text != '\0'; text = next_line(text)) {
    if (is_blank(text))
      continue;
    if (!is_title(text))
      return has_only_columns(text) || strcspn(text, G_CSET_DIGITS) < strcspn(text, "\n");
    i++;
  }
  return false;
}

/* A cell or a column, and nothing else but a score. */
static bool is_one_move(const char *line)
{
  const char *p = line + strspn(line, SPACES "\"");
  size_t n_letters = strspn(p, G_CSET_a_2_z G_CSET_A_2_Z);
  size_t n_digits = strspn(p + n_letters, G_CSET_DIGITS);

  p += n_letters + n_digits;
  return n_letters <= 1 && n_digits <= 1 + n_letters && n_letters + n_digits > 0 &&
         p + strspn(p, SPACES ",;\"") >= end_of_moves(line);
}

static bool starts_with_later_number(const char *line)
{
  char *end;

  if (!g_ascii_isdigit(*line) || g_ascii_strtoull(line, &end, 10) <= 1)
    return false;
  return (*end != '\0' && strchr(".):", *end) != NULL) ||
         g_ascii_isalpha(end[strspn(end, SPACES ",;")]);
}

/* Comments do not end a game. An empty line does, unless the numbers go on after it. */
static size_t measure(const char *text)
{
  const char *last = text, *end = next_line(text);
  bool is_adjacent = true;

  if (is_blank(text) || is_title(text))
    return (size_t) (end - text);
  for (const char *line = end; *(line += strspn(line, SPACES)) != '\0'; line = next_line(line)) {
    if (*line == '\n' || *line == '#') {
      is_adjacent = is_adjacent && *line == '#';
      continue;
    }
    if (!starts_with_later_number(line) && end_of_moves(line) != line &&
        !(is_adjacent && is_one_move(last) && is_one_move(line)))
      break;
    last = line;
    end = next_line(line);
    is_adjacent = true;
  }
  return (size_t) (end - text);
}

static char *without_comments(const char *text)
{
  GString *moves = g_string_new(NULL);

  for (const char *line = text; *line != '\0'; line = next_line(line)) {
    g_string_append_len(moves, line, (gssize) strcspn(line, "#\n"));
    g_string_append_c(moves, ' ');
  }
  return g_strchomp(g_string_free(moves, FALSE));
}

static bool begin(OxoDraft *draft, const char *text, GError **error)
{
  if (draft->n_begun == 0)
    draft->is_by_columns = has_only_columns(text);
  if (!draft->is_by_columns)
    return oxo_draft_begin_five(draft, NULL, oxo_variants_unsaid, error);
  if (!oxo_draft_begin(draft, "connect4", false, error))
    return false;
  if (draft->given_rules == NULL)
    oxo_draft_note(draft, "Its moves are columns, so it was taken as connect four.");
  return true;
}

/* On a wide board, columns that run together can look like a word. */
static bool is_title_under_rules(OxoDraft *draft, const char *text)
{
  g_autofree char *moves = g_strndup(text, (size_t) (end_of_moves(text) - text));
  bool is_game;

  if (!is_title(text) || draft->given_rules == NULL)
    return is_title(text);
  is_game = oxo_draft_begin(draft, "", false, NULL) && oxo_moves_play(draft->game, moves, NULL);
  draft->n_begun = 0;
  return !is_game;
}

static bool read_piece(OxoDraft *draft, const char *text, GError **error)
{
  g_autofree char *moves = NULL;
  char *last_word;

  if (is_blank(text) || (draft->n_begun == 0 && is_title_under_rules(draft, text)))
    return true;
  if (!begin(draft, text, error))
    return false;

  moves = without_comments(text);
  last_word = moves + strlen(moves);
  while (last_word > moves && strchr(SPACES, last_word[-1]) == NULL)
    last_word--;
  if (oxo_results_is_score(last_word)) {
    oxo_results_claim(draft, last_word);
    *last_word = '\0';
  }
  return oxo_draft_play_typed(draft, moves, error) && oxo_draft_end(draft, error);
}

const OxoReader oxo_move_lists_reader = {.measure = measure, .read = read_piece};
