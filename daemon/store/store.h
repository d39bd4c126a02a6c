/* The store: one SQLite database of games, matches and numbered results.
 *
 * The main thread is the only writer; each other thread reads through a connection of its own.
 * A write is whole or not at all. A failure is an OXO_ERROR_STORAGE, or for want of a file
 * descriptor an OXO_ERROR_FAILED. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct OxoStore OxoStore;

/* The last number of each kind that was given out. None is ever given again. */
typedef struct {
  uint64_t games;   /* ids */
  uint64_t results; /* sequences */
  uint64_t matches; /* ids */
  uint64_t endings; /* matches, in the order in which they ended */
} OxoCounts;

/* The writer. It locks `folder` for as long as it is open, and makes what is missing. */
OxoStore *oxo_store_open(const char *folder, GError **error);

/* A reader, for one thread at a time. The writer must have been opened first. */
OxoStore *oxo_store_open_reader(const char *folder, GError **error);
void oxo_store_close(OxoStore *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoStore, oxo_store_close)

/* For a reader: between these two, it sees the store as it was at one moment. */
bool oxo_store_begin_snapshot(OxoStore *store, GError **error);
void oxo_store_end_snapshot(OxoStore *store);

/* Ask before each part of a large write. It is true while the log is being folded in: waiting for
 * that keeps the log short, and so spares the main thread a long wait for the disk. */
bool oxo_store_must_wait(OxoStore *store);

/* For the writer. Fails if its files have been deleted or replaced, as every write then does. */
bool oxo_store_check_in_place(const OxoStore *store, GError **error);

/* As committed. A reader's are those of the moment at which it was opened. */
OxoCounts oxo_store_counts(const OxoStore *store);

/* For the writer. `func` follows each commit that changes the counts. */
typedef void (*OxoStoreFunc)(void *data);
void oxo_store_on_commit(OxoStore *store, OxoStoreFunc func, void *data);

/* Makes all that has been committed safe from a power cut. */
bool oxo_store_sync(OxoStore *store, GError **error);
