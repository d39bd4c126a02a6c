#include "bus/manager-import-match.h"

#include "base/error.h"
#include "base/keys.h"
#include "base/text.h"
#include "bus/lineup-request.h"
#include "bus/object-path.h"
#include "bus/reply.h"
#include "matches/merge.h"

#define MAX_SPEC 8192
#define HASH_LENGTH 64

/* A player as a report describes it. */
typedef struct {
  char *name, *spec, *hash;
} ReportedPlayer;

static const OxoKey player_keys[] = {
    {.name = "name",
     .type = OXO_KEY_TEXT,
     .offset = offsetof(ReportedPlayer, name),
     .max = MAX_SPEC},
    {.name = "spec",
     .type = OXO_KEY_TEXT,
     .offset = offsetof(ReportedPlayer, spec),
     .max = MAX_SPEC},
    {.name = "hash",
     .type = OXO_KEY_TEXT,
     .offset = offsetof(ReportedPlayer, hash),
     .max = HASH_LENGTH},
    {0},
};

static void clear_player(void *player)
{
  oxo_keys_clear(player_keys, player);
}

static bool is_complete(const ReportedPlayer *player)
{
  g_autofree char *printable = NULL;

  if (player->name == NULL || player->spec == NULL || player->hash == NULL)
    return false;
  printable = oxo_text_one_line(player->name, MAX_SPEC);
  return g_str_equal(printable, player->name) && oxo_spec_names_a_bot(player->name) &&
         strspn(player->hash, G_CSET_DIGITS "abcdef") == HASH_LENGTH;
}

static bool parse_player(GVariant *players, size_t index, ReportedPlayer *player, GError **error)
{
  g_autoptr(GVariant) dictionary = g_variant_get_child_value(players, index);

  if (!oxo_keys_parse(player_keys, 0, dictionary, player, NULL, error))
    return false;
  if (!is_complete(player))
    return OXO_THROW(error, INVALID_ARGS,
                     "Player %zu needs the name, spec and hash that a report gives", index + 1);
  return true;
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
  static const OxoKey keys[] = {{.name = "atomic", .type = OXO_KEY_FLAG}, {0}};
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
  g_autoptr(GArray) reported = g_array_new(FALSE, TRUE, sizeof(ReportedPlayer));
  g_autoptr(GPtrArray) specs = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GVariant) players = NULL;
  g_autoptr(GVariant) given = NULL;
  g_autoptr(GVariant) options = NULL;
  MatchImport *import = data;

  g_variant_get(g_dbus_method_invocation_get_parameters(import->invocation), "(@aa{sv}&s@a{sv})",
                &players, NULL, &given);
  g_array_set_clear_func(reported, clear_player);
  g_array_set_size(reported, (unsigned) g_variant_n_children(players));
  for (unsigned i = 0; i < reported->len; i++) {
    ReportedPlayer *player = &g_array_index(reported, ReportedPlayer, i);

    if (!parse_player(players, i, player, error))
      return false;
    g_ptr_array_add(specs, player->spec);
  }
  options = take_atomic(given, &import->atomic, error);
  if (options == NULL)
    return false;
  import->lineup = oxo_lineup_request_parse(import->invocation, (const char *const *) specs->pdata,
                                            options, OXO_FOR_MATCH, error);
  if (import->lineup == NULL)
    return false;

  for (unsigned i = 0; i < reported->len; i++) {
    ReportedPlayer *player = &g_array_index(reported, ReportedPlayer, i);

    import->lineup->players[i].name = g_steal_pointer(&player->name);
    import->lineup->players[i].spec_text = g_steal_pointer(&player->spec);
    import->lineup->players[i].hash = g_steal_pointer(&player->hash);
  }
  return true;
}

static void finish(void *data, const GError *failure)
{
  g_autofree MatchImport *import = data;
  g_autoptr(OxoLineup) lineup = import->lineup;
  g_autoptr(OxoMatch) match = NULL;
  g_autoptr(GError) error = NULL;

  if (failure != NULL) {
    oxo_reply_error(import->invocation, failure);
    return;
  }
  match =
      oxo_merge_begin(import->bus->parts.matches, g_steal_pointer(&lineup), import->atomic, &error);
  if (match == NULL) {
    oxo_reply_error(import->invocation, error);
    return;
  }
  if (import->atomic)
    oxo_mergers_watch(import->bus->mergers, match->row->id,
                      g_dbus_method_invocation_get_sender(import->invocation));
  oxo_reply(import->invocation, "(@o)", oxo_object_path_new(OXO_MATCHES, match->row->id));
}

bool oxo_manager_import_match(OxoCall *call, GError **error)
{
  static const OxoTaskClass class = {.prepare = parse, .finish = finish};
  g_autoptr(GVariant) players = g_variant_get_child_value(call->arguments, 0);
  const OxoParts *parts = &call->bus->parts;
  MatchImport *import;

  if (!oxo_match_registry_check(parts->matches, g_variant_n_children(players), error))
    return false;
  if (!oxo_identity_check_trust(call->identity,
                                "import a match, whose hashes could name any bot that has run here",
                                error))
    return false;
  if (!oxo_work_has_room(parts->work, error))
    return false;
  import = g_new(MatchImport, 1);
  *import = (MatchImport){.bus = call->bus, .invocation = call->invocation};
  oxo_call_start_work(call, &class, import, NULL);
  return true;
}
