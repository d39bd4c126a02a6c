#include "board/model/calls.h"

#include "common/object-path.h"

#include <gio/gunixfdlist.h>

#define NO_TIMEOUT G_MAXINT

struct Calls {
  GDBusConnection *bus;
  bool owns_bus;
  void *data;
  CallsErrorFunc on_error;
  GCancellable *freed;
  GArray *subscriptions; /* guint */
  GPtrArray *timers;     /* Timer */
  char *last_failure;

  guint watch;
  bool has_seen_daemon; /* the watch has said how things stood at first */
  CallsFunc on_new_daemon;
};

typedef struct {
  Calls *calls; /* gone, if the call was cancelled */
  CallsReplyFunc done;
  bool may_fail;
} Pending;

typedef struct {
  void *data;
  CallsSignalFunc func;
} Listener;

typedef struct {
  Calls *calls;
  CallsFunc func;
  guint source;
} Timer;

Calls *calls_new(void *data, CallsErrorFunc on_error)
{
  Calls *calls = g_new(Calls, 1);

  *calls = (Calls){
      .bus = g_object_ref(g_application_get_dbus_connection(g_application_get_default())),
      .data = data,
      .on_error = on_error,
      .freed = g_cancellable_new(),
      .subscriptions = g_array_new(FALSE, FALSE, sizeof(guint)),
      .timers = g_ptr_array_new_with_free_func(g_free),
  };
  return calls;
}

/* If the bus will give no more connections, the app's own has to do. */
Calls *calls_new_apart(void *data, CallsErrorFunc on_error)
{
  Calls *calls = calls_new(data, on_error);
  g_autofree char *address = g_dbus_address_get_for_bus_sync(G_BUS_TYPE_SESSION, NULL, NULL);
  g_autoptr(GDBusConnection) bus = NULL;

  if (address != NULL)
    bus = g_dbus_connection_new_for_address_sync(address,
                                                 G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                     G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                                 NULL, NULL, NULL);
  if (bus != NULL)
    calls->owns_bus = g_set_object(&calls->bus, bus);
  return calls;
}

void calls_free(Calls *calls)
{
  g_cancellable_cancel(calls->freed);
  for (unsigned i = 0; i < calls->subscriptions->len; i++)
    g_dbus_connection_signal_unsubscribe(calls->bus, g_array_index(calls->subscriptions, guint, i));
  for (unsigned i = 0; i < calls->timers->len; i++)
    g_source_remove(((Timer *) calls->timers->pdata[i])->source);
  g_clear_handle_id(&calls->watch, g_bus_unwatch_name);
  g_array_unref(calls->subscriptions);
  g_ptr_array_unref(calls->timers);
  g_object_unref(calls->freed);
  if (calls->owns_bus)
    g_dbus_connection_close(calls->bus, NULL, NULL, NULL);
  g_object_unref(calls->bus);
  g_free(calls->last_failure);
  g_free(calls);
}

GCancellable *calls_cancellable(const Calls *calls)
{
  return calls->freed;
}

const char *calls_last_failure(const Calls *calls)
{
  return calls->last_failure;
}

static void note_failure(Calls *calls, GError *error)
{
  g_autofree char *name = g_dbus_error_get_remote_error(error);

  g_dbus_error_strip_remote_error(error);
  g_clear_pointer(&calls->last_failure, g_free);
  if (g_strcmp0(name, "org.freedesktop.DBus.Error.UnknownObject") != 0)
    calls->last_failure = g_strdup(error->message);
}

static void on_reply(GObject *bus, GAsyncResult *result, void *data)
{
  g_autofree Pending *pending = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply =
      g_dbus_connection_call_with_unix_fd_list_finish(G_DBUS_CONNECTION(bus), NULL, result, &error);
  g_autoptr(GVariant) value = NULL;

  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (reply == NULL)
    note_failure(pending->calls, error);
  if (reply == NULL && !pending->may_fail) {
    pending->calls->on_error(pending->calls->data, error->message);
    return;
  }
  if (reply != NULL)
    value = g_variant_n_children(reply) == 1 ? g_variant_get_child_value(reply, 0)
                                             : g_variant_ref(reply);
  if (pending->done != NULL)
    pending->done(pending->calls->data, value);
}

static void send_call(Pending pending, const char *path, const char *method, GVariant *arguments,
                      GUnixFDList *fds)
{
  g_autofree char *interface =
      g_strconcat(g_str_has_prefix(method, "org.") ? "" : BUS_NAME ".", method, NULL);
  char *last_dot = strrchr(interface, '.');

  *last_dot = '\0';
  g_dbus_connection_call_with_unix_fd_list(pending.calls->bus, BUS_NAME, path, interface,
                                           last_dot + 1, arguments, NULL, G_DBUS_CALL_FLAGS_NONE,
                                           NO_TIMEOUT, fds, pending.calls->freed, on_reply,
                                           g_memdup2(&pending, sizeof pending));
}

void calls_call(Calls *calls, const char *path, const char *method, GVariant *arguments,
                CallsReplyFunc done)
{
  send_call((Pending){.calls = calls, .done = done}, path, method, arguments, NULL);
}

void calls_try(Calls *calls, const char *path, const char *method, GVariant *arguments,
               CallsReplyFunc done)
{
  send_call((Pending){.calls = calls, .done = done, .may_fail = true}, path, method, arguments,
            NULL);
}

void calls_call_with_fd(Calls *calls, const char *path, const char *method, GVariant *arguments,
                        int fd, CallsReplyFunc done)
{
  g_autoptr(GUnixFDList) fds = g_unix_fd_list_new();

  g_unix_fd_list_append(fds, fd, NULL); /* if that fails, the daemon says that none came */
  send_call((Pending){.calls = calls, .done = done}, path, method, arguments, fds);
}

void calls_get_properties(Calls *calls, const char *path, const char *interface,
                          CallsReplyFunc done)
{
  g_autofree char *name = g_strconcat(BUS_NAME ".", interface, NULL);

  calls_try(calls, path, "org.freedesktop.DBus.Properties.GetAll", g_variant_new("(s)", name),
            done);
}

static void on_signal(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                      G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                      G_GNUC_UNUSED const char *name, GVariant *arguments, void *data)
{
  const Listener *listener = data;

  listener->func(listener->data, arguments);
}

void calls_listen(Calls *calls, const char *path, const char *signal, CallsSignalFunc func)
{
  const Listener listener = {.data = calls->data, .func = func};
  guint id = g_dbus_connection_signal_subscribe(calls->bus, BUS_NAME, NULL, signal, path, NULL,
                                                G_DBUS_SIGNAL_FLAGS_NONE, on_signal,
                                                g_memdup2(&listener, sizeof listener), g_free);

  g_array_append_val(calls->subscriptions, id);
}

static void on_appeared(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *name,
                        G_GNUC_UNUSED const char *owner, void *data)
{
  Calls *calls = data;
  bool is_new = calls->has_seen_daemon;

  calls->has_seen_daemon = true;
  if (is_new)
    calls->on_new_daemon(calls->data);
}

static void on_vanished(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *name,
                        void *data)
{
  Calls *calls = data;

  calls->has_seen_daemon = true;
  calls_try(calls, OBJECT_PATH_ROOT, "org.freedesktop.DBus.Peer.Ping", NULL, NULL);
}

void calls_follow_daemon(Calls *calls, CallsFunc func)
{
  calls->on_new_daemon = func;
  calls->watch = g_bus_watch_name_on_connection(calls->bus, BUS_NAME, G_BUS_NAME_WATCHER_FLAGS_NONE,
                                                on_appeared, on_vanished, calls, NULL);
}

static gboolean on_timer(void *data)
{
  Timer timer = *(Timer *) data;

  g_ptr_array_remove(timer.calls->timers, data);
  timer.func(timer.calls->data);
  return G_SOURCE_REMOVE;
}

void calls_soon(Calls *calls, unsigned milliseconds, CallsFunc func)
{
  Timer *timer;

  for (unsigned i = 0; i < calls->timers->len; i++)
    if (((Timer *) calls->timers->pdata[i])->func == func)
      return;
  timer = g_new(Timer, 1);
  *timer =
      (Timer){.calls = calls, .func = func, .source = g_timeout_add(milliseconds, on_timer, timer)};
  g_ptr_array_add(calls->timers, timer);
}
