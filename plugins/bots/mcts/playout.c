#include "playout.h"

#define FEW_MOVES 12 /* up to this many, it pays to look at each */
#define MISERE_TRIES 8
#define CELL_TRIES 64
#define LONG_LIST 128 /* of legal moves */

/* A random legal move. Among few in a line game, it wins if it can and blocks if it must. Under
 * misère it tries a few times to avoid making a line. */
static OxoMove pick(const OxoTurn *turn, OxoGame *game)
{
  const OxoHost *host = turn->host;
  OxoMark mark = host->turn(game);
  uint32_t n_legal;
  const OxoMove *legal = host->legal(game, &n_legal);
  OxoMove move = legal[oxo_random_below(turn->random, n_legal)];

  if ((turn->rules->flags & OXO_RULE_MISERE) != 0) {
    for (int i = 0; i < MISERE_TRIES && host->makes_line(game, move, mark); i++)
      move = legal[oxo_random_below(turn->random, n_legal)];
    return move;
  }
  if (n_legal > FEW_MOVES || (turn->rules->flags & OXO_RULE_PLUGIN) != 0)
    return move;
  for (uint32_t i = 0; i < n_legal; i++) {
    if (host->makes_line(game, legal[i], mark))
      return legal[i];
    if (host->makes_line(game, legal[i], oxo_opponent(mark)))
      move = legal[i];
  }
  return move;
}

/* Tries random cells until the rules allow one. Returns false if it gave up. */
static bool play_any_cell(const OxoTurn *turn, OxoGame *game)
{
  uint32_t cells = turn->rules->columns * turn->rules->rows;

  for (int i = 0; i < CELL_TRIES; i++) {
    OxoMove move = (OxoMove) oxo_random_below(turn->random, cells);

    if (turn->host->play(game, move))
      return true;
  }
  return false;
}

/* Renju's list of moves costs a foul test for each cell, and a plugin's is made anew for each move.
 */
static bool has_costly_list(const OxoTurn *turn)
{
  uint32_t flags = turn->rules->flags;

  if ((flags & OXO_RULE_PLUGIN) != 0)
    return turn->n_legal > LONG_LIST;
  return (flags & OXO_RULE_RENJU) != 0;
}

OxoMark play_out(const OxoTurn *turn, OxoGame *game)
{
  const OxoHost *host = turn->host;
  bool tries_cells_first = has_costly_list(turn);
  unsigned plies = 0;
  OxoMark winner;

  for (; host->status(game) == OXO_STATUS_IN_PROGRESS; plies++) {
    bool played = false;

    if (tries_cells_first)
      played = play_any_cell(turn, game);
    if (!played) {
      OxoMove move = pick(turn, game);

      host->play(game, move);
    }
  }
  winner = host->winner(game);
  for (; plies > 0; plies--)
    host->undo(game);
  return winner;
}
