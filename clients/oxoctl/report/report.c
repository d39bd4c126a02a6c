#include "oxoctl/report/report.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"

#define MAX_FORFEITS 1000u
#define FEW_PLAYERS 32 /* whose pairs fit in one small message */

const char *const report_forfeit_reasons[] = {"crash",  "illegal-move", "foul",
                                              "memory", "time",         NULL};

static bool fetch_forfeits(Ctl *ctl, Report *report, GError **error)
{
  for (const char *const *reason = report_forfeit_reasons; *reason != NULL; reason++) {
    uint64_t count = dict_count(report->reasons, *reason);
    g_autoptr(GVariant) page = NULL;

    report->n_forfeits += count;
    if (count == 0 || report->forfeits->len == MAX_FORFEITS)
      continue;
    page = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListGames",
                        g_variant_new_parsed("({'match': <%t>, 'reason': <%s>, 'limit': <%u>},)",
                                             dict_count(report->all, "id"), *reason,
                                             MAX_FORFEITS - report->forfeits->len),
                        error);
    if (page == NULL)
      return false;
    EACH (record, page)
      g_ptr_array_add(report->forfeits, g_variant_ref(record));
  }
  return true;
}

/* Puts each pair in a square, at the places of its first and its second player. */
static void index_pairs(Report *report)
{
  g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
  size_t n = report->n_players;

  report->cross = g_new0(GVariant *, n * n);
  EACH (player, report->standings)
    g_hash_table_insert(places, (char *) dict_text(player, "name"), GSIZE_TO_POINTER(player_index));
  EACH (pair, report->pairs) {
    size_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(places, dict_text(pair, "first")));
    size_t second = GPOINTER_TO_SIZE(g_hash_table_lookup(places, dict_text(pair, "second")));

    report->cross[first * n + second] = g_variant_ref(pair);
  }
}

static GVariant *fetch_pairs(Ctl *ctl, const char *path, GError **error)
{
  g_auto(GVariantBuilder) pairs = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  uint64_t had = 0;

  for (;;) {
    g_autoptr(GVariant) page =
        bus_call_one(ctl, path, "Match.ListPairs",
                     g_variant_new_parsed("({'skip': <%t>, 'limit': <1000>},)", had), error);

    if (page == NULL)
      return NULL;
    if (g_variant_n_children(page) == 0)
      return g_variant_ref_sink(g_variant_builder_end(&pairs));
    had += g_variant_n_children(page);
    EACH (pair, page)
      g_variant_builder_add_value(&pairs, pair);
  }
}

/* Puts together what Match.Report would give, with its keys in the same order. */
static GVariant *fetch_in_pages(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(GVariant) summary = bus_call_one(ctl, path, "Match.Summarize", NULL, error);
  g_autoptr(GVariant) pairs = NULL;
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  if (summary == NULL)
    return NULL;
  pairs = fetch_pairs(ctl, path, error);
  if (pairs == NULL)
    return NULL;
  EACH (entry, summary) {
    const char *key;

    g_variant_get(entry, "{&sv}", &key, NULL);
    g_variant_builder_add_value(&all, entry);
    if (g_str_equal(key, "excluded"))
      g_variant_builder_add(&all, "{sv}", "pairs", pairs);
  }
  return g_variant_ref_sink(g_variant_builder_end(&all));
}

static GVariant *fetch_whole(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(GVariant) match = bus_get_properties(ctl, path, "Match", error);
  g_autoptr(GVariant) players = NULL;

  if (match == NULL)
    return NULL;
  players = g_variant_lookup_value(match, "Players", NULL);
  if (g_variant_n_children(players) > FEW_PLAYERS)
    return fetch_in_pages(ctl, path, error);
  return bus_call_one(ctl, path, "Match.Report", NULL, error);
}

Report *report_fetch(Ctl *ctl, const char *path, bool with_forfeits, GError **error)
{
  GVariant *all = fetch_whole(ctl, path, error);
  g_autoptr(Report) report = NULL;

  if (all == NULL)
    return NULL;
  report = g_new0(Report, 1);
  report->all = all;
  report->standings = g_variant_lookup_value(all, "standings", NULL);
  report->pairs = g_variant_lookup_value(all, "pairs", NULL);
  report->reasons = g_variant_lookup_value(all, "reasons", NULL);
  report->excluded = g_variant_lookup_value(all, "excluded", NULL);
  report->warnings = g_variant_lookup_value(all, "warnings", NULL);
  report->sprt = g_variant_lookup_value(all, "sprt", NULL);
  report->n_players = (unsigned) g_variant_n_children(report->standings);
  report->forfeits = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref);
  report->command = ctl_command_for_later(ctl);
  index_pairs(report);
  if (with_forfeits) {
    if (!fetch_forfeits(ctl, report, error))
      return NULL;
  }
  return g_steal_pointer(&report);
}

void report_free(Report *report)
{
  GVariant *parts[] = {report->all,      report->standings, report->pairs, report->reasons,
                       report->excluded, report->warnings,  report->sprt};

  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    g_clear_pointer(&parts[i], g_variant_unref);
  for (unsigned i = 0; i < report->n_players * report->n_players; i++)
    g_clear_pointer(&report->cross[i], g_variant_unref);
  g_free(report->cross);
  g_free(report->command);
  g_ptr_array_unref(report->forfeits);
  g_free(report);
}

bool report_cross(const Report *report, unsigned row, unsigned column, ReportScore *score)
{
  GVariant *forward, *pair;

  g_assert(row < report->n_players && column < report->n_players);
  forward = report->cross[row * report->n_players + column];
  pair = forward != NULL ? forward : report->cross[column * report->n_players + row];
  if (pair == NULL)
    return false;
  *score = (ReportScore){
      .wins = dict_count(pair, forward != NULL ? "wins" : "losses"),
      .losses = dict_count(pair, forward != NULL ? "losses" : "wins"),
      .draws = dict_count(pair, "draws"),
  };
  return true;
}
