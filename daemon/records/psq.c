#include "records/psq.h"

#include "base/error.h"
#include "base/text.h"
#include "records/variants.h"

#define MAX_LINES (2 * OXO_MAX_MOVES)

/* The numbers in a heading, and in a move. */
enum {
  COLUMNS,
  ROWS,
  POINT_X,
  POINT_Y,
  FIRST_MOVER,
  N_IN_HEADING,
};
enum {
  COLUMN,
  ROW,
  TIME,
  N_IN_MOVE,
};

typedef struct {
  unsigned number;
  char *text;
} Line;

/* Reads up to `most` numbers with any of `between` between them. Returns how many; or 0 if the
 * text holds anything else. */
static unsigned read_numbers(const char *text, const char *between, int64_t *numbers, unsigned most)
{
  unsigned n = 0;

  for (char *end; n < most; n++) {
    numbers[n] = g_ascii_strtoll(text, &end, 10);
    if (end == text)
      break;
    text = end + strspn(end, " \t");
    if (*text != '\0' && strchr(between, *text) != NULL)
      text++;
  }
  return text[strspn(text, " \t")] == '\0' ? n : 0;
}

/* These two need only the first two numbers, and leave those that are missing alone. */

static bool read_heading(const char *text, int64_t numbers[N_IN_HEADING])
{
  if (g_ascii_strncasecmp(text, OXO_PSQ_HEADING, strlen(OXO_PSQ_HEADING)) != 0)
    return false;
  return read_numbers(text + strlen(OXO_PSQ_HEADING), "xX,:", numbers, N_IN_HEADING) > ROWS;
}

static bool read_move(const char *text, int64_t numbers[N_IN_MOVE])
{
  if (strchr(text, ',') == NULL)
    return false;
  return read_numbers(text, ",", numbers, N_IN_MOVE) > ROW;
}

static bool is_heading(const char *text)
{
  int64_t numbers[N_IN_HEADING];

  return read_heading(text, numbers);
}

static bool is_move(const char *text)
{
  int64_t numbers[N_IN_MOVE];

  return read_move(text, numbers);
}

static bool is_status(const char *text)
{
  int64_t number;

  return read_numbers(text, "", &number, 1) == 1;
}

static bool is_comment(const char *text)
{
  return *text == '#' || *text == ';' || g_str_has_prefix(text, "//");
}

/* The modifiers, if this is a line such as "1,Renju"; else NULL. */
static const char *as_rules(const char *text)
{
  const char *comma = text + strspn(text, G_CSET_DIGITS " ");
  const char *name;

  if (comma == text || *comma != ',')
    return NULL;
  name = comma + 1 + strspn(comma + 1, " ");
  return g_ascii_isalpha(*name) ? oxo_variant_modifiers(name) : NULL;
}

/* What follows a game's moves. */
typedef struct {
  size_t start;   /* the index of its first line */
  bool has_names; /* they are its first two lines */
  const char *modifiers;
} Trailer;

/* A name may look like anything, even a move. Before a status, two lines are names unless both look
 * like moves. With no status they are names only if neither does. */
static bool are_names(const Line *two, bool before_status)
{
  if (before_status)
    return !is_move(two[0].text) || !is_move(two[1].text);
  return !is_move(two[0].text) && !is_move(two[1].text);
}

/* It works back from the last line, since only its place tells a name from anything else. The first
 * line is the heading. */
static Trailer find_trailer(const Line *lines, size_t n)
{
  Trailer trailer = {.modifiers = ""};
  bool has_status;

  while (n > 1 && is_comment(lines[n - 1].text))
    n--;
  if (n > 1 && as_rules(lines[n - 1].text) != NULL) {
    trailer.modifiers = as_rules(lines[n - 1].text);
    n--;
  }
  has_status = n > 1 && is_status(lines[n - 1].text);
  if (has_status)
    n--;
  trailer.has_names = n > 2 && are_names(&lines[n - 2], has_status);
  trailer.start = trailer.has_names ? n - 2 : n;
  return trailer;
}

static bool play_line(OxoDraft *draft, const Line *line, GError **error)
{
  int64_t move[N_IN_MOVE] = {0};

  draft->line = line->number;
  if (read_move(line->text, move))
    return oxo_draft_play(draft, MAX(move[ROW], 0) - 1, MAX(move[COLUMN], 0) - 1,
                          (uint64_t) MAX(move[TIME], 0), error);
  if (!is_comment(line->text))
    return OXO_THROW(error, INVALID_ARGS, "'%s' is not a move: write column,row,milliseconds",
                     OXO_EXCERPT(line->text));
  return true;
}

static bool read_name(OxoDraft *draft, const Line *line, OxoMark mark, GError **error)
{
  draft->line = line->number;
  return oxo_draft_set_name(draft, mark, line->text, error);
}

static bool read_game(OxoDraft *draft, const Line *lines, size_t n_lines, GError **error)
{
  Trailer trailer = find_trailer(lines, n_lines);
  int64_t heading[N_IN_HEADING] = {0};
  g_autofree char *rules = NULL;

  read_heading(lines[0].text, heading);
  rules = g_strdup_printf("%" G_GINT64_FORMAT "x%" G_GINT64_FORMAT ",k=5%s", heading[COLUMNS],
                          heading[ROWS], trailer.modifiers);
  draft->line = lines[0].number;
  if (!oxo_draft_begin(draft, rules, true, error))
    return false;

  for (size_t i = 1; i < trailer.start; i++)
    if (!play_line(draft, &lines[i], error))
      return false;
  if (trailer.has_names) {
    OxoMark first = heading[FIRST_MOVER] == 0 ? OXO_MARK_X : OXO_MARK_O;

    if (!read_name(draft, &lines[trailer.start], first, error))
      return false;
    if (!read_name(draft, &lines[trailer.start + 1], oxo_opponent(first), error))
      return false;
  }
  return oxo_draft_end(draft, error);
}

/* Reads the game whose lines have been gathered, if there is one, and empties the array. */
static bool finish_game(OxoDraft *draft, GArray *lines, GError **error)
{
  if (lines->len == 0)
    return true;
  if (!read_game(draft, &g_array_index(lines, Line, 0), lines->len, error))
    return false;
  g_array_set_size(lines, 0);
  return true;
}

/* A game runs from a heading to the next. Empty lines are skipped, and so is a title before it. */
bool oxo_psq_read(OxoDraft *draft, const char *text, GError **error)
{
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
  g_autofree char *copy = g_strdup(text);
  char *rest = copy;

  for (unsigned number = 1; rest != NULL; number++) {
    Line line = {.number = number, .text = strsep(&rest, "\n")};
    bool heading;

    g_strstrip(line.text);
    heading = is_heading(line.text);
    if (heading) {
      if (!finish_game(draft, lines, error))
        return false;
    }

    draft->line = number;
    if (lines->len > MAX_LINES)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A game may have at most %d lines", MAX_LINES);
    if (lines->len == 0 && is_move(line.text))
      return OXO_THROW(error, INVALID_ARGS,
                       "Moves need a heading before them, such as 'Piskvorky 15x15, 11:11, 0'");
    if (heading || (lines->len > 0 && *line.text != '\0'))
      g_array_append_val(lines, line);
  }
  return finish_game(draft, lines, error);
}

/* PSQ has no quoting, so some names would be read back as something else. */
static bool holds_name(const char *name)
{
  return !is_heading(name) && !is_move(name) && *name != ' ' && !g_str_has_suffix(name, " ");
}

bool oxo_psq_write(GString *out, const OxoRecord *record, GError **error)
{
  const OxoRules *rules = record->rules;
  const char *variant = oxo_variant_name(rules);

  if (variant == NULL)
    return OXO_THROW(error, UNSUPPORTED, "PSQ holds only five in a row, not %s: export it as %s",
                     record->rules_name, oxo_rules_use_plugin(rules) ? "json" : "sgf or json");
  if (!holds_name(record->x) || !holds_name(record->o))
    return OXO_THROW(error, UNSUPPORTED, "PSQ cannot hold the name '%s': export it as sgf or json",
                     holds_name(record->x) ? record->o : record->x);
  g_string_append_printf(out, OXO_PSQ_HEADING " %ux%u, 11:11, 0\r\n", rules->columns, rules->rows);
  for (unsigned i = 0; i < record->n_moves; i++)
    g_string_append_printf(out, "%u,%u,%u\r\n", record->moves[i] % rules->columns + 1,
                           record->moves[i] / rules->columns + 1,
                           record->times != NULL ? record->times[i] : 0);
  g_string_append_printf(out, "%s\r\n%s\r\n-1\r\n1,%s\r\n",
                         *record->x != '\0' ? record->x : "Black",
                         *record->o != '\0' ? record->o : "White", variant);
  return true;
}
