#include "matches/schedules/openings.h"

#include "base/seed.h"
#include "base/text.h"
#include "rules/notation.h"
#include "rules/random-moves.h"

#define SEED_INDEX 0 /* no game has this number, so no game has the same seed */
#define MAX_TEXT 240
#define NO_ROUND G_MAXUINT64

struct OxoOpenings {
  char **given;
  unsigned n_given;
  uint64_t random_plies;
  uint64_t seed;

  OxoGame *game; /* the position that was last asked for */
  uint64_t round;
};

bool oxo_openings_check(const OxoRules *rules, const OxoOptions *options, GError **error)
{
  g_autoptr(OxoGame) game = oxo_game_new(rules);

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

/* Leaves the board empty if there is none, or it cannot be played. */
static void play_given(OxoOpenings *openings, uint64_t round)
{
  bool played = false;

  if (openings->n_given > 0)
    played = oxo_opening_play(openings->game, openings->given[round % openings->n_given], NULL);
  if (!played)
    oxo_game_reset(openings->game);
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
    return round % openings->n_given + 1;
  return openings->random_plies > 0 ? round + 1 : 0;
}

char *oxo_openings_text(OxoOpenings *openings, uint64_t round)
{
  const OxoGame *game;

  if (openings->n_given > 0)
    return oxo_text_one_line(openings->given[round % openings->n_given], MAX_TEXT);
  game = oxo_openings_get(openings, round);
  return oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), oxo_game_n_moves(game));
}
