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
#include "rules/line-game.h"

#include "rules/counters.h"
#include "rules/renju.h"
#include "rules/runs.h"

typedef struct {
  OxoGame game;

  OxoMove *open; /* the cells that can take a mark, fouls included */
  unsigned n_open;
  uint16_t *slots; /* each cell's place in `open` */
  OxoMove *fair;   /* under renju, room for `open` without the fouls */

  bool spanning; /* a line must span a square board: `counters` is in use, not `runs` */
  OxoCounters counters;
  OxoRuns runs;
  OxoJoin *joins; /* with `runs`: what each move joined, for its undo */
} LineGame;

OxoGame *oxo_line_game_new(const OxoRules *rules)
{
  LineGame *self = g_new0(LineGame, 1);
  unsigned cells = oxo_rules_cells(rules);

  oxo_board_init(&self->game.board, rules->columns, rules->rows);
  self->open = g_new(OxoMove, cells);
  self->slots = g_new0(uint16_t, cells);
  if ((rules->flags & OXO_RULE_RENJU) != 0)
    self->fair = g_new(OxoMove, cells);

  self->spanning = rules->columns == rules->k && rules->rows == rules->k;
  if (!self->spanning) {
    oxo_runs_init(&self->runs, rules->columns, rules->rows);
    self->joins = g_new(OxoJoin, cells);
  }
  return &self->game;
}

void oxo_line_game_clear(OxoGame *game)
{
  LineGame *self = (LineGame *) game;

  oxo_board_clear(&game->board);
  oxo_runs_clear(&self->runs);
  g_free(self->open);
  g_free(self->slots);
  g_free(self->fair);
  g_free(self->joins);
}

void oxo_line_game_reset(OxoGame *game)
{
  LineGame *self = (LineGame *) game;
  unsigned cells = oxo_rules_cells(&game->rules);
  /* Under gravity only the bottom row is open, and those are the last cells. */
  uint16_t n_open = (uint16_t) (has_rule(game, OXO_RULE_GRAVITY) ? game->rules.columns : cells);
  OxoMove first = (OxoMove) (cells - n_open);
  OxoMove *restrict open = self->open;
  uint16_t *restrict slots = self->slots + first;

  for (uint16_t i = 0; i < n_open; i++) {
    open[i] = (OxoMove) (first + i);
    slots[i] = i;
  }
  self->n_open = n_open;
  oxo_board_wipe(&game->board);
  if (self->spanning)
    self->counters = (OxoCounters){.side = (int) game->rules.k};
  else
    oxo_runs_wipe(&self->runs);
}

void oxo_line_game_copy(OxoGame *to, const OxoGame *from)
{
  LineGame *self = (LineGame *) to;
  const LineGame *model = (const LineGame *) from;
  unsigned cells = oxo_rules_cells(&from->rules);

  oxo_board_copy(&to->board, &from->board);
  self->n_open = model->n_open;
  memcpy(self->open, model->open, cells * sizeof *self->open);
  memcpy(self->slots, model->slots, cells * sizeof *self->slots);
  if (model->spanning) {
    self->counters = model->counters;
  } else {
    oxo_runs_copy(&self->runs, &model->runs);
    memcpy(self->joins, model->joins, from->n_moves * sizeof *self->joins);
  }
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

bool oxo_line_game_makes_line(const OxoGame *game, OxoMove move, OxoMark mark)
{
  const LineGame *self = (const LineGame *) game;
  OxoPoint at = oxo_board_point(&game->board, move);

  if (!is_empty(game, move))
    return false;
  if (self->spanning)
    return oxo_counters_completes(&self->counters, at, mark);
  return join_counts(game, at, mark, oxo_runs_look(&self->runs, at, mark));
}

bool oxo_line_game_is_foul(OxoGame *game, OxoMove move)
{
  return has_rule(game, OXO_RULE_RENJU) && is_empty(game, move) &&
         oxo_renju_is_foul(&game->board, oxo_board_point(&game->board, move));
}

static bool only_fouls_remain(LineGame *self)
{
  for (unsigned i = 0; i < self->n_open; i++)
    if (!oxo_line_game_is_foul(&self->game, self->open[i]))
      return false;
  return true;
}

static bool opens_cell_above(const OxoGame *game, OxoMove move)
{
  return has_rule(game, OXO_RULE_GRAVITY) && move >= game->rules.columns;
}

static void close_cell(LineGame *self, OxoMove move)
{
  uint16_t slot = self->slots[move];
  OxoMove heir;

  if (opens_cell_above(&self->game, move)) {
    heir = (OxoMove) (move - self->game.rules.columns);
  } else {
    self->n_open--;
    heir = self->open[self->n_open];
  }
  self->open[slot] = heir;
  self->slots[heir] = slot;
}

static void reopen_cell(LineGame *self, OxoMove move)
{
  uint16_t slot = self->slots[move];

  if (!opens_cell_above(&self->game, move)) {
    OxoMove heir = self->open[slot];

    self->open[self->n_open] = heir;
    self->slots[heir] = (uint16_t) self->n_open;
    self->n_open++;
  }
  self->open[slot] = move;
}

/* Tells the line detector of a move, and returns whether it made a line. */
static inline bool detect(LineGame *self, OxoMove move, OxoMark mark)
{
  const OxoGame *game = &self->game;
  OxoPoint at = oxo_board_point(&game->board, move);
  OxoJoin *join;
  unsigned longest;

  if (self->spanning) {
    bool line = oxo_counters_completes(&self->counters, at, mark);

    oxo_counters_add(&self->counters, at, oxo_counters_weight(mark));
    return line;
  }
  join = &self->joins[game->n_moves];
  longest = oxo_runs_place(&self->runs, at, mark, join);
  return longest >= game->rules.k && join_counts(game, at, mark, *join);
}

bool oxo_line_game_play(OxoGame *game, OxoMove move)
{
  LineGame *self = (LineGame *) game;
  OxoMark mark = game->turn;
  bool line;

  if (!is_empty(game, move) || !is_supported(game, move))
    return false;
  if (fouls_apply(game) && oxo_line_game_is_foul(game, move))
    return false;

  line = detect(self, move, mark);
  close_cell(self, move);
  game->moves[game->n_moves++] = move;
  game->turn = oxo_opponent(mark);
  oxo_board_set(&game->board, move, mark);

  if (line) {
    OxoMark loser = has_rule(game, OXO_RULE_MISERE) ? mark : oxo_opponent(mark);

    game_end(game, oxo_outcome_loss(loser, OXO_REASON_LINE));
  } else if (self->n_open == 0) {
    game_end(game, oxo_outcome_draw(OXO_REASON_BOARD_FULL));
  } else if (fouls_apply(game) && only_fouls_remain(self)) {
    game_end(game, oxo_outcome_draw(OXO_REASON_NO_MOVES));
  }
  return true;
}

void oxo_line_game_undo(OxoGame *game)
{
  LineGame *self = (LineGame *) game;
  unsigned ply = --game->n_moves;
  OxoMove move = game->moves[ply];
  OxoMark mark = mark_by_parity(ply);
  OxoPoint at = oxo_board_point(&game->board, move);

  if (self->spanning)
    oxo_counters_add(&self->counters, at, -oxo_counters_weight(mark));
  else
    oxo_runs_remove(&self->runs, at, mark, self->joins[ply]);
  reopen_cell(self, move);
  oxo_board_set(&game->board, move, OXO_MARK_NONE);
  game_go_on(game, mark);
}

const OxoMove *oxo_line_game_legal(OxoGame *game, uint32_t *n_legal)
{
  LineGame *self = (LineGame *) game;

  if (!fouls_apply(game)) {
    *n_legal = game->turn == OXO_MARK_NONE ? 0 : self->n_open;
    return self->open;
  }

  *n_legal = 0;
  for (unsigned i = 0; i < self->n_open; i++)
    if (!oxo_line_game_is_foul(game, self->open[i]))
      self->fair[(*n_legal)++] = self->open[i];
  return self->fair;
}

void oxo_line_game_winning_line(const OxoGame *game, GArray *cells)
{
  const OxoBoard *board = &game->board;
  OxoMove last = game->moves[game->n_moves - 1];
  OxoMark mark = oxo_board_get(board, last);
  OxoPoint at = oxo_board_point(board, last);

  g_array_append_val(cells, last);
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
}
