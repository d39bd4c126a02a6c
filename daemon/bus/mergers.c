#include "bus/mergers.h"

#include "matches/merge.h"

struct OxoMergers {
  GDBusConnection *connection;
  OxoMatchRegistry *matches;
  GHashTable *watches; /* by the match's id */
};

typedef struct {
  OxoMergers *mergers;
  uint64_t match;
} Merger;

static void unwatch(void *watch)
{
  g_bus_unwatch_name(GPOINTER_TO_UINT(watch));
}

OxoMergers *oxo_mergers_new(GDBusConnection *connection, OxoMatchRegistry *matches)
{
  OxoMergers *mergers = g_new(OxoMergers, 1);

  *mergers =
      (OxoMergers){.connection = connection,
                   .matches = matches,
                   .watches = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, unwatch)};
  return mergers;
}

void oxo_mergers_free(OxoMergers *mergers)
{
  g_hash_table_unref(mergers->watches);
  g_free(mergers);
}

static void on_merger_gone(G_GNUC_UNUSED GDBusConnection *connection,
                           G_GNUC_UNUSED const char *name, void *data)
{
  /* A copy, because deleting the match ends the watch that owns `data`. */
  const Merger merger = *(Merger *) data;
  OxoMatchRegistry *matches = merger.mergers->matches;
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoMatch) match = oxo_match_registry_get(matches, merger.match, &error);

  if (match != NULL && oxo_merge_is_incomplete(match))
    oxo_match_registry_delete(matches, match, &error);
  if (error != NULL)
    g_message("A merge whose caller has left is not deleted yet: %s", error->message);
  oxo_mergers_forget(merger.mergers, merger.match);
}

void oxo_mergers_watch(OxoMergers *mergers, uint64_t match, const char *name)
{
  Merger *merger = g_new(Merger, 1);
  guint watch;

  *merger = (Merger){.mergers = mergers, .match = match};
  watch = g_bus_watch_name_on_connection(mergers->connection, name, G_BUS_NAME_WATCHER_FLAGS_NONE,
                                         NULL, on_merger_gone, merger, g_free);
  g_hash_table_insert(mergers->watches, g_memdup2(&match, sizeof match), GUINT_TO_POINTER(watch));
}

void oxo_mergers_forget(OxoMergers *mergers, uint64_t match)
{
  g_hash_table_remove(mergers->watches, &match);
}
