#include "oxoctl/manager.h"

#include "common/dict.h"
#include "common/object-path.h"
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

char *manager_find_game(Ctl *ctl, const char *text, GError **error)
{
  static const Kind games = {
      .plural = "games", .path_of = object_path_of_game, .list_last = list_last_game};

  return find_path(ctl, &games, text, error);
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

bool manager_write_match_games(Ctl *ctl, uint64_t match, const char *format, FILE *out,
                               GError **error)
{
  uint64_t last = 0;

  do {
    g_autoptr(GVariant) page = bus_call(
        ctl, OBJECT_PATH_ROOT, "Manager.ExportGames",
        g_variant_new_parsed("({'match': <%t>, 'after': <%t>}, %s)", match, last, format), error);
    const char *text;

    if (page == NULL)
      return false;
    g_variant_get(page, "(&st)", &text, &last);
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
