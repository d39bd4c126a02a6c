#include "records/formats.h"

#include "base/error.h"
#include "base/text.h"
#include "records/json.h"
#include "records/move-lists.h"
#include "records/pgn.h"
#include "records/playok.h"
#include "records/psq.h"
#include "records/rif.h"
#include "records/sgf.h"

const char *const oxo_formats[] = {
    [OXO_FORMAT_JSON] = "json", [OXO_FORMAT_SGF] = "sgf",     [OXO_FORMAT_PSQ] = "psq",
    [OXO_FORMAT_PGN] = "pgn",   [OXO_FORMAT_MOVES] = "moves", [OXO_FORMAT_PLAYOK] = "playok",
    [OXO_FORMAT_RIF] = "rif",   [OXO_FORMAT_ANY] = NULL,
};

static const struct {
  const OxoReader *reader;
  bool (*write)(GString *out, const OxoRecord *record, GError **error);
} codecs[] = {
    [OXO_FORMAT_JSON] = {.reader = &oxo_json_reader, .write = oxo_json_write},
    [OXO_FORMAT_SGF] = {.reader = &oxo_sgf_reader, .write = oxo_sgf_write},
    [OXO_FORMAT_PSQ] = {.reader = &oxo_psq_reader, .write = oxo_psq_write},
    [OXO_FORMAT_PGN] = {.write = oxo_pgn_write},
    [OXO_FORMAT_MOVES] = {.reader = &oxo_move_lists_reader},
    [OXO_FORMAT_PLAYOK] = {.reader = &oxo_playok_reader},
    [OXO_FORMAT_RIF] = {.reader = &oxo_rif_reader},
};

bool oxo_format_parse(const char *name, OxoFormat *format, GError **error)
{
  for (*format = 0; *format < OXO_FORMAT_ANY; ++*format)
    if (g_ascii_strcasecmp(name, oxo_formats[*format]) == 0 && codecs[*format].write != NULL)
      return true;
  return OXO_THROW(error, INVALID_ARGS, "'%s' is no format: give json, sgf, psq or pgn",
                   OXO_EXCERPT(name));
}

const OxoReader *oxo_format_reader(OxoFormat format, GError **error)
{
  if (codecs[format].reader == NULL)
    return OXO_THROW_NULL(error, INVALID_ARGS, "%s has only results, and cannot be imported",
                          oxo_formats[format]);
  return codecs[format].reader;
}

bool oxo_record_append(GString *out, const OxoRecord *record, OxoFormat format, GError **error)
{
  g_assert(format < OXO_FORMAT_ANY && codecs[format].write != NULL);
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

OxoCollection *oxo_collection_new(void)
{
  OxoCollection *collection = g_new(OxoCollection, 1);

  collection->records = g_array_new(FALSE, FALSE, sizeof(OxoRecord));
  collection->memory = g_ptr_array_new_with_free_func(g_free);
  return collection;
}

void oxo_collection_free(OxoCollection *collection)
{
  g_array_unref(collection->records);
  g_ptr_array_unref(collection->memory);
  g_free(collection);
}
