/* `games` and `matches`: the newest of each, printed oldest first. */
#include "oxoctl/ui/print.h"

#define PAGE 1000

static bool make_filter(Ctl *ctl, GVariantDict *filter, GError **error)
{
  for (const Flag *f = ctl->verb->flags; f->name != NULL; f++) {
    const char *text = flags_get(ctl, f->name);
    g_autofree char *path = NULL;

    if (text != NULL && g_str_equal(f->name, "match")) {
      if ((path = manager_find_match(ctl, text, error)) == NULL)
        return false;
      text = strrchr(path, '/') + 1;
    }
    if (text != NULL)
      g_variant_dict_insert(filter, f->name, "s", text);
  }
  return true;
}

static GVariant *fetch_newest(Ctl *ctl, const char *method, GError **error)
{
  g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref);
  g_auto(GVariantBuilder) oldest_first = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  guint64 limit;

  if (!g_ascii_string_to_unsigned(flags_get_or(ctl, "limit", "20"), 10, 1, 1000000, &limit, NULL))
    return FAIL_NULL(error, USAGE, "--limit takes a number from 1 to 1000000");
  for (unsigned had = G_MAXUINT; items->len < limit && items->len != had;) {
    g_auto(GVariantDict) filter = G_VARIANT_DICT_INIT(NULL);
    g_autoptr(GVariant) page = NULL;

    had = items->len;
    g_variant_dict_insert(&filter, "newest-first", "b", TRUE);
    if (had > 0)
      g_variant_dict_insert(&filter, "before", "t", dict_count(items->pdata[had - 1], "id"));
    if (!make_filter(ctl, &filter, error))
      return NULL;
    g_variant_dict_insert(&filter, "limit", "t", MIN(limit - had, PAGE));
    if ((page = bus_call_one(ctl, OBJECT_PATH_ROOT, method,
                             g_variant_new("(@a{sv})", g_variant_dict_end(&filter)), error)) ==
        NULL)
      return NULL;
    EACH (item, page)
      g_ptr_array_add(items, g_variant_ref(item));
  }
  for (unsigned i = items->len; i-- > 0;)
    g_variant_builder_add_value(&oldest_first, items->pdata[i]);
  return g_variant_ref_sink(g_variant_builder_end(&oldest_first));
}

static void add_game(Table *table, GVariant *game)
{
  g_autofree char *result = describe_result(game);

  table_cell(table, "%s", dict_text(game, "x"));
  table_cell(table, "%s", dict_text(game, "o"));
  table_cell(table, "%s", result);
}

static void add_match(Table *table, GVariant *match)
{
  g_autofree const char **players = NULL;

  g_variant_lookup(match, "players", "^a&s", &players);
  table_cell(table, "%s", dict_text(match, "state"));
  if (dict_count(match, "total") != 0)
    table_cell(table, U64 "/" U64, dict_count(match, "played"), dict_count(match, "total"));
  else
    table_cell(table, U64, dict_count(match, "played"));
  if (players[2] == NULL)
    table_cell(table, "%s, %s", players[0], players[1]);
  else
    table_cell(table, "%s and %u more", players[0], g_strv_length((char **) players) - 1);
}

/* `match greedy` takes a bot's bare name, so `--player greedy` does too, if it is no person's. */
static GVariant *fetch_for_player(Ctl *ctl, const char *method, GError **error)
{
  static const char *const prefixes[] = {"bot:", "engine:"};
  g_autoptr(GVariant) items = fetch_newest(ctl, method, error);
  g_autofree char *given = g_strdup(flags_get(ctl, "player"));

  if (items == NULL || given == NULL || bot_prefix(given) != NULL)
    return g_steal_pointer(&items);
  for (size_t i = 0;
       i < G_N_ELEMENTS(prefixes) && items != NULL && g_variant_n_children(items) == 0; i++) {
    g_hash_table_insert(ctl->flags, (char *) "player", g_strconcat(prefixes[i], given, NULL));
    g_variant_unref(items);
    items = fetch_newest(ctl, method, error);
  }
  return g_steal_pointer(&items);
}

static void explain_no_games(Ctl *ctl)
{
  g_autofree char *match =
      flags_get(ctl, "match") == NULL ? manager_find_match(ctl, "last", NULL) : NULL;

  if (match != NULL)
    print_to(stderr, "The games of a match are listed only with --match, as in --match " U64 "\n",
             object_path_id(match));
}

static bool run(Ctl *ctl, GError **error)
{
  bool games = g_str_equal(ctl->verb->name, "games");
  g_autoptr(GVariant) items =
      fetch_for_player(ctl, games ? "Manager.ListGames" : "Manager.ListMatches", error);
  Table *table;

  if (items == NULL || ctl->json) {
    if (items != NULL)
      print_json(stdout, items);
    return items != NULL;
  }
  table = table_new("rlllll");
  table_heading(table,
                games ? "Id|Started|Rules|X|O|Result" : "Id|Started|Rules|State|Games|Players");
  EACH (item, items) {
    g_autofree char *started = describe_instant((int64_t) dict_count(item, "started"));

    table_cell(table, U64, dict_count(item, "id"));
    table_cell(table, "%s", started);
    table_cell(table, "%s", dict_text(item, "rules"));
    (games ? add_game : add_match)(table, item);
  }
  table_print(table, stdout);
  (void) fflush(stdout);
  if (games && g_variant_n_children(items) == 0)
    explain_no_games(ctl);
  if (flags_get(ctl, "player") != NULL && g_variant_n_children(items) == 0)
    print_to(stderr, "A player's name is as `oxoctl scores` lists it, with a bot's options\n");
  return true;
}

#define COMMON_FILTERS                                                                             \
  {"limit", 'n', "N", "How many of the newest (20)"},                                              \
      {"player", 0, "NAME", "Only with this player"},                                              \
  {                                                                                                \
    "tag", 0, "TEXT", "Only with this tag"                                                         \
  }

static const Flag game_flags[] = {
    COMMON_FILTERS,
    {"status", 0, "STATUS", "waiting, in-progress, won, draw or aborted"},
    {"reason", 0, "REASON", "Such as line, time or crash"},
    {"match", 0, "MATCH", "The games of this match, in place of those outside matches"},
    {0},
};
static const Flag match_flags[] = {
    COMMON_FILTERS, {"state", 0, "STATE", "Such as running, paused or finished"}, {0}};

const Verb games_verb = {"games", "", "List games", run, 0, 0, ARG_NONE, TAKES_JSON, game_flags};
const Verb matches_verb = {"matches", "",       "List matches", run,        0,
                           0,         ARG_NONE, TAKES_JSON,     match_flags};
