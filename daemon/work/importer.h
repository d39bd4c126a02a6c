/* Stores the games of an archive: all of them, or none. It is the steps of a task of work.h. */
#pragma once

#include "records/archive.h"
#include "store/games.h"
#include "work/work.h"

#define OXO_MAX_NOTED 1000

/* How far it has got. */
typedef struct {
  uint64_t offset; /* in the file */
  uint64_t n_games;
  uint64_t n_noted; /* those with a `detail` */
  GArray *noted;    /* uint64_t: the ids of the first of them */
  GArray *ranges;   /* OxoIdRange: the ids of all */
  bool is_whole;    /* and so can be seen */
} OxoImported;

typedef struct OxoImporter OxoImporter;

/* For a task's `prepare`: it reads the first games. It takes the archive, even on failure. */
OxoImporter *oxo_importer_new(OxoArchive *archive, OxoWork *work, OxoStore *store, GError **error);

/* It is done when the import is whole. */
OxoStep oxo_importer_step(OxoImporter *importer, OxoTask *task, GError **error);

const OxoImported *oxo_importer_progress(const OxoImporter *importer);

/* Only for an import that is whole, since until then a thread may be reading. */
const OxoArchiveState *oxo_importer_archive_state(const OxoImporter *importer);

/* Unless the import is whole, its games are left for a sweep. A thread may still be reading, so
 * `on_freed` says when what the archive borrows may go. */
void oxo_importer_free(OxoImporter *importer, GDestroyNotify on_freed, void *data);
