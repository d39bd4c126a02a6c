#include "matches/doubts.h"

#include "matches/row.h"

#define MIN_GAMES_TO_WARN 10
#define MIN_PAIRS_TO_WARN 2
#define MAX_RIFTS 3
#define EVEN_PAIR 2 /* of the five scores that a pair can have */

static const char *remedy_for_repeats(const OxoOptions *options)
{
  bool has_openings = options->openings != NULL && options->openings[0] != NULL;

  if (options->opening_rule != OXO_OPENING_NONE)
    return "these bots set the same stones again and again, so give openings in place of the rule";
  if (options->random_plies > 0)
    return has_openings ? "give more openings, or more random-plies"
                        : "give more random-plies, or openings too";
  return has_openings ? "give more openings, or add random-plies" : "use openings or random-plies";
}

static void warn_of_repeats(GVariantBuilder *warnings, const OxoMatchRow *row,
                            const OxoOptions *options, uint64_t distinct)
{
  if (row->played < MIN_GAMES_TO_WARN || distinct >= row->played / 2)
    return;
  g_variant_builder_add_value(
      warnings,
      g_variant_new_printf("Most games are repeats (about %" G_GUINT64_FORMAT
                           " of %" G_GUINT64_FORMAT " differ), so the error bars mean little: %s",
                           distinct, row->played, remedy_for_repeats(options)));
}

/* Two draws make an even pair too, but those are no sign of a one-sided opening. */
static void warn_of_split_pairs(GVariantBuilder *warnings, const GArray *pairings)
{
  uint64_t pairs = 0, even = 0, decisive = 0, draws = 0;

  for (unsigned i = 0; i < pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(pairings, OxoPairing, i);

    for (int score = 0; score < OXO_N_PENTA; score++)
      pairs += pairing->penta[score];
    even += pairing->penta[EVEN_PAIR];
    decisive += pairing->wins + pairing->losses;
    draws += pairing->draws;
  }
  if (pairs >= MIN_PAIRS_TO_WARN && even == pairs && decisive > draws)
    g_variant_builder_add(warnings, "s",
                          "Every pair of games was split evenly, so the openings decide the games, "
                          "and not the bots: use openings that either side can win");
}

/* Whether `name` is `plain`, or that with a number such as #2. */
static bool is_namesake(const char *name, const char *plain)
{
  const char *rest;

  if (!g_str_has_prefix(name, plain))
    return false;
  rest = name + strlen(plain);
  return *rest == '\0' || *rest == '#';
}

/* Says which is which, if different programs have been given this player's name. That happens
 * only in a match that release 1.0 made. */
static void warn_of_namesakes(GVariantBuilder *warnings, const OxoMatchRow *row, unsigned first)
{
  g_autoptr(GString) warning = g_string_new(
      "Different programs share a name, which is all that scores go by: give each an @name");
  const char *hash = NULL;
  bool differ = false;

  for (unsigned i = first; i < row->n_players; i++) {
    if (!is_namesake(row->players[i].name, row->players[first].name) ||
        oxo_match_row_excludes(row, i))
      continue;
    if (hash != NULL && !g_str_equal(row->players[i].hash, hash))
      differ = true;
    g_string_append_printf(warning, "%s %s is %s", hash == NULL ? ". Here" : ";",
                           row->players[i].name, row->players[i].spec);
    hash = row->players[i].hash;
  }
  if (differ)
    g_variant_builder_add(warnings, "s", warning->str);
}

/* A league comes to rest without measuring them. */
static void warn_of_rifts(GVariantBuilder *warnings, const OxoMatchRow *row,
                          const OxoRatings *ratings)
{
  unsigned above = OXO_NOBODY, n_rifts = 0;

  for (unsigned rank = 0; rank < ratings->n_players && n_rifts < MAX_RIFTS; rank++) {
    unsigned place = ratings->order[rank];
    const OxoRating *player = &ratings->players[place];

    if (player->tier == 0)
      continue;
    if (above != OXO_NOBODY && ratings->players[above].group == player->group &&
        ratings->players[above].tier != player->tier) {
      n_rifts++;
      g_variant_builder_add_value(
          warnings, g_variant_new_printf(
                        "Games between %s and %s are so one-sided that the step between them "
                        "cannot be measured: enter a bot that lies between, or use even openings",
                        row->players[above].name, row->players[place].name));
    }
    above = place;
  }
}

GVariant *oxo_match_doubts(const OxoHistory *history, const OxoRatings *ratings, uint64_t distinct)
{
  const OxoMatchRow *row = history->match;
  g_auto(GVariantBuilder) warnings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
  g_auto(GStrv) from_play = oxo_match_row_list_warnings(row);

  for (char **warning = from_play; *warning != NULL; warning++)
    g_variant_builder_add(&warnings, "s", *warning);
  warn_of_repeats(&warnings, row, history->options, distinct);
  warn_of_split_pairs(&warnings, history->pairings);
  if (history->options->format == OXO_FORMAT_LEAGUE)
    warn_of_rifts(&warnings, row, ratings);
  for (unsigned i = 0; i < row->n_players && !row->amended; i++) /* else they are versions */
    warn_of_namesakes(&warnings, row, i);
  return g_variant_builder_end(&warnings);
}
