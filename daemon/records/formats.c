#include "records/formats.h"

#include "base/error.h"
#include "base/text.h"
#include "records/json.h"
#include "records/psq.h"
#include "records/sgf.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

const char *const oxo_formats[] = {"json", "sgf", "psq", NULL};

static const struct {
  bool (*read)(OxoDraft *draft, const char *text, GError **error);
  bool (*write)(GString *out, const OxoRecord *record, GError **error);
} codecs[] = {
    {oxo_json_read, oxo_json_write}, {oxo_sgf_read, oxo_sgf_write}, {oxo_psq_read, oxo_psq_write}};

bool oxo_format_parse(const char *name, OxoFormat *format, GError **error)
{
  for (*format = 0; *format < OXO_FORMAT_ANY; ++*format)
    if (g_ascii_strcasecmp(name, oxo_formats[*format]) == 0)
      return true;
  return OXO_THROW(error, INVALID_ARGS, "'%s' is no format: give json, sgf or psq",
                   OXO_EXCERPT(name));
}

bool oxo_record_append(GString *out, const OxoRecord *record, OxoFormat format, GError **error)
{
  return codecs[format].write(out, record, error);
}

char *oxo_record_export(const OxoRecord *record, const char *format, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);
  OxoFormat parsed;

  if (!oxo_format_parse(format, &parsed, error) || !oxo_record_append(text, record, parsed, error))
    return NULL;
  return g_string_free(g_steal_pointer(&text), FALSE);
}

/* By the first line that could start a game, since a title may come before it. */
static OxoFormat guess_format(const char *text)
{
  for (const char *line = text; *line != '\0'; line += strcspn(line, "\n")) {
    const char *second;

    line += strspn(line, " \t\n");
    second = line + (*line != '\0');
    second += strspn(second, " \t\n");
    if (g_ascii_strncasecmp(line, "Piskvorky", strlen("Piskvorky")) == 0)
      return OXO_FORMAT_PSQ;
    if (*line == '(' && *second == ';')
      return OXO_FORMAT_SGF;
    if (*line == '{' || (*line == '[' && *second == '{'))
      return OXO_FORMAT_JSON;
  }
  return strstr(text, "(;") != NULL ? OXO_FORMAT_SGF : OXO_FORMAT_ANY;
}

/* Lines end in LF, and files that were joined have no byte-order marks between them. */
static char *normalise(const char *text)
{
  char *clean = g_malloc(strlen(text) + 1), *out = clean;

  for (const char *p = text; *p != '\0'; p++) {
    if (*p == '\xef' && g_str_has_prefix(p, BYTE_ORDER_MARK) &&
        (p == text || strchr("\r\n)}", p[-1]) != NULL))
      p += 2;
    else if (*p != '\r' && *p != '\x1a')
      *out++ = *p;
    else if (*p == '\r' && p[1] != '\n' && p[1] != '\r')
      *out++ = '\n';
  }
  *out = '\0';
  return clean;
}

static bool read_games(OxoDraft *draft, const char *text, OxoFormat format, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (text[strspn(text, " \t\n")] == '\0')
    return OXO_THROW(error, INVALID_ARGS, "Line 1: This is empty");
  if (format == OXO_FORMAT_ANY && (format = guess_format(text)) == OXO_FORMAT_ANY)
    return OXO_THROW(error, INVALID_ARGS, "Line 1: This is not SGF, PSQ or oxod's JSON");
  if (codecs[format].read(draft, text, &cause))
    return draft->collection->records->len > 0 ||
           OXO_THROW(error, INVALID_ARGS, "Line 1: There is no game in %s here",
                     oxo_formats[format]);
  oxo_error_set(error,
                g_error_matches(cause, OXO_ERROR, OXO_ERROR_LIMIT_EXCEEDED)
                    ? OXO_ERROR_LIMIT_EXCEEDED
                    : OXO_ERROR_INVALID_ARGS,
                "Line %u: %s", draft->line, cause->message);
  return false;
}

OxoCollection *oxo_collection_read(const char *text, OxoFormat format, const char *rules,
                                   GError **error)
{
  g_autoptr(OxoCollection) collection = g_new(OxoCollection, 1);
  g_autofree uint32_t *times = g_new0(uint32_t, OXO_MAX_CELLS);
  g_autoptr(GString) notes = g_string_new(NULL);
  OxoDraft draft = {collection, rules, 1, .times = times, .notes = notes};
  g_autofree char *clean = NULL;
  bool good;

  *collection = (OxoCollection){g_array_new(FALSE, FALSE, sizeof(OxoRecord)),
                                g_ptr_array_new_with_free_func(g_free)};
  if (strnlen(text, OXO_MAX_IMPORT + 1) > OXO_MAX_IMPORT)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED, "One import may be at most %d MiB",
                          OXO_MAX_IMPORT >> 20);
  if (rules != NULL && !oxo_rules_parse(rules, &(OxoRules){0}, error))
    return NULL;
  clean = normalise(text);
  good = read_games(&draft, clean, format, error);
  oxo_game_free(draft.game);
  return good ? g_steal_pointer(&collection) : NULL;
}

void oxo_collection_free(OxoCollection *collection)
{
  g_array_unref(collection->records);
  g_ptr_array_unref(collection->memory);
  g_free(collection);
}
