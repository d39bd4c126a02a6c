#include "records/sgf-tree.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/rules.h"

#define MAX_NESTING 10000
#define MAX_PROPERTIES (20 * OXO_MAX_MOVES)
#define MAX_NAME 2
#define BLANKS " \t\n"

static void clear_property(void *data)
{
  OxoSgfProperty *property = data;

  g_free(property->value);
}

OxoSgfParser oxo_sgf_parser_for(const char *text)
{
  GArray *main_line = g_array_new(FALSE, FALSE, sizeof(OxoSgfProperty));

  g_array_set_clear_func(main_line, clear_property);
  return (OxoSgfParser){.next = text, .line = 1, .main_line = main_line};
}

void oxo_sgf_parser_clear(OxoSgfParser *parser)
{
  g_clear_pointer(&parser->main_line, g_array_unref);
}

static void skip_blanks(OxoSgfParser *parser)
{
  for (; *parser->next != '\0' && strchr(BLANKS, *parser->next) != NULL; parser->next++)
    if (*parser->next == '\n')
      parser->line++;
}

static bool starts_tree(const char *text)
{
  return *text == '(' && text[1 + strspn(text + 1, BLANKS)] == ';';
}

bool oxo_sgf_parser_find_tree(OxoSgfParser *parser)
{
  for (; *parser->next != '\0'; parser->next++) {
    if (starts_tree(parser->next))
      return true;
    if (*parser->next == '\n')
      parser->line++;
  }
  return false;
}

/* A backslash makes the next character plain, but with a line break it stands for nothing. */
static char *read_value(OxoSgfParser *parser, GError **error)
{
  g_autoptr(GString) value = g_string_new(NULL);
  const char *p = parser->next + 1;
  unsigned lines = 0;

  for (; *p != ']'; p++) {
    bool escaped = *p == '\\';

    if (escaped)
      p++;
    if (*p == '\0')
      return OXO_THROW_NULL(error, INVALID_ARGS, "The value that starts here has no closing ]");
    if (*p == '\n')
      lines++;
    if (!escaped || *p != '\n')
      g_string_append_c(value, *p);
  }
  parser->next = p + 1;
  parser->line += lines;
  return g_string_free(g_steal_pointer(&value), FALSE);
}

/* Old files spell names out, as in "SiZe", where only the capitals count. A short name counts in
 * any case. */
static void read_name(OxoSgfParser *parser, OxoSgfProperty *property)
{
  size_t length = strspn(parser->next, G_CSET_a_2_z G_CSET_A_2_Z), n = 0;

  G_STATIC_ASSERT(sizeof property->name == MAX_NAME + 1);
  for (size_t i = 0; i < length && n <= MAX_NAME; i++)
    if (g_ascii_isupper(parser->next[i]) || length <= MAX_NAME)
      property->name[n++] = g_ascii_toupper(parser->next[i]);
  if (n > MAX_NAME)
    memset(property->name, 0, sizeof property->name);
  parser->next += length;
}

static bool read_property(OxoSgfParser *parser, bool keep, GError **error)
{
  OxoSgfProperty property = {.line = parser->line};

  read_name(parser, &property);
  skip_blanks(parser);
  if (*parser->next != '[')
    return OXO_THROW(error, INVALID_ARGS, "A property needs a value in [ ]");

  while (*parser->next == '[') {
    property.value = read_value(parser, error);
    if (property.value == NULL)
      return false;
    if (keep)
      g_array_append_val(parser->main_line, property);
    else
      g_free(property.value);
    if (parser->main_line->len > MAX_PROPERTIES)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A game may have at most %d properties",
                       MAX_PROPERTIES);
    skip_blanks(parser);
  }
  return true;
}

/* The main line takes the first branch each time, so it ends at the first ')'. */
bool oxo_sgf_parser_read_tree(OxoSgfParser *parser, GError **error)
{
  bool on_main_line = true;
  unsigned depth = 0;

  g_assert(*parser->next == '(');
  g_array_set_size(parser->main_line, 0);
  parser->branched = false;

  do {
    skip_blanks(parser);
    if (g_ascii_isalpha(*parser->next)) {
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
        parser->branched = true;
      break;
    case ')':
      depth--;
      on_main_line = false;
      break;
    case ';':
      break;
    case '\0':
      return OXO_THROW(error, INVALID_ARGS, "The game is cut short: it has no closing )");
    default:
      return OXO_THROW(error, INVALID_ARGS, "'%s' does not belong in SGF",
                       OXO_EXCERPT(parser->next));
    }
    parser->next++;
  } while (depth > 0);
  return true;
}
