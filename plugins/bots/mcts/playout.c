#include "tree.h"

#define FEW_MOVES 12 /* up to this many, it pays to look at each */
#define MISERE_TRIES 8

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
  for (uint32_t i = 0; n_legal <= FEW_MOVES && i < n_legal; i++) {
    if (host->makes_line(game, legal[i], mark))
      return legal[i];
    if (host->makes_line(game, legal[i], oxo_opponent(mark)))
      move = legal[i];
  }
  return move;
}

OxoMark play_out(const OxoTurn *turn, OxoGame *game)
{
  const OxoHost *host = turn->host;
  uint32_t cells = turn->rules->columns * turn->rules->rows;
  unsigned plies = 0;
  OxoMark winner;

  /* Renju's list of moves costs a foul test for each cell, so there any cell is tried first. */
  for (bool renju = (turn->rules->flags & OXO_RULE_RENJU) != 0;
       host->status(game) == OXO_STATUS_IN_PROGRESS; plies++) {
    bool played = false;

    for (int i = 0; renju && i < 64 && !played; i++)
      played = host->play(game, (OxoMove) oxo_random_below(turn->random, cells));
    if (!played)
      host->play(game, pick(turn, game));
  }
  winner = host->winner(game);
  while (plies-- > 0)
    host->undo(game);
  return winner;
}

bool is_near_a_stone(const OxoRules *rules, const uint8_t *cells, OxoMove move, int reach)
{
  int columns = (int) rules->columns, rows = (int) rules->rows;

  for (int row = move / columns - reach; row <= move / columns + reach; row++)
    for (int column = move % columns - reach; column <= move % columns + reach; column++)
      if (row >= 0 && row < rows && column >= 0 && column < columns &&
          cells[row * columns + column] != OXO_MARK_NONE)
        return true;
  return false;
}
