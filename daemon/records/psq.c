#include "records/psq.h"

#include "base/error.h"
#include "base/text.h"
#include "records/results.h"
#include "records/variants.h"

#define MAX_LINES (2 * OXO_MAX_MOVES)
#define MAX_HEADING 256
#define STATUS_TIMEOUT 15
#define STATUS_ERROR (-2)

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

/* What follows the comma, if this is a line such as "1,Renju"; else NULL. */
static const char *as_tournament(const char *text)
{
  const char *comma = text + strspn(text, G_CSET_DIGITS " -");

  if (comma == text || *comma != ',' || is_move(text))
    return NULL;
  return comma + 1 + strspn(comma + 1, " ");
}

/* What follows a game's moves. */
typedef struct {
  size_t start;       /* the index of its first line */
  bool has_names;     /* they are its first two lines */
  const char *status; /* the lines, or NULL */
  const char *verdict;
} Trailer;

/* A tournament may have any name. But with no status before it, the line could be a player's. */
static bool is_verdict(const Line *line)
{
  const char *tournament = as_tournament(line->text);

  if (tournament == NULL)
    return false;
  return is_status(line[-1].text) ||
         (g_ascii_isalpha(*tournament) && oxo_variants_named(tournament) != NULL);
}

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
  Trailer trailer = {0};

  while (n > 1 && is_comment(lines[n - 1].text))
    n--;
  if (n > 1 && is_verdict(&lines[n - 1]))
    trailer.verdict = lines[--n].text;
  if (n > 1 && is_status(lines[n - 1].text))
    trailer.status = lines[--n].text;
  trailer.has_names = n > 2 && are_names(&lines[n - 2], trailer.status != NULL);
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

static bool begin(OxoDraft *draft, const int64_t *heading, const Trailer *trailer, GError **error)
{
  g_autofree char *size =
      g_strdup_printf("%" G_GINT64_FORMAT "x%" G_GINT64_FORMAT, heading[COLUMNS], heading[ROWS]);
  const char *const *variants =
      trailer->verdict != NULL ? oxo_variants_named(as_tournament(trailer->verdict)) : NULL;

  return oxo_draft_begin_five(draft, size, variants != NULL ? variants : oxo_variants_unsaid,
                              error);
}

/* Whether the verdict ends with oxod's own word on the result. */
static bool claim_own_result(OxoDraft *draft, const char *verdict)
{
  const char *bracket = strrchr(verdict, '(');
  g_autofree char *result = NULL;

  if (bracket == NULL ||
      !g_regex_match_simple("^\\(([BW]\\+[a-z-]*|Draw[a-z, ]*|Void|\\?)\\)$", bracket, 0, 0))
    return false;
  result = g_strndup(bracket + 1, strlen(bracket) - strlen("()"));
  oxo_results_claim(draft, result);
  return true;
}

static void claim_result(OxoDraft *draft, const Trailer *trailer)
{
  int64_t status = trailer->status != NULL ? g_ascii_strtoll(trailer->status, NULL, 10) : 0;
  int64_t verdict = trailer->verdict != NULL ? g_ascii_strtoll(trailer->verdict, NULL, 10) : -1;
  OxoMark to_move = oxo_game_turn(draft->game);

  if (trailer->verdict != NULL && claim_own_result(draft, trailer->verdict))
    return;
  if (verdict == 0) {
    oxo_draft_claim(draft, oxo_outcome_draw(OXO_REASON_NONE));
  } else if (verdict > 2) {
    oxo_draft_note(draft, "The result %" G_GINT64_FORMAT " was not understood.", verdict);
  } else if (to_move == OXO_MARK_NONE) {
    /* The board says who won. */
  } else if (status == STATUS_TIMEOUT || status == STATUS_ERROR) {
    oxo_draft_claim(draft, oxo_outcome_loss(to_move, status == STATUS_TIMEOUT ? OXO_REASON_TIME
                                                                              : OXO_REASON_CRASH));
  } else if (verdict > 0) {
    oxo_draft_claim(draft, oxo_outcome_loss(to_move, OXO_REASON_ADJUDICATED));
    if (!oxo_draft_has_stopped(draft))
      oxo_draft_note(draft, "The side to move lost, and the file does not say why.");
  }
}

static bool read_game(OxoDraft *draft, const Line *lines, size_t n_lines, GError **error)
{
  Trailer trailer = find_trailer(lines, n_lines);
  int64_t heading[N_IN_HEADING] = {0};

  read_heading(lines[0].text, heading);
  draft->line = lines[0].number;
  if (!begin(draft, heading, &trailer, error))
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
  claim_result(draft, &trailer);
  return oxo_draft_end(draft, error);
}

static bool starts_with_heading(const char *text)
{
  g_autofree char *line = NULL;

  text += strspn(text, " \t");
  if (g_ascii_toupper(*text) != OXO_PSQ_HEADING[0])
    return false;
  line = g_strndup(text, MIN(strcspn(text, "\n"), MAX_HEADING));
  return is_heading(line);
}

/* A game runs from a heading to the next. What comes before the first is a title. */
static size_t measure(const char *text)
{
  const char *end = strchrnul(text, '\n');

  while (*end != '\0' && !starts_with_heading(++end))
    end = strchrnul(end, '\n');
  return (size_t) (end - text);
}

static bool read_piece(OxoDraft *draft, const char *text, GError **error)
{
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(Line));
  g_autofree char *copy = g_strdup(text);
  bool is_game = starts_with_heading(text);

  for (char *rest = copy; rest != NULL; draft->line++) {
    Line line = {.number = draft->line, .text = strsep(&rest, "\n")};

    g_strstrip(line.text);
    if (lines->len > MAX_LINES)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A game may have at most %d lines", MAX_LINES);
    if (!is_game && is_move(line.text))
      return OXO_THROW(error, INVALID_ARGS,
                       "Moves need a heading before them, such as 'Piskvorky 15x15, 11:11, 0'");
    if (is_game && *line.text != '\0')
      g_array_append_val(lines, line);
  }
  return !is_game || read_game(draft, &g_array_index(lines, Line, 0), lines->len, error);
}

const OxoReader oxo_psq_reader = {.measure = measure, .read = read_piece};

static bool is_shown_by_board(const OxoRecord *record)
{
  return record->reason == OXO_REASON_LINE || record->reason == OXO_REASON_BOARD_FULL ||
         record->reason == OXO_REASON_NO_MOVES;
}

static void add_verdict(GString *out, const OxoRecord *record, const char *variant)
{
  int verdict = record->status == OXO_STATUS_DRAW ? 0 : -1;

  if (record->status == OXO_STATUS_WON)
    verdict = record->winner == OXO_MARK_X ? 1 : 2;
  g_string_append_printf(out, "%d,%s", verdict, variant);
  if (!is_shown_by_board(record)) {
    g_string_append(out, " (");
    oxo_results_write(out, record);
    g_string_append_c(out, ')');
  }
  g_string_append(out, "\r\n");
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
  g_string_append_printf(out, "%s\r\n%s\r\n-1\r\n", *record->x != '\0' ? record->x : "Black",
                         *record->o != '\0' ? record->o : "White");
  add_verdict(out, record, variant);
  return true;
}
