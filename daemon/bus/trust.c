/* A path starts a program outside the caller's own confinement, so not every caller may give one.
 */
#include "bus/private.h"

#include "rules/error.h"

#include <fcntl.h>
#include <unistd.h>

static bool is_in_snap(int process)
{
  int fd = openat(process, "cgroup", O_RDONLY | O_CLOEXEC);
  char groups[8192];
  gssize size = fd >= 0 ? read(fd, groups, sizeof groups - 1) : -1;

  if (fd >= 0)
    close(fd);
  groups[MAX(size, 0)] = '\0';
  return size < 0 || strstr(groups, "/snap.") != NULL;
}

/* Whatever cannot be seen counts against the caller: a process that has gone has no root. */
static bool is_confined(uint32_t pid)
{
  g_autofree char *path = g_strdup_printf("/proc/%u", pid);
  int process = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
  int root = process >= 0 ? openat(process, "root", O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
  bool confined = root < 0 || faccessat(root, ".flatpak-info", F_OK, AT_SYMLINK_NOFOLLOW) == 0 ||
                  errno != ENOENT || is_in_snap(process);

  if (root >= 0)
    close(root);
  if (process >= 0)
    close(process);
  return confined;
}

/* The bus answers this by itself, at once, so the call may block. */
bool oxo_check_trust(const OxoCall *call, const char *deed, GError **error)
{
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      call->bus->connection, "org.freedesktop.DBus", "/org/freedesktop/DBus",
      "org.freedesktop.DBus", "GetConnectionCredentials",
      g_variant_new("(s)", g_dbus_method_invocation_get_sender(call->invocation)),
      G_VARIANT_TYPE("(a{sv})"), G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);
  g_autoptr(GVariant) credentials = reply != NULL ? g_variant_get_child_value(reply, 0) : NULL;
  uint32_t user, pid;

  return (credentials != NULL && g_variant_lookup(credentials, "UnixUserID", "u", &user) &&
          user == geteuid() && g_variant_lookup(credentials, "ProcessID", "u", &pid) &&
          !is_confined(pid)) ||
         OXO_THROW(error, ACCESS_DENIED,
                   "Only a trusted caller (the same user, outside Flatpak and Snap) may %s", deed);
}
