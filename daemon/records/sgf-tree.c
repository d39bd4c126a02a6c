#include "records/sgf-tree.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/rules.h"

#define MAX_NESTING 10000
#define MAX_PROPERTIES (20 * OXO_MAX_MOVES)
#define SHORT_NAME 2
#define LOOK_FOR_CLOSING 256

typedef struct {
  OxoSgfTree *tree;
  const char *next;
  unsigned line;    /* of `next` */
  char *next_value; /* where in the tree's `values` that goes */
} Parser;

static bool is_blank(char c)
{
  return c == ' ' || c == '\t' || c == '\n';
}

static const char *past_blanks(const char *text)
{
  while (is_blank(*text))
    text++;
  return text;
}

/* Some programs have digits in their names, as in 5A. */
static const char *past_name(const char *text)
{
  while (g_ascii_isalnum(*text))
    text++;
  return text;
}

static bool starts_property(const char *text)
{
  return g_ascii_isupper(text[0]) &&
         (text[1] == '[' || (g_ascii_isupper(text[1]) && text[2] == '['));
}

/* Some programs leave out the first node's semicolon. */
bool oxo_sgf_starts_tree(const char *text)
{
  return *text == '(' && (*past_blanks(text + 1) == ';' || starts_property(past_blanks(text + 1)));
}

/* Whether the backslash here, before a ], is left over from a character of two bytes. Some programs
 * escape such a byte, and a wrong encoding leaves it. As an escape it would swallow what follows.
 */
static bool is_stray_backslash(const char *p)
{
  const char *rest = p + strlen("\\]"), *closing;

  if ((p[-1] & 0x80) == 0 || p[1] != ']')
    return false;
  if (!starts_property(rest)) {
    rest += strspn(rest, " \t\n(");
    if (*rest != ';' || !starts_property(past_blanks(rest + 1)))
      return false;
  }
  /* A comment that quotes SGF escapes that property's ] too. */
  closing = memchr(rest, ']', strnlen(rest, LOOK_FOR_CLOSING));
  return closing != NULL &&
         (closing[-1] != '\\' || ((closing[-2] & 0x80) != 0 && closing[1] != ']'));
}

/* The ] of the value that starts here; or the end of the text. */
static const char *end_of_value(const char *p)
{
  for (p++; *p != ']' && *p != '\0'; p++)
    if (*p == '\\' && p[1] != '\0' && !is_stray_backslash(p))
      p++;
  return p;
}

/* Only a game's first node has these. So a tree that starts a line with one is a new game, and the
 * one before was cut short. */
static bool starts_game(const char *p)
{
  const char *node = past_blanks(p + 1), *name = *node == ';' ? past_blanks(node + 1) : node;

  return p[-1] == '\n' && (g_str_has_prefix(name, "FF[") || g_str_has_prefix(name, "GM["));
}

size_t oxo_sgf_measure(const char *text)
{
  const char *p = text + 1;
  size_t depth = 1;

  if (!oxo_sgf_starts_tree(text)) {
    while (*(p = strchrnul(p, '(')) != '\0' && !oxo_sgf_starts_tree(p))
      p++;
    return (size_t) (p - text);
  }
  for (; depth > 0 && *p != '\0'; p++) {
    if (*p == '[')
      p = end_of_value(p);
    if (*p == '\0' || (*p == '(' && starts_game(p)))
      break;
    depth += *p == '(';
    depth -= *p == ')';
  }
  return (size_t) (p - text);
}

static void skip_blanks(Parser *parser)
{
  for (; is_blank(*parser->next); parser->next++)
    parser->line += *parser->next == '\n';
}

/* A backslash makes the next character plain, but with a line break it stands for nothing. */
static char *read_value(Parser *parser, GError **error)
{
  const char *end = end_of_value(parser->next);
  char *value = parser->next_value, *out = value;

  if (*end == '\0')
    return OXO_THROW_NULL(error, INVALID_ARGS, "The value that starts here has no closing ]");
  for (const char *p = parser->next + 1; p < end; p++) {
    bool escaped = *p == '\\';

    if (escaped && ++p == end) {
      parser->tree->mended = true;
      break;
    }
    parser->line += *p == '\n';
    if (!escaped || *p != '\n')
      *out++ = *p;
  }
  *out = '\0';
  parser->next_value = out + 1;
  parser->next = end + 1;
  return value;
}

/* Old files spell names out, as in "SiZe", where only the capitals count. A short name counts in
 * any case. */
static void read_name(Parser *parser, OxoSgfProperty *property)
{
  const char *end = past_name(parser->next);
  bool is_short = end - parser->next <= SHORT_NAME;
  size_t n = 0;

  for (const char *p = parser->next; p < end && n < OXO_SGF_MAX_NAME; p++)
    if (is_short || !g_ascii_islower(*p))
      property->name[n++] = g_ascii_toupper(*p);
  parser->next = end;
}

static bool read_property(Parser *parser, bool keep, GError **error)
{
  OxoSgfProperty property = {.line = parser->line};
  GArray *main_line = parser->tree->main_line;

  read_name(parser, &property);
  skip_blanks(parser);
  if (*parser->next != '[')
    return OXO_THROW(error, INVALID_ARGS, "A property needs a value in [ ]");

  while (*parser->next == '[') {
    property.value = read_value(parser, error);
    if (property.value == NULL)
      return false;
    if (keep)
      g_array_append_val(main_line, property);
    if (main_line->len > MAX_PROPERTIES)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A game may have at most %d properties",
                       MAX_PROPERTIES);
    skip_blanks(parser);
  }
  return true;
}

/* The main line takes the first branch each time, so it ends at the first ')'. */
static bool read_tree(Parser *parser, GError **error)
{
  bool on_main_line = true;
  unsigned depth = 0;

  do {
    skip_blanks(parser);
    if (g_ascii_isalnum(*parser->next)) {
      if (!read_property(parser, on_main_line, error))
        return false;
      continue;
    }

    switch (*parser->next) {
    case '(':
      depth++;
      if (depth > MAX_NESTING)
        return OXO_THROW(error, LIMIT_EXCEEDED, "Variations may nest at most %d deep", MAX_NESTING);
      if (!on_main_line)
        parser->tree->branched = true;
      break;
    case ')':
      depth--;
      on_main_line = false;
      break;
    case ';':
      break;
    case '\0':
      parser->line -= parser->next[-1] == '\n';
      return OXO_THROW(error, INVALID_ARGS, "The game is cut short: it has no closing )");
    default:
      return OXO_THROW(error, INVALID_ARGS, "'%s' does not belong in SGF",
                       OXO_EXCERPT(parser->next));
    }
    parser->next++;
  } while (depth > 0);
  return true;
}

bool oxo_sgf_tree_read(OxoSgfTree *tree, const char *text, unsigned *line, GError **error)
{
  Parser parser = {.tree = tree, .next = text, .line = *line};
  bool was_read;

  g_assert(*text == '(');
  /* A value with its terminator is shorter than it was with its brackets. */
  *tree = (OxoSgfTree){.main_line = g_array_new(FALSE, FALSE, sizeof(OxoSgfProperty)),
                       .values = g_malloc(strlen(text))};
  parser.next_value = tree->values;
  was_read = read_tree(&parser, error);
  *line = parser.line;
  return was_read;
}

void oxo_sgf_tree_clear(OxoSgfTree *tree)
{
  g_clear_pointer(&tree->main_line, g_array_unref);
  g_clear_pointer(&tree->values, g_free);
}
