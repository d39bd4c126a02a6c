/* What all games have in common, and the way to each kind's own code. With only two kinds, a
 * branch that always goes the same way is quicker than a table of functions. */
#include "rules/game.h"

#include "rules/line-game.h"
#include "rules/notation.h"
#include "rules/plugin-game.h"

static bool has_plugin(const OxoGame *game)
{
  return G_UNLIKELY(oxo_rules_use_plugin(&game->rules));
}

OxoGame *oxo_game_new(const OxoRules *rules)
{
  OxoGame *game =
      oxo_rules_use_plugin(rules) ? oxo_plugin_game_new(rules) : oxo_line_game_new(rules);

  game->rules = *rules;
  game->moves = g_new(OxoMove, oxo_rules_max_moves(rules));
  oxo_game_reset(game);
  return game;
}

void oxo_game_free(OxoGame *game)
{
  if (game == NULL)
    return;
  if (has_plugin(game))
    oxo_plugin_game_clear(game);
  else
    oxo_line_game_clear(game);
  g_free(game->moves);
  g_free(game);
}

void oxo_game_reset(OxoGame *game)
{
  game->n_moves = 0;
  game_go_on(game, OXO_MARK_X);
  if (has_plugin(game))
    oxo_plugin_game_reset(game);
  else
    oxo_line_game_reset(game);
}

bool oxo_game_copy(OxoGame *to, const OxoGame *from)
{
  if (!oxo_rules_equal(&to->rules, &from->rules))
    return false;
  if (to == from)
    return true;

  to->outcome = from->outcome;
  to->turn = from->turn;
  to->n_moves = from->n_moves;
  memcpy(to->moves, from->moves, from->n_moves * sizeof *to->moves);
  if (has_plugin(to))
    oxo_plugin_game_copy(to, from);
  else
    oxo_line_game_copy(to, from);
  return true;
}

const OxoRules *oxo_game_rules(const OxoGame *game)
{
  return &game->rules;
}

OxoOutcome oxo_game_outcome(const OxoGame *game)
{
  return game->outcome;
}

bool oxo_game_is_over(const OxoGame *game)
{
  return game->turn == OXO_MARK_NONE;
}

OxoMark oxo_game_turn(const OxoGame *game)
{
  return game->turn;
}

const uint8_t *oxo_game_cells(const OxoGame *game)
{
  return game->board.cells;
}

const OxoMove *oxo_game_moves(const OxoGame *game)
{
  return game->moves;
}

unsigned oxo_game_n_moves(const OxoGame *game)
{
  return game->n_moves;
}

OxoMark oxo_game_mark_of(const OxoGame *game, unsigned ply)
{
  const uint8_t *marks = oxo_game_marks(game);

  g_assert(ply < game->n_moves);
  return marks != NULL ? marks[ply] : mark_by_parity(ply);
}

const uint8_t *oxo_game_marks(const OxoGame *game)
{
  return has_plugin(game) ? oxo_plugin_game_marks(game) : NULL;
}

uint64_t oxo_game_hash(const OxoGame *game)
{
  if (has_plugin(game))
    return oxo_plugin_game_hash(game);
  return hash_bytes(0, game->board.cells, oxo_rules_cells(&game->rules));
}

bool oxo_game_check_sound(const OxoGame *game, GError **error)
{
  return game->outcome.status != OXO_STATUS_ABORTED || oxo_game_check_always_sound(game, error);
}

bool oxo_game_check_always_sound(const OxoGame *game, GError **error)
{
  return !has_plugin(game) || oxo_plugin_game_check_always_sound(game, error);
}

bool oxo_game_play(OxoGame *game, OxoMove move)
{
  if (oxo_game_is_over(game))
    return false;
  if (has_plugin(game))
    return oxo_plugin_game_play(game, move);
  return oxo_line_game_play(game, move);
}

bool oxo_game_undo(OxoGame *game)
{
  if (game->n_moves == 0)
    return false;
  if (has_plugin(game))
    oxo_plugin_game_undo(game);
  else
    oxo_line_game_undo(game);
  return true;
}

bool oxo_game_replay(OxoGame *game, const OxoMove *moves, unsigned n_moves)
{
  oxo_game_reset(game);
  for (unsigned i = 0; i < n_moves; i++)
    if (!oxo_game_play(game, moves[i]))
      return false;
  return true;
}

const OxoMove *oxo_game_legal(OxoGame *game, uint32_t *n_legal)
{
  if (has_plugin(game))
    return oxo_plugin_game_legal(game, n_legal);
  return oxo_line_game_legal(game, n_legal);
}

bool oxo_game_makes_line(const OxoGame *game, OxoMove move, OxoMark mark)
{
  return !has_plugin(game) && oxo_line_game_makes_line(game, move, mark);
}

bool oxo_game_is_foul(OxoGame *game, OxoMove move)
{
  return !has_plugin(game) && oxo_line_game_is_foul(game, move);
}

GArray *oxo_game_winning_line(const OxoGame *game)
{
  GArray *cells = g_array_new(FALSE, FALSE, sizeof(OxoMove));

  if (game->outcome.reason != OXO_REASON_LINE)
    return cells;
  if (has_plugin(game))
    oxo_plugin_game_winning_line(game, cells);
  else
    oxo_line_game_winning_line(game, cells);
  g_array_sort(cells, oxo_move_compare);
  return cells;
}
