/* The solver for a plugin's game. It knows nothing of the rules: it plays and undoes moves on the
 * host's game, and asks whose turn it is after each.
 *
 * So it has no threats to cut the search short with, and relies on two things. A move that ends the
 * game is looked for before any is searched. And a table remembers what is known of each position,
 * by the host's hash: within how many plies the attacker wins, within how many it does not, and the
 * move that decided it. */
#include "solver.h"
#include "table.h"

#include <stdlib.h>
#include <string.h>

#define NEVER UINT16_MAX /* as a number of plies */

typedef enum {
  WON,
  NOT_YET,  /* not within the plies that were allowed; more might do */
  NOT_EVER, /* however many were allowed */
} Verdict;

/* All zeros claims nothing. */
typedef struct {
  uint64_t key;
  uint16_t won_within; /* or 0 */
  uint16_t not_within;
  OxoMove move;
} Entry;

typedef struct {
  Solver solver;
  const OxoHost *host;
  Entry *table;
  size_t table_size;           /* in bytes */
  OxoMove (*lists)[MAX_CELLS]; /* the moves at each depth */

  /* The question in hand. */
  OxoGame *game;
  OxoMark attacker;
} Hosted;

/* A position that is being searched. */
typedef struct {
  OxoMove *moves; /* those that are still to be searched */
  uint32_t n_moves;
  bool attacking;
  Verdict verdict; /* so far */
  OxoMove decider; /* with which the side to move gets its way; or OXO_NO_MOVE */
} Frame;

static Verdict search(Hosted *self, int depth, int plies, OxoMove *decider);

/* Takes in what one move leads to. */
static void weigh(Frame *frame, OxoMove move, Verdict verdict)
{
  bool decides = frame->attacking == (verdict == WON);

  if (decides)
    frame->decider = move;
  if (decides || verdict == NOT_YET)
    frame->verdict = verdict;
}

/* Weighs the moves that end the game, and leaves the others in the frame. */
static void weigh_endings(Hosted *self, Frame *frame)
{
  const OxoHost *host = self->host;
  uint32_t n_left = 0;

  for (uint32_t i = 0; i < frame->n_moves && frame->decider == OXO_NO_MOVE; i++) {
    OxoMove move = frame->moves[i];

    if (!host->play(self->game, move))
      continue;
    if (host->status(self->game) == OXO_STATUS_IN_PROGRESS)
      frame->moves[n_left++] = move;
    else
      weigh(frame, move, host->winner(self->game) == self->attacker ? WON : NOT_EVER);
    host->undo(self->game);
  }
  frame->n_moves = n_left;
}

static void put_first(Frame *frame, OxoMove move)
{
  for (uint32_t i = 1; i < frame->n_moves; i++) {
    if (frame->moves[i] == move) {
      frame->moves[i] = frame->moves[0];
      frame->moves[0] = move;
    }
  }
}

static void weigh_others(Hosted *self, Frame *frame, int depth, int plies)
{
  for (uint32_t i = 0; i < frame->n_moves && frame->decider == OXO_NO_MOVE; i++) {
    Verdict verdict = NOT_YET;
    OxoMove unused;

    if (plies > 1 && self->host->play(self->game, frame->moves[i])) {
      verdict = search(self, depth + 1, plies - 1, &unused);
      self->host->undo(self->game);
    }
    weigh(frame, frame->moves[i], verdict);
  }
}

static void remember(Entry *entry, uint64_t key, const Frame *frame, int plies)
{
  if (entry->key != key)
    *entry = (Entry){.key = key};
  if (frame->verdict == WON)
    entry->won_within = (uint16_t) plies;
  else
    entry->not_within = frame->verdict == NOT_EVER ? NEVER : (uint16_t) plies;
  if (frame->decider != OXO_NO_MOVE)
    entry->move = frame->decider;
}

/* The game must not be over. The first position is always searched, since its move is wanted. */
static Verdict search(Hosted *self, int depth, int plies, OxoMove *decider)
{
  const OxoHost *host = self->host;
  uint64_t key = host->hash(self->game) ^ (self->attacker * HASH_MULTIPLIER);
  Entry *entry = &self->table[key % (self->table_size / sizeof(Entry))];
  const Entry known = entry->key == key ? *entry : (Entry){.move = OXO_NO_MOVE};
  Frame frame = {.moves = self->lists[depth],
                 .attacking = host->turn(self->game) == self->attacker,
                 .decider = OXO_NO_MOVE};
  const OxoMove *legal;

  if (depth > 0 && known.won_within != 0 && known.won_within <= plies)
    return WON;
  if (depth > 0 && known.not_within >= plies)
    return known.not_within == NEVER ? NOT_EVER : NOT_YET;
  if (!budget_spend(&self->solver.budget))
    return NOT_YET;

  legal = host->legal(self->game, &frame.n_moves);
  memcpy(frame.moves, legal, frame.n_moves * sizeof *legal);
  frame.verdict = frame.attacking ? NOT_EVER : WON; /* unless some move says otherwise */
  weigh_endings(self, &frame);
  put_first(&frame, known.move);
  weigh_others(self, &frame, depth, plies);

  if (!self->solver.budget.spent)
    remember(entry, key, &frame, plies);
  *decider = frame.decider;
  return frame.verdict;
}

static bool wins(Solver *solver, const OxoTurn *turn, OxoMark attacker, int plies, OxoMove *move)
{
  Hosted *self = (Hosted *) solver;
  OxoMove decider = OXO_NO_MOVE;
  Verdict verdict;

  self->game = turn->scratch(turn);
  self->attacker = attacker;
  verdict = search(self, 0, plies, &decider);
  if (decider != OXO_NO_MOVE && !solver->budget.spent)
    *move = decider;
  return verdict == WON;
}

static void forget(Solver *solver)
{
  Hosted *self = (Hosted *) solver;

  table_wipe(self->table, self->table_size);
}

static void free_hosted(Solver *solver)
{
  Hosted *self = (Hosted *) solver;

  table_free(self->table, self->table_size);
  free(self->lists);
  free(self);
}

Solver *hosted_solver_new(const OxoSetup *setup, unsigned size_bits)
{
  Hosted *self = calloc(1, sizeof *self);

  if (self == NULL)
    return NULL;
  self->solver = (Solver){.wins = wins, .forget = forget, .free = free_hosted};
  self->host = setup->host;
  self->table_size = (size_t) 1 << size_bits;
  self->table = table_new(self->table_size);
  self->lists = calloc(setup->max_moves, sizeof *self->lists);
  if (self->table == NULL || self->lists == NULL) {
    free_hosted(&self->solver);
    return NULL;
  }
  return &self->solver;
}
