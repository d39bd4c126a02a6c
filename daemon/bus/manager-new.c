#include "bus/manager-new.h"

#include "bus/lineup-request.h"
#include "bus/object-path.h"
#include "bus/reply.h"

/* How long a call waits for its bots before it checks that its caller is still there. */
#define CALLER_CHECK_MS 1000
#define NO_REPLY_CHECK_MS 60000 /* for a caller that never meant to wait */

/* A NewGame or NewMatch call, while its bots are being found. */
typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
  OxoIdentity identity;
  OxoLineup *lineup;
  guint timer, watch;
} Request;

static Request *request_new(const OxoCall *call)
{
  Request *request = g_new(Request, 1);

  *request = (Request){.bus = call->bus, .invocation = call->invocation};
  if (call->identity != NULL)
    request->identity = (OxoIdentity){.trusted = call->identity->trusted,
                                      .environment = g_strdupv(call->identity->environment)};
  return request;
}

static void request_free(Request *request)
{
  g_clear_handle_id(&request->timer, g_source_remove);
  g_clear_handle_id(&request->watch, g_bus_unwatch_name);
  g_clear_pointer(&request->lineup, oxo_lineup_free);
  g_strfreev(request->identity.environment);
  g_free(request);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Request, request_free)

static bool create_game(Request *request, GError **error)
{
  g_autoptr(OxoTable) table =
      oxo_table_registry_create(request->bus->parts.tables, request->lineup, error);

  if (table == NULL)
    return false;
  oxo_reply(request->invocation, "(@o)", oxo_object_path_new(OXO_GAMES, table->id));
  return true;
}

static bool create_match(Request *request, GError **error)
{
  g_autoptr(OxoMatch) match = oxo_match_registry_create(request->bus->parts.matches,
                                                        g_steal_pointer(&request->lineup), error);

  if (match == NULL)
    return false;
  oxo_reply(request->invocation, "(@o)", oxo_object_path_new(OXO_MATCHES, match->row->id));
  return true;
}

static void on_resolved(OxoLineup *lineup, void *data)
{
  g_autoptr(Request) request = data;
  g_autoptr(GError) error = NULL;
  bool created;

  if (lineup->purpose == OXO_FOR_GAME)
    created = create_game(request, &error);
  else
    created = create_match(request, &error);
  if (!created)
    oxo_reply_error(request->invocation, error);
}

static void on_caller_gone(G_GNUC_UNUSED GDBusConnection *connection,
                           G_GNUC_UNUSED const char *name, void *abandoned)
{
  g_cancellable_cancel(abandoned);
}

/* A caller may send its call and leave at once, and still gets its game. But a bot that is slow to
 * answer is waited for only as long as the caller waits too. */
static gboolean on_slow(void *data)
{
  Request *request = data;

  request->timer = 0;
  request->watch = g_bus_watch_name_on_connection(
      request->bus->connection, g_dbus_method_invocation_get_sender(request->invocation),
      G_BUS_NAME_WATCHER_FLAGS_NONE, NULL, on_caller_gone, g_object_ref(request->lineup->abandoned),
      g_object_unref);
  return G_SOURCE_REMOVE;
}

/* Takes the request. */
static void resolve(Request *request)
{
  GDBusMessageFlags flags =
      g_dbus_message_get_flags(g_dbus_method_invocation_get_message(request->invocation));
  bool wants_reply = (flags & G_DBUS_MESSAGE_FLAGS_NO_REPLY_EXPECTED) == 0;

  request->lineup->abandoned = g_cancellable_new();
  request->timer =
      g_timeout_add(wants_reply ? CALLER_CHECK_MS : NO_REPLY_CHECK_MS, on_slow, request);
  oxo_lineup_resolve(request->lineup, request->bus->parts.catalogue, on_resolved, request);
}

bool oxo_manager_new_game(OxoCall *call, GError **error)
{
  g_autoptr(Request) request = request_new(call);
  g_autoptr(GVariant) options = NULL;
  const char *specs[3] = {0};

  g_variant_get(call->arguments, "(&s&s&s@a{sv})", &specs[0], &specs[1], NULL, &options);
  request->lineup = oxo_lineup_request_parse(call->invocation, specs, options, OXO_FOR_GAME, error);
  if (request->lineup == NULL)
    return false;
  if (!oxo_lineup_request_admit(call->bus, call->identity, request->lineup, error))
    return false;
  resolve(g_steal_pointer(&request));
  return true;
}

/* On a thread, since there may be a million openings. */
static bool parse_match(void *data, G_GNUC_UNUSED OxoStore *reader, GError **error)
{
  Request *request = data;
  g_autoptr(GVariant) options = NULL;
  g_autofree const char **specs = NULL;

  g_variant_get(g_dbus_method_invocation_get_parameters(request->invocation), "(^a&s&s@a{sv})",
                &specs, NULL, &options);
  request->lineup =
      oxo_lineup_request_parse(request->invocation, specs, options, OXO_FOR_MATCH, error);
  return request->lineup != NULL;
}

static void on_match_parsed(void *data, const GError *failure)
{
  g_autoptr(Request) request = data;
  g_autoptr(GError) error = NULL;

  if (failure != NULL)
    oxo_reply_error(request->invocation, failure);
  else if (!oxo_lineup_request_admit(request->bus, &request->identity, request->lineup, &error))
    oxo_reply_error(request->invocation, error);
  else
    resolve(g_steal_pointer(&request));
}

bool oxo_manager_new_match(OxoCall *call, GError **error)
{
  static const OxoTaskClass class = {.prepare = parse_match, .finish = on_match_parsed};
  g_autoptr(GVariant) players = g_variant_get_child_value(call->arguments, 0);
  const OxoParts *parts = &call->bus->parts;
  Request *request;

  if (!oxo_match_registry_check(parts->matches, g_variant_n_children(players), error))
    return false;
  if (!oxo_work_has_room(parts->work, error))
    return false;
  request = request_new(call);
  oxo_work_start(parts->work, &class, request, NULL);
  return true;
}
