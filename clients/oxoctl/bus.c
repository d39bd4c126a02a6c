#include "oxoctl/ui/print.h"

#include <gio/gunixfdlist.h>

#define PAGE 250 /* a longer one would keep other callers waiting */

bool bus_connect(Ctl *ctl, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (ctl->bus != NULL)
    return true;
  if (ctl->is_private)
    return (ctl->private = private_start(ctl->private_folder, &ctl->bus, error)) != NULL;
  if ((ctl->bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, &cause)) == NULL)
    return FAIL(error, NO_DAEMON,
                "There is no session bus (%s).\nTo run without one, use: oxoctl --private ...",
                cause->message);
  g_dbus_connection_set_exit_on_close(ctl->bus, FALSE);
  return true;
}

void bus_disconnect(Ctl *ctl)
{
  g_clear_object(&ctl->bus);
  g_clear_pointer(&ctl->private, private_stop);
}

static void on_reply(G_GNUC_UNUSED GObject *bus, GAsyncResult *result, void *slot)
{
  *(GAsyncResult **) slot = g_object_ref(result);
}

GVariant *bus_call_with_fd(Ctl *ctl, const char *path, const char *method, GVariant *arguments,
                           int fd, GError **error)
{
  g_autoptr(GVariant) owned = arguments != NULL ? g_variant_ref_sink(arguments) : NULL;
  g_autofree char *interface =
      g_strconcat(g_str_has_prefix(method, "org.") ? "" : BUS_NAME ".", method, NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GUnixFDList) fds = fd >= 0 ? g_unix_fd_list_new() : NULL;
  g_autoptr(GAsyncResult) result = NULL;
  char *member = strrchr(interface, '.');
  GVariant *reply;

  if (!bus_connect(ctl, error) || (fds != NULL && g_unix_fd_list_append(fds, fd, error) < 0))
    return NULL;
  *member++ = '\0';
  g_dbus_connection_call_with_unix_fd_list(ctl->bus, BUS_NAME, path, interface, member, owned, NULL,
                                           G_DBUS_CALL_FLAGS_NONE, G_MAXINT, fds, cancellable,
                                           on_reply, &result);
  while (result == NULL) {
    g_main_context_iteration(NULL, TRUE);
    if (ctl->interrupted)
      g_cancellable_cancel(cancellable);
  }
  reply = g_dbus_connection_call_with_unix_fd_list_finish(ctl->bus, NULL, result, error);
  if (reply == NULL && error != NULL)
    g_dbus_error_strip_remote_error(*error);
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

char *path_of(const char *kind, uint64_t id)
{
  return g_strdup_printf(OBJECT_PATH_ROOT "/%s/" U64, kind, id);
}

uint64_t object_path_id(const char *path)
{
  return g_ascii_strtoull(strrchr(path, '/') + 1, NULL, 10);
}

static GVariant *list_last_result(Ctl *ctl, GError **error)
{
  return bus_call_one(
      ctl, OBJECT_PATH_ROOT, "Manager.ListGames",
      g_variant_new_parsed("({'after-sequence': <0>, 'newest-first': <true>, 'limit': <1>},)"),
      error);
}

static char *find_path(Ctl *ctl, const char *kind, const char *method, const char *text,
                       GError **error)
{
  g_autoptr(GVariant) newest = NULL;
  g_autoptr(GVariant) item = NULL;
  guint64 id;

  if (g_str_has_prefix(text, OBJECT_PATH_ROOT "/") && g_variant_is_object_path(text))
    return g_strdup(text);
  if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &id, NULL))
    return path_of(kind, id);
  if (!g_str_equal(text, "last"))
    return FAIL_NULL(error, USAGE, "'%s' is no id: give a number from `oxoctl %s`, or 'last'", text,
                     kind);

  newest = bus_call_one(ctl, OBJECT_PATH_ROOT, method,
                        g_variant_new_parsed("({'newest-first': <true>, 'limit': <1>},)"), error);
  if (newest != NULL && g_variant_n_children(newest) == 0 && g_str_equal(kind, "games")) {
    g_variant_unref(newest);
    newest = list_last_result(ctl, error); /* which may be a match's */
  }
  if (newest == NULL)
    return NULL;
  if (g_variant_n_children(newest) == 0)
    return FAIL_NULL(error, REFUSED, "There are no %s yet", kind);
  item = g_variant_get_child_value(newest, 0);
  return path_of(kind, dict_count(item, "id"));
}

char *manager_find_game(Ctl *ctl, const char *text, GError **error)
{
  return find_path(ctl, "games", "Manager.ListGames", text, error);
}

char *manager_find_match(Ctl *ctl, const char *text, GError **error)
{
  return find_path(ctl, "matches", "Manager.ListMatches", text, error);
}

bool manager_last_sequence(Ctl *ctl, uint64_t *sequence, GError **error)
{
  g_autoptr(GVariant) newest = list_last_result(ctl, error);

  EACH (record, newest)
    *sequence = dict_count(record, "sequence");
  return newest != NULL;
}

bool manager_for_each(Ctl *ctl, const char *method, GVariant *filter, ItemFunc func, void *data,
                      GError **error)
{
  g_autoptr(GVariant) base = g_variant_ref_sink(filter);
  bool by_sequence = dict_has(base, "after-sequence");
  uint64_t after = dict_count(base, by_sequence ? "after-sequence" : "after");

  for (;;) {
    g_auto(GVariantDict) next = G_VARIANT_DICT_INIT(base);
    g_autoptr(GVariant) page = NULL;

    g_variant_dict_insert(&next, "limit", "u", PAGE);
    g_variant_dict_insert(&next, by_sequence ? "after-sequence" : "after", "t", after);
    if ((page = bus_call_one(ctl, OBJECT_PATH_ROOT, method,
                             g_variant_new("(@a{sv})", g_variant_dict_end(&next)), error)) == NULL)
      return false;
    if (g_variant_n_children(page) == 0)
      return true;
    for (size_t i = 0; i < g_variant_n_children(page); i++) {
      g_autoptr(GVariant) item = g_variant_get_child_value(page, i);

      after = dict_count(item, by_sequence ? "sequence" : "id");
      if (!func(ctl, item, data, error))
        return *error == NULL;
    }
  }
}

bool manager_write_match_games(Ctl *ctl, uint64_t match, const char *format, FILE *out,
                               GError **error)
{
  uint64_t last = 0;

  do {
    g_autoptr(GVariant) page = bus_call(
        ctl, OBJECT_PATH_ROOT, "Manager.ExportGames",
        g_variant_new_parsed("({'match': <%t>, 'after': <%t>}, %s)", match, last, format), error);
    const char *text;

    if (page == NULL)
      return false;
    g_variant_get(page, "(&st)", &text, &last);
    (void) fputs(text, out);
  } while (last != 0 && !ferror(out));
  return true;
}

static gboolean on_time_up(void *timer)
{
  *(guint *) timer = 0;
  return G_SOURCE_REMOVE;
}

void ctl_pause(Ctl *ctl, unsigned milliseconds, const bool *flag)
{
  guint timer = g_timeout_add(milliseconds, on_time_up, &timer);

  while (timer != 0 && !ctl->interrupted && (flag == NULL || !*flag))
    g_main_context_iteration(NULL, TRUE);
  g_clear_handle_id(&timer, g_source_remove);
}
