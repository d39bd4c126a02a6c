#include "bus/callers.h"

#include "base/error.h"

#define MAX_FOR_A_CALLER 10000
#define MAX_PENDING 20000

typedef struct {
  guint watch;
  GCancellable *gone;
  unsigned n_pending;
} Caller;

struct OxoCallers {
  GDBusConnection *connection;
  GHashTable *by_name; /* only those with a call pending */
  unsigned n_pending;
};

static void caller_free(void *data)
{
  Caller *caller = data;

  g_bus_unwatch_name(caller->watch);
  g_object_unref(caller->gone);
  g_free(caller);
}

OxoCallers *oxo_callers_new(GDBusConnection *connection)
{
  OxoCallers *callers = g_new(OxoCallers, 1);

  *callers =
      (OxoCallers){.connection = connection,
                   .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, caller_free)};
  return callers;
}

void oxo_callers_free(OxoCallers *callers)
{
  g_hash_table_unref(callers->by_name);
  g_free(callers);
}

static void on_vanished(G_GNUC_UNUSED GDBusConnection *connection, G_GNUC_UNUSED const char *name,
                        void *gone)
{
  g_cancellable_cancel(gone);
}

GCancellable *oxo_callers_enter(OxoCallers *callers, GDBusMethodInvocation *invocation,
                                GError **error)
{
  const char *name = g_dbus_method_invocation_get_sender(invocation);
  Caller *caller = g_hash_table_lookup(callers->by_name, name);

  if (callers->n_pending == MAX_PENDING ||
      (caller != NULL && caller->n_pending == MAX_FOR_A_CALLER))
    return OXO_THROW_NULL(
        error, LIMIT_EXCEEDED,
        "Too many calls are waiting (%d for one caller, %d in all): listen for signals instead",
        MAX_FOR_A_CALLER, MAX_PENDING);
  if (caller != NULL && g_cancellable_is_cancelled(caller->gone))
    return OXO_THROW_NULL(error, FAILED, "The caller has left the bus");
  if (caller == NULL) {
    caller = g_new0(Caller, 1);
    caller->gone = g_cancellable_new();
    caller->watch = g_bus_watch_name_on_connection(callers->connection, name,
                                                   G_BUS_NAME_WATCHER_FLAGS_NONE, NULL, on_vanished,
                                                   g_object_ref(caller->gone), g_object_unref);
    g_hash_table_insert(callers->by_name, g_strdup(name), caller);
  }
  callers->n_pending++;
  caller->n_pending++;
  return caller->gone;
}

void oxo_callers_leave(OxoCallers *callers, GDBusMethodInvocation *invocation)
{
  const char *name = g_dbus_method_invocation_get_sender(invocation);
  Caller *caller = g_hash_table_lookup(callers->by_name, name);

  g_assert(caller != NULL);
  callers->n_pending--;
  caller->n_pending--;
  if (caller->n_pending == 0)
    g_hash_table_remove(callers->by_name, name);
}

void oxo_callers_dismiss(OxoCallers *callers)
{
  g_autoptr(GList) all = g_hash_table_get_values(callers->by_name);

  for (const GList *link = all; link != NULL; link = link->next) {
    const Caller *caller = link->data;

    g_cancellable_cancel(caller->gone);
  }
}
