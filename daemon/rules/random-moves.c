#include "rules/random-moves.h"

#include "rules/notation.h"

#define CENTRE_REACH 3 /* they keep this near the centre, where a game is decided */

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
static bool play_one(OxoGame *game, OxoRandom *random, bool central_only)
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

void oxo_game_play_at_random(OxoGame *game, OxoRandom *random, unsigned n_moves)
{
  for (unsigned ply = 0; ply < n_moves; ply++) {
    bool played = play_one(game, random, true);

    if (!played)
      played = play_one(game, random, false);
    if (!played)
      break;
  }
}
