#include "matches/book.h"

#include "base/error.h"
#include "base/keys.h"
#include "base/seed.h"
#include "rules/notation.h"
#include "rules/symmetry.h"

#define DEFAULT_COUNT 100
#define DEFAULT_PLIES 4
#define MAX_COUNT 10000
#define MAX_SKIP 200000
#define MAX_WORK 1000000000 /* the tries, times their plies, times the cells: seconds */
#define LEAST_MOVE_WORK 100 /* as cells */
#define MAX_PLIES 40
#define MAX_MISSES 2000 /* in a row, after which no more are taken to exist */

/* On a large board the stones keep to a square, which may be anywhere. Near the edge the first
 * move is worth less, so that is where many even openings are. */
#define SMALL_SIDE 9
#define SQUARE_SIDE 7

typedef struct {
  uint64_t count, skip, plies, seed;
} Request;

#define AT(member) offsetof(Request, member)

static const OxoKey keys[] = {
    {"count", OXO_KEY_COUNT, AT(count), .min = 1, .max = MAX_COUNT},
    {"skip", OXO_KEY_COUNT, AT(skip), .max = MAX_SKIP},
    {"plies", OXO_KEY_COUNT, AT(plies), .min = 1, .max = MAX_PLIES},
    {"seed", OXO_KEY_COUNT, AT(seed), .max = G_MAXUINT64},
    {0},
};

typedef struct {
  unsigned top, left, rows, columns;
} Area;

static Area pick_area(const OxoRules *rules, OxoRandom *random)
{
  bool has_gravity = (rules->flags & OXO_RULE_GRAVITY) != 0;
  Area area = {.rows = rules->rows, .columns = rules->columns};

  if (oxo_rules_use_plugin(rules) && MIN(rules->rows, rules->columns) <= SMALL_SIDE)
    return area;
  if (rules->columns > SMALL_SIDE) {
    area.columns = SQUARE_SIDE;
    area.left = oxo_random_below(random, rules->columns - SQUARE_SIDE + 1);
  }
  if (rules->rows > SMALL_SIDE && !has_gravity) {
    area.rows = SQUARE_SIDE;
    area.top = oxo_random_below(random, rules->rows - SQUARE_SIDE + 1);
  }
  return area;
}

static bool is_within(const Area *area, const OxoRules *rules, OxoMove move)
{
  unsigned row = move / rules->columns, column = move % rules->columns;

  return row >= area->top && row < area->top + area->rows && column >= area->left &&
         column < area->left + area->columns;
}

/* One of the legal moves in the area; or if there is none, any. */
static OxoMove pick_move(OxoGame *game, const Area *area, OxoRandom *random)
{
  uint32_t n_legal, n = 0;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);
  g_autofree OxoMove *moves = g_memdup2(legal, n_legal * sizeof *legal);

  for (uint32_t i = 0; i < n_legal; i++)
    if (is_within(area, oxo_game_rules(game), legal[i]))
      moves[n++] = legal[i];
  if (n == 0)
    n = n_legal;
  /* The choice must not depend on the order in which the rules list their moves. */
  qsort(moves, n, sizeof *moves, oxo_move_compare);
  return moves[oxo_random_below(random, n)];
}

/* False if the game ended on the way. */
static bool play_opening(OxoGame *game, unsigned plies, OxoRandom *random)
{
  Area area = pick_area(oxo_game_rules(game), random);

  oxo_game_reset(game);
  while (oxo_game_n_moves(game) < plies && !oxo_game_is_over(game))
    oxo_game_play(game, pick_move(game, &area, random));
  return !oxo_game_is_over(game);
}

/* Adds the position to `seen`. */
static bool is_new(GHashTable *seen, const OxoGame *game, OxoGame *spare)
{
  return g_hash_table_add(seen, GSIZE_TO_POINTER(oxo_symmetry_hash(game, spare)));
}

GVariant *oxo_book_draw(const OxoRules *rules, GVariant *dictionary, GError **error)
{
  g_auto(GVariantBuilder) openings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autoptr(OxoGame) game = oxo_game_new(rules);
  g_autoptr(OxoGame) spare = oxo_game_new(rules);
  Request request = {.count = DEFAULT_COUNT, .plies = DEFAULT_PLIES, .seed = g_random_int()};
  OxoRandom random;
  uint64_t most;

  if (!oxo_keys_parse(keys, 0, dictionary, &request, NULL, error))
    return NULL;
  most = MAX_WORK / (request.plies * MAX(oxo_rules_cells(rules), LEAST_MOVE_WORK));
  if (request.skip + request.count > most)
    return OXO_THROW_NULL(
        error, LIMIT_EXCEEDED,
        "At most %" G_GUINT64_FORMAT " openings of so many plies can be drawn on this board", most);

  random.state = oxo_seed_derive(request.seed, 0);
  for (uint64_t tries = 0, misses = 0; tries < most && misses < MAX_MISSES; tries++) {
    g_autofree char *text = NULL;

    if (g_hash_table_size(seen) == request.skip + request.count)
      break;
    if (!play_opening(game, (unsigned) request.plies, &random) || !is_new(seen, game, spare)) {
      misses++;
      continue;
    }
    misses = 0;
    if (g_hash_table_size(seen) <= request.skip)
      continue;
    text = oxo_moves_format(rules, oxo_game_moves(game), oxo_game_n_moves(game));
    g_variant_builder_add(&openings, "s", text);
  }
  if (!oxo_game_check_always_sound(game, error))
    return NULL;
  return g_variant_builder_end(&openings);
}
