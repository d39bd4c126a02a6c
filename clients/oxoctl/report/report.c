#include "oxoctl/report/report.h"

#include <math.h>

#define MAX_FORFEITS 1000u
#define FEW_PLAYERS 32  /* whose pairs fit in one small message */
#define LISTED_GAMES 20 /* by `oxoctl games`, unless it is told otherwise */

static const char *const forfeits[] = {"crash", "illegal-move", "foul", "memory", "time"};

static bool fetch_forfeits(Ctl *ctl, Report *report, GError **error)
{
  for (size_t i = 0; i < G_N_ELEMENTS(forfeits); i++) {
    uint64_t count = dict_count(report->reasons, forfeits[i]);
    g_autoptr(GVariant) page = NULL;

    report->n_forfeits += count;
    if (count == 0 || report->forfeits->len == MAX_FORFEITS)
      continue;
    page = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ListGames",
                        g_variant_new_parsed("({'match': <%t>, 'reason': <%s>, 'limit': <%u>},)",
                                             dict_count(report->all, "id"), forfeits[i],
                                             MAX_FORFEITS - report->forfeits->len),
                        error);
    if (page == NULL)
      return false;
    EACH (record, page)
      g_ptr_array_add(report->forfeits, g_variant_ref(record));
  }
  return true;
}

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

  for (uint64_t had = 0;;) {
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
  g_autoptr(GVariant) pairs = summary != NULL ? fetch_pairs(ctl, path, error) : NULL;
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  if (pairs == NULL)
    return NULL;
  EACH (entry, summary) {
    const char *key;

    g_variant_get_child(entry, 0, "&s", &key);
    g_variant_builder_add_value(&all, entry);
    if (g_str_equal(key, "excluded"))
      g_variant_builder_add(&all, "{sv}", "pairs", pairs);
  }
  return g_variant_ref_sink(g_variant_builder_end(&all));
}

static GVariant *fetch_whole(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(GVariant) match = bus_get_properties(ctl, path, "Match", error);
  g_autoptr(GVariant) players =
      match != NULL ? g_variant_lookup_value(match, "Players", NULL) : NULL;

  if (match == NULL)
    return NULL;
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
  return !with_forfeits || fetch_forfeits(ctl, report, error) ? g_steal_pointer(&report) : NULL;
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

bool report_cross(const Report *report, unsigned row, unsigned column, uint64_t score[3])
{
  GVariant *forward = report->cross[row * report->n_players + column];
  GVariant *pair = forward != NULL ? forward : report->cross[column * report->n_players + row];

  if (pair == NULL)
    return false;
  score[0] = dict_count(pair, forward != NULL ? "wins" : "losses");
  score[1] = dict_count(pair, forward != NULL ? "losses" : "wins");
  score[2] = dict_count(pair, "draws");
  return true;
}

char *format_figure(GVariant *dictionary, const char *key, double scale, int decimals, bool sign)
{
  double figure = dict_figure(dictionary, key) * scale;

  return isnan(figure) ? g_strdup("-") : g_strdup_printf(sign ? "%+.*f" : "%.*f", decimals, figure);
}

GPtrArray *report_words_forfeit_commands(const Report *report)
{
  GPtrArray *commands = g_ptr_array_new_with_free_func(g_free);

  for (size_t i = 0; i < G_N_ELEMENTS(forfeits) && report->command != NULL; i++) {
    uint64_t count = dict_count(report->reasons, forfeits[i]);
    g_autofree char *limit =
        count > LISTED_GAMES ? g_strdup_printf(" --limit " U64, MIN(count, 1000000)) : g_strdup("");

    if (count > 0)
      g_ptr_array_add(commands,
                      g_strdup_printf("%s games --match " U64 " --reason %s%s", report->command,
                                      dict_count(report->all, "id"), forfeits[i], limit));
  }
  return commands;
}

char *report_words_legend(const Report *report)
{
  GString *text = g_string_new(
      "Elo is each bot's lead over its opponents here, not its rating in `oxoctl scores`.");
  bool lacks_elo = false, lacks_bar = false;

  EACH (player, report->standings) {
    lacks_elo |= !dict_has(player, "elo");
    lacks_bar |= dict_has(player, "elo") && !dict_has(player, "elo-error");
  }
  if (lacks_elo)
    g_string_append(
        text,
        "\nA bot has no Elo or ± until it has both gained and dropped points in whole pairs.");
  if (lacks_bar)
    g_string_append(
        text,
        "\nThere is no ± where every pair scored the same, or too few were played to bound it.");
  return g_string_free(text, FALSE);
}

char *report_words_headline(const Report *report)
{
  GVariant *all = report->all;

  return g_strdup_printf("%s after " U64 " games of %s, with seed " U64, dict_text(all, "state"),
                         dict_count(all, "played"), dict_text(all, "rules"),
                         dict_count(all, "seed"));
}

char *report_words_endings(const Report *report)
{
  GString *text = g_string_new("Endings:");
  const char *reason;
  uint64_t count;

  for (size_t i = 0; i < g_variant_n_children(report->reasons); i++) {
    g_variant_get_child(report->reasons, i, "{&st}", &reason, &count);
    g_string_append_printf(text, "%s %s " U64, i > 0 ? "," : "", reason, count);
  }
  return g_string_free(
      g_string_append(text, g_variant_n_children(report->reasons) > 0 ? "" : " none yet"), FALSE);
}

char *report_words_duel(const Report *report)
{
  g_autoptr(GVariant) pair =
      g_variant_n_children(report->pairs) == 1 ? g_variant_get_child_value(report->pairs, 0) : NULL;
  g_autoptr(GVariant) penta = pair != NULL ? g_variant_lookup_value(pair, "penta", NULL) : NULL;
  g_autofree char *counts = penta != NULL ? g_variant_print(penta, FALSE) : NULL;
  GString *text;

  if (pair == NULL)
    return NULL;
  text = g_string_new(NULL);
  g_string_printf(text, "%s against %s: ", dict_text(pair, "first"), dict_text(pair, "second"));
  if (dict_has(pair, "elo-error"))
    g_string_append_printf(text, "Elo %+.1f ± %.1f, ", dict_figure(pair, "elo"),
                           dict_figure(pair, "elo-error"));
  if (dict_has(pair, "los"))
    g_string_append_printf(text, "LOS %.1f%%, ", 100 * dict_figure(pair, "los"));
  g_string_append_printf(text, "pairs scoring 0 to 2 %s", counts);
  return g_string_free(text, FALSE);
}

char *report_words_sprt(const Report *report)
{
  GVariant *sprt = report->sprt;
  const char *verdict = sprt != NULL ? dict_text(sprt, "verdict") : NULL;

  if (sprt == NULL)
    return NULL;
  return g_strdup_printf("SPRT of %g against %g %s Elo: LLR %.2f (%.2f, %.2f), %s",
                         dict_figure(sprt, "elo0"), dict_figure(sprt, "elo1"),
                         dict_text(sprt, "model"), dict_figure(sprt, "llr"),
                         dict_figure(sprt, "lower"), dict_figure(sprt, "upper"),
                         *verdict == '\0'             ? "no verdict"
                         : g_str_equal(verdict, "h1") ? "H1 accepted"
                                                      : "H0 accepted");
}
