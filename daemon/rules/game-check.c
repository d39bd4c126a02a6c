/* Why a move is refused, in words for a person. oxo_game_play() only says no, since searches call
 * it millions of times. The two must refuse the same moves. */
#include "rules/game.h"

#include "base/error.h"
#include "rules/edition.h"
#include "rules/game-private.h"
#include "rules/notation.h"
#include "rules/plugin-game.h"

#define MAX_SUGGESTED 12 /* moves, in one message */

/* A plugin does not say why, so this says what could be played instead. */
static bool suggest_moves(OxoGame *game, const char *refused, GError **error)
{
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);
  g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  g_autofree char *some = NULL;

  if (!oxo_game_check_sound(game, error))
    return false;
  g_array_append_vals(sorted, legal, n_legal);
  g_array_sort(sorted, oxo_move_compare);
  some = oxo_moves_format(&game->rules, (const OxoMove *) (void *) sorted->data,
                          MIN(n_legal, MAX_SUGGESTED));
  return OXO_THROW(error, ILLEGAL_MOVE, "%s is not allowed now: %s may play %s%s", refused,
                   oxo_mark_name(game->turn), some, n_legal > MAX_SUGGESTED ? " and others" : "");
}

static bool refuse_taken(const OxoGame *game, OxoMove move, const char *name, GError **error)
{
  OxoPoint at = oxo_board_point(&game->board, move);

  return OXO_THROW(error, CELL_TAKEN, "%s (row %d, column %d) is taken by %s: choose an empty cell",
                   name, at.row, at.column, oxo_mark_name(oxo_board_get(&game->board, move)));
}

static bool check_with_plugin(OxoGame *game, OxoMove move, const char *name, GError **error)
{
  if (oxo_plugin_game_allows(game, move))
    return true;
  if (!is_empty(game, move) && !oxo_edition_of(&game->rules)->code->shape.moves_on_marks)
    return refuse_taken(game, move, name, error);
  return suggest_moves(game, name, error);
}

bool oxo_game_check(OxoGame *game, unsigned row, unsigned column, OxoMove *move, GError **error)
{
  const OxoRules *rules = &game->rules;
  char name[OXO_CELL_NAME_SIZE];

  if (!oxo_game_check_sound(game, error))
    return false;
  if (oxo_game_is_over(game))
    return OXO_THROW(error, GAME_OVER, "The game is over after move %u", game->n_moves);
  if (row >= rules->rows || column >= rules->columns) {
    oxo_cell_name(rules, (OxoMove) (oxo_rules_cells(rules) - 1), name);
    return OXO_THROW(error, OFF_BOARD,
                     "Row %u, column %u is off the board: rows go from 0 to %u and columns from 0 "
                     "to %u (a1 to %s)",
                     row, column, rules->rows - 1, rules->columns - 1, name);
  }

  *move = oxo_board_move(&game->board, (OxoPoint){(int) row, (int) column});
  oxo_cell_name(rules, *move, name);
  if (oxo_rules_use_plugin(rules))
    return check_with_plugin(game, *move, name, error);
  if (!is_empty(game, *move))
    return refuse_taken(game, *move, name, error);
  if (!is_supported(game, *move))
    return OXO_THROW(error, ILLEGAL_MOVE,
                     "%s has nothing under it: with gravity, take a column's lowest empty cell",
                     name);
  if (fouls_apply(game) && oxo_game_is_foul(game, *move))
    return OXO_THROW(error, ILLEGAL_MOVE,
                     "%s is a foul: in renju X may not make an overline, two fours or two threes",
                     name);
  return true;
}

/* A column's letters. People count columns from 1 and the bus from 0, so a number would mislead. */
static const char *column_name(const OxoGame *game, unsigned column, char name[OXO_CELL_NAME_SIZE])
{
  oxo_cell_name(&game->rules, (OxoMove) column, name);
  name[strcspn(name, G_CSET_DIGITS)] = '\0';
  return name;
}

bool oxo_game_check_drop(OxoGame *game, unsigned column, OxoMove *move, GError **error)
{
  char name[OXO_CELL_NAME_SIZE];
  int empty;

  if (column >= game->rules.columns)
    return OXO_THROW(
        error, OFF_BOARD,
        "That column is off the board: they go from a to %s, or on the bus from 0 to %u",
        column_name(game, game->rules.columns - 1, name), game->rules.columns - 1);
  if (!has_rule(game, OXO_RULE_GRAVITY))
    return OXO_THROW(error, ILLEGAL_MOVE,
                     "This game has no gravity: give a row as well as a column");

  /* The empty cells from the top of the column down. */
  empty = oxo_board_count(&game->board, (OxoPoint){-1, (int) column}, OXO_DIRECTION_DOWN, 1,
                          OXO_MARK_NONE);
  if (empty == 0)
    return OXO_THROW(error, ILLEGAL_MOVE, "Column %s is full: choose another",
                     column_name(game, column, name));
  return oxo_game_check(game, (unsigned) empty - 1, column, move, error);
}
