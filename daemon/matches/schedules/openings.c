#include "matches/schedules/openings.h"

#include "base/error.h"
#include "base/seed.h"
#include "base/text.h"
#include "rules/notation.h"
#include "rules/random-moves.h"
#include "rules/symmetry.h"

#define SEED_INDEX 0            /* no game has this number, so no game has the same seed */
#define ORDER_INDEX G_MAXUINT64 /* nor has any round these */
#define SYMMETRY_INDEX (G_MAXUINT64 - 1)
#define SHUFFLE_ROUNDS 8
#define MAX_TEXT 240
#define NO_ROUND G_MAXUINT64

struct OxoOpenings {
  char **given;
  unsigned n_given;
  bool is_shuffled, is_transformed;
  uint64_t random_plies;
  uint64_t seed;

  OxoGame *game; /* the position that was last asked for */
  uint64_t round;
};

bool oxo_openings_check(const OxoRules *rules, const OxoOptions *options, GError **error)
{
  bool has_any = options->openings != NULL && options->openings[0] != NULL;
  g_autoptr(OxoGame) game = oxo_game_new(rules);

  if (!has_any && options->openings_order == OXO_ORDER_RANDOM)
    return OXO_THROW(error, INVALID_ARGS, "openings-order needs openings to put in order");
  if (!has_any && options->openings_transform)
    return OXO_THROW(error, INVALID_ARGS, "openings-transform needs openings to transform");
  for (unsigned i = 0; options->openings != NULL && options->openings[i] != NULL; i++) {
    if (!oxo_opening_play(game, options->openings[i], error)) {
      g_prefix_error(error, "Opening %u: ", i + 1);
      return false;
    }
  }
  return true;
}

OxoOpenings *oxo_openings_new(const OxoRules *rules, const OxoOptions *options, uint64_t match_seed)
{
  OxoOpenings *openings = g_new(OxoOpenings, 1);

  *openings =
      (OxoOpenings){.given = options->openings,
                    .n_given = options->openings != NULL ? g_strv_length(options->openings) : 0,
                    .is_shuffled = options->openings_order == OXO_ORDER_RANDOM,
                    .is_transformed = options->openings_transform,
                    .random_plies = options->random_plies,
                    .seed = oxo_seed_derive(match_seed, SEED_INDEX),
                    .game = oxo_game_new(rules),
                    .round = NO_ROUND};
  return openings;
}

void oxo_openings_free(OxoOpenings *openings)
{
  oxo_game_free(openings->game);
  g_free(openings);
}

static void play_random_plies(OxoOpenings *openings, uint64_t round)
{
  OxoRandom random = {oxo_seed_derive(openings->seed, round)};

  oxo_game_play_at_random(openings->game, &random, (unsigned) openings->random_plies);
}

/* Shuffles the numbers of twice `half_bits` bits, by a Feistel network. */
static uint64_t shuffle_bits(uint64_t number, unsigned half_bits, uint64_t seed)
{
  uint64_t mask = (UINT64_C(1) << half_bits) - 1;
  uint64_t high = number >> half_bits, low = number & mask;

  for (unsigned i = 0; i < SHUFFLE_ROUNDS; i++) {
    uint64_t mixed = high ^ (oxo_seed_derive(oxo_seed_derive(seed, i), low) & mask);

    high = low;
    low = mixed;
  }
  return high << half_bits | low;
}

/* In a random order each opening comes once before any comes again. Rounds are asked for in any
 * order, and there may be a million openings, so no shuffled list is kept. A number that is
 * shuffled out of range is shuffled on until it is back. */
static uint64_t index_of_given(const OxoOpenings *openings, uint64_t round)
{
  uint64_t index = round % openings->n_given, seed;
  unsigned half_bits = (g_bit_storage(openings->n_given) + 1) / 2;

  if (!openings->is_shuffled)
    return index;
  seed = oxo_seed_derive(oxo_seed_derive(openings->seed, ORDER_INDEX), round / openings->n_given);
  do
    index = shuffle_bits(index, half_bits, seed);
  while (index >= openings->n_given);
  return index;
}

/* A game plugin may claim a symmetry that it lacks. The opening then stays as it is. */
static void transform(OxoOpenings *openings, uint64_t round)
{
  OxoGame *game = openings->game;
  unsigned n_moves = oxo_game_n_moves(game), symmetries[OXO_N_SYMMETRIES];
  unsigned n_symmetries = oxo_symmetries_list(oxo_game_rules(game), symmetries);
  uint64_t bits = oxo_seed_derive(oxo_seed_derive(openings->seed, SYMMETRY_INDEX), round);
  g_autofree OxoMove *moves = g_memdup2(oxo_game_moves(game), n_moves * sizeof *moves);

  if (!oxo_symmetry_replay(symmetries[bits % n_symmetries], game, moves, n_moves) ||
      oxo_game_is_over(game))
    oxo_game_replay(game, moves, n_moves);
}

/* Leaves the board empty if there is none, or it cannot be played. */
static void play_given(OxoOpenings *openings, uint64_t round)
{
  bool played = false;

  if (openings->n_given > 0)
    played =
        oxo_opening_play(openings->game, openings->given[index_of_given(openings, round)], NULL);
  if (!played)
    oxo_game_reset(openings->game);
  else if (openings->is_transformed)
    transform(openings, round);
}

const OxoGame *oxo_openings_get(OxoOpenings *openings, uint64_t round)
{
  bool is_always_empty = openings->n_given == 0 && openings->random_plies == 0;

  if (round != openings->round && !is_always_empty) {
    play_given(openings, round);
    play_random_plies(openings, round);
    openings->round = round;
  }
  return openings->game;
}

uint64_t oxo_openings_number(const OxoOpenings *openings, uint64_t round)
{
  if (openings->n_given > 0)
    return index_of_given(openings, round) + 1;
  return openings->random_plies > 0 ? round + 1 : 0;
}

char *oxo_openings_text(OxoOpenings *openings, uint64_t round)
{
  const OxoGame *game;

  if (openings->n_given > 0)
    return oxo_text_one_line(openings->given[index_of_given(openings, round)], MAX_TEXT);
  game = oxo_openings_get(openings, round);
  return oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), oxo_game_n_moves(game));
}
