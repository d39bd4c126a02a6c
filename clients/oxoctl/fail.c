#include "oxoctl/fail.h"

#include <gio/gio.h>

G_DEFINE_QUARK(oxoctl_error, fail_error)

int fail_exit_status(const GError *error)
{
  static const GDBusError absences[] = {
      G_DBUS_ERROR_SERVICE_UNKNOWN, G_DBUS_ERROR_NAME_HAS_NO_OWNER, G_DBUS_ERROR_NO_REPLY,
      G_DBUS_ERROR_SPAWN_CHILD_EXITED, G_DBUS_ERROR_SPAWN_EXEC_FAILED};

  for (size_t i = 0; i < G_N_ELEMENTS(absences); i++)
    if (g_error_matches(error, G_DBUS_ERROR, (int) absences[i]))
      return EXIT_NO_DAEMON;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CLOSED))
    return EXIT_NO_DAEMON;
  return error->domain == FAIL_ERROR ? error->code : EXIT_REFUSED;
}
