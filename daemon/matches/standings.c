#include "matches/standings.h"

#include "matches/figures.h"
#include "matches/row.h"

typedef struct {
  OxoPairing total; /* its results against all the others; `first` is its place */
  OxoMerit merit;
} Standing;

static int compare_standings(const void *a, const void *b)
{
  const OxoMerit *one = &((const Standing *) a)->merit, *other = &((const Standing *) b)->merit;

  for (size_t i = 0; i < G_N_ELEMENTS(one->figures); i++)
    if (one->figures[i] != other->figures[i])
      return one->figures[i] > other->figures[i] ? -1 : 1;
  return 0;
}

/* The best first. */
static GArray *list_standings(const OxoHistory *history, const OxoRatings *ratings)
{
  const OxoFormatClass *format = oxo_format_of(history->options);
  const OxoTally tally = {.pairings = (GArray *) history->pairings};
  GArray *standings = g_array_new(FALSE, FALSE, sizeof(Standing));
  OxoMerit merits[OXO_MAX_PLAYERS];

  if (format->judge != NULL)
    format->judge(history, ratings, merits);
  for (unsigned place = 0; place < history->match->n_players; place++) {
    Standing standing = {.total = oxo_tally_total(&tally, place)};

    /* fmax() turns NaN into -1, so a player with no games comes last. */
    if (format->judge == NULL)
      standing.merit.figures[0] = fmax(score_of(&standing.total), -1);
    else
      standing.merit = merits[place];
    if (!oxo_match_row_excludes(history->match, place))
      g_array_append_val(standings, standing);
  }
  g_array_sort(standings, compare_standings);
  return standings;
}

/* A mean of none is NaN, and so is left out. */
static void put_effort(GVariantBuilder *out, const GArray *efforts, unsigned place)
{
  const OxoEffort *effort;

  if (place >= efforts->len)
    return;
  effort = &g_array_index(efforts, OxoEffort, place);
  put_figure(out, "mean-time", (double) effort->time / (double) effort->moves);
  put_figure(out, "mean-depth", (double) effort->depth / (double) effort->searches);
}

static void put_rating(GVariantBuilder *out, const OxoRatings *ratings, unsigned place)
{
  put_figure(out, "rating", ratings->players[place].rating);
  put_figure(out, "rating-error", ratings->players[place].error);
  if (ratings->n_groups > 1 && ratings->players[place].group != 0)
    PUT(out, "group", "t", (uint64_t) ratings->players[place].group);
}

static GVariant *describe_standing(const OxoHistory *history, const OxoRatings *ratings,
                                   const GArray *efforts, const Standing *standing)
{
  const OxoFormatClass *format = oxo_format_of(history->options);
  unsigned place = standing->total.first;
  const OxoPlayerRow *player = &history->match->players[place];
  OxoElo elo = oxo_elo(standing->total.penta, OXO_N_PENTA);
  g_auto(GVariantBuilder) out = DICTIONARY;

  PUT(&out, "name", "s", player->name);
  put_results(&out, &standing->total, &elo);
  PUT(&out, "forfeits", "t", standing->total.forfeits[0]);
  PUT(&out, "spec", "s", player->spec);
  PUT(&out, "hash", "s", player->hash);
  put_effort(&out, efforts, place);

  if (history->match->n_players > 2 || history->options->format == OXO_FORMAT_LEAGUE)
    put_rating(&out, ratings, place);
  for (size_t i = 0; i < G_N_ELEMENTS(format->merit_keys); i++)
    if (format->merit_keys[i] != NULL)
      PUT(&out, format->merit_keys[i], "d", standing->merit.figures[i]);
  if (player->retired)
    PUT(&out, "retired", "b", TRUE);
  return g_variant_builder_end(&out);
}

GVariant *oxo_standings_describe(const OxoHistory *history, const OxoRatings *ratings,
                                 const GArray *efforts)
{
  g_autoptr(GArray) standings = list_standings(history, ratings);
  g_auto(GVariantBuilder) out = DICTIONARIES;

  for (unsigned i = 0; i < standings->len; i++)
    g_variant_builder_add_value(
        &out, describe_standing(history, ratings, efforts, &g_array_index(standings, Standing, i)));
  return g_variant_builder_end(&out);
}

static GVariant *describe_tie(const OxoMatchRow *match, const OxoTie *tie)
{
  const OxoEncounter *games = &tie->games;
  g_auto(GVariantBuilder) out = DICTIONARY;

  PUT(&out, "round", "t", (uint64_t) games->round);
  PUT(&out, "first", "s", match->players[games->first].name);
  PUT(&out, "second", "s", oxo_encounter_is_bye(games) ? "" : match->players[games->second].name);
  PUT(&out, "wins", "t", games->wins);
  PUT(&out, "losses", "t", games->losses);
  PUT(&out, "draws", "t", games->draws);
  if (tie->winner != OXO_NOBODY)
    PUT(&out, "winner", "s", match->players[tie->winner].name);
  return g_variant_builder_end(&out);
}

GVariant *oxo_standings_describe_rounds(const OxoHistory *history)
{
  g_autoptr(GArray) ties = oxo_format_of(history->options)->list_ties(history);
  g_auto(GVariantBuilder) out = DICTIONARIES;

  for (unsigned i = 0; i < ties->len; i++)
    g_variant_builder_add_value(&out,
                                describe_tie(history->match, &g_array_index(ties, OxoTie, i)));
  return g_variant_builder_end(&out);
}
