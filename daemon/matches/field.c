#include "matches/field.h"

#include "base/error.h"
#include "catalogue/names.h"
#include "matches/builds.h"
#include "matches/row.h"
#include "matches/statistics/fit.h"

/* A game outside any match. If the next between its players has the sides swapped, they are a pair.
 * They may not share an opening, but to take them as one does no harm even then. */
typedef struct {
  bool is_waiting, first_began;
  uint8_t score;
} LoneGame;

struct OxoField {
  char *rules;
  GArray *players;
  GHashTable *places; /* by a build or a name */
  GHashTable *names;  /* that are taken; they are borrowed */

  GArray *pairings;
  GArray *lone_games;  /* the latest LoneGame of each pairing */
  GHashTable *indexes; /* in those two, by first * OXO_MAX_RATED + second */
};

static void clear_player(void *player)
{
  g_free(((OxoFieldPlayer *) player)->name);
}

OxoField *oxo_field_new(void)
{
  OxoField *field = g_new(OxoField, 1);

  *field = (OxoField){.players = g_array_new(FALSE, FALSE, sizeof(OxoFieldPlayer)),
                      .places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .names = g_hash_table_new(g_str_hash, g_str_equal),
                      .pairings = g_array_new(FALSE, FALSE, sizeof(OxoPairing)),
                      .lone_games = g_array_new(FALSE, TRUE, sizeof(LoneGame)),
                      .indexes = g_hash_table_new(NULL, NULL)};
  g_array_set_clear_func(field->players, clear_player);
  return field;
}

void oxo_field_free(OxoField *field)
{
  g_free(field->rules);
  g_array_unref(field->players);
  g_hash_table_unref(field->places);
  g_hash_table_unref(field->names);
  g_array_unref(field->pairings);
  g_array_unref(field->lone_games);
  g_hash_table_unref(field->indexes);
  g_free(field);
}

static bool take_rules(OxoField *field, const char *rules, GError **error)
{
  if (field->rules == NULL)
    field->rules = g_strdup(rules);
  if (!g_str_equal(field->rules, rules))
    return OXO_THROW(error, INVALID_ARGS,
                     "Some of these games are of %s and some of %s: give the rules to rate",
                     field->rules, rules);
  return true;
}

/* Finds the place of the player that `key` stands for. If it is new, it is made from `model`. */
static bool find_player(OxoField *field, const char *key, const OxoFieldPlayer *model,
                        unsigned *place, GError **error)
{
  OxoFieldPlayer player = *model;
  void *found;

  if (g_hash_table_lookup_extended(field->places, key, NULL, &found)) {
    *place = GPOINTER_TO_UINT(found);
    if (!model->retired)
      g_array_index(field->players, OxoFieldPlayer, *place).retired = false;
    return true;
  }
  if (field->players->len == OXO_MAX_RATED)
    return OXO_THROW(error, LIMIT_EXCEEDED,
                     "A rating list may have at most %d players: rate fewer matches or games",
                     OXO_MAX_RATED);

  *place = field->players->len;
  player.name = oxo_names_find_free(model->name, field->names);
  g_array_append_val(field->players, player);
  g_hash_table_add(field->names, player.name);
  g_hash_table_insert(field->places, g_strdup(key), GUINT_TO_POINTER(*place));
  return true;
}

/* The index of their pairing, in which the lower place is the first. */
static unsigned find_pairing(OxoField *field, unsigned one, unsigned other)
{
  const OxoPairing fresh = {.first = MIN(one, other), .second = MAX(one, other)};
  void *key = GUINT_TO_POINTER(fresh.first * OXO_MAX_RATED + fresh.second), *index;

  if (g_hash_table_lookup_extended(field->indexes, key, NULL, &index))
    return GPOINTER_TO_UINT(index);
  g_hash_table_insert(field->indexes, key, GUINT_TO_POINTER(field->pairings->len));
  g_array_append_val(field->pairings, fresh);
  g_array_set_size(field->lone_games, field->pairings->len);
  return field->pairings->len - 1;
}

/* Sets `places` to where the match's players are in the field. If one build is in the match twice,
 * those stay two players, as they are in its report. */
static bool add_players(OxoField *field, OxoStore *store, const OxoMatchRow *match,
                        unsigned *places, GError **error)
{
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(OxoOptions) options = oxo_match_read_options_briefly(store, match->id, error);
  g_autofree char *files = options != NULL ? oxo_store_match_files(store, match->id, error) : NULL;

  if (files == NULL)
    return false;
  for (unsigned i = 0; i < match->n_players; i++) {
    const OxoFieldPlayer model = {
        .name = match->players[i].name, .match = match->id, .retired = match->players[i].retired};
    g_autofree char *build = NULL;
    char *key;

    if (oxo_match_row_excludes(match, i))
      continue;
    build = oxo_build_of(&match->players[i], options, files, i);
    key = oxo_names_find_free(build, seen);
    g_hash_table_add(seen, key);
    if (!find_player(field, key, &model, &places[i], error))
      return false;
  }
  return true;
}

bool oxo_field_add_match(OxoField *field, OxoStore *store, const OxoMatchRow *match, GError **error)
{
  g_autofree unsigned *places = g_new0(unsigned, match->n_players);
  g_auto(OxoTally) tally;

  oxo_tally_init(&tally);
  if (match->played == 0)
    return true;
  if (!take_rules(field, match->rules_name, error))
    return false;
  if (!add_players(field, store, match, places, error))
    return false;
  if (!oxo_store_load_pairings(store, match->id, 0, G_MAXINT, &tally, error))
    return false;

  for (unsigned i = 0; i < tally.pairings->len; i++) {
    OxoPairing results = g_array_index(tally.pairings, OxoPairing, i);
    unsigned first = places[results.first], second = places[results.second];
    unsigned index = find_pairing(field, first, second);

    if (first > second)
      results = oxo_pairing_reverse(&results);
    oxo_pairing_add(&g_array_index(field->pairings, OxoPairing, index), &results);
  }
  return true;
}

static bool find_named(OxoField *field, const char *name, unsigned *place, GError **error)
{
  g_autofree char *key = g_strconcat("name ", name, NULL); /* no build looks like this */
  g_autofree char *shown = NULL;

  /* A number would make it look like another version. */
  if (g_hash_table_contains(field->names, name) && !g_hash_table_contains(field->places, key))
    shown = g_strconcat(name, " (outside matches)", NULL);
  return find_player(field, key, &(OxoFieldPlayer){.name = shown != NULL ? shown : (char *) name},
                     place, error);
}

static void count_lone_game(OxoField *field, unsigned x, unsigned o, const OxoRecord *record)
{
  unsigned index = find_pairing(field, x, o);
  OxoPairing *pairing = &g_array_index(field->pairings, OxoPairing, index);
  LoneGame *before = &g_array_index(field->lone_games, LoneGame, index);
  OxoMark first = x < o ? OXO_MARK_X : OXO_MARK_O;
  LoneGame game = {.is_waiting = true,
                   .first_began = (first == OXO_MARK_O) == (record->opener == OXO_MARK_O),
                   .score = OXO_DRAW};

  if (record->status == OXO_STATUS_WON)
    game.score = record->winner == first ? OXO_WIN : OXO_LOSS;
  oxo_pairing_add_game(pairing, game.score, game.first_began);
  if (before->is_waiting && before->first_began != game.first_began) {
    pairing->penta[before->score + game.score]++;
    game.is_waiting = false;
  }
  *before = game;
}

bool oxo_field_add_game(OxoField *field, const OxoRecord *game, GError **error)
{
  bool has_result = game->status == OXO_STATUS_WON || game->status == OXO_STATUS_DRAW;
  unsigned x, o;

  if (!has_result || g_str_equal(game->x, game->o))
    return true;
  if (!take_rules(field, game->rules_name, error))
    return false;
  if (!find_named(field, game->x, &x, error) || !find_named(field, game->o, &o, error))
    return false;
  count_lone_game(field, x, o, game);
  return true;
}

const GArray *oxo_field_players(const OxoField *field)
{
  return field->players;
}

const GArray *oxo_field_pairings(const OxoField *field)
{
  return field->pairings;
}

const char *oxo_field_rules(const OxoField *field)
{
  return field->rules;
}
