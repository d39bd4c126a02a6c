/* What every kind of game has. Only this folder includes it. */
#pragma once

#include "base/seed.h"
#include "rules/board.h"
#include "rules/game.h"

/* The two kinds are line-game.c and plugin-game.c. Each has a struct that starts with this one. */
struct OxoGame {
  OxoRules rules;
  OxoBoard board;
  OxoOutcome outcome;
  OxoMark turn;   /* OXO_MARK_NONE once it is over */
  OxoMove *moves; /* with room for the longest game */
  unsigned n_moves;
};

/* Mixes bytes into a hash. */
static inline uint64_t hash_bytes(uint64_t hash, const uint8_t *bytes, size_t size)
{
  uint64_t word;

  for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = oxo_seed_derive(hash, word);
  }
  word = 0;
  memcpy(&word, bytes, size);
  return oxo_seed_derive(hash, word);
}

/* Puts it in progress, with `turn` to move. */
static inline void game_go_on(OxoGame *game, OxoMark turn)
{
  game->outcome = (OxoOutcome){.status = OXO_STATUS_IN_PROGRESS};
  game->turn = turn;
}

static inline void game_end(OxoGame *game, OxoOutcome outcome)
{
  game->outcome = outcome;
  game->turn = OXO_MARK_NONE;
}

/* Who makes the move at this index, where the sides simply alternate. */
static inline OxoMark mark_by_parity(unsigned ply)
{
  return ply % 2 == 0 ? OXO_MARK_X : OXO_MARK_O;
}

static inline bool has_rule(const OxoGame *game, uint32_t flags)
{
  return (game->rules.flags & flags) != 0;
}

/* The rest decide whether a line game's move is legal. line-game.c asks them to play a move, and
 * game-check.c to say why one is refused. */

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
  return has_rule(game, OXO_RULE_RENJU) && game->turn == OXO_MARK_X;
}
