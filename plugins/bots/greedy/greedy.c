/* Wins if it can, and blocks if it must. Under misère it avoids making a line. In a plugin's
 * game it tries each move and each answer, and so avoids a move after which it would lose at once.
 */
#include <oxo/strategy.h>

#include <string.h>

#define MAX_CELLS 10000
#define SUITS_BARELY 10 /* above a bot that claims nothing, and below those that search */

/* The worst first. */
typedef enum {
  MOVE_LOSES,
  MOVE_IS_QUIET,
  MOVE_BLOCKS,
  MOVE_WINS
} Merit;

static int suits(const OxoSetup *setup, OxoError *error)
{
  return SUITS_BARELY;
}

static Merit merit_in_line_game(const OxoTurn *turn, const OxoGame *game, OxoMove move)
{
  bool makes_line = turn->host->makes_line(game, move, turn->mark);

  if ((turn->rules->flags & OXO_RULE_MISERE) != 0)
    return makes_line ? MOVE_LOSES : MOVE_IS_QUIET;
  if (makes_line)
    return MOVE_WINS;
  return turn->host->makes_line(game, move, oxo_opponent(turn->mark)) ? MOVE_BLOCKS : MOVE_IS_QUIET;
}

static bool can_win_at_once(const OxoHost *host, OxoGame *game)
{
  OxoMark mover = host->turn(game);
  OxoMove moves[MAX_CELLS];
  uint32_t n_legal;
  const OxoMove *legal = host->legal(game, &n_legal);
  bool wins = false;

  memcpy(moves, legal, n_legal * sizeof *moves); /* a move changes the host's array */
  for (uint32_t i = 0; i < n_legal && !wins && host->play(game, moves[i]); i++) {
    wins = host->winner(game) == mover;
    host->undo(game);
  }
  return wins;
}

/* Past the deadline it no longer looks at answers, and fears the worst. */
static Merit merit_by_trying(const OxoTurn *turn, OxoGame *game, OxoMove move, int64_t deadline)
{
  const OxoHost *host = turn->host;
  OxoMark opponent = oxo_opponent(turn->mark);
  Merit merit = MOVE_IS_QUIET;

  if (!host->play(game, move))
    return MOVE_LOSES;
  if (host->winner(game) != OXO_MARK_NONE)
    merit = host->winner(game) == turn->mark ? MOVE_WINS : MOVE_LOSES;
  else if (host->turn(game) == opponent && (host->now() > deadline || can_win_at_once(host, game)))
    merit = MOVE_LOSES;
  host->undo(game);
  return merit;
}

static bool choose(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error)
{
  bool is_line_game = (turn->rules->flags & OXO_RULE_PLUGIN) == 0;
  int64_t deadline = INT64_MAX;
  OxoGame *game = turn->scratch(turn);
  Merit best = MOVE_LOSES;
  uint32_t n_best = 0;

  if (!is_line_game && turn->time_budget != 0)
    deadline = turn->host->now() + turn->time_budget * 1000 / 2;
  for (uint32_t i = 0; i < turn->n_legal; i++) {
    Merit merit = is_line_game ? merit_in_line_game(turn, game, turn->legal[i])
                               : merit_by_trying(turn, game, turn->legal[i], deadline);

    if (merit < best)
      continue;
    n_best = merit > best ? 1 : n_best + 1;
    best = merit;
    /* The nth of equal moves takes over one time in n, which gives each the same chance. */
    if (oxo_random_below(turn->random, n_best) == 0)
      answer->move = turn->legal[i];
  }
  return true;
}

OXO_STRATEGY(.name = "greedy", .summary = "Wins if it can, and blocks if it must", .suits = suits,
             .choose = choose, .flags = OXO_STRATEGY_GAME_PLUGINS);
