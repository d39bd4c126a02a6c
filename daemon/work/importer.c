/* An archive comes in parts. While the main thread writes one, a few games at a time and hidden,
 * another thread reads the next. So two parts are in memory at most, however large the file is. */
#include "work/importer.h"

#define GAMES_AT_ONCE 128
#define MOVES_AT_ONCE 50000

typedef struct {
  OxoCollection *games; /* NULL if it could not be read */
  uint64_t offset;      /* in the file, after it */
  bool is_last;
} Part;

struct OxoImporter {
  OxoWork *work;
  OxoStore *store;
  OxoImported progress;

  Part part;        /* the one that is being written */
  uint64_t first;   /* its first game's id, once that is set aside */
  unsigned written; /* of its games */

  /* A thread has these while `is_reading`. */
  OxoArchive *archive;
  Part next;

  bool is_reading;
  GError *failure;         /* of that reading */
  OxoTask *waiting;        /* for it; or NULL */
  GDestroyNotify on_freed; /* once it is to be freed */
  void *on_freed_data;
};

static bool read_part(OxoArchive *archive, Part *part, GError **error)
{
  part->games = oxo_archive_read(archive, error);
  part->offset = oxo_archive_state(archive)->offset;
  part->is_last = oxo_archive_state(archive)->has_ended;
  return part->games != NULL;
}

OxoImporter *oxo_importer_new(OxoArchive *archive, OxoWork *work, OxoStore *store, GError **error)
{
  OxoImporter importer = {.work = work, .store = store, .archive = archive};

  if (!read_part(archive, &importer.next, error)) {
    oxo_archive_free(archive);
    return NULL;
  }
  importer.progress.noted = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  importer.progress.ranges = g_array_new(FALSE, FALSE, sizeof(OxoIdRange));
  return g_memdup2(&importer, sizeof importer);
}

static void destroy(OxoImporter *importer)
{
  g_clear_pointer(&importer->part.games, oxo_collection_free);
  g_clear_pointer(&importer->next.games, oxo_collection_free);
  oxo_work_dispose(importer->work, importer->archive, (GDestroyNotify) oxo_archive_free);
  g_array_unref(importer->progress.noted);
  g_array_unref(importer->progress.ranges);
  g_clear_error(&importer->failure);
  importer->on_freed(importer->on_freed_data);
  g_free(importer);
}

void oxo_importer_free(OxoImporter *importer, GDestroyNotify on_freed, void *data)
{
  if (!importer->progress.is_whole)
    oxo_store_abandon_import(importer->store, importer->progress.ranges);
  importer->on_freed = on_freed;
  importer->on_freed_data = data;
  if (!importer->is_reading)
    destroy(importer);
}

const OxoImported *oxo_importer_progress(const OxoImporter *importer)
{
  return &importer->progress;
}

const OxoArchiveState *oxo_importer_archive_state(const OxoImporter *importer)
{
  g_assert(!importer->is_reading);
  return oxo_archive_state(importer->archive);
}

static bool read_ahead(void *data, G_GNUC_UNUSED OxoStore *reader, GError **error)
{
  OxoImporter *importer = data;

  return read_part(importer->archive, &importer->next, error);
}

static void on_read_ahead(void *data, const GError *error)
{
  OxoImporter *importer = data;

  importer->is_reading = false;
  if (error != NULL)
    importer->failure = g_error_copy(error);
  if (importer->on_freed != NULL)
    destroy(importer);
  else if (importer->waiting != NULL)
    oxo_task_go_on(g_steal_pointer(&importer->waiting));
}

static bool begin_next_part(OxoImporter *importer, GError **error)
{
  static const OxoTaskClass class = {.prepare = read_ahead, .finish = on_read_ahead};
  unsigned count = importer->next.games->records->len;

  g_clear_pointer(&importer->part.games, oxo_collection_free);
  importer->part = importer->next;
  importer->next = (Part){0};
  importer->written = 0;
  if (!importer->part.is_last) {
    importer->is_reading = true;
    oxo_work_start(importer->work, &class, importer, NULL);
  }
  return count == 0 || oxo_store_grow_import(importer->store, importer->progress.ranges, count,
                                             &importer->first, error);
}

static void count_game(OxoImported *progress, const OxoRecord *record)
{
  progress->n_games++;
  if (record->detail[0] == '\0')
    return;
  progress->n_noted++;
  if (progress->noted->len < OXO_MAX_NOTED)
    g_array_append_val(progress->noted, record->id);
}

static bool write_some(OxoImporter *importer, GError **error)
{
  const GArray *records = importer->part.games->records;
  unsigned start = importer->written, moves = 0;

  while (importer->written < MIN(records->len, start + GAMES_AT_ONCE) && moves < MOVES_AT_ONCE) {
    OxoRecord *record = &g_array_index(records, OxoRecord, importer->written);

    record->id = importer->first + importer->written;
    count_game(&importer->progress, record);
    importer->written++;
    moves += record->n_moves;
  }
  return oxo_store_add_imported(importer->store, &g_array_index(records, OxoRecord, start),
                                importer->written - start, error);
}

OxoStep oxo_importer_step(OxoImporter *importer, OxoTask *task, GError **error)
{
  const Part *part = &importer->part;

  if (importer->failure != NULL) {
    g_propagate_error(error, g_steal_pointer(&importer->failure));
    return OXO_STEP_FAILED;
  }
  if (part->games != NULL && importer->written < part->games->records->len)
    return write_some(importer, error) ? OXO_STEP_AGAIN : OXO_STEP_FAILED;

  importer->progress.offset = part->offset;
  if (part->is_last) {
    importer->progress.is_whole =
        oxo_store_finish_import(importer->store, importer->progress.ranges, error);
    return importer->progress.is_whole ? OXO_STEP_DONE : OXO_STEP_FAILED;
  }
  if (importer->is_reading) {
    importer->waiting = task;
    return OXO_STEP_WAIT;
  }
  return begin_next_part(importer, error) ? OXO_STEP_AGAIN : OXO_STEP_FAILED;
}
