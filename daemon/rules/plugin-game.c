/* All that the plugin may change is in one block of memory:
 *
 *   its state | a fence | the cells | a fence
 *
 * So a position is copied with one memcpy(), and unless the plugin has an undo of its own, a copy
 * of the block before each move is what undoes it. A fence is a word of zeros. A plugin that strays
 * just past its cells or its state reads nothing strange there, and is caught when it writes
 * anything else.
 *
 * The rest of oxod indexes arrays by what a game tells it, so each of the plugin's answers is
 * checked here first. One that makes no sense aborts the game, and leaves it safe to read.
 *
 * The plugin's list of legal moves is the only judge of a move. It is asked for after each move,
 * since a game with none has ended; after an undo it is asked for only when it is needed. */
#include "rules/plugin-game.h"

#include "base/error.h"
#include "rules/edition.h"

#define FENCE_SIZE sizeof(uint64_t)
/* A list is read this many moves at a time, as vectors. Most lists are then one step long, and the
 * processor need not guess where they end: that was a quarter of the time of ultimate's playouts.
 */
#define CHUNK 16
#define FIRST_HISTORY_ROOM 16 /* positions */
#define LIST_SLACK 2          /* a list has room for this many times the cells */

typedef struct {
  OxoGame game;
  const OxoEdition *edition;
  const OxoGameCode *code; /* NULL if it is not loaded */
  unsigned n_cells;
  const char *fault; /* why it was last aborted; or NULL */
  bool was_withheld; /* its last move was so wrong that the plugin was not asked to make it */

  uint8_t *block;
  size_t block_size;
  uint8_t *history; /* the block as it was before each move */
  unsigned history_room;

  uint8_t *marks;         /* who made each move */
  unsigned n_alternating; /* how many of the first moves went X, O, X and so on */

  OxoMove *legal; /* followed by repeats of the first, to the end of a chunk */
  uint32_t n_legal;
  bool is_listed; /* those two are up to date */
} PluginGame;

OxoGame *oxo_plugin_game_new(const OxoRules *rules)
{
  PluginGame *self = g_new0(PluginGame, 1);
  size_t state_size;

  self->edition = oxo_edition_of(rules);
  self->code = self->edition->code;
  self->n_cells = oxo_rules_cells(rules);
  state_size = self->code != NULL ? self->code->shape.state_size : 0;
  self->block_size = state_size + FENCE_SIZE + self->n_cells + FENCE_SIZE;
  self->block = g_malloc(self->block_size);
  self->marks = g_malloc(self->edition->max_moves);
  self->legal = g_new(OxoMove, (size_t) LIST_SLACK * self->n_cells + CHUNK);
  oxo_board_init_on(&self->game.board, rules->columns, rules->rows,
                    self->block + state_size + FENCE_SIZE);
  return &self->game;
}

void oxo_plugin_game_clear(OxoGame *game)
{
  PluginGame *self = (PluginGame *) game;

  g_free(self->block);
  g_free(self->history);
  g_free(self->marks);
  g_free(self->legal);
}

/* A new one for each call, so that nothing which a plugin writes in it lasts. */
static OxoPosition position_of(const PluginGame *self)
{
  return (OxoPosition){.size = sizeof(OxoPosition),
                       .n_moves = self->game.n_moves,
                       .turn = self->game.turn,
                       .shape = &self->code->shape,
                       .options = self->code->options,
                       .cells = self->game.board.cells,
                       .state = self->block,
                       .winner = self->game.outcome.winner,
                       .reason = self->game.outcome.reason};
}

/* `fault` follows the game's name in a sentence. */
static G_GNUC_NO_INLINE void abort_game(PluginGame *self, const char *fault)
{
  uint8_t *cells = self->game.board.cells;

  for (unsigned i = 0; i < self->n_cells; i++)
    if (cells[i] > OXO_MARK_O)
      cells[i] = OXO_MARK_NONE;
  memset(cells - FENCE_SIZE, 0, FENCE_SIZE);
  memset(cells + self->n_cells, 0, FENCE_SIZE);
  self->fault = fault;
  game_end(&self->game, oxo_outcome_aborted());
}

/* Eight cells at a time: adding 1 to a byte takes it past 3 unless it is a mark, and one that would
 * carry is past 3 already. The last word reads into the fence. */
static bool cells_hold_marks(const uint8_t *cells, unsigned n_cells)
{
  const uint64_t ones = UINT64_C(0x0101010101010101);
  uint64_t word, seen = 0;

  for (size_t i = 0; i < n_cells; i += sizeof word) {
    memcpy(&word, cells + i, sizeof word);
    seen |= word | (word + ones);
  }
  return (seen & ~(3 * ones)) == 0;
}

/* For after the plugin has changed the block. False if that has aborted the game. */
static bool check_block(PluginGame *self)
{
  const uint8_t *cells = self->game.board.cells;
  uint64_t before, after;

  memcpy(&before, cells - sizeof before, sizeof before);
  memcpy(&after, cells + self->n_cells, sizeof after);
  if (before != 0 || after != 0)
    abort_game(self, "wrote outside its cells, or past its state_size");
  else if (!cells_hold_marks(cells, self->n_cells))
    abort_game(self, "put something that is no OxoMark in a cell");
  else
    return true;
  return false;
}

static bool has_empty_cell(const PluginGame *self)
{
  return memchr(self->game.board.cells, OXO_MARK_NONE, self->n_cells) != NULL;
}

static void list_empty_cells(PluginGame *self)
{
  const uint8_t *cells = self->game.board.cells;
  OxoMove *legal = self->legal;
  uint32_t n_legal = 0;

  /* Each cell is written and only the empty ones are kept, since a branch cannot be predicted. */
  for (unsigned i = 0; i < self->n_cells; i++) {
    legal[n_legal] = (OxoMove) i;
    n_legal += cells[i] == OXO_MARK_NONE;
  }
  self->n_legal = n_legal;
}

/* Pads the plugin's list of legal moves. Returns what is wrong with it; or NULL. */
static const char *take_in_list(PluginGame *self)
{
  OxoMove *legal = self->legal;
  OxoMove first, n_cells = (OxoMove) self->n_cells, off_board = 0;
  size_t n_legal = self->n_legal;

  if (n_legal > n_cells)
    return "gave more legal moves than it has cells, so it repeats some";
  if (n_legal == 0)
    return NULL;
  first = legal[0];
  for (size_t i = 0; i < CHUNK; i++)
    legal[n_legal + i] = first;
  for (size_t start = 0; start < n_legal; start += CHUNK) {
#pragma GCC unroll 1 /* or it is unrolled first, and then not made a vector */
    for (size_t i = 0; i < CHUNK; i++)
      off_board |= legal[start + i] >= n_cells;
  }
  return off_board != 0 ? "gave a legal move that is off the board" : NULL;
}

static bool is_in_list(const PluginGame *self, OxoMove move)
{
  OxoMove found = 0;

  for (size_t start = 0; start < self->n_legal; start += CHUNK) {
#pragma GCC unroll 1 /* or it is unrolled first, and then not made a vector */
    for (size_t i = 0; i < CHUNK; i++)
      found |= self->legal[start + i] == move;
  }
  return found != 0;
}

/* False if the answer has aborted the game. */
static bool ask_for_legal_moves(PluginGame *self)
{
  const OxoPosition position = position_of(self);
  const char *fault;

  oxo_call_guard_enter(self->code->suspect);
  self->n_legal = self->code->plugin->legal(&position, self->legal);
  oxo_call_guard_leave();
  fault = take_in_list(self);
  if (fault != NULL)
    abort_game(self, fault);
  return fault == NULL;
}

/* Brings the list up to date, in a position that is known to go on. */
static void list_legal_moves(PluginGame *self)
{
  if (self->is_listed)
    return;
  if (self->code->plugin->legal == NULL)
    list_empty_cells(self);
  else if (!ask_for_legal_moves(self))
    return;
  self->is_listed = true;
  if (self->n_legal == 0)
    abort_game(self, "gave no legal move in a position where it gave some before");
}

/* Draws a game that the plugin has not ended, if it cannot go on. */
static void draw_if_stuck(PluginGame *self)
{
  OxoGame *game = &self->game;
  bool can_move;

  if (self->code->plugin->legal == NULL) {
    can_move = has_empty_cell(self);
  } else {
    if (!ask_for_legal_moves(self))
      return;
    self->is_listed = true;
    can_move = self->n_legal > 0;
  }
  if (!can_move)
    game_end(game,
             oxo_outcome_draw(has_empty_cell(self) ? OXO_REASON_NO_MOVES : OXO_REASON_BOARD_FULL));
  else if (game->n_moves == self->edition->max_moves)
    game_end(game, oxo_outcome_draw(OXO_REASON_MOVE_LIMIT));
}

void oxo_plugin_game_reset(OxoGame *game)
{
  PluginGame *self = (PluginGame *) game;

  memset(self->block, 0, self->block_size);
  self->was_withheld = false;
  self->n_alternating = 0;
  self->is_listed = false;
  if (self->code == NULL) {
    abort_game(self, "is not loaded");
    return;
  }
  if (self->code->plugin->start != NULL) {
    OxoPosition position = position_of(self);

    oxo_call_guard_enter(self->code->suspect);
    self->code->plugin->start(&position);
    oxo_call_guard_leave();
  }
  if (check_block(self))
    draw_if_stuck(self);
}

static void make_history_room(PluginGame *self, unsigned n_positions)
{
  if (n_positions <= self->history_room)
    return;
  self->history_room = MIN(MAX(2 * n_positions, FIRST_HISTORY_ROOM), self->edition->max_moves);
  self->history = g_realloc_n(self->history, self->history_room, self->block_size);
}

void oxo_plugin_game_copy(OxoGame *to, const OxoGame *from)
{
  PluginGame *self = (PluginGame *) to;
  const PluginGame *model = (const PluginGame *) from;

  if (model->fault != NULL)
    self->fault = model->fault;
  self->was_withheld = model->was_withheld;
  self->is_listed = false;
  self->n_alternating = model->n_alternating;
  memcpy(self->block, model->block, self->block_size);
  memcpy(self->marks, model->marks, from->n_moves);
  if (from->n_moves > 0 && self->code->plugin->undo == NULL) {
    make_history_room(self, from->n_moves);
    memcpy(self->history, model->history, from->n_moves * self->block_size);
  }
}

const uint8_t *oxo_plugin_game_marks(const OxoGame *game)
{
  const PluginGame *self = (const PluginGame *) game;

  return self->n_alternating < game->n_moves ? self->marks : NULL;
}

/* The plugin is told the number of moves, so that may matter too. */
uint64_t oxo_plugin_game_hash(const OxoGame *game)
{
  const PluginGame *self = (const PluginGame *) game;

  return hash_bytes(oxo_seed_derive(game->n_moves, game->turn), self->block, self->block_size);
}

bool oxo_plugin_game_check_always_sound(const OxoGame *game, GError **error)
{
  const PluginGame *self = (const PluginGame *) game;

  if (self->fault != NULL)
    return OXO_THROW(error, BAD_GAME, "The game plugin '%s' %s", self->edition->name, self->fault);
  return true;
}

bool oxo_plugin_game_allows(OxoGame *game, OxoMove move)
{
  PluginGame *self = (PluginGame *) game;

  if (self->code->plugin->legal == NULL)
    return is_empty(game, move);
  list_legal_moves(self);
  return game->turn != OXO_MARK_NONE && is_in_list(self, move);
}

/* Writes down a move that is about to be made, with what will undo it. */
static void note_move(PluginGame *self, OxoMove move)
{
  OxoGame *game = &self->game;
  unsigned ply = game->n_moves;

  if (self->code->plugin->undo == NULL) {
    make_history_room(self, ply + 1);
    memcpy(self->history + ply * self->block_size, self->block, self->block_size);
  }
  if (self->n_alternating == ply && game->turn == mark_by_parity(ply))
    self->n_alternating++;
  self->marks[ply] = (uint8_t) game->turn;
  self->is_listed = false;
  game->moves[ply] = move;
  game->n_moves++;
}

static bool is_proper_ending(OxoMark winner, OxoReason reason)
{
  bool is_win = winner == OXO_MARK_X || winner == OXO_MARK_O;

  if (!is_win && winner != OXO_MARK_NONE)
    return false;
  if (reason == OXO_REASON_LINE)
    return is_win;
  if (reason == OXO_REASON_BOARD_FULL || reason == OXO_REASON_MOVE_LIMIT)
    return !is_win;
  return reason == OXO_REASON_COUNT || reason == OXO_REASON_NO_MOVES;
}

static void end_as_told(PluginGame *self, const OxoPosition *position)
{
  if (position->reason == OXO_REASON_NONE)
    abort_game(self, "returned neither X, O nor oxo_end() from play()");
  else if (!is_proper_ending(position->winner, position->reason))
    abort_game(self,
               "gave oxo_end() a winner and a reason that do not go together: see <oxo/rules.h>");
  else if (position->winner == OXO_MARK_NONE)
    game_end(&self->game, oxo_outcome_draw(position->reason));
  else
    game_end(&self->game, oxo_outcome_loss(oxo_opponent(position->winner), position->reason));
}

bool oxo_plugin_game_play(OxoGame *game, OxoMove move)
{
  PluginGame *self = (PluginGame *) game;
  OxoPosition position = position_of(self);
  OxoMark next;

  if (!oxo_plugin_game_allows(game, move))
    return false;
  note_move(self, move);
  if (!is_empty(game, move) && !self->code->shape.moves_on_marks) {
    self->was_withheld = true;
    abort_game(self, "gave a legal move on a cell that is taken, and does not say moves_on_marks");
    return true;
  }
  oxo_call_guard_enter(self->code->suspect);
  next = self->code->plugin->play(&position, move);
  oxo_call_guard_leave();

  if (!check_block(self))
    return true;
  if (next != OXO_MARK_X && next != OXO_MARK_O) {
    end_as_told(self, &position);
  } else if (position.reason != OXO_REASON_NONE) {
    abort_game(self, "called oxo_end(), and did not return its result from play()");
  } else {
    game->turn = next;
    draw_if_stuck(self);
  }
  return true;
}

void oxo_plugin_game_undo(OxoGame *game)
{
  PluginGame *self = (PluginGame *) game;
  unsigned ply = --game->n_moves;
  bool was_withheld = self->was_withheld;
  OxoPosition position;

  self->was_withheld = false;
  game_go_on(game, self->marks[ply]);
  self->n_alternating = MIN(self->n_alternating, ply);
  self->is_listed = false;
  if (was_withheld)
    return;
  if (self->code->plugin->undo == NULL) {
    memcpy(self->block, self->history + ply * self->block_size, self->block_size);
    return;
  }
  position = position_of(self);
  oxo_call_guard_enter(self->code->suspect);
  self->code->plugin->undo(&position, game->moves[ply]);
  oxo_call_guard_leave();
  check_block(self);
}

const OxoMove *oxo_plugin_game_legal(OxoGame *game, uint32_t *n_legal)
{
  PluginGame *self = (PluginGame *) game;

  if (game->turn != OXO_MARK_NONE)
    list_legal_moves(self);
  *n_legal = game->turn != OXO_MARK_NONE ? self->n_legal : 0;
  return self->legal;
}

/* These cells are only for show, so what is wrong with them is just left out. */
void oxo_plugin_game_winning_line(const OxoGame *game, GArray *cells)
{
  const PluginGame *self = (const PluginGame *) game;
  const OxoPosition position = position_of(self);
  g_autofree OxoMove *told = g_new(OxoMove, (size_t) LIST_SLACK * self->n_cells);
  g_autofree bool *is_listed = g_new0(bool, self->n_cells);
  uint32_t n_told;

  if (self->code->plugin->winning_cells == NULL)
    return;
  oxo_call_guard_enter(self->code->suspect);
  n_told = self->code->plugin->winning_cells(&position, game->moves[game->n_moves - 1], told);
  oxo_call_guard_leave();
  for (uint32_t i = 0; i < MIN(n_told, LIST_SLACK * self->n_cells); i++) {
    if (told[i] < self->n_cells && !is_listed[told[i]]) {
      is_listed[told[i]] = true;
      g_array_append_val(cells, told[i]);
    }
  }
}
