#include "matches/rating-list.h"

#include "base/error.h"
#include "base/keys.h"
#include "base/text.h"
#include "host/rules-lookup.h"
#include "matches/field.h"
#include "matches/figures.h"
#include "matches/statistics/ratings.h"
#include "store/games.h"

#define MAX_MATCHES 10000 /* that are named in one request */
#define MAX_ANCHOR_RATING 100000
#define MAX_NAME_BYTES 16384

typedef struct {
  /* Each is NULL if it was not given. */
  GArray *matches;
  char *tag, *rules, *anchor;

  double anchor_rating;
  uint64_t given;
} Request;

#define AT(member) offsetof(Request, member)

static const OxoKey keys[] = {
    {"matches", OXO_KEY_IDS, AT(matches), .max = MAX_MATCHES},
    {"tag", OXO_KEY_TEXT, AT(tag), .max = 4 * OXO_MAX_NAME},
    {"rules", OXO_KEY_TEXT, AT(rules), .max = OXO_MAX_RULES_TEXT},
    {"anchor", OXO_KEY_TEXT, AT(anchor), .max = MAX_NAME_BYTES},
    {"anchor-rating", OXO_KEY_FIGURE, AT(anchor_rating), .min = -MAX_ANCHOR_RATING,
     .max = MAX_ANCHOR_RATING},
    {0},
};

static void request_clear(Request *request)
{
  oxo_keys_clear(keys, request);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

/* Rewrites the rules as the store names them. */
static bool parse(Request *request, GVariant *dictionary, GError **error)
{
  char name[OXO_RULES_NAME_SIZE];
  OxoRules rules;

  if (!oxo_keys_parse(keys, 0, dictionary, request, &request->given, error))
    return false;
  if (request->anchor == NULL && (request->given & oxo_keys_bit(keys, "anchor-rating")) != 0)
    return OXO_THROW(error, INVALID_ARGS, "anchor-rating needs an anchor: the player to have it");
  if (request->rules == NULL)
    return true;
  if (!oxo_rules_look_up(request->rules, &rules, error))
    return false;
  g_free(request->rules);
  request->rules = g_strdup(oxo_rules_name(&rules, name));
  return true;
}

/* What is asked for by its id or its tag counts even if it is not rated. */
static bool is_wanted(const Request *request, const char *rules, const char *tag, bool rated)
{
  if (request->rules != NULL && !g_str_equal(request->rules, rules))
    return false;
  if (request->tag != NULL)
    return g_str_equal(request->tag, tag);
  return rated || request->matches != NULL;
}

static int compare_ids(const void *a, const void *b)
{
  uint64_t one = *(const uint64_t *) a, other = *(const uint64_t *) b;

  return (one > other) - (one < other);
}

/* They are taken from the oldest on, and each once, so that versions are numbered as they came. */
static bool add_matches(OxoField *field, OxoStore *reader, const Request *request, GError **error)
{
  const OxoMatchQuery query = {.tag = request->tag, .limit = G_MAXINT64};
  g_autoptr(GArray) ids = request->matches != NULL ? g_array_copy(request->matches)
                                                   : oxo_store_list_matches(reader, &query, error);

  if (ids == NULL)
    return false;
  g_array_sort(ids, compare_ids);
  for (unsigned i = 0; i < ids->len; i++) {
    uint64_t id = g_array_index(ids, uint64_t, i);
    g_autoptr(OxoMatchRow) match = NULL;

    if (i > 0 && id == g_array_index(ids, uint64_t, i - 1))
      continue;
    match = oxo_store_load_match(reader, id, false, error);
    if (match == NULL)
      return false;
    if (is_wanted(request, match->rules_name, match->tag, match->rated) &&
        !oxo_field_add_match(field, reader, match, error))
      return false;
  }
  return true;
}

typedef struct {
  OxoField *field;
  const Request *request;
  GError *error;
} Gathering;

static bool add_game(const OxoRow *row, void *data)
{
  const OxoRecord *game = &row->record;
  Gathering *gathering = data;

  if (!is_wanted(gathering->request, game->rules_name, game->tag, game->rated))
    return true;
  return oxo_field_add_game(gathering->field, game, &gathering->error);
}

/* Those outside matches. */
static bool add_games(OxoField *field, OxoStore *reader, const Request *request, GError **error)
{
  Gathering gathering = {.field = field, .request = request};

  if (!oxo_store_visit(reader, &(OxoQuery){.tag = request->tag}, add_game, &gathering, error))
    return false;
  if (gathering.error != NULL) {
    g_propagate_error(error, gathering.error);
    return false;
  }
  return true;
}

static const OxoFieldPlayer *player_at(const OxoField *field, unsigned place)
{
  return &g_array_index(oxo_field_players(field), OxoFieldPlayer, place);
}

/* A bot's name may be given without its "bot:" or "engine:", if no player has just that name. */
static bool set_anchor(OxoRatings *ratings, const OxoField *field, const Request *request,
                       GError **error)
{
  static const char *const prefixes[] = {"", "bot:", "engine:"};

  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    g_autofree char *name = g_strconcat(prefixes[i], request->anchor, NULL);

    for (unsigned place = 0; place < ratings->n_players; place++) {
      if (ratings->players[place].games > 0 && g_str_equal(player_at(field, place)->name, name)) {
        oxo_ratings_anchor(ratings, place, request->anchor_rating);
        return true;
      }
    }
  }
  return OXO_THROW(error, INVALID_ARGS,
                   "The anchor, '%s', has none of these games: without one, the list shows who has",
                   OXO_EXCERPT(request->anchor));
}

static GVariant *describe_player(const OxoFieldPlayer *player, const OxoRating *rating)
{
  g_auto(GVariantBuilder) out = DICTIONARY;

  PUT(&out, "name", "s", player->name);
  PUT(&out, "rating", "d", rating->rating);
  PUT(&out, "rating-error", "d", rating->error);
  PUT(&out, "games", "t", rating->games);
  PUT(&out, "group", "t", (uint64_t) rating->group);
  if (player->match != 0)
    PUT(&out, "match", "t", player->match);
  return g_variant_builder_end(&out);
}

static GVariant *describe(const OxoField *field, const OxoRatings *ratings)
{
  g_auto(GVariantBuilder) list = DICTIONARIES;
  const char *rules = oxo_field_rules(field);

  for (unsigned rank = 0; rank < ratings->n_players; rank++) {
    unsigned place = ratings->order[rank];

    if (ratings->players[place].games > 0)
      g_variant_builder_add_value(
          &list, describe_player(player_at(field, place), &ratings->players[place]));
  }
  return g_variant_new_parsed("{'ratings': <%@aa{sv}>, 'first-move': <%d>, 'rules': <%s>}",
                              g_variant_builder_end(&list), oxo_fit_first_move(ratings->fit),
                              rules != NULL ? rules : "");
}

static OxoRatings *rate(const OxoField *field)
{
  unsigned n_players = oxo_field_players(field)->len;
  g_autofree bool *retired = g_new(bool, n_players);

  for (unsigned place = 0; place < n_players; place++)
    retired[place] = player_at(field, place)->retired;
  return oxo_ratings_new(oxo_field_pairings(field), n_players, retired);
}

GVariant *oxo_rating_list(OxoStore *reader, GVariant *dictionary, GError **error)
{
  g_autoptr(OxoField) field = oxo_field_new();
  g_autoptr(OxoRatings) ratings = NULL;
  g_auto(Request) request = {0};

  if (!parse(&request, dictionary, error))
    return NULL;
  if (!oxo_store_begin_snapshot(reader, error))
    return NULL;
  if (!add_matches(field, reader, &request, error))
    return NULL;
  if (request.matches == NULL && !add_games(field, reader, &request, error))
    return NULL;

  ratings = rate(field);
  if (request.anchor != NULL && !set_anchor(ratings, field, &request, error))
    return NULL;
  return describe(field, ratings);
}
