/* The rig's calls to the daemon. */
#define RIG_ITSELF
#include "oxo-interfaces.h"
#include "rig.h"

#define BUS_NAME "org.oxod.Oxo1"
#define TIMEOUT_MS 120000

/* The tuple that the interface XML says a method takes; or NULL if it is not one of oxod's. */
static char *find_argument_type(const char *interface, const char *name)
{
  const GDBusInterfaceInfo *all[] = {&oxo_manager_interface, &oxo_game_interface,
                                     &oxo_seat_interface, &oxo_match_interface,
                                     &oxo_scoreboard_interface};

  for (size_t i = 0; i < G_N_ELEMENTS(all); i++) {
    const GDBusMethodInfo *method;
    GString *type;

    if (!g_str_equal(all[i]->name, interface))
      continue;
    method = g_dbus_interface_info_lookup_method((GDBusInterfaceInfo *) all[i], name);
    if (method == NULL)
      rig_fail("%s has no method %s", interface, name);
    type = g_string_new("(");
    for (GDBusArgInfo **arg = method->in_args; arg != NULL && *arg != NULL; arg++)
      g_string_append(type, (*arg)->signature);
    return g_string_free(g_string_append_c(type, ')'), FALSE);
  }
  return NULL;
}

static GDBusMessage *make_call(const char *path, const char *method, const char *arguments)
{
  const char *name = strchr(method, '.') + 1;
  const char *interface = g_str_has_prefix(method, "Properties.")
                              ? "org.freedesktop.DBus.Properties"
                              : text(BUS_NAME ".%.*s", (int) (name - method - 1), method);
  g_autofree char *type_string = find_argument_type(interface, name);
  const GVariantType *type = type_string != NULL ? G_VARIANT_TYPE(type_string) : NULL;
  g_autoptr(GVariant) body = g_variant_parse(type, text("(%s)", arguments), NULL, NULL, NULL);
  g_autoptr(GError) error = NULL;
  GDBusMessage *message;

  if (body == NULL) /* a tuple of one needs a comma */
    body = g_variant_parse(type, text("(%s,)", arguments), NULL, NULL, &error);
  if (body == NULL)
    rig_fail("%s (%s): %s", method, arguments, error->message);
  message = g_dbus_message_new_method_call(BUS_NAME, path, interface, name);
  g_dbus_message_set_body(message, body);
  return message;
}

static GVariant *read_reply(GDBusMessage *reply, GError **error)
{
  GVariant *body = reply != NULL ? g_dbus_message_get_body(reply) : NULL;

  if (reply == NULL || g_dbus_message_to_gerror(reply, error))
    return NULL;
  if (body == NULL)
    return keep(g_variant_ref_sink(g_variant_new("()")));
  return g_variant_n_children(body) == 1 ? item(body, 0) : keep(g_variant_ref(body));
}

GVariant *try_call(const char *path, const char *method, const char *arguments, GError **error)
{
  g_autoptr(GDBusMessage) message = make_call(path, method, arguments);
  g_autoptr(GDBusMessage) reply = g_dbus_connection_send_message_with_reply_sync(
      rig.connection, message, 0, TIMEOUT_MS, NULL, NULL, error);

  return read_reply(reply, error);
}

struct Pending {
  GDBusMessage *reply;
};

static void on_reply(GObject *connection, GAsyncResult *result, void *data)
{
  g_autoptr(GError) error = NULL;
  Pending *pending = data;

  pending->reply = g_dbus_connection_send_message_with_reply_finish(G_DBUS_CONNECTION(connection),
                                                                    result, &error);
  g_assert_no_error(error);
}

static Pending *begin(GDBusConnection *from, GDBusMessage *message)
{
  Pending *pending = g_new0(Pending, 1);

  g_dbus_connection_send_message_with_reply(from, message, 0, TIMEOUT_MS, NULL, NULL, on_reply,
                                            pending);
  g_object_unref(message);
  return pending;
}

Pending *begin_call(const char *path, const char *method, const char *arguments)
{
  return begin(rig.connection, make_call(path, method, arguments));
}

static void await_delivery(GDBusConnection *from)
{
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      from, "org.freedesktop.DBus", "/", "org.freedesktop.DBus", "GetId", NULL, NULL,
      G_DBUS_CALL_FLAGS_NONE, TIMEOUT_MS, NULL, NULL);

  g_assert_nonnull(reply); /* by its answer, the bus has had all that was sent before */
}

Pending *begin_other_call(const char *path, const char *method, const char *arguments)
{
  g_autoptr(GDBusConnection) other = rig_connect();
  Pending *pending;

  await_delivery(rig.connection);
  pending = begin(other, make_call(path, method, arguments));
  await_delivery(other);
  return pending;
}

static GDBusMessage *make_call_with(const char *path, const char *method, GVariant *arguments)
{
  const char *name = strchr(method, '.') + 1;
  GDBusMessage *message = g_dbus_message_new_method_call(
      BUS_NAME, path, text(BUS_NAME ".%.*s", (int) (name - method - 1), method), name);

  g_dbus_message_set_body(message, arguments);
  return message;
}

Pending *begin_call_with(const char *path, const char *method, GVariant *arguments)
{
  return begin(rig.connection, make_call_with(path, method, arguments));
}

void send_call_with(const char *path, const char *method, GVariant *arguments)
{
  g_autoptr(GDBusMessage) message = make_call_with(path, method, arguments);

  g_assert_true(g_dbus_connection_send_message(rig.connection, message, 0, NULL, NULL));
}

bool has_ended(const Pending *pending)
{
  return pending->reply != NULL;
}

/* The daemon numbers its messages in the order in which it sends them. */
static uint32_t await_serial(const Pending *pending)
{
  while (!has_ended(pending))
    g_main_context_iteration(NULL, TRUE);
  return g_dbus_message_get_serial(pending->reply);
}

GVariant *end_call(Pending *pending)
{
  g_autoptr(GError) error = NULL;
  GVariant *value;

  await_serial(pending);
  value = read_reply(pending->reply, &error);
  if (value == NULL)
    rig_fail("wanted a reply, and got %s", error->message);
  g_object_unref(pending->reply);
  g_free(pending);
  return value;
}

void check_overtakes(const char *where, Pending *quick, Pending *slow)
{
  rig_note_place(where);
  if (await_serial(quick) > await_serial(slow))
    rig_fail("the quick call had to wait for the slow one");
  end_call(quick);
  end_call(slow);
}

GVariant *call(const char *path, const char *method, const char *arguments)
{
  g_autoptr(GError) error = NULL;
  GVariant *reply = try_call(path, method, arguments, &error);

  if (reply == NULL)
    rig_fail("wanted a reply to %s (%.200s) on %s, and got %s\n%.3000s", method, arguments, path,
             error->message, slurp("log"));
  return reply;
}

void send_call(GDBusConnection *from, const char *path, const char *method, const char *arguments)
{
  g_autoptr(GDBusMessage) message = make_call(path, method, arguments);

  g_assert_true(g_dbus_connection_send_message(from, message, 0, NULL, NULL));
  g_dbus_connection_flush_sync(from, NULL, NULL);
}

const char *error_of(const char *path, const char *method, const char *arguments)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *name = NULL;

  if (try_call(path, method, arguments, &error) != NULL)
    return "no error";
  name = g_dbus_error_get_remote_error(error);
  g_dbus_error_strip_remote_error(error);
  return text("%s: %s", name != NULL ? strrchr(name, '.') + 1 : "local", error->message);
}

const char *property(const char *path, const char *name)
{
  const char *kind = strstr(path, "/games/") != NULL   ? "Game"
                     : strstr(path, "/seats/") != NULL ? "Seat"
                                                       : "Match";

  return show(item(call(path, "Properties.Get", text("'" BUS_NAME ".%s', '%s'", kind, name)), 0));
}

static const char *quote(const char *words)
{
  g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_string(words));
  g_autofree char *printed = g_variant_print(value, FALSE);

  return text("%s", printed);
}

const char *new_game(const char *x, const char *o, const char *rules, const char *options)
{
  return show(call(ROOT, "Manager.NewGame",
                   text("%s, %s, '%s', {%s}", quote(x), quote(o), rules, options)));
}

const char *new_match(const char *players, const char *rules, const char *options)
{
  g_autoptr(GString) list = g_string_new(players);

  g_string_replace(list, " | ", "', '", 0);
  return show(
      call(ROOT, "Manager.NewMatch", text("['%s'], '%s', {%s}", list->str, rules, options)));
}

GVariant *finish_game(const char *game)
{
  call(game, "Game.Wait", "'end'");
  return call(game, "Game.GetRecord", "");
}

GVariant *finish_match(const char *match)
{
  call(match, "Match.Wait", "");
  return call(match, "Match.Report", "");
}

void play(const char *game, const char *moves)
{
  for (char *p = (char *) moves; *p != '\0'; p += *p == ' ') {
    int column = *p - 'a', row = (int) strtol(p + 1, &p, 10) - 1;

    call(game, "Game.Play", text("%d, %d", row, column));
  }
}

const char *moves_of(const char *match)
{
  g_autoptr(GString) all = g_string_new(NULL);
  uint64_t after = 0;

  for (;;) {
    GVariant *page = call(ROOT, "Manager.ListGames",
                          text("{'match': <%s>, 'after': <" U64 ">, 'limit': <1000>}",
                               strrchr(match, '/') + 1, after));

    if (g_variant_n_children(page) == 0)
      return text("%s", all->str);
    for (size_t i = 0; i < g_variant_n_children(page); i++) {
      GVariant *game = item(page, i);

      g_string_append_printf(all, "%s %s %s: %s\n", field(game, "number"), field(game, "seed"),
                             field(game, "x"), field(game, "moves"));
      after = number(game, "id");
    }
  }
}

static GVariant *plugin_as_listed(const char *name)
{
  GVariant *plugins = call(ROOT, "Manager.ListPlugins", "");

  for (size_t i = 0; i < g_variant_n_children(plugins); i++)
    if (g_str_equal(field(item(plugins, i), "name"), name))
      return item(plugins, i);
  rig_fail("wanted a plugin called '%s' in %.4000s", name, show(plugins));
}

/* On a busy machine, ListPlugins may answer before any plugin but the bundled ones has loaded. */
GVariant *plugin_named(const char *name)
{
  GVariant *plugin;

  UNTIL((plugin = plugin_as_listed(name),
         strstr(field(plugin, "error"), "it is still loading") == NULL));
  return plugin;
}

void await_plugin_error(const char *name, const char *pattern)
{
  int64_t since = g_get_monotonic_time();
  const char *error;

  while (error = field(plugin_as_listed(name), "error"), !g_pattern_match_simple(pattern, error))
    if (!keep_waiting(since))
      rig_fail("wanted the error of '%s' to be like %s, and it is %s", name, pattern, error);
}
