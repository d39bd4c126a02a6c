#include "bus/arrival.h"

static GQuark arrival_quark(void)
{
  return g_quark_from_static_string("oxo-arrival");
}

/* On GDBus's own thread, which reads messages while the main thread is busy. */
static GDBusMessage *note_arrival(G_GNUC_UNUSED GDBusConnection *connection, GDBusMessage *message,
                                  gboolean incoming, G_GNUC_UNUSED void *data)
{
  G_STATIC_ASSERT(sizeof(void *) >= sizeof(int64_t));

  if (incoming)
    g_object_set_qdata(G_OBJECT(message), arrival_quark(),
                       GSIZE_TO_POINTER(g_get_monotonic_time()));
  return message;
}

guint oxo_arrival_watch(GDBusConnection *connection)
{
  return g_dbus_connection_add_filter(connection, note_arrival, NULL, NULL);
}

int64_t oxo_arrival_delay(GDBusMethodInvocation *invocation)
{
  GDBusMessage *message = g_dbus_method_invocation_get_message(invocation);
  int64_t arrival =
      (int64_t) GPOINTER_TO_SIZE(g_object_get_qdata(G_OBJECT(message), arrival_quark()));

  return arrival != 0 ? g_get_monotonic_time() - arrival : 0;
}
