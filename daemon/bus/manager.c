#include "bus/private.h"

#include "base/error.h"
#include "config.h"

#define MAX_MOVES_TEXT (16 * OXO_MAX_CELLS)
#define NO_REPLY_CHECK_MS 60000 /* for a caller that never meant to wait */
#define CALLER_CHECK_MS 1000

OxoLineup *oxo_parse_lineup(const char *const *specs, const char *rules, GVariant *options,
                            OxoPurpose purpose, GError **error)
{
  g_autoptr(OxoOptions) parsed_options = NULL;
  OxoRules parsed_rules;

  if (!oxo_rules_parse(rules, &parsed_rules, error))
    return NULL;
  parsed_options = oxo_options_parse(options, purpose, error);
  if (parsed_options == NULL || !oxo_schedule_check_openings(&parsed_rules, parsed_options, error))
    return NULL;
  return oxo_lineup_new(specs, &parsed_rules, parsed_options, purpose, error);
}

static bool holds_program(GVariant *value)
{
  bool found = false;

  if (g_variant_is_of_type(value, G_VARIANT_TYPE_STRING))
    return oxo_spec_may_name_a_program(g_variant_get_string(value, NULL));
  if (!g_variant_is_of_type(value, G_VARIANT_TYPE_TUPLE) &&
      !g_variant_is_of_type(value, G_VARIANT_TYPE_STRING_ARRAY))
    return false;
  for (size_t i = 0; i < MIN(g_variant_n_children(value), OXO_MAX_PLAYERS) && !found; i++) {
    g_autoptr(GVariant) child = g_variant_get_child_value(value, i);

    found = holds_program(child);
  }
  return found;
}

static bool names_a_program(const OxoCall *call)
{
  return holds_program(call->arguments);
}

/* Checks that this caller may have these bots now, and lends them its environment. */
static bool admit(const OxoBus *bus, const OxoIdentity *identity, OxoLineup *lineup, GError **error)
{
  if (oxo_lineup_has_bots(lineup) && !oxo_catalogue_has_room(bus->parts.catalogue, error))
    return false;
  if (lineup->needs_trust &&
      !oxo_check_trust(
          identity,
          "give a path, or a program's arguments or variables: name an installed bot or engine",
          error))
    return false;
  lineup->environment = identity != NULL ? g_strdupv(identity->environment) : NULL;
  return true;
}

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

static void on_resolved(OxoLineup *lineup, void *data)
{
  g_autoptr(Request) request = data;
  const OxoParts *parts = &request->bus->parts;
  g_autoptr(OxoTable) table = NULL;
  g_autoptr(OxoMatch) match = NULL;
  g_autoptr(GError) error = NULL;

  if (lineup->purpose == OXO_FOR_GAME)
    table = oxo_table_registry_create(parts->tables, lineup, &error);
  else
    match = oxo_match_registry_create(parts->matches, g_steal_pointer(&request->lineup), &error);

  if (table != NULL)
    oxo_reply(request->invocation, "(@o)", oxo_path_of(OXO_GAMES, table->id));
  else if (match != NULL)
    oxo_reply(request->invocation, "(@o)", oxo_path_of(OXO_MATCHES, match->row->id));
  else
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

static bool new_game(OxoCall *call, GError **error)
{
  g_autoptr(Request) request = request_new(call);
  g_autoptr(GVariant) options = NULL;
  const char *specs[3] = {0}, *rules;

  g_variant_get(call->arguments, "(&s&s&s@a{sv})", &specs[0], &specs[1], &rules, &options);
  request->lineup = oxo_parse_lineup(specs, rules, options, OXO_FOR_GAME, error);
  if (request->lineup == NULL || !admit(call->bus, call->identity, request->lineup, error))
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
  const char *rules;

  g_variant_get(g_dbus_method_invocation_get_parameters(request->invocation), "(^a&s&s@a{sv})",
                &specs, &rules, &options);
  request->lineup = oxo_parse_lineup(specs, rules, options, OXO_FOR_MATCH, error);
  return request->lineup != NULL;
}

static void on_match_parsed(void *data, const GError *failure)
{
  g_autoptr(Request) request = data;
  g_autoptr(GError) error = NULL;

  if (failure != NULL)
    oxo_reply_error(request->invocation, failure);
  else if (!admit(request->bus, &request->identity, request->lineup, &error))
    oxo_reply_error(request->invocation, error);
  else
    resolve(g_steal_pointer(&request));
}

static bool new_match(OxoCall *call, GError **error)
{
  static const OxoTaskClass class = {.prepare = parse_match, .finish = on_match_parsed};
  g_autoptr(GVariant) players = g_variant_get_child_value(call->arguments, 0);
  const OxoParts *parts = &call->bus->parts;

  if (!oxo_match_registry_check(parts->matches, g_variant_n_children(players), error) ||
      !oxo_work_has_room(parts->work, error))
    return false;
  oxo_work_start(parts->work, &class, request_new(call), NULL);
  return true;
}

static bool answer_analysis(OxoCall *call, const OxoRules *rules, const OxoReply *reply,
                            const char *bot, G_GNUC_UNUSED GError **error)
{
  static const char *const values[] = {"unknown", "win", "draw", "loss"};
  g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);
  char move[OXO_CELL_NAME_SIZE];

  oxo_cell_name(rules, reply->move, move);
  g_variant_dict_insert(&out, "row", "u", reply->move / rules->columns);
  g_variant_dict_insert(&out, "col", "u", reply->move % rules->columns);
  g_variant_dict_insert(&out, "move", "s", move);
  g_variant_dict_insert(&out, "value", "s", values[reply->proof]);
  g_variant_dict_insert(&out, "bot", "s", bot);
  if (reply->plies != 0)
    g_variant_dict_insert(&out, "plies", "t", (uint64_t) reply->plies);
  if (reply->has_score)
    g_variant_dict_insert(&out, "score", "d", reply->score);
  if (reply->nodes != 0)
    g_variant_dict_insert(&out, "nodes", "t", reply->nodes);
  return oxo_reply(call->invocation, "(@a{sv})", g_variant_dict_end(&out));
}

static bool analyze(OxoCall *call, GError **error)
{
  g_autoptr(GVariant) options = NULL;
  g_autoptr(OxoLineup) lineup = NULL;
  g_autoptr(OxoGame) game = NULL;
  g_autofree char *spec = NULL;
  const char *rules, *moves, *bot;

  g_variant_get(call->arguments, "(&s&s&s@a{sv})", &rules, &moves, &bot, &options);
  spec = oxo_spec_names_a_bot(bot) ? g_strdup(bot)
                                   : g_strconcat("bot:", *bot != '\0' ? bot : "best", NULL);
  if (strnlen(moves, MAX_MOVES_TEXT + 1) > MAX_MOVES_TEXT)
    return OXO_THROW(error, LIMIT_EXCEEDED, "The moves may be at most %d bytes", MAX_MOVES_TEXT);
  lineup = oxo_parse_lineup((const char *[]){spec, NULL}, rules, options, OXO_FOR_ANALYSIS, error);
  if (lineup == NULL || !admit(call->bus, call->identity, lineup, error))
    return false;
  game = oxo_game_new(&lineup->rules);
  if (!oxo_moves_play(game, moves, error))
    return false;
  if (oxo_outcome_is_final(&game->outcome))
    return OXO_THROW(error, GAME_OVER, "Move %u ends the game: stop before it", game->n_moves);
  return oxo_call_analyze(call, g_steal_pointer(&lineup), game, answer_analysis, error);
}

static GVariant *get_version(G_GNUC_UNUSED const OxoCall *call, G_GNUC_UNUSED const char *name)
{
  return g_variant_new_string(OXO_VERSION);
}

static const OxoMethod methods[] = {
    {"NewGame", new_game, names_a_program},
    {"NewMatch", new_match, names_a_program},
    {"ListGames", oxo_manager_list_games},
    {"ListMatches", oxo_manager_list_matches},
    {"Analyze", analyze, names_a_program},
    {"ExportGames", oxo_manager_export_games},
    {"Import", oxo_manager_import},
    {"ImportFile", oxo_manager_import_file},
    {"ImportMatch", oxo_manager_import_match, oxo_always},
    {"ListPlugins", oxo_manager_list_plugins},
    {"ReloadPlugins", oxo_manager_reload_plugins},
    {0},
};

const OxoKindOfObject oxo_manager_object = {OXO_ROOT, &oxo_manager_interface, methods,
                                            .property = get_version};
