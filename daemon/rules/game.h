/* A game knows whose turn it is, which moves are legal and when it is over.
 *
 * This is all that the rest of the daemon knows of any game. So it may not assume that the sides
 * take turns one move each, that a mark stays where it was put, or that there are no more moves
 * than cells. */
#pragma once

#include "rules/rules.h"

typedef struct {
  OxoStatus status;
  OxoMark winner;
  OxoReason reason;
} OxoOutcome;

/* A plugin's game needs its code to be loaded. If it is not, the game is aborted from the start. */
OxoGame *oxo_game_new(const OxoRules *rules);
void oxo_game_free(OxoGame *game);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoGame, oxo_game_free)

void oxo_game_reset(OxoGame *game);

/* False, and nothing is copied, unless the two have the same rules. */
bool oxo_game_copy(OxoGame *to, const OxoGame *from);

const OxoRules *oxo_game_rules(const OxoGame *game);
OxoOutcome oxo_game_outcome(const OxoGame *game);
bool oxo_game_is_over(const OxoGame *game);
OxoMark oxo_game_turn(const OxoGame *game); /* OXO_MARK_NONE once it is over */

/* An OxoMark for each cell. The array follows the game, and lives as long. */
const uint8_t *oxo_game_cells(const OxoGame *game);

/* Likewise the moves so far. One that is undone stays in the array until another is played. */
const OxoMove *oxo_game_moves(const OxoGame *game);
unsigned oxo_game_n_moves(const OxoGame *game);

/* Who made the move at this index. */
OxoMark oxo_game_mark_of(const OxoGame *game, unsigned ply);

/* That for every move so far; or NULL if the sides have simply alternated. */
const uint8_t *oxo_game_marks(const OxoGame *game);

/* As `hash` in <oxo/game.h>. */
uint64_t oxo_game_hash(const OxoGame *game);

/* A game is aborted if its plugin gives an answer that makes no sense. This then fails, and says
 * what that was. The game can still be read, and undone. */
bool oxo_game_check_sound(const OxoGame *game, GError **error);

/* The same, for any position that it has been in since it was made. */
bool oxo_game_check_always_sound(const OxoGame *game, GError **error);

/* These return false, and change nothing, if the rules forbid it. */
bool oxo_game_play(OxoGame *game, OxoMove move);
bool oxo_game_undo(OxoGame *game);

/* Starts again and plays these moves. False at the first that is not legal. */
bool oxo_game_replay(OxoGame *game, const OxoMove *moves, unsigned n_moves);

/* Finds the move at a point, or at the foot of a column, or says why it cannot be played. */
bool oxo_game_check(OxoGame *game, unsigned row, unsigned column, OxoMove *move, GError **error);
bool oxo_game_check_drop(OxoGame *game, unsigned column, OxoMove *move, GError **error);

/* The legal moves, in no useful order. They belong to the game, and last until it changes. */
const OxoMove *oxo_game_legal(OxoGame *game, uint32_t *n_legal);

/* Whether `mark` there would make a line, whoever's turn it is. False unless the cell is empty,
 * and in a plugin's game. */
bool oxo_game_makes_line(const OxoGame *game, OxoMove move, OxoMark mark);

/* Likewise, whether X there would be a foul under renju. */
bool oxo_game_is_foul(OxoGame *game, OxoMove move);

/* Every cell of the lines that ended the game, as OxoMove, in row order. */
GArray *oxo_game_winning_line(const OxoGame *game);

/* A mark's index in an array of two. */
static inline int oxo_side(OxoMark mark)
{
  return mark == OXO_MARK_O;
}

static inline bool oxo_outcome_is_final(const OxoOutcome *outcome)
{
  return outcome->status > OXO_STATUS_IN_PROGRESS;
}

static inline OxoOutcome oxo_outcome_loss(OxoMark loser, OxoReason reason)
{
  return (OxoOutcome){.status = OXO_STATUS_WON, .winner = oxo_opponent(loser), .reason = reason};
}

static inline OxoOutcome oxo_outcome_aborted(void)
{
  return (OxoOutcome){.status = OXO_STATUS_ABORTED, .reason = OXO_REASON_ABORTED};
}

static inline OxoOutcome oxo_outcome_draw(OxoReason reason)
{
  return (OxoOutcome){.status = OXO_STATUS_DRAW, .winner = OXO_MARK_NONE, .reason = reason};
}
