#include "listeners/folder-watch.h"

#include <gio/gio.h>

#define QUIET_MS 300 /* a linker removes its file, and then writes it in pieces */

struct OxoFolderWatch {
  void (*on_changed)(void *data);
  void *data;
  GHashTable *monitors; /* by folder */
  guint timer;
};

static void drop_monitor(void *monitor)
{
  g_file_monitor_cancel(monitor);
  g_object_unref(monitor);
}

OxoFolderWatch *oxo_folder_watch_new(void (*on_changed)(void *data), void *data)
{
  OxoFolderWatch *watch = g_new(OxoFolderWatch, 1);

  *watch = (OxoFolderWatch){
      .on_changed = on_changed,
      .data = data,
      .monitors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, drop_monitor),
  };
  return watch;
}

void oxo_folder_watch_free(OxoFolderWatch *watch)
{
  g_clear_handle_id(&watch->timer, g_source_remove);
  g_hash_table_unref(watch->monitors);
  g_free(watch);
}

static gboolean on_quiet(void *data)
{
  OxoFolderWatch *watch = data;

  watch->timer = 0;
  watch->on_changed(watch->data);
  return G_SOURCE_REMOVE;
}

static void on_event(OxoFolderWatch *watch, GFile *file)
{
  if (!g_str_has_suffix(g_file_peek_path(file), ".so"))
    return;
  g_clear_handle_id(&watch->timer, g_source_remove);
  watch->timer = g_timeout_add(QUIET_MS, on_quiet, watch);
}

/* If the system has no watch to spare, ReloadPlugins still does the job. The local VFS is asked for
 * by name, since the default one may be a module that talks to another daemon. */
void oxo_folder_watch_add(OxoFolderWatch *watch, const char *file)
{
  g_autofree char *path = g_path_get_dirname(file);
  g_autoptr(GFile) folder = NULL;
  GFileMonitor *monitor;

  if (g_hash_table_contains(watch->monitors, path))
    return;
  folder = g_vfs_get_file_for_path(g_vfs_get_local(), path);
  monitor = g_file_monitor_directory(folder, G_FILE_MONITOR_NONE, NULL, NULL);
  if (monitor == NULL)
    return;
  g_signal_connect_swapped(monitor, "changed", G_CALLBACK(on_event), watch);
  g_hash_table_insert(watch->monitors, g_steal_pointer(&path), monitor);
}
