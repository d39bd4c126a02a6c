/* Reads the games of a file, a few thousand at a time, so that its size does not matter.
 *
 * One thread at a time may use an archive. An error about a game starts with its line: "Line 3: ".
 */
#pragma once

#include "records/encoding.h"
#include "records/formats.h"

#define OXO_MAX_IMPORT (32 << 20) /* bytes of a text that is held whole: a message, or one game */
#define OXO_MAX_COLLECTION 100000 /* games of such a text */
#define OXO_MAX_SKIPPED 10000     /* errors that are kept */

typedef struct {
  OxoFormat format;
  char *rules, *tag; /* in place of the file's; or NULL */
  char *encoding;    /* or NULL, to find it out */
  bool skip_bad;     /* a game that cannot be read is left out, and is no error */
  uint64_t max_games;
} OxoArchiveOptions;

/* What is known of a file so far. */
typedef struct {
  OxoFormat format;
  OxoEncoding encoding;
  uint64_t offset; /* the bytes that have been read */
  bool has_ended;
  uint64_t n_games, n_skipped;
  GPtrArray *skipped; /* the errors of the first of those */
} OxoArchiveState;

typedef struct OxoArchive OxoArchive;

/* It borrows the options, and whatever the source does. */
OxoArchive *oxo_archive_open(const OxoSource *source, const OxoArchiveOptions *options,
                             GError **error);
void oxo_archive_free(OxoArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoArchive, oxo_archive_free)

/* The next games, which may be none. */
OxoCollection *oxo_archive_read(OxoArchive *archive, GError **error);
const OxoArchiveState *oxo_archive_state(const OxoArchive *archive);

/* Reads all the games of a text in UTF-8, or none. `rules` may be NULL. */
OxoCollection *oxo_collection_read(const char *text, OxoFormat format, const char *rules,
                                   GError **error);
