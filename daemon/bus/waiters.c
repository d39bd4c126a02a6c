#include "bus/waiters.h"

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
  GHashTable *by_name;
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

  *callers = (OxoCallers){connection,
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, caller_free), 0};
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

  callers->n_pending--;
  if (--caller->n_pending == 0)
    g_hash_table_remove(callers->by_name, name);
}

void oxo_callers_dismiss(OxoCallers *callers)
{
  g_autoptr(GList) all = g_hash_table_get_values(callers->by_name);

  for (const GList *link = all; link != NULL; link = link->next)
    g_cancellable_cancel(((Caller *) link->data)->gone);
}

struct OxoWaiters {
  OxoCallers *callers;
  GHashTable *queues; /* by id */
};

typedef struct {
  GList link;
  OxoWaiters *waiters;
  uint64_t id;
  unsigned events;
  GDBusMethodInvocation *invocation;
  GCancellable *gone;
  gulong handler;
} Waiter;

OxoWaiters *oxo_waiters_new(OxoCallers *callers)
{
  OxoWaiters *waiters = g_new(OxoWaiters, 1);

  *waiters =
      (OxoWaiters){callers, g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
  return waiters;
}

void oxo_waiters_free(OxoWaiters *waiters)
{
  g_hash_table_unref(waiters->queues);
  g_free(waiters);
}

static GDBusMethodInvocation *take(Waiter *waiter)
{
  GDBusMethodInvocation *invocation = waiter->invocation;
  OxoWaiters *waiters = waiter->waiters;
  GQueue *queue = g_hash_table_lookup(waiters->queues, &waiter->id);

  g_queue_unlink(queue, &waiter->link);
  if (queue->length == 0)
    g_hash_table_remove(waiters->queues, &waiter->id);
  g_signal_handler_disconnect(waiter->gone, waiter->handler);
  oxo_callers_leave(waiters->callers, invocation);
  g_free(waiter);
  return invocation;
}

static void on_gone(G_GNUC_UNUSED GCancellable *gone, void *waiter)
{
  g_dbus_method_invocation_return_error_literal(take(waiter), G_DBUS_ERROR, G_DBUS_ERROR_NO_REPLY,
                                                "oxod is stopping: call Wait again");
}

bool oxo_waiters_add(OxoWaiters *waiters, uint64_t id, unsigned events,
                     GDBusMethodInvocation *invocation, GError **error)
{
  GCancellable *gone = oxo_callers_enter(waiters->callers, invocation, error);
  GQueue *queue = g_hash_table_lookup(waiters->queues, &id);
  Waiter *waiter;

  if (gone == NULL)
    return false;
  if (queue == NULL)
    g_hash_table_insert(waiters->queues, g_memdup2(&id, sizeof id), queue = g_new0(GQueue, 1));
  waiter = g_new(Waiter, 1);
  *waiter = (Waiter){{.data = waiter},
                     waiters,
                     id,
                     events,
                     invocation,
                     gone,
                     g_signal_connect(gone, "cancelled", G_CALLBACK(on_gone), waiter)};
  g_queue_push_tail_link(queue, &waiter->link);
  return true;
}

bool oxo_waiters_any(const OxoWaiters *waiters, uint64_t id)
{
  return g_hash_table_contains(waiters->queues, &id);
}

void oxo_waiters_wake(OxoWaiters *waiters, uint64_t id, unsigned events, GVariant *reply)
{
  g_autoptr(GVariant) owned = g_variant_ref_sink(reply);
  const GQueue *queue = g_hash_table_lookup(waiters->queues, &id);

  for (GList *link = queue != NULL ? queue->head : NULL, *next; link != NULL; link = next) {
    next = link->next;
    if ((((Waiter *) link->data)->events & events) != 0)
      g_dbus_method_invocation_return_value(take(link->data), owned);
  }
}
