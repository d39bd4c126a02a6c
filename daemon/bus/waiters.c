#include "bus/waiters.h"

struct OxoWaiters {
  OxoCallers *callers;
  GHashTable *queues; /* by id; none is empty */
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
      (OxoWaiters){.callers = callers,
                   .queues = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
  return waiters;
}

void oxo_waiters_free(OxoWaiters *waiters)
{
  g_hash_table_unref(waiters->queues);
  g_free(waiters);
}

/* Frees the waiter, and returns its call to be answered. */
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

/* A caller that has left hears nothing, so the text is for one that was dismissed. */
static void on_gone(G_GNUC_UNUSED GCancellable *gone, void *waiter)
{
  GDBusMethodInvocation *invocation = take(waiter);

  g_dbus_method_invocation_return_error_literal(invocation, G_DBUS_ERROR, G_DBUS_ERROR_NO_REPLY,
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
  if (queue == NULL) {
    queue = g_new0(GQueue, 1);
    g_hash_table_insert(waiters->queues, g_memdup2(&id, sizeof id), queue);
  }
  waiter = g_new(Waiter, 1);
  *waiter = (Waiter){.link = {.data = waiter},
                     .waiters = waiters,
                     .id = id,
                     .events = events,
                     .invocation = invocation,
                     .gone = gone};
  waiter->handler = g_signal_connect(gone, "cancelled", G_CALLBACK(on_gone), waiter);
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

  if (queue == NULL)
    return;
  /* Taking the last waiter frees the queue. */
  for (GList *link = queue->head, *next; link != NULL; link = next) {
    Waiter *waiter = link->data;

    next = link->next;
    if ((waiter->events & events) != 0) {
      GDBusMethodInvocation *invocation = take(waiter);

      g_dbus_method_invocation_return_value(invocation, owned);
    }
  }
}
