#include "records/sgf.h"

#include "base/error.h"
#include "base/text.h"
#include "records/variants.h"
#include "rules/notation.h"

#define MAX_NESTING 10000
#define BLANKS " \t\n"

/* Reading goes in two steps, since the root's properties may come in any order. */

typedef struct {
  char name[3];
  char *value;
  unsigned line;
} Property;

typedef struct {
  OxoDraft *draft;
  const char *next;
  GArray *main_line; /* Property */
  bool branched;
} Reader;

static void clear_property(void *property)
{
  g_free(((Property *) property)->value);
}

static char peek(Reader *reader)
{
  for (; *reader->next != '\0' && strchr(BLANKS, *reader->next) != NULL; reader->next++)
    reader->draft->line += *reader->next == '\n';
  return *reader->next;
}

static char *read_value(Reader *reader, GError **error)
{
  g_autoptr(GString) value = g_string_new(NULL);
  const char *p = reader->next + 1;
  unsigned lines = 0;

  for (; *p != ']'; p++) {
    bool escaped = *p == '\\';

    if (*(p += escaped) == '\0')
      return OXO_THROW_NULL(error, INVALID_ARGS, "The value that starts here has no closing ]");
    lines += *p == '\n';
    if (!escaped || *p != '\n')
      g_string_append_c(value, *p);
  }
  reader->next = p + 1;
  reader->draft->line += lines;
  return g_string_free(g_steal_pointer(&value), FALSE);
}

/* Old files spell names out, as in "SiZe", where only the capitals count. */
static void read_name(Reader *reader, Property *property)
{
  size_t length = strspn(reader->next, G_CSET_a_2_z G_CSET_A_2_Z), n = 0;

  for (size_t i = 0; i < length && n < sizeof property->name; i++)
    if (g_ascii_isupper(reader->next[i]) || length <= 2)
      property->name[n++] = g_ascii_toupper(reader->next[i]);
  if (n == sizeof property->name)
    memset(property->name, 0, sizeof property->name);
  reader->next += length;
}

static bool read_property(Reader *reader, bool keep, GError **error)
{
  Property property = {.line = reader->draft->line};

  read_name(reader, &property);
  if (peek(reader) != '[')
    return OXO_THROW(error, INVALID_ARGS, "A property needs a value in [ ]");
  while (peek(reader) == '[') {
    if ((property.value = read_value(reader, error)) == NULL)
      return false;
    if (keep)
      g_array_append_val(reader->main_line, property);
    else
      g_free(property.value);
    if (reader->main_line->len > 20 * OXO_MAX_CELLS)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A game may have at most %d properties",
                       20 * OXO_MAX_CELLS);
  }
  return true;
}

/* The main line takes the first branch each time, so it ends at the first ')'. */
static bool read_tree(Reader *reader, GError **error)
{
  bool on_main_line = true;
  unsigned depth = 0;

  do {
    char c = peek(reader);

    if (g_ascii_isalpha(c)) {
      if (!read_property(reader, on_main_line, error))
        return false;
      continue;
    }
    if (c == '\0' || strchr("();", c) == NULL)
      return c == '\0'
                 ? OXO_THROW(error, INVALID_ARGS, "The game is cut short: it has no closing )")
                 : OXO_THROW(error, INVALID_ARGS, "'%s' does not belong in SGF",
                             OXO_EXCERPT(reader->next));
    reader->branched |= c == '(' && !on_main_line;
    on_main_line &= c != ')';
    depth += (unsigned) ((c == '(') - (c == ')'));
    reader->next++;
    if (depth > MAX_NESTING)
      return OXO_THROW(error, LIMIT_EXCEEDED, "Variations may nest at most %d deep", MAX_NESTING);
  } while (depth > 0);
  return true;
}

static const char *find(const Reader *reader, const char *name)
{
  for (unsigned i = 0; i < reader->main_line->len; i++) {
    Property *property = &g_array_index(reader->main_line, Property, i);

    if (g_str_equal(property->name, name)) {
      reader->draft->line = property->line;
      return *name == 'P' ? property->value : g_strstrip(property->value);
    }
  }
  return "";
}

static bool begin(const Reader *reader, GError **error)
{
  const char *rule = find(reader, "RU"), *size = find(reader, "SZ");
  const char *modifiers = *rule == '\0' ? "" : oxo_variant_modifiers(rule);
  g_autofree char *rules = NULL;

  if (modifiers == NULL && strchr(rule, '=') != NULL)
    return oxo_draft_begin(reader->draft, rule, true, error);
  if (modifiers == NULL && reader->draft->given_rules == NULL)
    return OXO_THROW(error, INVALID_ARGS, "The rules '%s' are unknown: give the rules to use",
                     OXO_EXCERPT(find(reader, "RU")));
  rules = g_strdup_printf("%.16s,k=5%s", *size != '\0' ? size : "15",
                          modifiers != NULL ? modifiers : "");
  return oxo_draft_begin(reader->draft, g_strdelimit(rules, ":", 'x'), *size != '\0', error);
}

/* Capitals mean the columns past z, unless the board has none. */
static int64_t coordinate(char c, const OxoRules *rules)
{
  if (!g_ascii_isalpha(c))
    return -1;
  return g_ascii_tolower(c) - 'a' +
         (g_ascii_isupper(c) && MAX(rules->columns, rules->rows) > OXO_SGF_LETTERS ? OXO_SGF_LETTERS
                                                                                   : 0);
}

static bool apply(OxoDraft *draft, Property *property, GError **error)
{
  const char *name = property->name, *value = property->value;
  unsigned n_moves = draft->game->n_moves;
  const char *due = n_moves % 2 == 0 ? "B" : "W";

  draft->line = property->line;
  if (g_str_equal(name, "AB") || g_str_equal(name, "AW") || g_str_equal(name, "AE"))
    return OXO_THROW(error, INVALID_ARGS,
                     "%s sets up stones in no order, and only moves can be imported", name);
  if (g_str_equal(name, "C") && n_moves > 0) {
    char *unit;
    uint64_t time = g_ascii_strtoull(value, &unit, 10);

    if (g_ascii_strcasecmp(unit, "ms") == 0)
      draft->times[n_moves - 1] = (uint32_t) MIN(time, G_MAXUINT32);
    if (g_ascii_strcasecmp(value, OXO_SGF_OPENING_COMMENT) == 0 &&
        draft->record.opening == n_moves - 1)
      draft->record.opening++;
  }
  if (!g_str_equal(name, "B") && !g_str_equal(name, "W"))
    return true;

  if (strlen(g_strstrip(property->value)) != 2)
    return OXO_THROW(error, INVALID_ARGS, "%s[%s] is no cell, and these games have no pass", name,
                     OXO_EXCERPT(value));
  if (!g_str_equal(name, due) && !draft->fouled)
    return OXO_THROW(error, INVALID_ARGS, "Move %u is %s's, and it is %s's turn", n_moves + 1, name,
                     due);
  return oxo_draft_play(draft, coordinate(value[1], &draft->game->rules),
                        coordinate(value[0], &draft->game->rules), 0, error);
}

static void read_result(const Reader *reader, OxoRecord *record)
{
  g_autofree char *result = g_ascii_strup(find(reader, "RE"), -1);

  if ((result[0] == 'B' || result[0] == 'W') && result[1] == '+') {
    record->status = OXO_STATUS_WON;
    record->winner = result[0] == 'B' ? OXO_MARK_X : OXO_MARK_O;
    if (!oxo_reason_parse(find(reader, "XR"), &record->reason, NULL))
      record->reason = result[2] == 'T'   ? OXO_REASON_TIME
                       : result[2] == 'F' ? OXO_REASON_ILLEGAL_MOVE
                                          : OXO_REASON_RESIGNED;
  } else if (g_str_equal(result, "0") || g_str_equal(result, "DRAW")) {
    record->status = OXO_STATUS_DRAW;
  } else if (g_str_equal(result, "VOID")) {
    record->status = OXO_STATUS_ABORTED;
  }
}

/* Year, month and day, with anything between them. */
static void read_date(const char *text, OxoRecord *record)
{
  g_autoptr(GDateTime) date = NULL;
  int parts[3];

  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
    char *end;
    uint64_t part = g_ascii_strtoull(text + strcspn(text, G_CSET_DIGITS), &end, 10);

    parts[i] = (int) MIN(part, 10000);
    text = end;
  }
  if (parts[0] > 1000 &&
      (date = g_date_time_new_local(parts[0], parts[1], parts[2], 12, 0, 0)) != NULL)
    record->started = g_date_time_to_unix(date) * G_USEC_PER_SEC;
}

static bool read_game(Reader *reader, GError **error)
{
  OxoDraft *draft = reader->draft;
  unsigned last_line;

  g_array_set_size(reader->main_line, 0);
  reader->branched = false;
  if (!read_tree(reader, error))
    return false;
  last_line = draft->line;

  if (!begin(reader, error) || !oxo_draft_set_name(draft, OXO_MARK_X, find(reader, "PB"), error) ||
      !oxo_draft_set_name(draft, OXO_MARK_O, find(reader, "PW"), error))
    return false;
  if (reader->branched)
    oxo_draft_note(draft, "It has variations: only the main line was taken.");
  for (unsigned i = 0; i < reader->main_line->len; i++)
    if (!apply(draft, &g_array_index(reader->main_line, Property, i), error))
      return false;
  read_date(find(reader, "DT"), &draft->record);
  read_result(reader, &draft->record);
  if (!oxo_draft_end(draft, error))
    return false;
  draft->line = last_line;
  return true;
}

bool oxo_sgf_read(OxoDraft *draft, const char *text, GError **error)
{
  g_autoptr(GArray) main_line = g_array_new(FALSE, FALSE, sizeof(Property));
  Reader reader = {draft, text, main_line, false};

  g_array_set_clear_func(main_line, clear_property);
  while (peek(&reader) != '\0') {
    if (*reader.next != '(' || reader.next[1 + strspn(reader.next + 1, BLANKS)] != ';')
      reader.next++;
    else if (!read_game(&reader, error))
      return false;
  }
  return true;
}
