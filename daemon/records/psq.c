#include "records/psq.h"

#include "base/error.h"
#include "base/text.h"
#include "records/variants.h"

#define HEADING "Piskvorky"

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
    text += *text != '\0' && strchr(between, *text) != NULL;
  }
  return text[strspn(text, " \t")] == '\0' ? n : 0;
}

static bool is_heading(const char *text)
{
  return g_ascii_strncasecmp(text, HEADING, strlen(HEADING)) == 0 &&
         read_numbers(text + strlen(HEADING), "xX,:", (int64_t[5]){0}, 5) >= 2;
}

static bool is_move(const char *text)
{
  return strchr(text, ',') != NULL && read_numbers(text, ",", (int64_t[3]){0}, 3) >= 2;
}

static bool is_status(const char *text)
{
  return read_numbers(text, "", (int64_t[1]){0}, 1) == 1;
}

static bool is_comment(const char *text)
{
  return *text == '#' || *text == ';' || g_str_has_prefix(text, "//");
}

/* The modifiers, if this is a line such as "1,Renju". */
static const char *as_rules(const char *text)
{
  const char *rest = text + strspn(text, G_CSET_DIGITS " ");

  if (rest == text || *rest++ != ',' || !g_ascii_isalpha(rest[strspn(rest, " ")]))
    return NULL;
  return oxo_variant_modifiers(rest + strspn(rest, " "));
}

/* A name may look like anything, so the two lines before the status are names whatever they hold.
 */
static size_t find_names(const Line *lines, size_t *n_lines, const char **modifiers)
{
  size_t n = *n_lines, status;

  while (n > 1 && is_comment(lines[n - 1].text))
    n--;
  if (n > 1 && as_rules(lines[n - 1].text) != NULL)
    *modifiers = as_rules(lines[--n].text);
  status = n > 1 && is_status(lines[n - 1].text);
  *n_lines = n -= status;
  if (n >= 3 && (!is_move(lines[n - 1].text) || !is_move(lines[n - 2].text)) &&
      (status || (!is_move(lines[n - 1].text) && !is_move(lines[n - 2].text))))
    return n - 2;
  return n;
}

static bool read_game(OxoDraft *draft, const Line *lines, size_t n_lines, GError **error)
{
  const char *modifiers = "";
  size_t names = find_names(lines, &n_lines, &modifiers);
  g_autofree char *rules = NULL;
  int64_t head[5] = {0};

  read_numbers(lines[0].text + strlen(HEADING), "xX,:", head, 5);
  rules = g_strdup_printf("%" G_GINT64_FORMAT "x%" G_GINT64_FORMAT ",k=5%s", head[0], head[1],
                          modifiers);
  draft->line = lines[0].number;
  if (!oxo_draft_begin(draft, rules, true, error))
    return false;

  for (size_t i = 1; i < n_lines; i++) {
    int64_t move[3] = {0};

    draft->line = lines[i].number;
    if (i >= names) {
      /* The heading's last number says which of the two moved first. */
      if (!oxo_draft_set_name(draft, (i == names) == (head[4] == 0) ? OXO_MARK_X : OXO_MARK_O,
                              lines[i].text, error))
        return false;
    } else if (is_move(lines[i].text)) {
      read_numbers(lines[i].text, ",", move, 3);
      if (!oxo_draft_play(draft, MAX(move[1], 0) - 1, MAX(move[0], 0) - 1,
                          (uint64_t) MAX(move[2], 0), error))
        return false;
    } else if (!is_comment(lines[i].text)) {
      return OXO_THROW(error, INVALID_ARGS, "'%s' is not a move: write column,row,milliseconds",
                       OXO_EXCERPT(lines[i].text));
    }
  }
  return oxo_draft_end(draft, error);
}

bool oxo_psq_read(OxoDraft *draft, const char *text, GError **error)
{
  g_autoptr(GArray) game = g_array_new(FALSE, FALSE, sizeof(Line));
  g_autofree char *copy = g_strdup(text);
  char *rest = copy;

  for (unsigned number = 1;; number++) {
    char *line = strsep(&rest, "\n");
    bool heading = line != NULL && is_heading(g_strstrip(line));

    if ((line == NULL || heading) && game->len > 0) {
      if (!read_game(draft, &g_array_index(game, Line, 0), game->len, error))
        return false;
      g_array_set_size(game, 0);
    }
    if (line == NULL)
      return true;
    draft->line = number;
    if (game->len > 2 * OXO_MAX_CELLS)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A game may have at most %d lines",
                       2 * OXO_MAX_CELLS);
    if (game->len == 0 && is_move(line))
      return OXO_THROW(error, INVALID_ARGS,
                       "Moves need a heading before them, such as 'Piskvorky 15x15, 11:11, 0'");
    if (heading || (game->len > 0 && *line != '\0'))
      g_array_append_vals(game, &(Line){number, line}, 1);
  }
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
    return OXO_THROW(error, UNSUPPORTED,
                     "PSQ holds only five in a row, not %s: export it as sgf or json",
                     record->rules_name);
  if (!holds_name(record->x) || !holds_name(record->o))
    return OXO_THROW(error, UNSUPPORTED, "PSQ cannot hold the name '%s': export it as sgf or json",
                     holds_name(record->x) ? record->o : record->x);
  g_string_append_printf(out, HEADING " %ux%u, 11:11, 0\r\n", rules->columns, rules->rows);
  for (unsigned i = 0; i < record->n_moves; i++)
    g_string_append_printf(out, "%u,%u,%u\r\n", record->moves[i] % rules->columns + 1,
                           record->moves[i] / rules->columns + 1,
                           record->times != NULL ? record->times[i] : 0);
  g_string_append_printf(out, "%s\r\n%s\r\n-1\r\n1,%s\r\n",
                         *record->x != '\0' ? record->x : "Black",
                         *record->o != '\0' ? record->o : "White", variant);
  return true;
}
