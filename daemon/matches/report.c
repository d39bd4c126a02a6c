#include "matches/report.h"

#include "matches/private.h"
#include "matches/statistics.h"

#include <math.h>

#define MIN_GAMES_TO_WARN 10

#define PUT_VALUE(builder, key, value) g_variant_builder_add(builder, "{sv}", key, value)
#define PUT(builder, key, type, ...) PUT_VALUE(builder, key, g_variant_new(type, __VA_ARGS__))
#define DICTIONARY G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT)
#define DICTIONARIES G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"))

static void put_figure(GVariantBuilder *builder, const char *key, double figure)
{
  if (isfinite(figure))
    PUT(builder, key, "d", figure);
}

GVariant *oxo_match_players(const OxoMatchRow *row)
{
  g_auto(GVariantBuilder) players = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);

  for (unsigned i = 0; i < row->n_entrants; i++)
    g_variant_builder_add(&players, "s", row->entrants[i].name);
  return g_variant_builder_end(&players);
}

static void put_summary(GVariantBuilder *out, const OxoMatchRow *row)
{
  PUT(out, "id", "t", row->id);
  PUT_VALUE(out, "players", oxo_match_players(row));
  PUT(out, "rules", "s", row->rules_name);
  PUT(out, "state", "s", oxo_match_states[row->state]);
  PUT(out, "total", "t", row->total);
  PUT(out, "played", "t", row->played);
  PUT(out, "seed", "t", row->seed);
  PUT(out, "rated", "b", row->rated);
  PUT(out, "started", "x", row->started);
  if (row->ended != 0)
    PUT(out, "ended", "x", row->ended);
  if (row->tag[0] != '\0')
    PUT(out, "tag", "s", row->tag);
  if (row->error[0] != '\0')
    PUT(out, "error", "s", row->error);
}

GVariant *oxo_match_summary(const OxoMatch *match)
{
  g_auto(GVariantBuilder) out = DICTIONARY;

  put_summary(&out, match->row);
  return g_variant_builder_end(&out);
}

static double score_of(const OxoPairing *p)
{
  uint64_t games = p->wins + p->losses + p->draws;

  return games > 0 ? ((double) p->wins + (double) p->draws / 2) / (double) games : NAN;
}

static OxoElo put_results(GVariantBuilder *out, const OxoPairing *pairing)
{
  OxoElo elo = oxo_elo(pairing->penta, OXO_N_PENTA);

  PUT(out, "wins", "t", pairing->wins);
  PUT(out, "losses", "t", pairing->losses);
  PUT(out, "draws", "t", pairing->draws);
  put_figure(out, "score", score_of(pairing));
  put_figure(out, "elo", elo.elo);
  put_figure(out, "elo-error", elo.error);
  return elo;
}

static int compare_standings(const void *a, const void *b)
{
  double first = fmax(score_of(a), -1), second = fmax(score_of(b), -1);

  return (first < second) - (first > second);
}

static void put_standings(GVariantBuilder *out, const OxoMatchRow *row, const OxoTally *tally)
{
  g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(OxoPairing));
  g_auto(GVariantBuilder) standings = DICTIONARIES;
  g_auto(GVariantBuilder) excluded = DICTIONARIES;

  for (unsigned i = 0; i < row->n_entrants; i++) {
    OxoPairing total = oxo_tally_total(tally, i);

    if (row->entrants[i].excluded[0] == '\0')
      g_array_append_val(totals, total);
    else
      g_variant_builder_add_parsed(&excluded, "{'name': <%s>, 'error': <%s>}",
                                   row->entrants[i].name, row->entrants[i].excluded);
  }
  g_array_sort(totals, compare_standings);
  for (unsigned i = 0; i < totals->len; i++) {
    const OxoPairing *total = &g_array_index(totals, OxoPairing, i);

    g_variant_builder_open(&standings, G_VARIANT_TYPE_VARDICT);
    PUT(&standings, "name", "s", row->entrants[total->first].name);
    put_results(&standings, total);
    PUT(&standings, "forfeits", "t", total->forfeits[0]);
    PUT(&standings, "spec", "s", row->entrants[total->first].spec);
    PUT(&standings, "hash", "s", row->entrants[total->first].hash);
    g_variant_builder_close(&standings);
  }
  PUT(out, "standings", "aa{sv}", &standings);
  PUT(out, "excluded", "aa{sv}", &excluded);
}

static GVariant *describe_pair(const OxoMatchRow *row, const OxoPairing *pairing)
{
  g_auto(GVariantBuilder) out = DICTIONARY;
  GVariant *pair;

  PUT(&out, "first", "s", row->entrants[pairing->first].name);
  PUT(&out, "second", "s", row->entrants[pairing->second].name);
  put_figure(&out, "los", put_results(&out, pairing).los);
  PUT_VALUE(&out, "penta",
            g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, pairing->penta, OXO_N_PENTA,
                                      sizeof(uint64_t)));
  pair = g_variant_builder_end(&out);
  g_variant_get_data(pair); /* serialised it is far smaller, and there may be 32,640 */
  return pair;
}

/* Both lists are in order, and the tally lacks those who have not met yet. */
static void put_pairs(GVariantBuilder *out, const OxoMatchRow *row, const OxoOptions *options,
                      const OxoTally *tally)
{
  g_autoptr(GArray) slots = oxo_schedule_pairings(row, options);
  g_auto(GVariantBuilder) pairs = DICTIONARIES;

  for (unsigned i = 0, met = 0; i < slots->len; i++) {
    const OxoSlot *slot = &g_array_index(slots, OxoSlot, i);
    const OxoPairing none = {.first = slot->x, .second = slot->o};
    const OxoPairing *next =
        met < tally->pairings->len ? &g_array_index(tally->pairings, OxoPairing, met) : &none;
    bool found = next->first == slot->x && next->second == slot->o;

    g_variant_builder_add_value(&pairs, describe_pair(row, found ? next : &none));
    met += found;
  }
  PUT(out, "pairs", "aa{sv}", &pairs);
}

static void put_sprt(GVariantBuilder *out, const OxoSprt *sprt, const OxoTally *tally)
{
  static const char *const verdicts[] = {"", "h0", "h1"};
  double llr = oxo_sprt_llr(sprt, oxo_tally_total(tally, 0).penta, OXO_N_PENTA);
  g_auto(GVariantBuilder) test = DICTIONARY;

  PUT(&test, "llr", "d", llr);
  PUT(&test, "lower", "d", oxo_sprt_lower(sprt));
  PUT(&test, "upper", "d", oxo_sprt_upper(sprt));
  PUT(&test, "verdict", "s", verdicts[oxo_sprt_verdict(sprt, llr)]);
  PUT(&test, "elo0", "d", sprt->elo0);
  PUT(&test, "elo1", "d", sprt->elo1);
  PUT(&test, "model", "s", oxo_sprt_models[sprt->model]);
  PUT_VALUE(&test, "path",
            g_variant_new_fixed_array(G_VARIANT_TYPE("(td)"), tally->path->data, tally->path->len,
                                      sizeof(OxoLlrPoint)));
  PUT(out, "sprt", "a{sv}", &test);
}

/* Whether `name` is `plain`, or that with a number such as #2. */
static bool is_namesake(const char *name, const char *plain)
{
  return g_str_has_prefix(name, plain) && strchr("#", name[strlen(plain)]) != NULL;
}

/* Says which is which, if different programs have been given this entrant's name. */
static void warn_of_namesakes(GVariantBuilder *warnings, const OxoMatchRow *row, unsigned first)
{
  g_autoptr(GString) warning = g_string_new(
      "Different programs share a name, which is all that scores go by: give each an @name");
  const char *hash = NULL;
  bool differ = false;

  for (unsigned i = first; i < row->n_entrants; i++) {
    if (!is_namesake(row->entrants[i].name, row->entrants[first].name) ||
        row->entrants[i].excluded[0] != '\0')
      continue;
    differ |= hash != NULL && !g_str_equal(row->entrants[i].hash, hash);
    g_string_append_printf(warning, "%s %s is %s", hash == NULL ? ". Here" : ";",
                           row->entrants[i].name, row->entrants[i].spec);
    hash = row->entrants[i].hash;
  }
  if (differ)
    g_variant_builder_add(warnings, "s", warning->str);
}

static void put_doubts(GVariantBuilder *out, const OxoMatchRow *row, const OxoTally *tally)
{
  g_auto(GVariantBuilder) warnings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
  uint64_t distinct = MIN(oxo_sketch_count(tally->sketch), row->played);

  if (row->played >= MIN_GAMES_TO_WARN && distinct < row->played / 2)
    g_variant_builder_add_value(
        &warnings, g_variant_new_printf(
                       "Most games are repeats (about %" G_GUINT64_FORMAT " of %" G_GUINT64_FORMAT
                       " differ), so the error bars mean little: use openings or random-plies",
                       distinct, row->played));
  for (unsigned i = 0; i < row->n_entrants; i++)
    warn_of_namesakes(&warnings, row, i);
  PUT(out, "distinct", "t", distinct);
  PUT(out, "warnings", "as", &warnings);
}

GVariant *oxo_match_report(const OxoMatch *match, GError **error)
{
  g_autoptr(OxoOptions) options = oxo_match_load_options(match, error);
  g_auto(GVariantBuilder) reasons = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{st}"));
  g_auto(GVariantBuilder) out = DICTIONARY;
  const OxoMatchRow *row = match->row;
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (options == NULL || !oxo_store_load_tally(match->matches->store, row->id, &tally, error))
    return NULL;

  put_summary(&out, row);
  PUT(&out, "format", "s", oxo_match_formats[options->format]);
  if (options->shard != NULL)
    PUT(&out, "shard", "s", options->shard);
  for (OxoReason reason = 0; reason < OXO_N_REASONS; reason++)
    if (tally.reasons[reason] != 0)
      g_variant_builder_add(&reasons, "{st}", oxo_reason_name(reason), tally.reasons[reason]);
  PUT(&out, "reasons", "a{st}", &reasons);
  put_standings(&out, row, &tally);
  put_pairs(&out, row, options, &tally);
  if (options->has_sprt)
    put_sprt(&out, &options->sprt, &tally);
  put_doubts(&out, row, &tally);
  return g_variant_ref_sink(g_variant_builder_end(&out));
}

GVariant *oxo_match_options(const OxoMatch *match, GError **error)
{
  g_autoptr(OxoOptions) options = oxo_match_load_options(match, error);
  g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);

  if (options == NULL)
    return NULL;
  oxo_options_describe(options, &out);
  g_variant_dict_insert(&out, "seed", "t", match->row->seed);
  g_variant_dict_insert(&out, "rated", "b", match->row->rated);
  if (match->row->tag[0] != '\0')
    g_variant_dict_insert(&out, "tag", "s", match->row->tag);
  return g_variant_dict_end(&out);
}
