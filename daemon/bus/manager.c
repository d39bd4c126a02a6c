#include "bus/private.h"

#include "config.h"
#include "formats/formats.h"
#include "host/keys.h"
#include "matches/merge.h"
#include "rules/error.h"
#include "rules/text.h"

#define MAX_MOVES_TEXT (16 * OXO_MAX_CELLS)
#define MAX_SPEC 8192
#define HASH_LENGTH 64

static OxoLineup *parse_lineup(const OxoCall *call, const char *const *specs,
                               const char *rules_text, GVariant *dictionary, OxoPurpose purpose,
                               GError **error)
{
  g_autoptr(OxoOptions) options = NULL;
  g_autoptr(OxoLineup) lineup = NULL;
  OxoRules rules;

  if (!oxo_rules_parse(rules_text, &rules, error) ||
      (options = oxo_options_parse(dictionary, purpose, error)) == NULL ||
      (lineup = oxo_lineup_new(specs, &rules, options, purpose, error)) == NULL ||
      !oxo_catalogue_has_room(call->bus->parts.catalogue, error) ||
      (oxo_lineup_needs_trust(lineup) &&
       !oxo_check_trust(
           call, "give a path or a program's arguments: name an installed bot or engine", error)))
    return NULL;
  return g_steal_pointer(&lineup);
}

static void on_resolved(OxoLineup *resolved, void *data)
{
  GDBusMethodInvocation *invocation = data;
  const OxoBus *bus = g_dbus_method_invocation_get_user_data(invocation);
  g_autoptr(OxoLineup) lineup = resolved;
  g_autoptr(OxoTable) table = NULL;
  g_autoptr(OxoMatch) match = NULL;
  g_autoptr(GError) error = NULL;

  if (lineup->purpose == OXO_FOR_GAME)
    table = oxo_tables_create(bus->parts.tables, lineup, &error);
  else
    match = oxo_matches_create(bus->parts.matches, g_steal_pointer(&lineup), &error);

  if (table != NULL)
    oxo_reply(invocation, "(@o)", oxo_path_of(OXO_GAMES, table->id));
  else if (match != NULL)
    oxo_reply(invocation, "(@o)", oxo_path_of(OXO_MATCHES, match->row->id));
  else
    oxo_reply_error(invocation, error);
}

static bool resolve(const OxoCall *call, OxoLineup *lineup)
{
  if (lineup != NULL)
    oxo_lineup_resolve(lineup, call->bus->parts.catalogue, on_resolved, call->invocation);
  return lineup != NULL;
}

static bool new_game(OxoCall *call, GError **error)
{
  g_autoptr(GVariant) options = NULL;
  const char *specs[3] = {0}, *rules;

  g_variant_get(call->arguments, "(&s&s&s@a{sv})", &specs[0], &specs[1], &rules, &options);
  return resolve(call, parse_lineup(call, specs, rules, options, OXO_FOR_GAME, error));
}

static bool new_match(OxoCall *call, GError **error)
{
  g_autoptr(GVariant) options = NULL;
  g_autofree const char **specs = NULL;
  const char *rules;

  g_variant_get(call->arguments, "(^a&s&s@a{sv})", &specs, &rules, &options);
  return oxo_matches_check(call->bus->parts.matches, g_strv_length((char **) specs), error) &&
         resolve(call, parse_lineup(call, specs, rules, options, OXO_FOR_MATCH, error));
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
  spec = oxo_player_names_a_bot(bot) ? g_strdup(bot)
                                     : g_strconcat("bot:", *bot != '\0' ? bot : "best", NULL);
  if (strnlen(moves, MAX_MOVES_TEXT + 1) > MAX_MOVES_TEXT)
    return OXO_THROW(error, LIMIT_EXCEEDED, "The moves may be at most %d bytes", MAX_MOVES_TEXT);
  if ((lineup = parse_lineup(call, (const char *[]){spec, NULL}, rules, options, OXO_FOR_ANALYSIS,
                             error)) == NULL)
    return false;
  game = oxo_game_new(&lineup->rules);
  if (!oxo_moves_play(game, moves, error))
    return false;
  if (oxo_outcome_is_final(&game->outcome))
    return OXO_THROW(error, GAME_OVER, "Move %u ends the game: stop before it", game->n_moves);
  return oxo_search(call, g_steal_pointer(&lineup), game, answer_analysis, error);
}

static OxoCollection *read_collection(const OxoCall *call, GError **error)
{
  struct Choices {
    OxoFormat format;
    char *rules;
  } choices = {OXO_FORMAT_ANY, NULL};
  static const OxoKey keys[] = {
      {"format", OXO_KEY_CHOICE, offsetof(struct Choices, format), .choices = oxo_formats},
      {"rules", OXO_KEY_TEXT, offsetof(struct Choices, rules), .max = 256},
      {0},
  };
  g_autoptr(GVariant) options = NULL;
  OxoCollection *collection = NULL;
  const char *text;

  g_variant_get(call->arguments, "(&s@a{sv})", &text, &options);
  if (oxo_keys_parse(keys, 0, options, &choices, NULL, error))
    collection = oxo_collection_read(
        text, choices.format, g_strcmp0(choices.rules, "") != 0 ? choices.rules : NULL, error);
  oxo_keys_clear(keys, &choices);
  return collection;
}

static bool import(OxoCall *call, GError **error)
{
  g_auto(GVariantBuilder) paths = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_OBJECT_PATH_ARRAY);
  g_autoptr(OxoCollection) collection = read_collection(call, error);
  g_autofree OxoRow *rows = NULL;

  if (collection == NULL)
    return false;
  rows = g_new(OxoRow, collection->records->len);
  for (unsigned i = 0; i < collection->records->len; i++)
    rows[i] = (OxoRow){.record = g_array_index(collection->records, OxoRecord, i), .options = ""};
  if (!oxo_tables_import(call->bus->parts.tables, rows, collection->records->len, error))
    return false;
  for (unsigned i = 0; i < collection->records->len; i++)
    g_variant_builder_add_value(&paths, oxo_path_of(OXO_GAMES, rows[i].record.id));
  return oxo_reply(call->invocation, "(ao)", &paths);
}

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
  return (g_strcmp0(printable, entrant->name) == 0 && oxo_player_names_a_bot(printable) &&
          entrant->spec != NULL && entrant->hash != NULL &&
          strspn(entrant->hash, G_CSET_DIGITS "abcdef") == HASH_LENGTH) ||
         OXO_THROW(error, INVALID_ARGS,
                   "Player %zu needs the name, spec and hash that a report gives", index + 1);
}

static bool import_match(OxoCall *call, GError **error)
{
  g_autoptr(GArray) entrants = g_array_new(FALSE, TRUE, sizeof(Entrant));
  g_autoptr(GPtrArray) specs = g_ptr_array_new_null_terminated(1, NULL, TRUE);
  g_autoptr(GVariant) players = NULL;
  g_autoptr(GVariant) options = NULL;
  g_autoptr(OxoMatch) match = NULL;
  OxoLineup *lineup;
  const char *rules;

  g_variant_get(call->arguments, "(@aa{sv}&s@a{sv})", &players, &rules, &options);
  if (!oxo_matches_check(call->bus->parts.matches, g_variant_n_children(players), error) ||
      !oxo_check_trust(call, "import a match, whose hashes could name any bot that has run here",
                       error))
    return false;
  g_array_set_clear_func(entrants, clear_entrant);
  g_array_set_size(entrants, (unsigned) g_variant_n_children(players));
  for (unsigned i = 0; i < entrants->len; i++) {
    if (!parse_entrant(players, i, &g_array_index(entrants, Entrant, i), error))
      return false;
    g_ptr_array_add(specs, g_array_index(entrants, Entrant, i).spec);
  }
  if ((lineup = parse_lineup(call, (const char *const *) specs->pdata, rules, options,
                             OXO_FOR_MATCH, error)) == NULL)
    return false;
  for (unsigned i = 0; i < entrants->len; i++) {
    const Entrant *entrant = &g_array_index(entrants, Entrant, i);

    lineup->members[i].name = g_strdup(entrant->name);
    lineup->members[i].spec = g_strdup(entrant->spec);
    lineup->members[i].hash = g_strdup(entrant->hash);
  }
  match = oxo_merge_begin(call->bus->parts.matches, lineup, error);
  return match != NULL &&
         oxo_reply(call->invocation, "(@o)", oxo_path_of(OXO_MATCHES, match->row->id));
}

static GVariant *get_version(G_GNUC_UNUSED const OxoCall *call, G_GNUC_UNUSED const char *name)
{
  return g_variant_new_string(OXO_VERSION);
}

static const OxoMethod methods[] = {
    {"NewGame", new_game},
    {"NewMatch", new_match},
    {"ListGames", oxo_manager_list_games},
    {"ListMatches", oxo_manager_list_matches},
    {"Analyze", analyze},
    {"Import", import},
    {"ImportMatch", import_match},
    {"ListPlugins", oxo_manager_list_plugins},
    {"ReloadPlugins", oxo_manager_reload_plugins},
    {0},
};

const OxoKindOfObject oxo_manager_object = {OXO_ROOT, &oxo_manager_interface, methods,
                                            .property = get_version};
