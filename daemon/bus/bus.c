#include "bus/private.h"

#include "base/error.h"
#include "base/text.h"

#define INTROSPECTED 100
#define PROPERTIES "org.freedesktop.DBus.Properties"
#define OURS OXO_BUS_NAME ".Error."
#define STANDARD "org.freedesktop.DBus.Error."

static GQuark oxo_arrival_quark(void)
{
  return g_quark_from_static_string("oxo-arrival");
}

static const OxoKindOfObject *const kinds[OXO_N_KINDS_OF_OBJECT] = {
    &oxo_manager_object, &oxo_game_object, &oxo_seat_object, &oxo_match_object};

static const char *const error_names[] = {
    [OXO_ERROR_OFF_BOARD] = OURS "OffBoard",
    [OXO_ERROR_CELL_TAKEN] = OURS "CellTaken",
    [OXO_ERROR_ILLEGAL_MOVE] = OURS "IllegalMove",
    [OXO_ERROR_GAME_OVER] = OURS "GameOver",
    [OXO_ERROR_NOT_YOUR_TURN] = OURS "NotYourTurn",
    [OXO_ERROR_NOTHING_TO_UNDO] = OURS "NothingToUndo",
    [OXO_ERROR_NO_OPEN_SEAT] = OURS "NoOpenSeat",
    [OXO_ERROR_BAD_BOT] = OURS "BadBot",
    [OXO_ERROR_UNSUPPORTED] = OURS "Unsupported",
    [OXO_ERROR_WRONG_STATE] = OURS "WrongState",
    [OXO_ERROR_LIMIT_EXCEEDED] = OURS "LimitExceeded",
    [OXO_ERROR_STORAGE] = OURS "Storage",
    [OXO_ERROR_INVALID_ARGS] = STANDARD "InvalidArgs",
    [OXO_ERROR_ACCESS_DENIED] = STANDARD "AccessDenied",
    [OXO_ERROR_UNKNOWN_OBJECT] = STANDARD "UnknownObject",
    [OXO_ERROR_FAILED] = STANDARD "Failed",
};

bool oxo_reply(GDBusMethodInvocation *invocation, const char *format, ...)
{
  va_list args;

  va_start(args, format);
  g_dbus_method_invocation_return_value(
      invocation, format != NULL ? g_variant_new_va(format, NULL, &args) : NULL);
  va_end(args);
  return true;
}

bool oxo_reply_error(GDBusMethodInvocation *invocation, const GError *error)
{
  g_autofree char *message = g_utf8_make_valid(error->message, -1);

  g_dbus_method_invocation_return_dbus_error(
      invocation, error_names[error->domain == OXO_ERROR ? error->code : OXO_ERROR_FAILED],
      message);
  return true;
}

void oxo_call_start_work(const OxoCall *call, const OxoTaskClass *class, void *data,
                         const void *queue)
{
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_work_start(call->bus->parts.work, class, data, queue);
}

void oxo_reply_when_done(const GError *error, void *invocation)
{
  if (error != NULL)
    oxo_reply_error(invocation, error);
  else
    oxo_reply(invocation, NULL);
}

bool oxo_always(G_GNUC_UNUSED const OxoCall *call)
{
  return true;
}

bool oxo_check_trust(const OxoIdentity *identity, const char *deed, GError **error)
{
  g_warn_if_fail(identity != NULL);
  if (identity == NULL || !identity->trusted)
    return OXO_THROW(
        error, ACCESS_DENIED,
        "Only a trusted caller (the same user, and not a Flatpak or a strict snap) may %s", deed);
  return true;
}

/* On GDBus's own thread, which reads messages while the main thread is busy. */
static GDBusMessage *note_arrival(G_GNUC_UNUSED GDBusConnection *connection, GDBusMessage *message,
                                  gboolean incoming, G_GNUC_UNUSED void *data)
{
  G_STATIC_ASSERT(sizeof(void *) >= sizeof(int64_t));

  if (incoming)
    g_object_set_qdata(G_OBJECT(message), oxo_arrival_quark(),
                       GSIZE_TO_POINTER(g_get_monotonic_time()));
  return message;
}

int64_t oxo_call_delay(const OxoCall *call)
{
  GDBusMessage *message = g_dbus_method_invocation_get_message(call->invocation);
  int64_t arrival =
      (int64_t) GPOINTER_TO_SIZE(g_object_get_qdata(G_OBJECT(message), oxo_arrival_quark()));

  return arrival != 0 ? g_get_monotonic_time() - arrival : 0;
}

bool oxo_parse_id(const char *node, uint64_t *id, GError **error)
{
  guint64 value;

  if (node[0] == '0' || !g_ascii_string_to_unsigned(node, 10, 1, G_MAXINT64, &value, NULL))
    return OXO_THROW(error, UNKNOWN_OBJECT, "'%s' is no id: the path ends in a number, from 1",
                     OXO_EXCERPT(node));
  *id = value;
  return true;
}

GVariant *oxo_path_of(const char *parent, uint64_t id)
{
  g_autofree char *path = g_strdup_printf("%s/%" G_GUINT64_FORMAT, parent, id);

  return g_variant_new_object_path(path);
}

static void emit(OxoBus *bus, const char *parent, uint64_t id, const char *interface,
                 const char *name, GVariant *arguments)
{
  g_autofree char *path = id != 0 ? g_strdup_printf("%s/%" G_GUINT64_FORMAT, parent, id) : NULL;

  /* It fails only if the bus has gone, and then the daemon is stopping. */
  g_dbus_connection_emit_signal(bus->connection, NULL, id != 0 ? path : parent, interface, name,
                                arguments, NULL);
}

void oxo_emit(OxoBus *bus, const char *parent, uint64_t id, const GDBusInterfaceInfo *interface,
              const char *name, GVariant *arguments)
{
  emit(bus, parent, id, interface->name, name, arguments);
}

static void add_property(GVariantBuilder *builder, const OxoCall *object,
                         const OxoKindOfObject *kind, const char *name)
{
  g_variant_builder_add_value(
      builder, g_variant_new_dict_entry(g_variant_new_string(name),
                                        g_variant_new_variant(kind->property(object, name))));
}

void oxo_emit_properties(const OxoCall *object, const OxoKindOfObject *kind, uint64_t id,
                         const char *const *names)
{
  g_auto(GVariantBuilder) changed = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  for (; *names != NULL; names++)
    add_property(&changed, object, kind, *names);
  emit(object->bus, kind->path, id, PROPERTIES, "PropertiesChanged",
       g_variant_new_tuple((GVariant *[]){g_variant_new_string(kind->interface->name),
                                          g_variant_builder_end(&changed),
                                          g_variant_new_strv(NULL, 0)},
                           3));
}

/* GDBus has checked that the property exists, and has refused any Set. */
static bool get_properties(OxoCall *call, const OxoKindOfObject *kind, const char *method)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  const char *name;

  if (g_str_equal(method, "Get")) {
    g_variant_get_child(call->arguments, 1, "&s", &name);
    return oxo_reply(call->invocation, "(v)", kind->property(call, name));
  }
  for (GDBusPropertyInfo **property = kind->interface->properties; *property != NULL; property++)
    add_property(&all, call, kind, (*property)->name);
  return oxo_reply(call->invocation, "(a{sv})", &all);
}

static const OxoKindOfObject *kind_at(const char *path)
{
  for (size_t i = G_N_ELEMENTS(kinds); i-- > 1;)
    if (g_str_has_prefix(path, kinds[i]->path))
      return kinds[i];
  return kinds[0];
}

static void serve(OxoBus *bus, GDBusMethodInvocation *invocation, const OxoIdentity *identity);

static void on_identified(const OxoIdentity *identity, const GError *error, void *invocation)
{
  oxo_order_release(invocation);
  if (error != NULL)
    oxo_reply_error(invocation, error);
  else
    serve(g_dbus_method_invocation_get_user_data(invocation), invocation, identity);
}

static bool call_method(OxoCall *call, const OxoMethod *method, GError **error)
{
  /* The call is served from the start again, once the answer is there. */
  if (call->identity == NULL && method->needs_identity != NULL && method->needs_identity(call)) {
    oxo_order_hold(call->bus->order, call->invocation);
    oxo_identify(call->invocation, on_identified, call->invocation);
    return true;
  }
  return method->func(call, error);
}

static bool dispatch(OxoCall *call, GError **error)
{
  const char *path = g_dbus_method_invocation_get_object_path(call->invocation);
  const char *name = g_dbus_method_invocation_get_method_name(call->invocation);
  const OxoKindOfObject *kind = kind_at(path);

  if (g_cancellable_is_cancelled(call->bus->closed))
    return OXO_THROW(error, FAILED, "oxod is stopping");
  if (kind->find != NULL && !kind->find(call, strrchr(path, '/') + 1, error))
    return false;
  if (g_strcmp0(g_dbus_method_invocation_get_interface_name(call->invocation), PROPERTIES) == 0)
    return get_properties(call, kind, name);
  if (call->table != NULL)
    oxo_match_registry_give_way(call->bus->parts.matches);
  for (const OxoMethod *method = kind->methods; method->name != NULL; method++)
    if (g_str_equal(method->name, name))
      return call_method(call, method, error);
  g_return_val_if_reached(OXO_THROW(error, FAILED, "%s is in the XML, and not in the code", name));
}

static void serve(OxoBus *bus, GDBusMethodInvocation *invocation, const OxoIdentity *identity)
{
  /* A method may reply, and so free the invocation, while it still reads its arguments. */
  g_autoptr(GVariant) arguments =
      g_variant_ref(g_dbus_method_invocation_get_parameters(invocation));
  OxoCall call = {
      .bus = bus, .invocation = invocation, .arguments = arguments, .identity = identity};
  g_autoptr(GError) error = NULL;

  if (!dispatch(&call, &error))
    oxo_reply_error(invocation, error);
  g_clear_pointer(&call.table, oxo_table_unref);
  g_clear_pointer(&call.match, oxo_match_unref);
  oxo_work_trim_soon(bus->parts.work);
}

static void on_turn(GDBusMethodInvocation *invocation, void *bus)
{
  serve(bus, invocation, NULL);
}

static void on_call(G_GNUC_UNUSED GDBusConnection *connection, G_GNUC_UNUSED const char *sender,
                    G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                    G_GNUC_UNUSED const char *name, G_GNUC_UNUSED GVariant *arguments,
                    GDBusMethodInvocation *invocation, void *data)
{
  OxoBus *bus = data;

  if (g_cancellable_is_cancelled(bus->closed))
    serve(bus, invocation, NULL);
  else
    oxo_order_submit(bus->order, invocation);
}

/* With no property callbacks here, Get and GetAll come as calls, and so can fail. */
static const GDBusInterfaceVTable vtable = {.method_call = on_call};

static char **enumerate(G_GNUC_UNUSED GDBusConnection *connection, G_GNUC_UNUSED const char *sender,
                        const char *path, void *bus)
{
  const OxoKindOfObject *kind = kind_at(path);
  g_autoptr(GError) error = NULL;
  g_autoptr(GArray) ids = kind->newest != NULL ? kind->newest(bus, INTROSPECTED, &error) : NULL;
  unsigned n = ids != NULL ? ids->len : 0;
  char **nodes = g_new0(char *, n + 1);

  for (unsigned i = 0; i < n; i++)
    nodes[n - 1 - i] = g_strdup_printf("%" G_GUINT64_FORMAT, g_array_index(ids, uint64_t, i));
  return nodes;
}

/* Every child has the interface, or a call on a missing one would fail with UnknownMethod. */
static GDBusInterfaceInfo **introspect(G_GNUC_UNUSED GDBusConnection *connection,
                                       G_GNUC_UNUSED const char *sender, const char *path,
                                       const char *node, G_GNUC_UNUSED void *bus)
{
  GDBusInterfaceInfo **interfaces = node != NULL ? g_new0(GDBusInterfaceInfo *, 2) : NULL;

  if (interfaces != NULL)
    interfaces[0] = (GDBusInterfaceInfo *) kind_at(path)->interface;
  return interfaces;
}

static const GDBusInterfaceVTable *route(G_GNUC_UNUSED GDBusConnection *connection,
                                         G_GNUC_UNUSED const char *sender,
                                         G_GNUC_UNUSED const char *path,
                                         G_GNUC_UNUSED const char *interface,
                                         G_GNUC_UNUSED const char *node, void **data, void *bus)
{
  *data = bus;
  return &vtable;
}

static void unwatch(void *watch)
{
  g_bus_unwatch_name(GPOINTER_TO_UINT(watch));
}

OxoBus *oxo_bus_new(GDBusConnection *connection, const OxoParts *parts, GError **error)
{
  static const GDBusSubtreeVTable subtree = {
      .enumerate = enumerate, .introspect = introspect, .dispatch = route};
  OxoBus *bus = g_new0(OxoBus, 1);

  bus->connection = g_object_ref(connection);
  bus->parts = *parts;
  bus->order = oxo_order_new(on_turn, bus);
  bus->callers = oxo_callers_new(connection);
  bus->game_waiters = oxo_waiters_new(bus->callers);
  bus->match_waiters = oxo_waiters_new(bus->callers);
  bus->progressed = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_match_unref);
  bus->concluding = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  bus->mergers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, unwatch);
  bus->closed = g_cancellable_new();
  bus->filter = g_dbus_connection_add_filter(connection, note_arrival, NULL, NULL);
  oxo_games_observe(bus);
  oxo_match_objects_observe(bus);

  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    bus->objects[i] =
        kinds[i]->find == NULL
            ? g_dbus_connection_register_object(connection, kinds[i]->path,
                                                (GDBusInterfaceInfo *) kinds[i]->interface, &vtable,
                                                bus, NULL, error)
            : g_dbus_connection_register_subtree(
                  connection, kinds[i]->path, &subtree,
                  G_DBUS_SUBTREE_FLAGS_DISPATCH_TO_UNENUMERATED_NODES, bus, NULL, error);

    if (bus->objects[i] == 0) {
      oxo_bus_detach(bus);
      oxo_bus_free(bus);
      return NULL;
    }
  }
  return bus;
}

void oxo_bus_close(OxoBus *bus)
{
  g_cancellable_cancel(bus->closed);
  oxo_order_flush(bus->order);
  oxo_callers_dismiss(bus->callers);
}

void oxo_bus_detach(OxoBus *bus)
{
  g_clear_handle_id(&bus->progress_timer, g_source_remove);
  g_ptr_array_unref(bus->progressed);
  oxo_waiters_free(bus->game_waiters);
  oxo_waiters_free(bus->match_waiters);
  oxo_callers_free(bus->callers);
  g_hash_table_unref(bus->concluding);
  g_hash_table_unref(bus->mergers);
}

void oxo_bus_free(OxoBus *bus)
{
  for (size_t i = 0; i < G_N_ELEMENTS(kinds) && bus->objects[i] != 0; i++) {
    if (kinds[i]->find == NULL)
      g_dbus_connection_unregister_object(bus->connection, bus->objects[i]);
    else
      g_dbus_connection_unregister_subtree(bus->connection, bus->objects[i]);
  }
  g_dbus_connection_remove_filter(bus->connection, bus->filter);
  oxo_order_free(bus->order);
  g_object_unref(bus->closed);
  g_object_unref(bus->connection);
  g_free(bus);
}
