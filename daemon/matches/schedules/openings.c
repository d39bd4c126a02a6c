#include "matches/schedules/openings.h"

#include "base/seed.h"
#include "base/text.h"
#include "rules/notation.h"

#define CENTRE_REACH 3 /* random plies keep this near the centre, where a game is decided */
#define SEED_INDEX 0   /* no game has this number, so no game has the same seed */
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

/* With gravity a player chooses only the column. What the centre is worth in a plugin's game is
 * not known, so there every cell counts. */
static bool is_central(const OxoRules *rules, OxoMove move)
{
  int columns = (int) rules->columns, rows = (int) rules->rows;

  if (oxo_rules_use_plugin(rules))
    return true;
  if (ABS(move % columns - columns / 2) > CENTRE_REACH)
    return false;
  return (rules->flags & OXO_RULE_GRAVITY) != 0 || ABS(move / columns - rows / 2) <= CENTRE_REACH;
}

/* Plays a move that does not end the game, if there is one. */
static bool play_at_random(OxoGame *game, OxoRandom *random, bool central_only)
{
  uint32_t n_legal, n = 0;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);
  g_autofree OxoMove *moves = g_new(OxoMove, n_legal + 1); /* qsort() may not be given NULL */

  for (uint32_t i = 0; i < n_legal; i++)
    if (!central_only || is_central(oxo_game_rules(game), legal[i]))
      moves[n++] = legal[i];
  /* The choice must not depend on the order in which the rules list their moves. */
  qsort(moves, n, sizeof *moves, oxo_move_compare);
  while (n > 0) {
    uint32_t pick = oxo_random_below(random, n);

    oxo_game_play(game, moves[pick]);
    if (!oxo_game_is_over(game))
      return true;
    oxo_game_undo(game);
    n--;
    moves[pick] = moves[n];
  }
  return false;
}

/* It plays fewer if every move would end the game. */
static void play_random_plies(OxoOpenings *openings, uint64_t round)
{
  OxoRandom random = {oxo_seed_derive(openings->seed, round)};

  for (uint64_t ply = 0; ply < openings->random_plies; ply++) {
    bool played = play_at_random(openings->game, &random, true);

    if (!played)
      played = play_at_random(openings->game, &random, false);
    if (!played)
      break;
  }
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
