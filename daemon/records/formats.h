/* Records as dictionaries and as text. No I/O. */
#pragma once

#include "rules/game.h"

#include <oxo/listener.h>

typedef enum {
  OXO_FORMAT_JSON,
  OXO_FORMAT_SGF,
  OXO_FORMAT_PSQ,
  OXO_FORMAT_PGN,   /* which is only written */
  OXO_FORMAT_MOVES, /* these three are only read */
  OXO_FORMAT_PLAYOK,
  OXO_FORMAT_RIF,
  OXO_FORMAT_ANY, /* for reading: whichever it looks like */
} OxoFormat;

extern const char *const oxo_formats[]; /* their names; NULL for OXO_FORMAT_ANY */

/* Takes only one that can be written. */
bool oxo_format_parse(const char *name, OxoFormat *format, GError **error);

/* See records/draft.h. It fails for a format that cannot be read. */
const struct OxoReader *oxo_format_reader(OxoFormat format, GError **error);

/* A floating a{sv}. The second also says whose turn it is, if the game is in progress. */
GVariant *oxo_record_variant(const OxoRecord *record);
GVariant *oxo_record_variant_with_turn(const OxoRecord *record, OxoMark turn);

/* A game's board as a floating "as", with a string for each row. */
GVariant *oxo_board_variant(const OxoGame *game);

/* A record as text. An UNSUPPORTED error says what the format cannot hold. */
bool oxo_record_append(GString *out, const OxoRecord *record, OxoFormat format, GError **error);
char *oxo_record_export(const OxoRecord *record, const char *format, GError **error);

/* Games that have been read; see records/archive.h. */
typedef struct {
  GArray *records;   /* OxoRecord; each is over, and has no id */
  GPtrArray *memory; /* what they point to */
} OxoCollection;

OxoCollection *oxo_collection_new(void);
void oxo_collection_free(OxoCollection *collection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoCollection, oxo_collection_free)
