#include "oxoctl/ui/print.h"

#include <json-glib/json-glib.h>
#include <math.h>
#include <unistd.h>

bool dict_has(GVariant *dictionary, const char *key)
{
  g_autoptr(GVariant) value = g_variant_lookup_value(dictionary, key, NULL);

  return value != NULL;
}

const char *dict_text(GVariant *dictionary, const char *key)
{
  const char *text;

  return g_variant_lookup(dictionary, key, "&s", &text) ? text : "";
}

uint64_t dict_count(GVariant *dictionary, const char *key)
{
  uint64_t count = 0;
  uint32_t small = 0;

  if (g_variant_lookup(dictionary, key, "t", &count) ||
      g_variant_lookup(dictionary, key, "x", &count))
    return count;
  return g_variant_lookup(dictionary, key, "u", &small) ? small : 0;
}

double dict_figure(GVariant *dictionary, const char *key)
{
  double figure;

  return g_variant_lookup(dictionary, key, "d", &figure) ? figure : NAN;
}

/* Besides control characters: those that turn the direction of the text that follows, or break its
 * line; and the two that XML does not allow. */
static bool is_unprintable(gunichar c)
{
  if (c < 0x2028)
    return g_unichar_iscntrl(c) && c != '\n' && c != '\t';
  return c <= 0x202e || (c >= 0x2066 && c <= 0x2069) || c == 0xfffe || c == 0xffff;
}

char *text_printable(const char *text)
{
  char *valid = g_utf8_make_valid(text, -1), *out = valid;

  for (const char *p = valid, *next; *p != '\0'; p = next) {
    next = g_utf8_next_char(p);
    if (is_unprintable(g_utf8_get_char(p)))
      *out++ = '?';
    else
      out = (char *) memmove(out, p, (size_t) (next - p)) + (next - p);
  }
  *out = '\0';
  return valid;
}

void print_to(FILE *out, const char *format, ...)
{
  g_autofree char *raw = NULL;
  g_autofree char *text = NULL;
  va_list args;

  va_start(args, format);
  raw = g_strdup_vprintf(format, args);
  va_end(args);
  text = text_printable(raw);
  (void) fputs(text, out);
}

bool style_is_smart_terminal(FILE *out)
{
  return isatty(fileno(out)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool style_wants_colour(void)
{
  const char *no_colour = g_getenv("NO_COLOR");

  return no_colour == NULL || *no_colour == '\0';
}

void style_set(FILE *out, const char *codes)
{
  if (style_is_smart_terminal(out) && style_wants_colour())
    (void) fprintf(out, "\033[%sm", codes);
}

static void quote_seeds(JsonNode *node)
{
  JsonNode *seed = JSON_NODE_HOLDS_OBJECT(node)
                       ? json_object_get_member(json_node_get_object(node), "seed")
                       : NULL;

  if (seed != NULL && json_node_get_value_type(seed) == G_TYPE_INT64) {
    g_autofree char *text = g_strdup_printf(U64, (uint64_t) json_node_get_int(seed));

    json_node_set_string(seed, text);
  }
  for (unsigned i = 0;
       JSON_NODE_HOLDS_ARRAY(node) && i < json_array_get_length(json_node_get_array(node)); i++)
    quote_seeds(json_array_get_element(json_node_get_array(node), i));
}

void print_json(FILE *out, GVariant *value)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(value);
  g_autoptr(JsonNode) node = json_gvariant_serialize(owned);
  g_autofree char *text = NULL;

  quote_seeds(node);
  text = json_to_string(node, FALSE);
  (void) fprintf(out, "%s\n", text);
}

bool print_flush(FILE *out, GError **error)
{
  if (fflush(out) == 0 && !ferror(out))
    return true;
  return errno == EPIPE ? FAIL_QUIETLY(error)
                        : FAIL(error, REFUSED, "Cannot write: %s", g_strerror(errno));
}

struct Table {
  char *alignment;
  GPtrArray *cells;
};

Table *table_new(const char *alignment)
{
  return g_memdup2(&(Table){g_strdup(alignment), g_ptr_array_new_with_free_func(g_free)},
                   sizeof(Table));
}

void table_cell(Table *table, const char *format, ...)
{
  g_autofree char *raw = NULL;
  va_list args;

  va_start(args, format);
  raw = g_strdup_vprintf(format, args);
  va_end(args);
  g_ptr_array_add(table->cells, text_printable(raw));
}

void table_heading(Table *table, const char *names)
{
  g_auto(GStrv) each = g_strsplit(names, "|", -1);

  for (char **name = each; *name != NULL; name++)
    table_cell(table, "%s", *name);
}

static int width_of(const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char(text))
    width +=
        !g_unichar_iszerowidth(g_utf8_get_char(text)) + g_unichar_iswide(g_utf8_get_char(text));
  return width;
}

void table_print(Table *table, FILE *out)
{
  size_t columns = strlen(table->alignment);
  g_autofree int *widths = g_new0(int, columns);
  g_autoptr(GString) line = g_string_new(NULL);

  for (unsigned i = 0; i < table->cells->len; i++)
    widths[i % columns] = MAX(widths[i % columns], width_of(table->cells->pdata[i]));
  for (unsigned i = 0; i < table->cells->len; i++) {
    const char *text = table->cells->pdata[i];
    int padding = widths[i % columns] - width_of(text),
        before = table->alignment[i % columns] == 'r' ? padding : 0;

    g_string_append_printf(line, "%*s%s%*s", before, "", text, padding - before + 2, "");
    if (i % columns < columns - 1)
      continue;
    if (i < columns)
      style_set(out, "1");
    print_to(out, "%s", g_strchomp(line->str));
    if (i < columns)
      style_set(out, "");
    print_to(out, "\n");
    g_string_truncate(line, 0);
  }
  g_ptr_array_unref(table->cells);
  g_free(table->alignment);
  g_free(table);
}

char *describe_result(GVariant *record)
{
  const char *status = dict_text(record, "status"), *winner = dict_text(record, "winner");
  const char *moves = dict_text(record, "moves");
  bool x_to_move = *moves == '\0';

  if (*winner != '\0')
    return g_strdup_printf("%s won as %s (%s)", dict_text(record, *winner == 'X' ? "x" : "o"),
                           winner, dict_text(record, "reason"));
  if (g_str_equal(status, "waiting"))
    return g_strdup("waiting for a player");
  if (!g_str_equal(status, "in-progress"))
    return g_strdup(status);
  for (; *moves != '\0'; moves++)
    x_to_move ^= *moves == ' ';
  return g_strdup_printf("%s to move as %s", dict_text(record, x_to_move ? "x" : "o"),
                         x_to_move ? "X" : "O");
}

char *describe_instant(int64_t microseconds)
{
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(microseconds / G_USEC_PER_SEC);

  return time != NULL ? g_date_time_format(time, "%F %R") : g_strdup("?");
}
