/* Playing and undoing moves. Every bot's search spends its time here, so neither scans the board,
 * except for renju's fouls (renju.c). Instead they keep two things up to date, in constant time.
 *
 * The first is the set of open cells. `open` lists them, and `slots` gives each one's index in that
 * list. When a cell is filled another, its heir, takes its slot: under gravity the cell above it,
 * and otherwise the last of the list, which gets shorter. The filled cell keeps its entry in
 * `slots`, so an undo puts the list back in exactly the order that it had. Bots pick moves from the
 * list by index, so that order decides which games a seed gives, and must not change.
 *
 * The second is a line detector. Where a line must span a square board it is a counter for each
 * line (counters.h), and otherwise the length of each run (runs.h). A run that is long enough may
 * still not count as a line, under exact, renju or caro; run_counts() decides that. */
#include "rules/game.h"

#include "rules/game-private.h"
#include "rules/notation.h"
#include "rules/renju.h"

static const OxoOutcome in_progress = {
    .status = OXO_STATUS_IN_PROGRESS,
    .winner = OXO_MARK_NONE,
    .reason = OXO_REASON_NONE,
};

OxoGame *oxo_game_new(const OxoRules *rules)
{
  OxoGame *game = g_new0(OxoGame, 1);
  unsigned cells = oxo_rules_cells(rules);

  game->rules = *rules;
  oxo_board_init(&game->board, rules->columns, rules->rows);
  game->moves = g_new(OxoMove, cells);
  game->open = g_new(OxoMove, cells);
  game->slots = g_new0(uint16_t, cells);
  if (has_rule(game, OXO_RULE_RENJU))
    game->fair = g_new(OxoMove, cells);

  game->spanning = rules->columns == rules->k && rules->rows == rules->k;
  if (!game->spanning) {
    oxo_runs_init(&game->runs, rules->columns, rules->rows);
    game->joins = g_new(OxoJoin, cells);
  }
  oxo_game_reset(game);
  return game;
}

void oxo_game_free(OxoGame *game)
{
  if (game == NULL)
    return;
  oxo_board_clear(&game->board);
  oxo_runs_clear(&game->runs);
  g_free(game->moves);
  g_free(game->open);
  g_free(game->slots);
  g_free(game->fair);
  g_free(game->joins);
  g_free(game);
}

void oxo_game_reset(OxoGame *game)
{
  unsigned cells = oxo_rules_cells(&game->rules);
  /* Under gravity only the bottom row is open, and those are the last cells. */
  uint16_t n_open = (uint16_t) (has_rule(game, OXO_RULE_GRAVITY) ? game->rules.columns : cells);
  OxoMove first = (OxoMove) (cells - n_open);
  OxoMove *restrict open = game->open;
  uint16_t *restrict slots = game->slots + first;

  for (uint16_t i = 0; i < n_open; i++) {
    open[i] = (OxoMove) (first + i);
    slots[i] = i;
  }
  game->n_open = n_open;
  game->n_moves = 0;
  game->outcome = in_progress;
  oxo_board_wipe(&game->board);
  if (game->spanning)
    game->counters = (OxoCounters){.side = (int) game->rules.k};
  else
    oxo_runs_wipe(&game->runs);
}

bool oxo_game_copy(OxoGame *to, const OxoGame *from)
{
  unsigned cells = oxo_rules_cells(&from->rules);

  if (!oxo_rules_equal(&to->rules, &from->rules))
    return false;
  if (to == from)
    return true;

  oxo_board_copy(&to->board, &from->board);
  to->outcome = from->outcome;
  to->n_moves = from->n_moves;
  to->n_open = from->n_open;
  memcpy(to->moves, from->moves, from->n_moves * sizeof *to->moves);
  memcpy(to->open, from->open, cells * sizeof *to->open);
  memcpy(to->slots, from->slots, cells * sizeof *to->slots);
  if (from->spanning) {
    to->counters = from->counters;
  } else {
    oxo_runs_copy(&to->runs, &from->runs);
    memcpy(to->joins, from->joins, from->n_moves * sizeof *to->joins);
  }
  return true;
}

/* Whether a run through `at` is a line under these rules. It has `before` and `after` more marks on
 * the two sides of `at`. */
static bool run_counts(const OxoGame *game, OxoPoint at, OxoMark mark, int direction, int before,
                       int after)
{
  int excess = before + 1 + after - (int) game->rules.k;

  if (excess < 0)
    return false;
  if (excess > 0)
    return !has_rule(game, OXO_RULE_EXACT) &&
           !(has_rule(game, OXO_RULE_RENJU) && mark == OXO_MARK_X);

  /* Under caro, one end or the other must be free of the opponent. */
  return !has_rule(game, OXO_RULE_CARO) ||
         !oxo_board_holds(&game->board, oxo_point_step(at, direction, -before - 1),
                          oxo_opponent(mark)) ||
         !oxo_board_holds(&game->board, oxo_point_step(at, direction, after + 1),
                          oxo_opponent(mark));
}

static bool join_counts(const OxoGame *game, OxoPoint at, OxoMark mark, OxoJoin join)
{
  for (int d = 0; d < OXO_N_DIRECTIONS; d++)
    if (run_counts(game, at, mark, d, join.before[d], join.after[d]))
      return true;
  return false;
}

bool oxo_game_makes_line(const OxoGame *game, OxoMove move, OxoMark mark)
{
  OxoPoint at = oxo_board_point(&game->board, move);

  if (!is_empty(game, move))
    return false;
  if (game->spanning)
    return oxo_counters_completes(&game->counters, at, mark);
  return join_counts(game, at, mark, oxo_runs_look(&game->runs, at, mark));
}

bool oxo_game_is_foul(OxoGame *game, OxoMove move)
{
  return has_rule(game, OXO_RULE_RENJU) && is_empty(game, move) &&
         oxo_renju_is_foul(&game->board, oxo_board_point(&game->board, move));
}

static bool only_fouls_remain(OxoGame *game)
{
  for (unsigned i = 0; i < game->n_open; i++)
    if (!oxo_game_is_foul(game, game->open[i]))
      return false;
  return true;
}

static bool opens_cell_above(const OxoGame *game, OxoMove move)
{
  return has_rule(game, OXO_RULE_GRAVITY) && move >= game->rules.columns;
}

static void close_cell(OxoGame *game, OxoMove move)
{
  uint16_t slot = game->slots[move];
  OxoMove heir;

  if (opens_cell_above(game, move)) {
    heir = (OxoMove) (move - game->rules.columns);
  } else {
    game->n_open--;
    heir = game->open[game->n_open];
  }
  game->open[slot] = heir;
  game->slots[heir] = slot;
}

static void reopen_cell(OxoGame *game, OxoMove move)
{
  uint16_t slot = game->slots[move];

  if (!opens_cell_above(game, move)) {
    OxoMove heir = game->open[slot];

    game->open[game->n_open] = heir;
    game->slots[heir] = (uint16_t) game->n_open;
    game->n_open++;
  }
  game->open[slot] = move;
}

/* Tells the line detector of a move, and returns whether it made a line. */
static bool detect(OxoGame *game, OxoMove move, OxoMark mark)
{
  OxoPoint at = oxo_board_point(&game->board, move);
  OxoJoin *join;
  unsigned longest;

  if (game->spanning) {
    bool line = oxo_counters_completes(&game->counters, at, mark);

    oxo_counters_add(&game->counters, at, oxo_counters_weight(mark));
    return line;
  }
  join = &game->joins[game->n_moves];
  longest = oxo_runs_place(&game->runs, at, mark, join);
  return longest >= game->rules.k && join_counts(game, at, mark, *join);
}

bool oxo_game_play(OxoGame *game, OxoMove move)
{
  OxoMark mark = oxo_game_turn(game);
  bool line;

  if (mark == OXO_MARK_NONE || !is_empty(game, move) || !is_supported(game, move))
    return false;
  if (fouls_apply(game) && oxo_game_is_foul(game, move))
    return false;

  line = detect(game, move, mark);
  close_cell(game, move);
  game->moves[game->n_moves++] = move;
  oxo_board_set(&game->board, move, mark);

  if (line)
    game->outcome = oxo_outcome_loss(has_rule(game, OXO_RULE_MISERE) ? mark : oxo_opponent(mark),
                                     OXO_REASON_LINE);
  else if (game->n_open == 0)
    game->outcome = oxo_outcome_draw(OXO_REASON_BOARD_FULL);
  else if (fouls_apply(game) && only_fouls_remain(game))
    game->outcome = oxo_outcome_draw(OXO_REASON_NO_MOVES);
  return true;
}

bool oxo_game_undo(OxoGame *game)
{
  OxoMove move;
  OxoMark mark;
  OxoPoint at;

  if (game->n_moves == 0)
    return false;

  move = game->moves[--game->n_moves];
  mark = oxo_mark_of_ply(game->n_moves);
  at = oxo_board_point(&game->board, move);
  if (game->spanning)
    oxo_counters_add(&game->counters, at, -oxo_counters_weight(mark));
  else
    oxo_runs_remove(&game->runs, at, mark, game->joins[game->n_moves]);
  reopen_cell(game, move);
  oxo_board_set(&game->board, move, OXO_MARK_NONE);
  game->outcome = in_progress;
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
  if (!fouls_apply(game)) {
    *n_legal = oxo_outcome_is_final(&game->outcome) ? 0 : game->n_open;
    return game->open;
  }

  *n_legal = 0;
  for (unsigned i = 0; i < game->n_open; i++)
    if (!oxo_game_is_foul(game, game->open[i]))
      game->fair[(*n_legal)++] = game->open[i];
  return game->fair;
}

GArray *oxo_game_winning_line(const OxoGame *game)
{
  GArray *cells = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  const OxoBoard *board = &game->board;
  OxoMark mark;
  OxoPoint at;

  if (game->outcome.reason != OXO_REASON_LINE)
    return cells;

  mark = oxo_mark_of_ply(game->n_moves - 1);
  at = oxo_board_point(board, game->moves[game->n_moves - 1]);
  g_array_append_val(cells, game->moves[game->n_moves - 1]);
  for (int d = 0; d < OXO_N_DIRECTIONS; d++) {
    int before = oxo_board_count(board, at, d, -1, mark);
    int after = oxo_board_count(board, at, d, 1, mark);

    if (!run_counts(game, at, mark, d, before, after))
      continue;
    for (int i = -before; i <= after; i++) {
      OxoMove move = oxo_board_move(board, oxo_point_step(at, d, i));

      if (i != 0)
        g_array_append_val(cells, move);
    }
  }
  g_array_sort(cells, oxo_move_compare);
  return cells;
}
