/* Engines have no standard for this, but most write the same few keys, each followed by its value:
 *
 *   Speed 167K | Depth 13-19 | Eval -110 | Node 36K | Time 220ms
 *   depth=9, score=+M3, pv=h8 i9
 *
 * A line is cut into words. A bar, a comma or a semicolon also ends a field, and a key takes a
 * value only from its own field. Nothing is guessed: a key that is not known, or whose value is not
 * in a known form, is left over. So is a key that comes after a number, as in "12 nodes 5 depth".
 */
#include "records/evaluation-words.h"

#include "rules/notation.h"

#include <math.h>

#define MAX_WORDS 256 /* the rest of a longer line is not read */
#define MAX_WORD 32   /* bytes; no key or value is longer */
#define LETTERS 26
#define GAPS " \t=:"
#define FIELD_ENDS "|,;"

typedef struct {
  const char *start;
  size_t length;
  char text[MAX_WORD]; /* in lower case; empty if it is too long */
  bool starts_field;
  bool understood;
} Word;

typedef struct {
  Word words[MAX_WORDS];
  unsigned n_words;
  const OxoRules *rules;
  OxoEvaluation found;
  bool knows_a_key;
  bool has_verdict;    /* it has given a score or a mate */
  bool is_second_best; /* it is about another move than the best */
} Line;

/* A comma between digits is part of a word, as in 7,7 or 12,000. */
static bool ends_word(const char *p)
{
  if (*p == ',')
    return !g_ascii_isdigit(p[-1]) || !g_ascii_isdigit(p[1]);
  return *p == '\0' || strchr(GAPS FIELD_ENDS, *p) != NULL;
}

static void split(Line *line, const char *text)
{
  for (line->n_words = 0; line->n_words < MAX_WORDS; line->n_words++) {
    const char *start = text + strspn(text, GAPS FIELD_ENDS), *end = start + 1;
    Word *word = &line->words[line->n_words];

    if (*start == '\0')
      return;
    while (!ends_word(end))
      end++;
    *word = (Word){.start = start,
                   .length = (size_t) (end - start),
                   .starts_field = line->n_words == 0 || text + strspn(text, GAPS) != start};
    for (size_t i = 0; word->length < MAX_WORD && i < word->length; i++)
      word->text[i] = g_ascii_tolower(start[i]);
    text = end;
  }
}

/* Reads digits, with perhaps a sign, a point and an exponent. Returns what follows; or NULL. */
static const char *read_number(const char *text, double *number)
{
  const char *digits = *text == '+' || *text == '-' ? text + 1 : text;
  char *end;

  if (!g_ascii_isdigit(*digits) || digits[1] == 'x')
    return NULL;
  *number = g_ascii_strtod(text, &end);
  return isfinite(*number) ? end : NULL;
}

/* A count of plies that is the whole of `text`; or 0. */
static int32_t read_plies(const char *text)
{
  guint64 plies;

  return g_ascii_string_to_unsigned(text, 10, 1, OXO_MAX_MOVES, &plies, NULL) ? (int32_t) plies : 0;
}

/* "+M3", "-v4", "W3" or "L4"; else 0. */
static int32_t read_marked_mate(const char *text)
{
  const char *mark = *text == '+' || *text == '-' ? text + 1 : text;

  if (*text == 'w' || *text == 'l')
    return (*text == 'l' ? -1 : 1) * read_plies(text + 1);
  if (*mark == 'm' || *mark == 'v')
    return (*text == '-' ? -1 : 1) * read_plies(mark + 1);
  return 0;
}

/* A line's first score or mate makes both of an earlier line out of date, even if it is unreadable.
 */
static void begin_verdict(Line *line)
{
  if (line->has_verdict)
    return;
  line->has_verdict = true;
  line->found.has_score = false;
  line->found.score = 0;
  line->found.mate = 0;
}

/* Each of these reads a key's value, and says whether it was one. */

static bool read_score(Line *line, const char *text)
{
  int32_t mate = read_marked_mate(text);
  double score = 0;
  const char *rest = read_number(text, &score);

  begin_verdict(line);
  if (mate != 0) {
    line->found.mate = mate;
    return true;
  }
  if (rest == NULL || (*rest != '\0' && !g_str_equal(rest, "%")))
    return false;
  line->found.has_score = true;
  line->found.score = score;
  return true;
}

static bool read_mate(Line *line, const char *text)
{
  int32_t plies = read_plies(*text == '+' || *text == '-' ? text + 1 : text);

  if (plies == 0)
    return false;
  begin_verdict(line);
  line->found.mate = *text == '-' ? -plies : plies;
  return true;
}

/* "13", or with the deepest line's too: "13-19", "13/19". */
static bool read_depth(Line *line, const char *text)
{
  size_t n_digits = strspn(text, G_CSET_DIGITS);
  const char *rest = text + n_digits;
  uint64_t depth = g_ascii_strtoull(text, NULL, 10);

  if ((*rest == '-' || *rest == '/') && g_ascii_isdigit(rest[1]))
    rest += 1 + strspn(rest + 1, G_CSET_DIGITS);
  if (n_digits == 0 || *rest != '\0' || depth > OXO_MAX_MOVES)
    return false;
  line->found.depth = (uint32_t) depth;
  return true;
}

/* Copies a number without the commas between its thousands. Any other comma stays. */
static void drop_thousands_commas(const char *text, char plain[MAX_WORD])
{
  for (; *text != '\0'; text++)
    if (*text != ',' || strspn(text + 1, G_CSET_DIGITS) != 3)
      *plain++ = *text;
  *plain = '\0';
}

/* "3020", "3,020", "36K", "1.2M". */
static bool read_nodes(Line *line, const char *text)
{
  static const char suffixes[] = "kmgt";
  char plain[MAX_WORD];
  const char *rest, *suffix;
  guint64 exact;
  double nodes;

  drop_thousands_commas(text, plain);
  if (g_ascii_string_to_unsigned(plain, 10, 0, G_MAXINT64, &exact, NULL)) {
    line->found.nodes = exact;
    return true;
  }
  rest = read_number(plain, &nodes);
  suffix = rest != NULL && strlen(rest) == 1 ? strchr(suffixes, *rest) : NULL;
  if (suffix == NULL)
    return false;
  nodes *= pow(1000, (double) (suffix - suffixes + 1));
  if (nodes < 0 || nodes >= (double) G_MAXINT64)
    return false;
  line->found.nodes = (uint64_t) llround(nodes);
  return true;
}

static bool read_rank(Line *line, const char *text)
{
  line->is_second_best = read_plies(text) > 1;
  return read_plies(text) > 0;
}

/* For figures that are known, and not kept: a number, with any unit. */
static bool read_other(G_GNUC_UNUSED Line *line, const char *text)
{
  double number;

  return read_number(text, &number) != NULL;
}

typedef bool (*ReadFunc)(Line *line, const char *text);

static bool is_one_of(const Word *word, const char *const *names)
{
  return g_strv_contains(names, word->text);
}

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

static ReadFunc reader_for(const Word *key)
{
  if (is_one_of(key, NAMES("score", "eval", "ev", "evaluation", "value", "val", "cp")))
    return read_score;
  if (is_one_of(key, NAMES("mate")))
    return read_mate;
  if (is_one_of(key, NAMES("depth", "dep")))
    return read_depth;
  if (is_one_of(key, NAMES("nodes", "node", "nd", "n")))
    return read_nodes;
  if (is_one_of(key, NAMES("multipv")))
    return read_rank;
  if (is_one_of(key, NAMES("time", "tm", "optitime", "maxtime", "speed", "sp", "nps", "n/ms", "n/s",
                           "seldepth", "winrate", "drawrate", "hashfull")))
    return read_other;
  return NULL;
}

/* "h8"; "7,7" as in the protocol; or "Xh7", with its side's mark and its row from 0. */
static OxoMove read_cell(const char *text, const OxoRules *rules)
{
  size_t n_letters = strspn(text, G_CSET_a_2_z);
  bool is_marked = n_letters == 2 && (*text == 'x' || *text == 'o');
  uint64_t column = 0, first_row = n_letters == 0 || is_marked ? 0 : 1;
  const char *digits = text + n_letters;
  guint64 row;

  if (n_letters == 0) {
    digits = text + strspn(text, G_CSET_DIGITS);
    if (digits == text || *digits++ != ',')
      return OXO_NO_MOVE;
    column = g_ascii_strtoull(text, NULL, 10);
  } else if (n_letters <= 2) {
    column = (uint64_t) (text[n_letters - 1] - 'a');
    if (n_letters == 2 && !is_marked)
      column += LETTERS * (uint64_t) (*text - 'a' + 1);
  } else {
    return OXO_NO_MOVE;
  }

  if (column >= rules->columns ||
      !g_ascii_string_to_unsigned(digits, 10, first_row, first_row + rules->rows - 1, &row, NULL))
    return OXO_NO_MOVE;
  return (OxoMove) ((row - first_row) * rules->columns + column);
}

/* How many words from this one on are cells. */
static unsigned count_cells(const Line *line, unsigned first)
{
  unsigned end = first;

  while (end < line->n_words && read_cell(line->words[end].text, line->rules) != OXO_NO_MOVE)
    end++;
  return end - first;
}

static void take_cells(Line *line, unsigned first, unsigned count)
{
  line->found.n_pv = MIN(count, OXO_MAX_PV);
  for (unsigned i = 0; i < line->found.n_pv; i++)
    line->found.pv[i] = read_cell(line->words[first + i].text, line->rules);
}

/* Returns how many words from this one on are a line of moves, with its key. It needs no key if it
 * is the last field after other figures. */
static unsigned read_moves(Line *line, unsigned at)
{
  const Word *word = &line->words[at];
  unsigned n_keys = is_one_of(word, NAMES("pv", "bestline", "line")) ? 1 : 0;
  unsigned count = count_cells(line, at + n_keys);
  bool is_last_field = word->starts_field && at + count == line->n_words;

  if (count == 0 || (n_keys == 0 && !(line->knows_a_key && is_last_field)))
    return 0;
  take_cells(line, at + n_keys, count);
  return n_keys + count;
}

/* Returns how many words from this one on it understood, which may be none. */
static unsigned read_pair(Line *line, unsigned at)
{
  const Word *key = &line->words[at], *value = key + 1;
  ReadFunc read = reader_for(key);

  if (read == NULL || at + 1 == line->n_words || value->starts_field)
    return 0;
  if (read == read_score && is_one_of(value, NAMES("cp", "mate"))) /* "score cp 35" */
    return 1;
  /* Prose, such as "the score is close", says nothing against an earlier score. */
  if (read == read_score && value->text[strspn(value->text, G_CSET_a_2_z)] == '\0')
    return 0;
  if (!read(line, value->text))
    return 0;
  line->knows_a_key = true;
  return 2;
}

static void read_words(Line *line)
{
  bool values_come_first = false;

  for (unsigned at = 0; at < line->n_words;) {
    unsigned count = read_moves(line, at);

    if (line->words[at].starts_field)
      values_come_first = read_other(line, line->words[at].text);
    if (count == 0 && !values_come_first)
      count = read_pair(line, at);
    for (unsigned i = 0; i < count; i++)
      line->words[at + i].understood = true;
    at += MAX(count, 1);
  }
}

/* Words that stood together are kept as they were written. */
static char *join_leftovers(const Line *line)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (unsigned i = 0; i < line->n_words; i++) {
    const Word *word = &line->words[i];
    const char *from = word->start;

    if (word->understood)
      continue;
    if (i > 0 && !word[-1].understood)
      from = word[-1].start + word[-1].length;
    else if (text->len > 0)
      g_string_append_c(text, ' ');
    g_string_append_len(text, from, word->start + word->length - from);
  }
  return text->len > 0 ? g_string_free(g_steal_pointer(&text), FALSE) : NULL;
}

static bool has_understood_any(const Line *line)
{
  for (unsigned i = 0; i < line->n_words; i++)
    if (line->words[i].understood)
      return true;
  return false;
}

char *oxo_evaluation_words_read(OxoEvaluation *evaluation, const char *text, const OxoRules *rules)
{
  g_autofree Line *line = g_new(Line, 1);

  line->rules = rules;
  line->found = *evaluation;
  line->knows_a_key = false;
  line->has_verdict = false;
  line->is_second_best = false;
  split(line, text);
  read_words(line);
  if (line->is_second_best)
    return NULL;

  *evaluation = line->found;
  if (line->n_words > 0 && !has_understood_any(line))
    return g_strdup(text);
  return join_leftovers(line);
}

void oxo_evaluation_words_hear(OxoEvaluation *evaluation, const char *text, const OxoRules *rules)
{
  g_autofree char *unknown = oxo_evaluation_words_read(evaluation, text, rules);

  if (unknown != NULL)
    oxo_evaluation_set_comment(evaluation, unknown);
}

void oxo_evaluation_words_write(GString *out, const OxoEvaluation *evaluation,
                                const OxoRules *rules)
{
  char score[G_ASCII_DTOSTR_BUF_SIZE];

  if (evaluation->has_score)
    g_string_append_printf(out, ", score %s", oxo_score_format(evaluation->score, score));
  if (evaluation->mate != 0)
    g_string_append_printf(out, ", mate %d", evaluation->mate);
  if (evaluation->depth != 0)
    g_string_append_printf(out, ", depth %u", evaluation->depth);
  if (evaluation->nodes != 0)
    g_string_append_printf(out, ", nodes %" G_GUINT64_FORMAT, evaluation->nodes);
  if (evaluation->n_pv != 0) {
    g_autofree char *cells = oxo_moves_format(rules, evaluation->pv, evaluation->n_pv);

    g_string_append_printf(out, ", pv %s", cells);
  }
}
