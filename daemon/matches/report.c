/* A report is made from the match's row, its options and its stored tallies. It reads no game, so
 * it takes no longer for a match of many. Keys are sent in the order in which they are put here,
 * and data/org.oxod.Oxo1.Match.xml describes each. */
#include "matches/report.h"

#include "matches/doubts.h"
#include "matches/figures.h"
#include "matches/row.h"
#include "matches/standings.h"
#include "matches/statistics/sketch.h"
#include "matches/statistics/sprt.h"
#include "matches/tuning-report.h"
#include "rules/edition.h"

#define MOST_OPENINGS 10
#define MAX_OPTIONS_BYTES (64 << 10) /* past this, a report does not list the openings */

GVariant *oxo_match_players(const OxoMatchRow *row)
{
  g_auto(GVariantBuilder) players = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);

  for (unsigned i = 0; i < row->n_players; i++)
    g_variant_builder_add(&players, "s", row->players[i].name);
  return g_variant_builder_end(&players);
}

GVariant *oxo_match_warnings(const OxoMatchRow *row)
{
  g_auto(GStrv) warnings = oxo_match_row_list_warnings(row);

  return g_variant_new_strv((const char *const *) warnings, -1);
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

GVariant *oxo_match_summary(const OxoMatchRow *row)
{
  g_auto(GVariantBuilder) out = DICTIONARY;

  put_summary(&out, row);
  return g_variant_builder_end(&out);
}

static GVariant *describe_excluded(const OxoMatchRow *row)
{
  g_auto(GVariantBuilder) excluded = DICTIONARIES;

  for (unsigned i = 0; i < row->n_players; i++)
    if (oxo_match_row_excludes(row, i))
      g_variant_builder_add_parsed(&excluded, "{'name': <%s>, 'error': <%s>}", row->players[i].name,
                                   row->players[i].excluded);
  return g_variant_builder_end(&excluded);
}

static GVariant *describe_reasons(const OxoTally *tally)
{
  g_auto(GVariantBuilder) reasons = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{st}"));

  for (OxoReason reason = 0; reason < OXO_N_REASONS; reason++)
    if (tally->reasons[reason] != 0)
      g_variant_builder_add(&reasons, "{st}", oxo_reason_name(reason), tally->reasons[reason]);
  return g_variant_builder_end(&reasons);
}

static GVariant *describe_pair(const OxoMatchRow *row, const OxoPairing *pairing)
{
  g_auto(GVariantBuilder) out = DICTIONARY;
  OxoElo elo = oxo_elo(pairing->penta, OXO_N_PENTA);
  GVariant *pair;

  PUT(&out, "first", "s", row->players[pairing->first].name);
  PUT(&out, "second", "s", row->players[pairing->second].name);
  put_results(&out, pairing, &elo);
  put_figure(&out, "los", elo.los);
  PUT_VALUE(&out, "penta",
            g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, pairing->penta, OXO_N_PENTA,
                                      sizeof(uint64_t)));
  pair = g_variant_builder_end(&out);
  g_variant_get_data(pair); /* serialised it is far smaller, and there may be 32,640 */
  return pair;
}

static bool comes_before(const OxoPairing *pairing, const OxoSlot *slot)
{
  return pairing->first < slot->x || (pairing->first == slot->x && pairing->second < slot->o);
}

static bool is_of_slot(const OxoPairing *pairing, const OxoSlot *slot)
{
  return pairing->first == slot->x && pairing->second == slot->o;
}

/* One for each slot. Both lists are in order, so they are walked together. The tally lacks those
 * who have not met yet, and may have pairings that are not asked for. */
static GVariant *describe_pairs(const OxoMatchRow *row, const GArray *slots, const OxoTally *tally)
{
  const GArray *met = tally->pairings;
  g_auto(GVariantBuilder) pairs = DICTIONARIES;
  unsigned next = 0;

  for (unsigned i = 0; i < slots->len; i++) {
    const OxoSlot *slot = &g_array_index(slots, OxoSlot, i);
    const OxoPairing unplayed = {.first = slot->x, .second = slot->o};
    const OxoPairing *pairing = &unplayed;

    while (next < met->len && comes_before(&g_array_index(met, OxoPairing, next), slot))
      next++;
    if (next < met->len && is_of_slot(&g_array_index(met, OxoPairing, next), slot))
      pairing = &g_array_index(met, OxoPairing, next);
    g_variant_builder_add_value(&pairs, describe_pair(row, pairing));
  }
  return g_variant_builder_end(&pairs);
}

static GVariant *describe_sprt(const OxoSprt *sprt, const OxoTally *tally)
{
  static const char *const verdicts[] = {
      [OXO_VERDICT_NONE] = "", [OXO_VERDICT_H0] = "h0", [OXO_VERDICT_H1] = "h1"};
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
  return g_variant_builder_end(&test);
}

static double first_movers_score(const OxoOpeningScore *opening)
{
  return score_of(
      &(OxoPairing){.wins = opening->x_wins, .losses = opening->o_wins, .draws = opening->draws});
}

static void put_openings(GVariantBuilder *out, const OxoTally *tally)
{
  g_auto(GVariantBuilder) openings = DICTIONARIES;

  for (unsigned i = 0; i < tally->openings->len; i++) {
    const OxoOpeningScore *opening = &g_array_index(tally->openings, OxoOpeningScore, i);

    if (opening->number == 0)
      put_figure(out, "first-mover", first_movers_score(opening));
    else
      g_variant_builder_add_parsed(
          &openings,
          "{'number': <%t>, 'moves': <%s>, 'x-wins': <%t>, 'o-wins': <%t>, 'draws': <%t>, "
          "'first-mover': <%d>}",
          (uint64_t) opening->number, opening->moves, opening->x_wins, opening->o_wins,
          opening->draws, first_movers_score(opening));
  }
  PUT_VALUE(out, "openings", g_variant_builder_end(&openings));
}

/* A match's options, read briefly if their openings are many. */
typedef struct {
  OxoOptions *options;
  bool is_brief;
  uint64_t n_openings;
} SetUp;

static bool read_set_up(OxoStore *store, uint64_t id, SetUp *set_up, GError **error)
{
  g_autofree char *text = oxo_store_match_options(store, id, error);

  if (text == NULL)
    return false;
  set_up->is_brief = strlen(text) > MAX_OPTIONS_BYTES;
  set_up->n_openings = oxo_options_count_openings(text);
  set_up->options =
      set_up->is_brief ? oxo_options_read_briefly(text, error) : oxo_options_read(text, error);
  return set_up->options != NULL;
}

static void put_set_up(GVariantBuilder *out, const OxoMatchRow *row, const SetUp *set_up)
{
  g_autoptr(GVariant) given =
      g_variant_ref_sink(oxo_options_describe(set_up->options, row->seed, row->rated, row->tag));
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(given);

  oxo_options_describe_defaults(set_up->options, &options);
  if (set_up->is_brief)
    g_variant_dict_remove(&options, "openings");
  PUT_VALUE(out, "options", g_variant_dict_end(&options));
  if (set_up->n_openings > 0)
    PUT(out, "opening-count", "t", set_up->n_openings);
}

/* Those that a report lists. Where results decide who meets, they are those that the tally has. */
static GArray *list_pairings(const OxoMatchRow *row, const OxoOptions *options,
                             const OxoTally *tally)
{
  GArray *slots;

  if (oxo_format_of(options)->meet != NULL)
    return oxo_format_pairings(row, options, OXO_RETIRED_TOO);
  slots = g_array_new(FALSE, FALSE, sizeof(OxoSlot));
  for (unsigned i = 0; i < tally->pairings->len; i++) {
    const OxoPairing *met = &g_array_index(tally->pairings, OxoPairing, i);

    g_array_append_vals(slots, &(OxoSlot){.x = (uint8_t) met->first, .o = (uint8_t) met->second},
                        1);
  }
  return slots;
}

/* Those that have this player in them; or for OXO_EVERY_PLAYER, all. */
static GArray *pairings_of(const OxoHistory *history, const OxoTally *tally, unsigned place)
{
  GArray *slots = list_pairings(history->match, history->options, tally);
  unsigned n_kept = 0;

  for (unsigned i = 0; i < slots->len; i++) {
    OxoSlot slot = g_array_index(slots, OxoSlot, i);

    if (place == OXO_EVERY_PLAYER || slot.x == place || slot.o == place)
      g_array_index(slots, OxoSlot, n_kept++) = slot;
  }
  return g_array_set_size(slots, n_kept);
}

static void put_results_so_far(GVariantBuilder *out, const OxoHistory *history,
                               const OxoTally *tally, unsigned pairs_of)
{
  const OxoMatchRow *row = history->match;
  uint64_t distinct = MIN(oxo_sketch_count(tally->sketch), row->played);
  g_autoptr(OxoRatings) ratings = oxo_history_rate(history);

  PUT_VALUE(out, "reasons", describe_reasons(tally));
  PUT_VALUE(out, "standings", oxo_standings_describe(history, ratings, tally->efforts));
  PUT_VALUE(out, "excluded", describe_excluded(row));
  if (pairs_of != OXO_NO_PLAYER) {
    g_autoptr(GArray) slots = pairings_of(history, tally, pairs_of);

    PUT_VALUE(out, "pairs", describe_pairs(row, slots, tally));
  }
  if (oxo_format_of(history->options)->list_ties != NULL)
    PUT_VALUE(out, "rounds", oxo_standings_describe_rounds(history));
  if (history->options->has_sprt)
    PUT_VALUE(out, "sprt", describe_sprt(&history->options->sprt, tally));
  PUT(out, "distinct", "t", distinct);
  PUT_VALUE(out, "warnings", oxo_match_doubts(history, ratings, distinct));
  put_openings(out, tally);
}

GVariant *oxo_match_report(OxoStore *store, const OxoMatchRow *row, unsigned pairs_of,
                           GError **error)
{
  g_auto(GVariantBuilder) out = DICTIONARY;
  g_autoptr(OxoOptions) options = NULL;
  g_autoptr(GArray) encounters = NULL;
  g_auto(OxoTally) tally;
  OxoHistory history;
  SetUp set_up;

  oxo_tally_init(&tally);
  if (!read_set_up(store, row->id, &set_up, error))
    return NULL;
  options = set_up.options;
  if (!oxo_store_load_tally(store, row->id, &tally, error))
    return NULL;
  if (!oxo_store_load_sums(store, row->id, MOST_OPENINGS, &tally, error))
    return NULL;
  encounters = oxo_store_load_encounters(store, row, error);
  if (encounters == NULL)
    return NULL;
  history = (OxoHistory){
      .match = row, .options = options, .pairings = tally.pairings, .encounters = encounters};

  put_summary(&out, row);
  PUT(&out, "format", "s", oxo_match_formats[options->format]);
  if (options->shard != NULL)
    PUT(&out, "shard", "s", options->shard);
  if (row->amended)
    PUT(&out, "amended", "b", TRUE);
  if (oxo_rules_use_plugin(&row->rules))
    PUT(&out, "rules-hash", "s", oxo_edition_of(&row->rules)->build);
  put_results_so_far(&out, &history, &tally, pairs_of);
  if (options->format == OXO_FORMAT_TUNE && !oxo_tuning_report_put(&out, &history, error))
    return NULL;
  put_set_up(&out, row, &set_up);
  return g_variant_ref_sink(g_variant_builder_end(&out));
}

GVariant *oxo_match_pairs(OxoStore *store, const OxoMatchRow *row, uint64_t skip, uint64_t limit,
                          GError **error)
{
  g_autoptr(OxoOptions) options = oxo_match_read_options_briefly(store, row->id, error);
  g_autoptr(GArray) slots = NULL;
  g_auto(OxoTally) tally;
  bool is_fixed;

  oxo_tally_init(&tally);
  if (options == NULL)
    return NULL;
  is_fixed = oxo_format_of(options)->meet != NULL;
  if (!is_fixed && !oxo_store_load_pairings(store, row->id, 0, G_MAXINT, &tally, error))
    return NULL;

  slots = list_pairings(row, options, &tally);
  if (slots->len > 0)
    g_array_remove_range(slots, 0, (unsigned) MIN(skip, slots->len));
  g_array_set_size(slots, (unsigned) MIN(limit, slots->len));
  if (is_fixed && slots->len > 0) {
    unsigned lowest = g_array_index(slots, OxoSlot, 0).x;
    unsigned highest = g_array_index(slots, OxoSlot, slots->len - 1).x;

    if (!oxo_store_load_pairings(store, row->id, lowest, highest, &tally, error))
      return NULL;
  }
  return g_variant_ref_sink(describe_pairs(row, slots, &tally));
}

GVariant *oxo_match_options(OxoStore *store, const OxoMatchRow *row, GError **error)
{
  g_autoptr(OxoOptions) options = oxo_match_read_options(store, row->id, error);

  if (options == NULL)
    return NULL;
  return g_variant_ref_sink(oxo_options_describe(options, row->seed, row->rated, row->tag));
}
