#include "oxoctl/manager.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"

#define PAGE 250 /* a longer one would keep other callers waiting */
#define NEWEST "({'newest-first': <true>, 'limit': <1>},)"

/* What differs between finding a game and finding a match. */
typedef struct {
  const char *plural; /* which is also the verb that lists them */
  char *(*path_of)(uint64_t id);
  GVariant *(*list_last)(Ctl *ctl, GError **error); /* an array of one, or of none */
} Kind;

/* The game that finished last, in a match or outside. */
static GVariant *list_last_result(Ctl *ctl, GError **error)
{
  return bus_call_one(
      ctl, OBJECT_PATH_ROOT, "Manager.ListGames",
      g_variant_new_parsed("({'after-sequence': <0>, 'newest-first': <true>, 'limit': <1>},)"),
      error);
}

/* The newest game outside matches. If there is none, a match's game will do. */
static GVariant *list_last_game(Ctl *ctl, GError **error)
{
  g_autoptr(GVariant) newest =
      bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListGames", g_variant_new_parsed(NEWEST), error);

  if (newest != NULL && g_variant_n_children(newest) == 0)
    return list_last_result(ctl, error);
  return g_steal_pointer(&newest);
}

static GVariant *list_last_match(Ctl *ctl, GError **error)
{
  return bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListMatches", g_variant_new_parsed(NEWEST),
                      error);
}

static char *find_path(Ctl *ctl, const Kind *kind, const char *text, GError **error)
{
  g_autoptr(GVariant) newest = NULL;
  g_autoptr(GVariant) item = NULL;
  guint64 id;

  if (g_str_has_prefix(text, OBJECT_PATH_ROOT "/") && g_variant_is_object_path(text))
    return g_strdup(text);
  if (g_ascii_string_to_unsigned(text, 10, 0, G_MAXUINT64, &id, NULL))
    return kind->path_of(id);
  if (!g_str_equal(text, "last"))
    return FAIL_NULL(error, USAGE, "'%s' is no id: give a number from `oxoctl %s`, or 'last'", text,
                     kind->plural);

  newest = kind->list_last(ctl, error);
  if (newest == NULL)
    return NULL;
  if (g_variant_n_children(newest) == 0)
    return FAIL_NULL(error, REFUSED, "There are no %s yet", kind->plural);
  item = g_variant_get_child_value(newest, 0);
  return kind->path_of(dict_count(item, "id"));
}

/* The first of a match's games with an id above `after`: an array of one, or of none. */
static GVariant *list_one_after(Ctl *ctl, uint64_t match, uint64_t after, GError **error)
{
  return bus_call_one(
      ctl, OBJECT_PATH_ROOT, "Manager.ListGames",
      g_variant_new_parsed("({'match': <%t>, 'after': <%t>, 'limit': <1>},)", match, after), error);
}

/* A match's ids rise with its numbers, by one unless other games came between. So a game is at
 * least as many ids on as it is numbers, and each guess from that is nearer. */
static char *find_numbered_game(Ctl *ctl, uint64_t match, uint64_t number, GError **error)
{
  uint64_t after = 0;

  if (match == 0) /* which, to ListGames, stands for the games of no match */
    return FAIL_NULL(error, REFUSED, "There is no match 0");
  for (;;) {
    g_autoptr(GVariant) page = list_one_after(ctl, match, after, error);
    g_autoptr(GVariant) game = NULL;

    if (page == NULL)
      return NULL;
    if (g_variant_n_children(page) > 0)
      game = g_variant_get_child_value(page, 0);
    if (game == NULL || dict_count(game, "number") > number)
      return FAIL_NULL(error, REFUSED, "Match " U64 " has no stored game " U64, match, number);
    if (dict_count(game, "number") == number)
      return object_path_of_game(dict_count(game, "id"));
    after = dict_count(game, "id") + (number - dict_count(game, "number")) - 1;
  }
}

char *manager_find_game(Ctl *ctl, const char *text, GError **error)
{
  static const Kind games = {
      .plural = "games", .path_of = object_path_of_game, .list_last = list_last_game};
  g_auto(GStrv) parts = g_strsplit(text, "/", 2); /* of "3/12" or "last/12" */
  g_autofree char *match = NULL;
  guint64 number;

  if (g_strv_length(parts) != 2 ||
      !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT64, &number, NULL))
    return find_path(ctl, &games, text, error);
  match = manager_find_match(ctl, parts[0], error);
  return match != NULL ? find_numbered_game(ctl, object_path_id(match), number, error) : NULL;
}

char *manager_find_match(Ctl *ctl, const char *text, GError **error)
{
  static const Kind matches = {
      .plural = "matches", .path_of = object_path_of_match, .list_last = list_last_match};

  return find_path(ctl, &matches, text, error);
}

GVariant *manager_list_plugins(Ctl *ctl, GError **error)
{
  return bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListPlugins", NULL, error);
}

bool manager_last_sequence(Ctl *ctl, uint64_t *sequence, GError **error)
{
  g_autoptr(GVariant) newest = list_last_result(ctl, error);

  if (newest == NULL)
    return false;
  *sequence = 0;
  EACH (record, newest)
    *sequence = dict_count(record, "sequence");
  return true;
}

bool manager_for_each(Ctl *ctl, const char *method, GVariant *filter, ManagerItemFunc func,
                      void *data, GError **error)
{
  g_autoptr(GVariant) base = g_variant_ref_sink(filter);
  bool by_sequence = dict_has(base, "after-sequence");
  const char *filter_key = by_sequence ? "after-sequence" : "after";
  const char *item_key = by_sequence ? "sequence" : "id";
  uint64_t after = dict_count(base, filter_key);

  for (;;) {
    g_auto(GVariantDict) next = G_VARIANT_DICT_INIT(base);
    g_autoptr(GVariant) page = NULL;

    g_variant_dict_insert(&next, "limit", "u", PAGE);
    g_variant_dict_insert(&next, filter_key, "t", after);
    page = bus_call_one(ctl, OBJECT_PATH_ROOT, method,
                        g_variant_new("(@a{sv})", g_variant_dict_end(&next)), error);
    if (page == NULL)
      return false;
    if (g_variant_n_children(page) == 0)
      return true;
    EACH (item, page) {
      after = dict_count(item, item_key);
      if (!func(ctl, item, data, error))
        return false;
    }
  }
}

char **manager_list_entrants(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(GVariant) match = bus_get_properties(ctl, path, "Match", error);
  char **players = NULL;

  if (match != NULL)
    g_variant_lookup(match, "Players", "^as", &players);
  return players;
}

char *manager_find_entrant(Ctl *ctl, const char *path, const char *text, GError **error)
{
  static const char *const prefixes[] = {"", BOT_PLUGIN_PREFIX, BOT_ENGINE_PREFIX};
  g_auto(GStrv) players = manager_list_entrants(ctl, path, error);
  g_autofree char *all = NULL;

  if (players == NULL)
    return NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    g_autofree char *name = g_strconcat(prefixes[i], text, NULL);

    if (g_strv_contains((const char *const *) players, name))
      return g_steal_pointer(&name);
  }
  all = g_strjoinv("\n  ", players);
  return FAIL_NULL(error, REFUSED, "Match " U64 " has no player '%s'. It has:\n  %s",
                   object_path_id(path), text, all);
}

void manager_init_filter(GVariantDict *filter, const MatchGames *games, uint64_t after)
{
  g_variant_dict_init(filter, NULL);
  g_variant_dict_insert(filter, "match", "t", games->match);
  g_variant_dict_insert(filter, "after", "t", after);
  if (games->player == NULL)
    return;
  g_variant_dict_insert(filter, "player", "s", games->player);
  g_variant_dict_insert(filter, "feedback", "b", TRUE);
}

/* `limit` is 0 for as many as fit a page. */
static char *export_page(Ctl *ctl, const MatchGames *games, const char *format, unsigned limit,
                         uint64_t *last, GError **error)
{
  g_auto(GVariantDict) filter;
  g_autoptr(GVariant) page = NULL;
  char *text;

  manager_init_filter(&filter, games, *last);
  if (limit != 0)
    g_variant_dict_insert(&filter, "limit", "u", limit);
  page = bus_call(ctl, OBJECT_PATH_ROOT, "Manager.ExportGames",
                  g_variant_new("(@a{sv}s)", g_variant_dict_end(&filter), format), error);
  if (page == NULL)
    return NULL;
  g_variant_get(page, "(st)", &text, last);
  return text;
}

char *manager_export_next_game(Ctl *ctl, const MatchGames *games, const char *format, uint64_t *id,
                               GError **error)
{
  return export_page(ctl, games, format, 1, id, error);
}

bool manager_write_match_games(Ctl *ctl, const MatchGames *games, const char *format, FILE *out,
                               GError **error)
{
  uint64_t last = 0;

  do {
    g_autofree char *text = export_page(ctl, games, format, 0, &last, error);

    if (text == NULL)
      return false;
    (void) fputs(text, out);
  } while (last != 0 && !ferror(out));
  return true;
}

GVariant *manager_find_plugin(GVariant *plugins, const char *name)
{
  EACH (plugin, plugins)
    if (g_str_equal(dict_text(plugin, "name"), name) &&
        !g_str_equal(dict_text(plugin, "kind"), "game"))
      return g_variant_ref(plugin);
  return dict_find_named(plugins, name);
}
