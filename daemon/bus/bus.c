/* How a call finds its object and its method.
 *
 * GDBus knows only four things here: the Manager, and a subtree each for games, seats and matches.
 * Nothing is registered for a single game. GDBus checks the call against the interface's XML, and
 * gives it to on_call(). From there it goes through order.c, which may hold it back behind the same
 * caller's earlier calls, and then to serve().
 *
 * dispatch() picks the kind of object by the start of the path. That kind's find() takes the end of
 * the path, loads the table or the match, and puts it in the OxoCall. Get and GetAll are answered
 * from the kind's property(). Any other name is looked up in its table of methods.
 *
 * Some calls need to know who made them, and asking the bus takes a round trip. Such a call is put
 * aside, and is served again from the start when the answer comes, because its object may have
 * changed or gone meanwhile. So is a call that names a game plugin, while that is being found. */
#include "bus/bus.h"

#include "base/error.h"
#include "bus/arrival.h"
#include "bus/call-rules.h"
#include "bus/emit.h"
#include "bus/game-signals.h"
#include "bus/game.h"
#include "bus/manager.h"
#include "bus/match-signals.h"
#include "bus/match.h"
#include "bus/reply.h"

#define INTROSPECTED 100         /* the children of a subtree that Introspect lists */
#define PROPERTY_NAME_ARGUMENT 1 /* of Get */

static const OxoKindOfObject *const kinds[OXO_N_KINDS_OF_OBJECT] = {
    &oxo_manager_object, &oxo_game_object, &oxo_game_seat_object, &oxo_match_object};

/* GDBus has checked that the property exists. */
static void get_property(const OxoCall *call, const OxoKindOfObject *kind)
{
  const char *name;

  g_variant_get_child(call->arguments, PROPERTY_NAME_ARGUMENT, "&s", &name);
  oxo_reply(call->invocation, "(v)", kind->property(call, name));
}

static void get_all_properties(const OxoCall *call, const OxoKindOfObject *kind)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  for (GDBusPropertyInfo **property = kind->interface->properties; *property != NULL; property++) {
    const char *name = (*property)->name;
    GVariant *value = g_variant_new_variant(kind->property(call, name));

    g_variant_builder_add_value(&all, g_variant_new_dict_entry(g_variant_new_string(name), value));
  }
  oxo_reply(call->invocation, "(a{sv})", &all);
}

static bool is_subtree(const OxoKindOfObject *kind)
{
  return kind->find != NULL;
}

static const OxoKindOfObject *kind_at(const char *path)
{
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
    if (is_subtree(kinds[i]) && g_str_has_prefix(path, kinds[i]->path))
      return kinds[i];
  return &oxo_manager_object;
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

static void on_rules_found(const OxoRules *rules, const GError *error, void *invocation)
{
  oxo_order_release(invocation);
  if (error != NULL) {
    oxo_reply_error(invocation, error);
    return;
  }
  oxo_call_rules_keep(invocation, rules);
  serve(g_dbus_method_invocation_get_user_data(invocation), invocation, NULL);
}

static bool look_up_rules(const OxoCall *call, GError **error)
{
  OxoCatalogue *catalogue = call->bus->parts.catalogue;

  if (!oxo_catalogue_has_room(catalogue, error))
    return false;
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_catalogue_look_up_rules(catalogue, oxo_call_rules_text(call->invocation), on_rules_found,
                              call->invocation);
  return true;
}

static bool call_method(OxoCall *call, const OxoMethod *method, GError **error)
{
  if (method->takes_rules && oxo_call_rules_need_looking_up(call->invocation))
    return look_up_rules(call, error);
  if (call->identity == NULL && method->needs_identity != NULL && method->needs_identity(call)) {
    oxo_order_hold(call->bus->order, call->invocation);
    oxo_identity_ask(call->invocation, on_identified, call->invocation);
    return true;
  }
  return method->func(call, error);
}

static bool dispatch(OxoCall *call, GError **error)
{
  const char *path = g_dbus_method_invocation_get_object_path(call->invocation);
  const char *interface = g_dbus_method_invocation_get_interface_name(call->invocation);
  const char *name = g_dbus_method_invocation_get_method_name(call->invocation);
  const OxoKindOfObject *kind = kind_at(path);

  if (g_cancellable_is_cancelled(call->bus->closed))
    return OXO_THROW(error, FAILED, "oxod is stopping");
  if (is_subtree(kind)) {
    if (!kind->find(call, strrchr(path, '/') + 1, error))
      return false;
  }
  if (g_strcmp0(interface, OXO_PROPERTIES_INTERFACE) == 0) {
    /* No property is writable, so GDBus has refused any Set. */
    if (g_str_equal(name, "Get"))
      get_property(call, kind);
    else
      get_all_properties(call, kind);
    return true;
  }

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
  g_autoptr(GArray) ids = NULL;
  unsigned n;
  char **nodes;

  if (kind->newest != NULL)
    ids = kind->newest(bus, INTROSPECTED, &error);
  n = ids != NULL ? ids->len : 0;
  nodes = g_new0(char *, n + 1);
  for (unsigned i = 0; i < n; i++)
    nodes[n - 1 - i] = g_strdup_printf("%" G_GUINT64_FORMAT, g_array_index(ids, uint64_t, i));
  return nodes;
}

/* Every child is said to have the interface, whether it exists or not. Otherwise a call on a
 * missing game would fail with UnknownMethod, and not with UnknownObject. */
static GDBusInterfaceInfo **introspect(G_GNUC_UNUSED GDBusConnection *connection,
                                       G_GNUC_UNUSED const char *sender, const char *path,
                                       const char *node, G_GNUC_UNUSED void *bus)
{
  GDBusInterfaceInfo **interfaces;

  if (node == NULL)
    return NULL;
  interfaces = g_new0(GDBusInterfaceInfo *, 2);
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

/* Returns the registration's id, or 0. */
static guint register_kind(OxoBus *bus, const OxoKindOfObject *kind, GError **error)
{
  static const GDBusSubtreeVTable subtree = {
      .enumerate = enumerate, .introspect = introspect, .dispatch = route};

  if (is_subtree(kind))
    return g_dbus_connection_register_subtree(bus->connection, kind->path, &subtree,
                                              G_DBUS_SUBTREE_FLAGS_DISPATCH_TO_UNENUMERATED_NODES,
                                              bus, NULL, error);
  return g_dbus_connection_register_object(bus->connection, kind->path,
                                           (GDBusInterfaceInfo *) kind->interface, &vtable, bus,
                                           NULL, error);
}

OxoBus *oxo_bus_new(GDBusConnection *connection, const OxoParts *parts, GError **error)
{
  OxoBus *bus = g_new0(OxoBus, 1);

  bus->connection = g_object_ref(connection);
  bus->parts = *parts;
  bus->order = oxo_order_new(on_turn, bus);
  bus->callers = oxo_callers_new(connection);
  bus->game_waiters = oxo_waiters_new(bus->callers);
  bus->match_waiters = oxo_waiters_new(bus->callers);
  bus->mergers = oxo_mergers_new(connection, parts->matches);
  bus->closed = g_cancellable_new();
  bus->filter = oxo_arrival_watch(connection);
  oxo_game_signals_start(bus);
  oxo_match_signals_start(bus);

  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    bus->objects[i] = register_kind(bus, kinds[i], error);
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
  oxo_match_signals_stop(bus);
  oxo_waiters_free(bus->game_waiters);
  oxo_waiters_free(bus->match_waiters);
  oxo_callers_free(bus->callers);
  oxo_mergers_free(bus->mergers);
}

void oxo_bus_free(OxoBus *bus)
{
  for (size_t i = 0; i < G_N_ELEMENTS(kinds) && bus->objects[i] != 0; i++) {
    if (is_subtree(kinds[i]))
      g_dbus_connection_unregister_subtree(bus->connection, bus->objects[i]);
    else
      g_dbus_connection_unregister_object(bus->connection, bus->objects[i]);
  }
  g_dbus_connection_remove_filter(bus->connection, bus->filter);
  oxo_order_free(bus->order);
  g_object_unref(bus->closed);
  g_object_unref(bus->connection);
  g_free(bus);
}
