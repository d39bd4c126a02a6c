/* A bot that is given by its path is a program that the daemon starts, outside whatever confines
 * the caller. So only a trusted caller may give one: a process of the daemon's own user that is
 * not in a Flatpak or a strict snap. Such a caller's environment is read too, so that its program
 * finds what the caller's shell would have given it.
 *
 * The bus tells us the caller's user and process id, and the rest is read from /proc. The process's
 * folder there is opened once and every file is read through that descriptor, so all the facts are
 * about one process even if its id is used again meanwhile.
 *
 * Whatever cannot be seen counts against the caller. The one exception is a daemon that has run out
 * of descriptors, which reports that as an error. Nothing is cached: each call asks anew. */
#include "bus/identity.h"

#include "base/error.h"
#include "base/spare-fds.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_ENVIRONMENT (128 << 10)
#define MAX_CGROUPS 8192

/* `process` is a descriptor for its folder in /proc. Reading stops once there are more than `limit`
 * bytes. Returns NULL if the file cannot be read. */
static GString *read_proc_file(int process, const char *name, size_t limit)
{
  int fd = openat(process, name, O_RDONLY | O_CLOEXEC);
  g_autoptr(GString) text = g_string_new(NULL);
  char block[4096];
  gssize got;

  if (fd < 0)
    return NULL;
  do {
    got = read(fd, block, sizeof block);
    if (got > 0)
      g_string_append_len(text, block, got);
  } while (got > 0 && text->len <= limit);
  close(fd);
  if (got < 0)
    return NULL;
  return g_steal_pointer(&text);
}

static bool is_in_snap(int process)
{
  g_autoptr(GString) groups = read_proc_file(process, "cgroup", MAX_CGROUPS);

  return groups == NULL || strstr(groups->str, "/snap.") != NULL;
}

/* True unless the marker is known to be missing. A process that has gone has no root. */
static bool is_in_flatpak(int process)
{
  int root = openat(process, "root", O_PATH | O_DIRECTORY | O_CLOEXEC);
  bool lacks_marker;

  if (root < 0)
    return true;
  lacks_marker =
      faccessat(root, ".flatpak-info", F_OK, AT_SYMLINK_NOFOLLOW) != 0 && errno == ENOENT;
  close(root);
  return !lacks_marker;
}

/* Flatpak and strict snaps give each app mounts of its own. A classic snap keeps the host's, and a
 * daemon that was started inside an app has the app's. Either way the caller would gain nothing. */
static bool has_our_mounts(int process)
{
  struct stat theirs, ours;

  return fstatat(process, "ns/mnt", &theirs, 0) == 0 && stat("/proc/self/ns/mnt", &ours) == 0 &&
         theirs.st_dev == ours.st_dev && theirs.st_ino == ours.st_ino;
}

static bool is_confined(int process)
{
  if (has_our_mounts(process))
    return false;
  return is_in_flatpak(process) || is_in_snap(process);
}

/* A bus that takes callers anonymously names no user, and then the process's owner must do. */
static bool is_our_user(int process, GVariant *credentials)
{
  struct stat info;
  uint32_t user;

  if (g_variant_lookup(credentials, "UnixUserID", "u", &user))
    return user == geteuid();
  return fstat(process, &info) == 0 && info.st_uid == geteuid();
}

static char **read_environment(int process)
{
  g_autoptr(GString) text = read_proc_file(process, "environ", MAX_ENVIRONMENT);
  g_autoptr(GStrvBuilder) variables = g_strv_builder_new();

  if (text == NULL)
    return NULL;
  if (text->len > MAX_ENVIRONMENT) {
    g_message("A caller's environment is over %d KiB, so its bots get the daemon's",
              MAX_ENVIRONMENT >> 10);
    return NULL;
  }
  for (size_t at = 0; at < text->len; at += strlen(text->str + at) + 1)
    if (strchr(text->str + at, '=') != NULL)
      g_strv_builder_add(variables, text->str + at);
  return g_strv_builder_end(variables);
}

static OxoIdentity examine(GVariant *credentials)
{
  OxoIdentity identity = {.trusted = false};
  g_autofree char *path = NULL;
  uint32_t pid;
  int process;

  if (!g_variant_lookup(credentials, "ProcessID", "u", &pid))
    return identity;
  path = g_strdup_printf("/proc/%u", pid);
  process = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
  if (process < 0)
    return identity;

  identity.trusted = is_our_user(process, credentials) && !is_confined(process);
  if (identity.trusted)
    identity.environment = read_environment(process);
  close(process);
  return identity;
}

typedef struct {
  OxoIdentityFunc func;
  void *data;
} Inquiry;

static void on_credentials(GObject *connection, GAsyncResult *result, void *data)
{
  g_autoptr(GVariant) reply =
      g_dbus_connection_call_finish(G_DBUS_CONNECTION(connection), result, NULL);
  OxoIdentity identity = {.trusted = false};
  g_autofree Inquiry *inquiry = data;
  g_autoptr(GError) error = NULL;

  if (reply != NULL) {
    g_autoptr(GVariant) credentials = g_variant_get_child_value(reply, 0);

    identity = examine(credentials);
  }

  /* With no descriptor to look at it, any caller would seem to be confined. */
  if (identity.environment == NULL && !oxo_spare_fds_check(&error))
    inquiry->func(NULL, error, inquiry->data);
  else
    inquiry->func(&identity, NULL, inquiry->data);
  g_strfreev(identity.environment);
}

void oxo_identity_ask(GDBusMethodInvocation *invocation, OxoIdentityFunc func, void *data)
{
  Inquiry *inquiry = g_new(Inquiry, 1);

  *inquiry = (Inquiry){.func = func, .data = data};
  g_dbus_connection_call(
      g_dbus_method_invocation_get_connection(invocation), "org.freedesktop.DBus",
      "/org/freedesktop/DBus", "org.freedesktop.DBus", "GetConnectionCredentials",
      g_variant_new("(s)", g_dbus_method_invocation_get_sender(invocation)),
      G_VARIANT_TYPE("(a{sv})"), G_DBUS_CALL_FLAGS_NONE, G_MAXINT, NULL, on_credentials, inquiry);
}

bool oxo_identity_check_trust(const OxoIdentity *identity, const char *deed, GError **error)
{
  g_warn_if_fail(identity != NULL);
  if (identity == NULL || !identity->trusted)
    return OXO_THROW(
        error, ACCESS_DENIED,
        "Only a trusted caller (the same user, and not a Flatpak or a strict snap) may %s", deed);
  return true;
}
