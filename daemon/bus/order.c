/* A caller may send calls without waiting for the replies, and expect each to see what the earlier
 * ones did. That comes for free while each call is served at once. But some are finished later: on
 * another thread, in slices, or after asking who the caller is.
 *
 * Such a call takes a hold. Its connection then gets a Line, and its later calls go into the line's
 * backlog. The hold is data on the invocation, so it ends by itself when the reply frees that. The
 * backlog is then served one call for each turn of the main loop, until it is empty and the line is
 * removed, or one of its calls takes a new hold. Other connections never wait.
 *
 * A call that waits for a player or a bot, such as Wait, Hint or NewGame, takes no hold for that,
 * so its caller can go on meanwhile. */
#include "bus/order.h"

#include "base/error.h"
#include "bus/reply.h"

#define MAX_HELD_BACK 20000
#define HOLD_KEY "oxo-order-hold"

struct OxoOrder {
  OxoServeFunc serve;
  void *data;
  GHashTable *lines; /* by unique name; only for connections that have a hold or a backlog */
  unsigned n_held_back;
};

typedef struct {
  OxoOrder *order;
  char *sender;
  unsigned n_holds;
  GQueue backlog;
  guint idle; /* works off the backlog, once there is no hold */
} Line;

static void line_free(void *data)
{
  Line *line = data;

  g_assert(line->backlog.length == 0);
  g_clear_handle_id(&line->idle, g_source_remove);
  g_free(line->sender);
  g_free(line);
}

static void serve_next(Line *line)
{
  GDBusMethodInvocation *invocation = g_queue_pop_head(&line->backlog);
  OxoOrder *order = line->order;

  order->n_held_back--;
  order->serve(invocation, order->data);
}

static gboolean on_turn(void *data)
{
  Line *line = data;

  if (line->n_holds == 0 && line->backlog.length > 0) {
    serve_next(line);
    return G_SOURCE_CONTINUE;
  }
  line->idle = 0;
  if (line->n_holds == 0)
    g_hash_table_remove(line->order->lines, line->sender);
  return G_SOURCE_REMOVE;
}

static void end_hold(void *data)
{
  Line *line = data;

  g_assert(line->n_holds > 0);
  line->n_holds--;
  if (line->n_holds == 0 && line->idle == 0)
    line->idle = g_idle_add_full(G_PRIORITY_DEFAULT, on_turn, line, NULL);
}

void oxo_order_hold(OxoOrder *order, GDBusMethodInvocation *invocation)
{
  const char *sender = g_dbus_method_invocation_get_sender(invocation);
  Line *line = g_hash_table_lookup(order->lines, sender);

  if (line == NULL) {
    line = g_new(Line, 1);
    *line = (Line){.order = order, .sender = g_strdup(sender)};
    g_hash_table_insert(order->lines, line->sender, line);
  }
  line->n_holds++;
  g_object_set_data_full(G_OBJECT(invocation), HOLD_KEY, line, end_hold);
}

void oxo_order_release(GDBusMethodInvocation *invocation)
{
  g_object_set_data(G_OBJECT(invocation), HOLD_KEY, NULL);
}

void oxo_order_submit(OxoOrder *order, GDBusMethodInvocation *invocation)
{
  Line *line = g_hash_table_lookup(order->lines, g_dbus_method_invocation_get_sender(invocation));
  g_autoptr(GError) error = NULL;

  if (line == NULL) {
    order->serve(invocation, order->data);
  } else if (order->n_held_back < MAX_HELD_BACK) {
    order->n_held_back++;
    g_queue_push_tail(&line->backlog, invocation);
  } else {
    g_set_error(&error, OXO_ERROR, OXO_ERROR_LIMIT_EXCEEDED,
                "%d calls are waiting behind earlier ones: wait for replies before sending more",
                MAX_HELD_BACK);
    oxo_reply_error(invocation, error);
  }
}

void oxo_order_flush(OxoOrder *order)
{
  g_autoptr(GList) lines = g_hash_table_get_values(order->lines);

  for (const GList *link = lines; link != NULL; link = link->next) {
    Line *line = link->data;

    while (line->backlog.length > 0)
      serve_next(line);
  }
}

OxoOrder *oxo_order_new(OxoServeFunc serve, void *data)
{
  OxoOrder *order = g_new(OxoOrder, 1);

  *order = (OxoOrder){.serve = serve,
                      .data = data,
                      .lines = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, line_free)};
  return order;
}

void oxo_order_free(OxoOrder *order)
{
  g_hash_table_unref(order->lines);
  g_free(order);
}
