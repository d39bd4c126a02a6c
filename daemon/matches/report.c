/* A report is made from the match's row, its options and its stored tallies. It reads no game, so
 * it takes no longer for a match of many. Keys are sent in the order in which they are put here,
 * and data/org.oxod.Oxo1.Match.xml describes each. */
#include "matches/report.h"

#include "matches/doubts.h"
#include "matches/row.h"
#include "matches/schedules/schedule.h"
#include "matches/statistics/elo.h"
#include "matches/statistics/ratings.h"
#include "matches/statistics/sketch.h"
#include "matches/statistics/sprt.h"
#include "rules/edition.h"

#include <math.h>

#define MOST_OPENINGS 10
#define MAX_OPTIONS_BYTES (64 << 10) /* past this, a report does not list the openings */

#define PUT_VALUE(builder, key, value) g_variant_builder_add(builder, "{sv}", key, value)
#define PUT(builder, key, type, ...) PUT_VALUE(builder, key, g_variant_new(type, __VA_ARGS__))
#define DICTIONARY G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT)
#define DICTIONARIES G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"))

/* A figure that is undefined is left out. */
static void put_figure(GVariantBuilder *builder, const char *key, double figure)
{
  if (isfinite(figure))
    PUT(builder, key, "d", figure);
}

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

/* The first player's, from 0 to 1; or NaN if there are no games. */
static double score_of(const OxoPairing *pairing)
{
  uint64_t games = oxo_pairing_games(pairing);

  if (games == 0)
    return NAN;
  return ((double) pairing->wins + (double) pairing->draws / 2) / (double) games;
}

/* The keys that a standing and a pair both have. */
static void put_results(GVariantBuilder *out, const OxoPairing *pairing, const OxoElo *elo)
{
  PUT(out, "wins", "t", pairing->wins);
  PUT(out, "losses", "t", pairing->losses);
  PUT(out, "draws", "t", pairing->draws);
  put_figure(out, "score", score_of(pairing));
  put_figure(out, "elo", elo->elo);
  put_figure(out, "elo-error", elo->error);
}

/* The best score comes first. fmax() turns NaN into -1, so a player with no games comes last. */
static int compare_standings(const void *a, const void *b)
{
  double first = fmax(score_of(a), -1), second = fmax(score_of(b), -1);

  return (first < second) - (first > second);
}

/* A mean of none is NaN, and so is left out. */
static void put_effort(GVariantBuilder *out, const OxoTally *tally, unsigned place)
{
  const OxoEffort *effort;

  if (place >= tally->efforts->len)
    return;
  effort = &g_array_index(tally->efforts, OxoEffort, place);
  put_figure(out, "mean-time", (double) effort->time / (double) effort->moves);
  put_figure(out, "mean-depth", (double) effort->depth / (double) effort->searches);
}

/* `total` is one player's results against all the others. */
static GVariant *describe_standing(const OxoMatchRow *row, const OxoTally *tally,
                                   const OxoRatings *ratings, const OxoPairing *total)
{
  const OxoPlayerRow *player = &row->players[total->first];
  OxoElo elo = oxo_elo(total->penta, OXO_N_PENTA);
  g_auto(GVariantBuilder) out = DICTIONARY;

  PUT(&out, "name", "s", player->name);
  put_results(&out, total, &elo);
  if (row->n_players > 2) {
    put_figure(&out, "rating", ratings->players[total->first].rating);
    put_figure(&out, "rating-error", ratings->players[total->first].error);
  }
  PUT(&out, "forfeits", "t", total->forfeits[0]);
  PUT(&out, "spec", "s", player->spec);
  PUT(&out, "hash", "s", player->hash);
  put_effort(&out, tally, total->first);
  return g_variant_builder_end(&out);
}

static GVariant *describe_standings(const OxoMatchRow *row, const OxoTally *tally)
{
  g_autoptr(GArray) totals = g_array_new(FALSE, FALSE, sizeof(OxoPairing));
  g_autoptr(OxoRatings) ratings = oxo_ratings_new(tally->pairings, row->n_players, NULL);
  g_auto(GVariantBuilder) standings = DICTIONARIES;

  for (unsigned i = 0; i < row->n_players; i++) {
    OxoPairing total = oxo_tally_total(tally, i);

    if (!oxo_match_row_excludes(row, i))
      g_array_append_val(totals, total);
  }
  g_array_sort(totals, compare_standings);
  for (unsigned i = 0; i < totals->len; i++)
    g_variant_builder_add_value(
        &standings, describe_standing(row, tally, ratings, &g_array_index(totals, OxoPairing, i)));
  return g_variant_builder_end(&standings);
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

/* The pairings that have this player in them; or for OXO_EVERY_PLAYER, all. */
static GArray *pairings_of(const OxoMatchRow *row, const OxoOptions *options, unsigned place)
{
  GArray *slots = oxo_schedule_pairings(row, options);
  unsigned n_kept = 0;

  for (unsigned i = 0; i < slots->len; i++) {
    OxoSlot slot = g_array_index(slots, OxoSlot, i);

    if (place == OXO_EVERY_PLAYER || slot.x == place || slot.o == place)
      g_array_index(slots, OxoSlot, n_kept++) = slot;
  }
  return g_array_set_size(slots, n_kept);
}

static void put_statistics(GVariantBuilder *out, const OxoMatchRow *row, const OxoOptions *options,
                           const OxoTally *tally)
{
  uint64_t distinct = MIN(oxo_sketch_count(tally->sketch), row->played);

  if (options->has_sprt)
    PUT_VALUE(out, "sprt", describe_sprt(&options->sprt, tally));
  PUT(out, "distinct", "t", distinct);
  PUT_VALUE(out, "warnings", oxo_match_doubts(row, options, tally, distinct));
  put_openings(out, tally);
}

GVariant *oxo_match_report(OxoStore *store, const OxoMatchRow *row, unsigned pairs_of,
                           GError **error)
{
  g_auto(GVariantBuilder) out = DICTIONARY;
  g_autoptr(OxoOptions) options = NULL;
  g_auto(OxoTally) tally;
  SetUp set_up;

  oxo_tally_init(&tally);
  if (!read_set_up(store, row->id, &set_up, error))
    return NULL;
  options = set_up.options;
  if (!oxo_store_load_tally(store, row->id, &tally, error))
    return NULL;
  if (!oxo_store_load_sums(store, row->id, MOST_OPENINGS, &tally, error))
    return NULL;

  put_summary(&out, row);
  PUT(&out, "format", "s", oxo_match_formats[options->format]);
  if (options->shard != NULL)
    PUT(&out, "shard", "s", options->shard);
  if (oxo_rules_use_plugin(&row->rules))
    PUT(&out, "rules-hash", "s", oxo_edition_of(&row->rules)->build);

  PUT_VALUE(&out, "reasons", describe_reasons(&tally));
  PUT_VALUE(&out, "standings", describe_standings(row, &tally));
  PUT_VALUE(&out, "excluded", describe_excluded(row));
  if (pairs_of != OXO_NO_PLAYER) {
    g_autoptr(GArray) slots = pairings_of(row, options, pairs_of);

    PUT_VALUE(&out, "pairs", describe_pairs(row, slots, &tally));
  }
  put_statistics(&out, row, options, &tally);
  put_set_up(&out, row, &set_up);
  return g_variant_ref_sink(g_variant_builder_end(&out));
}

GVariant *oxo_match_pairs(OxoStore *store, const OxoMatchRow *row, uint64_t skip, uint64_t limit,
                          GError **error)
{
  g_autoptr(OxoOptions) options = oxo_match_read_options_briefly(store, row->id, error);
  g_autoptr(GArray) slots = NULL;
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (options == NULL)
    return NULL;
  slots = oxo_schedule_pairings(row, options);
  if (slots->len > 0)
    g_array_remove_range(slots, 0, (unsigned) MIN(skip, slots->len));
  g_array_set_size(slots, (unsigned) MIN(limit, slots->len));
  if (slots->len > 0) {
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
