/* The questions that decide whether a move is legal. game.c asks them to play a move, and
 * game-check.c to say why one is refused. */
#pragma once

#include "rules/game.h"

static inline bool has_rule(const OxoGame *game, uint32_t flags)
{
  return (game->rules.flags & flags) != 0;
}

/* False for a cell that is off the board. */
static inline bool is_empty(const OxoGame *game, OxoMove move)
{
  return move < oxo_rules_cells(&game->rules) && oxo_board_get(&game->board, move) == OXO_MARK_NONE;
}

/* Under gravity a mark needs the foot of the board, or another mark, below it. */
static inline bool is_supported(const OxoGame *game, OxoMove move)
{
  return !has_rule(game, OXO_RULE_GRAVITY) ||
         !is_empty(game, (OxoMove) (move + game->rules.columns));
}

/* Whether the side to move can foul. */
static inline bool fouls_apply(const OxoGame *game)
{
  return has_rule(game, OXO_RULE_RENJU) && oxo_game_turn(game) == OXO_MARK_X;
}
