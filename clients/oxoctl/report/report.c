#include "oxoctl/report/report.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/report/report-games.h"

#define FEW_PLAYERS 32 /* whose pairs fit in one small message */

const char *const report_forfeit_reasons[] = {"crash",  "illegal-move", "foul",
                                              "memory", "time",         NULL};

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

static uint64_t count_forfeits(const Report *report)
{
  uint64_t count = 0;

  EACH (player, report->standings)
    if (report->player == NULL || g_str_equal(dict_text(player, "name"), report->player))
      count += dict_count(player, "forfeits");
  return count;
}

Report *report_fetch(Ctl *ctl, const char *path, const char *player, GError **error)
{
  GVariant *all = player != NULL ? bus_call_one(ctl, path, "Match.ReportFor",
                                                g_variant_new("(s)", player), error)
                                 : fetch_whole(ctl, path, error);
  Report *report;

  if (all == NULL)
    return NULL;
  report = g_new0(Report, 1);
  report->all = all;
  report->standings = g_variant_lookup_value(all, "standings", NULL);
  report->pairs = g_variant_lookup_value(all, "pairs", NULL);
  report->reasons = g_variant_lookup_value(all, "reasons", NULL);
  report->excluded = g_variant_lookup_value(all, "excluded", NULL);
  report->warnings = g_variant_lookup_value(all, "warnings", NULL);
  report->options = g_variant_lookup_value(all, "options", NULL);
  report->openings = g_variant_lookup_value(all, "openings", NULL);
  report->sprt = g_variant_lookup_value(all, "sprt", NULL);
  report->rounds = g_variant_lookup_value(all, "rounds", NULL);
  report->tuning = g_variant_lookup_value(all, "tuning", NULL);
  report->n_players = (unsigned) g_variant_n_children(report->standings);
  report->player = g_strdup(player);
  report->command = player == NULL ? ctl_command_for_later(ctl) : NULL;
  report->n_forfeits = count_forfeits(report);
  index_pairs(report);
  return report;
}

bool report_has_format(const Report *report, const char *format)
{
  return g_str_equal(dict_text(report->all, "format"), format);
}

MatchGames report_match_games(const Report *report)
{
  return (MatchGames){.match = dict_count(report->all, "id"), .player = report->player};
}

void report_free(Report *report)
{
  GVariant *parts[] = {report->all,      report->standings, report->pairs,   report->reasons,
                       report->excluded, report->warnings,  report->options, report->openings,
                       report->sprt,     report->rounds,    report->tuning};

  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    g_clear_pointer(&parts[i], g_variant_unref);
  for (unsigned i = 0; i < report->n_players * report->n_players; i++)
    g_clear_pointer(&report->cross[i], g_variant_unref);
  g_free(report->cross);
  g_free(report->command);
  g_free(report->player);
  g_clear_pointer(&report->forfeits, g_ptr_array_unref);
  g_clear_pointer(&report->games, report_games_free);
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
