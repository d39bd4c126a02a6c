#include "oxoctl/bus.h"

#include "common/object-path.h"
#include "oxoctl/fail.h"
#include "oxoctl/private.h"

#include <gio/gunixfdlist.h>

#define NO_TIMEOUT G_MAXINT

bool bus_connect(Ctl *ctl, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (ctl->bus != NULL)
    return true;
  if (ctl->is_private) {
    ctl->private = private_start(ctl->private_folder, &ctl->bus, error);
    return ctl->private != NULL;
  }

  ctl->bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, &cause);
  if (ctl->bus == NULL)
    return FAIL(error, NO_DAEMON,
                "There is no session bus (%s).\nTo run without one, use: oxoctl --private ...",
                cause->message);
  g_dbus_connection_set_exit_on_close(ctl->bus, FALSE);
  return true;
}

void bus_disconnect(Ctl *ctl)
{
  if (ctl->private != NULL)
    private_await_guests(ctl->private, ctl);
  g_clear_object(&ctl->bus);
  g_clear_pointer(&ctl->private, private_stop);
}

GVariant *bus_ask_bus(const Ctl *ctl, const char *method, GVariant *arguments)
{
  return g_dbus_connection_call_sync(ctl->bus, "org.freedesktop.DBus", "/org/freedesktop/DBus",
                                     "org.freedesktop.DBus", method, arguments, NULL,
                                     G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);
}

char *bus_find_daemon(const Ctl *ctl)
{
  g_autoptr(GVariant) reply = bus_ask_bus(ctl, "GetNameOwner", g_variant_new("(s)", BUS_NAME));
  char *owner = NULL;

  if (reply != NULL)
    g_variant_get(reply, "(s)", &owner);
  return owner;
}

bool bus_can_start_daemon(const Ctl *ctl)
{
  g_autoptr(GVariant) reply = bus_ask_bus(ctl, "ListActivatableNames", NULL);
  g_autofree const char **names = NULL;

  if (reply != NULL)
    g_variant_get(reply, "(^a&s)", &names);
  return names != NULL && g_strv_contains(names, BUS_NAME);
}

static void on_reply(G_GNUC_UNUSED GObject *bus, GAsyncResult *result, void *slot)
{
  *(GAsyncResult **) slot = g_object_ref(result);
}

static GVariant *call_and_wait(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                               GUnixFDList *fds, GError **error)
{
  g_autofree char *interface =
      g_strconcat(g_str_has_prefix(method, "org.") ? "" : BUS_NAME ".", method, NULL);
  char *last_dot = strrchr(interface, '.');
  const char *member = last_dot + 1;
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GAsyncResult) result = NULL;

  *last_dot = '\0';
  g_dbus_connection_call_with_unix_fd_list(ctl->bus, BUS_NAME, path, interface, member, arguments,
                                           NULL, G_DBUS_CALL_FLAGS_NONE, NO_TIMEOUT, fds,
                                           cancellable, on_reply, &result);
  while (result == NULL) {
    g_main_context_iteration(NULL, TRUE);
    if (ctl->interrupted)
      g_cancellable_cancel(cancellable);
  }
  return g_dbus_connection_call_with_unix_fd_list_finish(ctl->bus, NULL, result, error);
}

GVariant *bus_call_with_fd(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                           int fd, GError **error)
{
  g_autoptr(GVariant) owned = NULL;
  g_autoptr(GUnixFDList) fds = NULL;
  GError *cause = NULL;
  GVariant *reply;

  if (arguments != NULL)
    owned = g_variant_ref_sink(arguments);
  if (!bus_connect(ctl, error))
    return NULL;
  if (fd >= 0) {
    fds = g_unix_fd_list_new();
    if (g_unix_fd_list_append(fds, fd, error) < 0)
      return NULL;
  }

  reply = call_and_wait(ctl, path, method, owned, fds, &cause);
  if (reply == NULL) {
    g_dbus_error_strip_remote_error(cause);
    g_propagate_error(error, cause);
  }
  return reply;
}

GVariant *bus_call(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                   GError **error)
{
  return bus_call_with_fd(ctl, path, method, arguments, -1, error);
}

GVariant *bus_call_one(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                       GError **error)
{
  g_autoptr(GVariant) reply = bus_call(ctl, path, method, arguments, error);

  return reply != NULL ? g_variant_get_child_value(reply, 0) : NULL;
}

bool bus_call_void(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                   GError **error)
{
  g_autoptr(GVariant) reply = bus_call(ctl, path, method, arguments, error);

  return reply != NULL;
}

GVariant *bus_get_properties(Ctl *ctl, const char *path, const char *interface, GError **error)
{
  g_autofree char *name = g_strconcat(BUS_NAME ".", interface, NULL);

  return bus_call_one(ctl, path, "org.freedesktop.DBus.Properties.GetAll",
                      g_variant_new("(s)", name), error);
}

guint bus_subscribe(Ctl *ctl, const char *path, const char *name, GDBusSignalCallback callback,
                    void *data)
{
  g_assert(ctl->bus != NULL);
  return g_dbus_connection_signal_subscribe(ctl->bus, BUS_NAME, NULL, name, path, NULL,
                                            G_DBUS_SIGNAL_FLAGS_NONE, callback, data, NULL);
}

void bus_unsubscribe(Ctl *ctl, guint subscription)
{
  g_dbus_connection_signal_unsubscribe(ctl->bus, subscription);
}
