/* broker FOLDER: dbus-broker at FOLDER/bus. Its own launcher needs systemd and the journal, so this
 * stands in for that: it hands the broker a socket to listen on, and a policy that allows all. */
#include <gio/gio.h>
#include <gio/gunixfdlist.h>
#include <stdbool.h>
#include <sys/socket.h>

#define BATCH_TYPE "(bta(btbs)a(btssssuutt)a(btssssuutt))"
#define ANY_MESSAGE "[(true, 1, '', '', '', '', 0, 0, 0, 18446744073709551615)]"
#define POLICY                                                                                     \
  "([(4294967295, (true, 1, [(true, 1, true, '')], " ANY_MESSAGE ", " ANY_MESSAGE                  \
  "))], [], [], false%s)"

static bool add_listener(GDBusConnection *controller, GSocket *listener, bool typed, GError **error)
{
  g_autoptr(GUnixFDList) fds = g_unix_fd_list_new();
  g_autofree char *type =
      g_strconcat("(a(u" BATCH_TYPE ")a(buu" BATCH_TYPE ")a(ss)b", typed ? "s)" : ")", NULL);
  g_autofree char *words = g_strdup_printf(POLICY, typed ? ", 'session'" : "");
  g_autoptr(GVariant) policy = g_variant_parse(G_VARIANT_TYPE(type), words, NULL, NULL, NULL);
  g_autoptr(GVariant) reply = g_dbus_connection_call_with_unix_fd_list_sync(
      controller, NULL, "/org/bus1/DBus/Broker", "org.bus1.DBus.Broker", "AddListener",
      g_variant_new("(ohv)", "/org/bus1/DBus/Listener/0",
                    g_unix_fd_list_append(fds, g_socket_get_fd(listener), NULL), policy),
      NULL, G_DBUS_CALL_FLAGS_NONE, -1, fds, NULL, NULL, error);

  return reply != NULL;
}

/* Runs in a child, and lives as long as the broker does. */
static int control(int fd, const char *folder)
{
  g_autofree char *path = g_build_filename(folder, "bus", NULL);
  g_autoptr(GSocketAddress) address = g_unix_socket_address_new(path);
  g_autoptr(GSocket) listener = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr(GSocket) socket = g_socket_new_from_fd(fd, NULL);
  g_autoptr(GSocketConnection) stream = g_socket_connection_factory_create_connection(socket);
  g_autoptr(GError) error = NULL;
  g_autoptr(GDBusConnection) controller = g_dbus_connection_new_sync(
      G_IO_STREAM(stream), NULL, G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT, NULL, NULL, &error);

  g_socket_set_listen_backlog(listener, SOMAXCONN);
  /* Later versions want the bus's type at the end of the policy. */
  if (controller == NULL || !g_socket_bind(listener, address, FALSE, &error) ||
      !g_socket_listen(listener, &error) ||
      (!add_listener(controller, listener, false, NULL) &&
       !add_listener(controller, listener, true, &error)))
    g_error("Cannot set up dbus-broker: %s", error->message);
  g_socket_close(listener, NULL);
  while (!g_dbus_connection_is_closed(controller))
    g_main_context_iteration(NULL, TRUE);
  return 0;
}

int main(int argc, char **argv)
{
  char controller[32];
  int ends[2];

  g_assert_true(argc == 2 && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0);
  if (fork() == 0) {
    close(ends[1]);
    _exit(control(ends[0], argv[1]));
  }
  close(ends[0]);
  g_snprintf(controller, sizeof controller, "--controller=%d", ends[1]);
  execlp("dbus-broker", "dbus-broker", controller, "--machine-id=0123456789abcdef0123456789abcdef",
         "--max-bytes=100000000000", "--max-fds=100000", "--max-matches=100000000",
         "--max-objects=100000000", NULL);
  g_error("Cannot run dbus-broker: %s", g_strerror(errno));
}
