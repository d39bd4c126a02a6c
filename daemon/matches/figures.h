/* What the files that write the dictionaries of reports and rating lists share. */
#pragma once

#include "matches/statistics/elo.h"
#include "store/matches.h"

#include <math.h>

#define PUT_VALUE(builder, key, value) g_variant_builder_add(builder, "{sv}", key, value)
#define PUT(builder, key, type, ...) PUT_VALUE(builder, key, g_variant_new(type, __VA_ARGS__))
#define DICTIONARY G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT)
#define DICTIONARIES G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"))

/* A figure that is undefined is left out. */
static inline void put_figure(GVariantBuilder *builder, const char *key, double figure)
{
  if (isfinite(figure))
    PUT(builder, key, "d", figure);
}

/* The first player's, from 0 to 1; or NaN if there are no games. */
static inline double score_of(const OxoPairing *pairing)
{
  uint64_t games = oxo_pairing_games(pairing);

  if (games == 0)
    return NAN;
  return ((double) pairing->wins + (double) pairing->draws / 2) / (double) games;
}

/* The keys that a standing and a pair both have. */
static inline void put_results(GVariantBuilder *out, const OxoPairing *pairing, const OxoElo *elo)
{
  PUT(out, "wins", "t", pairing->wins);
  PUT(out, "losses", "t", pairing->losses);
  PUT(out, "draws", "t", pairing->draws);
  put_figure(out, "score", score_of(pairing));
  put_figure(out, "elo", elo->elo);
  put_figure(out, "elo-error", elo->error);
}
