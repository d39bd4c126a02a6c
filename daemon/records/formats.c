#include "records/formats.h"

#include "base/error.h"
#include "base/text.h"
#include "host/rules-lookup.h"
#include "records/json.h"
#include "records/pgn.h"
#include "records/psq.h"
#include "records/sgf.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DOS_END_OF_FILE '\x1a'
#define BLANKS " \t\n"

const char *const oxo_formats[] = {
    [OXO_FORMAT_JSON] = "json", [OXO_FORMAT_SGF] = "sgf", [OXO_FORMAT_PSQ] = "psq",
    [OXO_FORMAT_PGN] = "pgn",   [OXO_FORMAT_ANY] = NULL,
};

static const struct {
  bool (*read)(OxoDraft *draft, const char *text, GError **error);
  bool (*write)(GString *out, const OxoRecord *record, GError **error);
} codecs[] = {
    [OXO_FORMAT_JSON] = {.read = oxo_json_read, .write = oxo_json_write},
    [OXO_FORMAT_SGF] = {.read = oxo_sgf_read, .write = oxo_sgf_write},
    [OXO_FORMAT_PSQ] = {.read = oxo_psq_read, .write = oxo_psq_write},
    [OXO_FORMAT_PGN] = {.write = oxo_pgn_write},
};

bool oxo_format_parse(const char *name, OxoFormat *format, GError **error)
{
  for (*format = 0; *format < OXO_FORMAT_ANY; ++*format)
    if (g_ascii_strcasecmp(name, oxo_formats[*format]) == 0)
      return true;
  return OXO_THROW(error, INVALID_ARGS, "'%s' is no format: give json, sgf, psq or pgn",
                   OXO_EXCERPT(name));
}

bool oxo_record_append(GString *out, const OxoRecord *record, OxoFormat format, GError **error)
{
  g_assert(format < OXO_FORMAT_ANY);
  return codecs[format].write(out, record, error);
}

char *oxo_record_export(const OxoRecord *record, const char *format, GError **error)
{
  g_autoptr(GString) text = g_string_new(NULL);
  OxoFormat parsed;

  if (!oxo_format_parse(format, &parsed, error))
    return NULL;
  if (!oxo_record_append(text, record, parsed, error))
    return NULL;
  return g_string_free(g_steal_pointer(&text), FALSE);
}

static const char *skip_blanks(const char *text)
{
  return text + strspn(text, BLANKS);
}

/* The format of a game that starts just here; else OXO_FORMAT_ANY. */
static OxoFormat format_starting_at(const char *text)
{
  if (g_ascii_strncasecmp(text, OXO_PSQ_HEADING, strlen(OXO_PSQ_HEADING)) == 0)
    return OXO_FORMAT_PSQ;
  if (*text == '(' && *skip_blanks(text + 1) == ';')
    return OXO_FORMAT_SGF;
  if (*text == '{' || (*text == '[' && *skip_blanks(text + 1) == '{'))
    return OXO_FORMAT_JSON;
  return OXO_FORMAT_ANY;
}

/* By the first line that could start a game, since a title may come before it. */
static OxoFormat guess_format(const char *text)
{
  const char *line = skip_blanks(text);

  while (*line != '\0') {
    OxoFormat format = format_starting_at(line);

    if (format != OXO_FORMAT_ANY)
      return format;
    line = skip_blanks(line + strcspn(line, "\n"));
  }
  return strstr(text, "(;") != NULL ? OXO_FORMAT_SGF : OXO_FORMAT_ANY;
}

/* Whether `p` is a byte-order mark at the start of a file. The text may be many files joined. */
static bool is_byte_order_mark(const char *text, const char *p)
{
  return *p == BYTE_ORDER_MARK[0] && g_str_has_prefix(p, BYTE_ORDER_MARK) &&
         (p == text || strchr("\r\n)}", p[-1]) != NULL);
}

/* A copy whose lines end in LF, without the marks that start and end files. */
static char *normalise(const char *text)
{
  char *clean = g_malloc(strlen(text) + 1), *out = clean;

  for (const char *p = text; *p != '\0'; p++) {
    if (is_byte_order_mark(text, p)) {
      p += strlen(BYTE_ORDER_MARK) - 1;
    } else if (*p == '\r') {
      if (p[1] != '\n' && p[1] != '\r')
        *out++ = '\n';
    } else if (*p != DOS_END_OF_FILE) {
      *out++ = *p;
    }
  }
  *out = '\0';
  return clean;
}

static bool read_games(OxoDraft *draft, const char *text, OxoFormat format, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (*skip_blanks(text) == '\0')
    return OXO_THROW(error, INVALID_ARGS, "Line 1: This is empty");
  if (format == OXO_FORMAT_ANY)
    format = guess_format(text);
  if (format == OXO_FORMAT_ANY)
    return OXO_THROW(error, INVALID_ARGS, "Line 1: This is not SGF, PSQ or oxod's JSON");
  if (codecs[format].read == NULL)
    return OXO_THROW(error, INVALID_ARGS, "%s has only results, and cannot be imported",
                     oxo_formats[format]);

  if (!codecs[format].read(draft, text, &cause)) {
    if (g_error_matches(cause, OXO_ERROR, OXO_ERROR_LIMIT_EXCEEDED))
      return OXO_THROW(error, LIMIT_EXCEEDED, "Line %u: %s", draft->line, cause->message);
    /* A taken cell or the like is a fault of the text, not a refused move. */
    return OXO_THROW(error, INVALID_ARGS, "Line %u: %s", draft->line, cause->message);
  }
  if (draft->collection->records->len == 0)
    return OXO_THROW(error, INVALID_ARGS, "Line 1: There is no game in %s here",
                     oxo_formats[format]);
  return true;
}

static OxoCollection *collection_new(void)
{
  OxoCollection *collection = g_new(OxoCollection, 1);

  collection->records = g_array_new(FALSE, FALSE, sizeof(OxoRecord));
  collection->memory = g_ptr_array_new_with_free_func(g_free);
  return collection;
}

OxoCollection *oxo_collection_read(const char *text, OxoFormat format, const char *rules,
                                   GError **error)
{
  g_autoptr(OxoCollection) collection = collection_new();
  g_auto(OxoDraft) draft = oxo_draft_for(collection, rules);
  g_autofree char *clean = NULL;
  OxoRules parsed;

  if (strnlen(text, OXO_MAX_IMPORT + 1) > OXO_MAX_IMPORT)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED, "One import may be at most %d MiB",
                          OXO_MAX_IMPORT >> 20);

  /* The caller's rules are checked first, so that a fault in them is not blamed on a line. */
  if (rules != NULL) {
    if (!oxo_rules_look_up(rules, &parsed, error))
      return NULL;
  }
  clean = normalise(text);
  if (!read_games(&draft, clean, format, error))
    return NULL;
  return g_steal_pointer(&collection);
}

void oxo_collection_free(OxoCollection *collection)
{
  g_array_unref(collection->records);
  g_ptr_array_unref(collection->memory);
  g_free(collection);
}
