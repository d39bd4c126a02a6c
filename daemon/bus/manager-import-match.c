/* ImportMatch: a match that was played elsewhere, and whose games are still to be handed in. */
#include "bus/private.h"

#include "base/error.h"
#include "base/keys.h"
#include "base/text.h"
#include "matches/merge.h"

#define MAX_SPEC 8192
#define HASH_LENGTH 64

typedef struct {
  char *name, *spec, *hash;
} Entrant;

static const OxoKey entrant_keys[] = {
    {"name", OXO_KEY_TEXT, offsetof(Entrant, name), .max = MAX_SPEC},
    {"spec", OXO_KEY_TEXT, offsetof(Entrant, spec), .max = MAX_SPEC},
    {"hash", OXO_KEY_TEXT, offsetof(Entrant, hash), .max = HASH_LENGTH},
    {0},
};

static void clear_entrant(void *entrant)
{
  oxo_keys_clear(entrant_keys, entrant);
}

static bool parse_entrant(GVariant *players, size_t index, Entrant *entrant, GError **error)
{
  g_autoptr(GVariant) player = g_variant_get_child_value(players, index);
  g_autofree char *printable = NULL;

  if (!oxo_keys_parse(entrant_keys, 0, player, entrant, NULL, error))
    return false;
  printable = oxo_text_one_line(entrant->name != NULL ? entrant->name : "", MAX_SPEC);
  return (g_strcmp0(printable, entrant->name) == 0 && oxo_spec_names_a_bot(printable) &&
          entrant->spec != NULL && entrant->hash != NULL &&
          strspn(entrant->hash, G_CSET_DIGITS "abcdef") == HASH_LENGTH) ||
         OXO_THROW(error, INVALID_ARGS,
                   "Player %zu needs the name, spec and hash that a report gives", index + 1);
}

typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
  OxoLineup *lineup;
  bool atomic;
} MatchImport;

/* Takes out the one option that NewMatch does not have, and returns the rest. */
static GVariant *take_atomic(GVariant *options, bool *atomic, GError **error)
{
  static const OxoKey keys[] = {{"atomic", OXO_KEY_FLAG}, {0}};
  g_auto(GVariantBuilder) own = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  g_auto(GVariantBuilder) rest = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  g_autoptr(GVariant) taken = NULL;

  for (size_t i = 0; i < g_variant_n_children(options); i++) {
    g_autoptr(GVariant) entry = g_variant_get_child_value(options, i);
    const char *key;

    g_variant_get_child(entry, 0, "&s", &key);
    g_variant_builder_add_value(g_str_equal(key, keys[0].name) ? &own : &rest, entry);
  }
  taken = g_variant_ref_sink(g_variant_builder_end(&own));
  if (!oxo_keys_parse(keys, 0, taken, atomic, NULL, error))
    return NULL;
  return g_variant_ref_sink(g_variant_builder_end(&rest));
}

static bool parse(void *data, G_GNUC_UNUSED OxoStore *reader, GError **error)
{
  g_autoptr(GArray) entrants = g_array_new(FALSE, TRUE, sizeof(Entrant));
  g_autoptr(GPtrArray) specs = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GVariant) players = NULL;
  g_autoptr(GVariant) given = NULL;
  g_autoptr(GVariant) options = NULL;
  MatchImport *import = data;
  const char *rules;

  g_variant_get(g_dbus_method_invocation_get_parameters(import->invocation), "(@aa{sv}&s@a{sv})",
                &players, &rules, &given);
  g_array_set_clear_func(entrants, clear_entrant);
  g_array_set_size(entrants, (unsigned) g_variant_n_children(players));
  for (unsigned i = 0; i < entrants->len; i++) {
    if (!parse_entrant(players, i, &g_array_index(entrants, Entrant, i), error))
      return false;
    g_ptr_array_add(specs, g_array_index(entrants, Entrant, i).spec);
  }
  options = take_atomic(given, &import->atomic, error);
  if (options == NULL)
    return false;
  import->lineup =
      oxo_parse_lineup((const char *const *) specs->pdata, rules, options, OXO_FOR_MATCH, error);
  if (import->lineup == NULL)
    return false;

  for (unsigned i = 0; i < entrants->len; i++) {
    Entrant *entrant = &g_array_index(entrants, Entrant, i);

    import->lineup->players[i].name = g_steal_pointer(&entrant->name);
    import->lineup->players[i].spec_text = g_steal_pointer(&entrant->spec);
    import->lineup->players[i].hash = g_steal_pointer(&entrant->hash);
  }
  return true;
}

typedef struct {
  OxoBus *bus;
  uint64_t match;
} Merger;

static void on_merger_gone(G_GNUC_UNUSED GDBusConnection *connection,
                           G_GNUC_UNUSED const char *name, void *data)
{
  const Merger merger = *(Merger *) data;
  const OxoParts *parts = &merger.bus->parts;
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoMatch) match = oxo_match_registry_get(parts->matches, merger.match, &error);

  if (match != NULL && oxo_merge_is_incomplete(match))
    oxo_match_registry_delete(parts->matches, match, &error);
  if (error != NULL)
    g_message("A merge whose caller has left is not deleted yet: %s", error->message);
  g_hash_table_remove(merger.bus->mergers, &merger.match);
}

static void watch_merger(OxoBus *bus, uint64_t match, const char *name)
{
  Merger *merger = g_new(Merger, 1);
  guint watch;

  *merger = (Merger){.bus = bus, .match = match};
  watch = g_bus_watch_name_on_connection(bus->connection, name, G_BUS_NAME_WATCHER_FLAGS_NONE, NULL,
                                         on_merger_gone, merger, g_free);
  g_hash_table_insert(bus->mergers, g_memdup2(&match, sizeof match), GUINT_TO_POINTER(watch));
}

static void finish(void *data, const GError *failure)
{
  g_autofree MatchImport *import = data;
  g_autoptr(OxoLineup) lineup = import->lineup;
  g_autoptr(OxoMatch) match = NULL;
  g_autoptr(GError) error = NULL;

  if (failure == NULL)
    match = oxo_merge_begin(import->bus->parts.matches, g_steal_pointer(&lineup), import->atomic,
                            &error);
  if (match == NULL) {
    oxo_reply_error(import->invocation, failure != NULL ? failure : error);
    return;
  }
  if (import->atomic)
    watch_merger(import->bus, match->row->id,
                 g_dbus_method_invocation_get_sender(import->invocation));
  oxo_reply(import->invocation, "(@o)", oxo_path_of(OXO_MATCHES, match->row->id));
}

bool oxo_manager_import_match(OxoCall *call, GError **error)
{
  static const OxoTaskClass class = {.prepare = parse, .finish = finish};
  g_autoptr(GVariant) players = g_variant_get_child_value(call->arguments, 0);
  const OxoParts *parts = &call->bus->parts;
  MatchImport *import;

  if (!oxo_match_registry_check(parts->matches, g_variant_n_children(players), error) ||
      !oxo_check_trust(call->identity,
                       "import a match, whose hashes could name any bot that has run here",
                       error) ||
      !oxo_work_has_room(parts->work, error))
    return false;
  import = g_new(MatchImport, 1);
  *import = (MatchImport){.bus = call->bus, .invocation = call->invocation};
  oxo_call_start_work(call, &class, import, NULL);
  return true;
}
