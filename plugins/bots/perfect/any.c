/* The search for any rules. The host's game says what is legal and who has won; bitboards of the
 * lines order the moves and bound the attacker; a table is shared by a position's mirror images. */
#include "breaker.h"

#include <stdlib.h>

#define MAX_LINES (4 * MAX_CELLS)
#define MAX_SYMMETRIES 8
#define BREAKER_WIDTH 2
#define MIN_BREAKER_CELLS 8 /* with fewer empty, searching is quicker than proving */

typedef struct {
  uint64_t key;
  uint8_t wins_in;  /* plies that are known to be enough; 0 for none */
  uint8_t fails_in; /* plies that are known not to be */
} Entry;

typedef struct {
  Solver solver;
  OxoRules rules;
  int n_cells, n_lines, n_symmetries;
  Cells lines[MAX_LINES];
  uint64_t codes[2][MAX_CELLS][MAX_SYMMETRIES];
  Entry *table;
  unsigned bits;
  Breaker *breaker;

  const OxoHost *host;
  OxoGame *game;
  int attacker; /* 0 for X */
  OxoRandom *shuffler;
} Any;

typedef struct {
  Cells stones[2];
  uint64_t keys[MAX_SYMMETRIES];
  int mover, empty, depth;
} Position;

typedef struct {
  int n;
  OxoMove moves[MAX_CELLS];
  uint32_t promise[MAX_CELLS]; /* by cell */
} Moves;

static OxoMark mark_of(int side)
{
  return side == 0 ? OXO_MARK_X : OXO_MARK_O;
}

static Position after(const Any *any, const Position *at, OxoMove move)
{
  Position next = *at;

  next.stones[at->mover] |= cell_bit(move);
  for (int s = 0; s < MAX_SYMMETRIES; s++)
    next.keys[s] ^= any->codes[at->mover][move][s];
  next.mover = !at->mover;
  next.empty--;
  next.depth++;
  return next;
}

static uint64_t key_of(const Any *any, const Position *at)
{
  uint64_t key = at->keys[0];

  for (int s = 1; s < any->n_symmetries; s++)
    key = at->keys[s] < key ? at->keys[s] : key;
  return (key ^ (uint64_t) any->attacker) * UINT64_C(0x9e3779b97f4a7c15);
}

/* Lists the attacker's lines that can be finished in time, and weighs each cell by its lines. */
ALWAYS_INLINE void survey(const Any *any, const Position *at, int plies, Edges *edges,
                          uint32_t *promise)
{
  int turns = (plies + (at->mover == any->attacker)) / 2;

  edges->n = 0;
  for (int l = 0; l < any->n_lines; l++) {
    for (int side = 0; side < 2; side++) {
      Cells wanted = any->lines[l] & ~at->stones[side];
      int size = cells_count(wanted);

      if ((wanted & at->stones[!side]) != 0 || size > turns + (side != any->attacker))
        continue;
      if (side == any->attacker && edges->n++ < MAX_EDGES)
        edges->edges[edges->n - 1] = wanted;
      for (; wanted != 0; wanted &= wanted - 1)
        promise[cells_first(wanted)] += (side == any->attacker ? 3u : 2u) *
                                        (1 + (0x10000u >> (size < 16 ? size : 16))) *
                                        (size == 2 && side == at->mover ? 2 : 1);
    }
  }
}

/* The moves worth trying, best first. Returns true instead if the mover wins at once. */
static bool list_moves(const Any *any, const Position *at, Moves *moves)
{
  const OxoHost *host = any->host;
  bool misere = (any->rules.flags & OXO_RULE_MISERE) != 0;
  /* Under caro a five can be spoilt from afar, and under renju the block may be a foul. */
  bool must_block = !misere && (any->rules.flags & (OXO_RULE_CARO | OXO_RULE_RENJU)) == 0;
  OxoMove block = OXO_NO_MOVE;
  uint32_t n_legal;
  const OxoMove *legal = host->legal(any->game, &n_legal);

  moves->n = 0;
  for (uint32_t i = 0; i < n_legal; i++) {
    OxoMove move = legal[i];
    int place = moves->n;

    if (host->makes_line(any->game, move, mark_of(at->mover))) {
      if (misere)
        continue;
      moves->moves[0] = move;
      return true;
    }
    if (host->makes_line(any->game, move, mark_of(!at->mover)) && must_block)
      block = move;
    if (at->depth == 0 && any->shuffler != NULL)
      moves->promise[move] = oxo_random_below(any->shuffler, 1000);
    else if (misere)
      moves->promise[move] = ~moves->promise[move];
    for (moves->n++; place > 0 && moves->promise[moves->moves[place - 1]] < moves->promise[move];
         place--)
      moves->moves[place] = moves->moves[place - 1];
    moves->moves[place] = move;
  }
  if (block != OXO_NO_MOVE) {
    moves->moves[0] = block;
    moves->n = 1;
  }
  return false;
}

/* A deep search for a blocking strategy is worth its cost only near the root; and not at it,
 * since the breaker knows nothing of symmetry. */
static bool is_blocked(Any *any, const Position *at, const Edges *edges)
{
  if (any->rules.flags != 0 || at->mover != any->attacker || at->empty < MIN_BREAKER_CELLS ||
      edges->n > MAX_EDGES)
    return false;
  return breaker_holds(any->breaker, edges, at->depth == 1 || at->depth == 2 ? BREAKER_WIDTH : 0);
}

static bool wins_from(Any *any, const Position *at, int plies, OxoMove *move);

static bool try_moves(Any *any, const Position *at, int plies, Moves *moves, OxoMove *chosen)
{
  bool attacking = at->mover == any->attacker;
  const OxoHost *host = any->host;

  if (list_moves(any, at, moves)) {
    *chosen = moves->moves[0];
    return attacking;
  }
  for (int i = 0; i < moves->n && !any->solver.budget.spent; i++) {
    Position next = after(any, at, moves->moves[i]);
    bool won;

    host->play(any->game, moves->moves[i]);
    won = host->status(any->game) == OXO_STATUS_IN_PROGRESS &&
          wins_from(any, &next, plies - 1, &(OxoMove){0});
    host->undo(any->game);
    if (won == attacking) {
      *chosen = moves->moves[i];
      return attacking;
    }
  }
  return !attacking;
}

COUNTS_BITS static bool wins_from(Any *any, const Position *at, int plies, OxoMove *move)
{
  uint64_t key = key_of(any, at);
  Entry *entry = &any->table[key >> (64 - any->bits)];
  Moves moves = {0};
  Edges edges;
  bool won;

  plies = plies < at->empty ? plies : at->empty;
  if (plies == 0 || !budget_spend(&any->solver.budget))
    return false;
  if (at->depth > 0 && entry->key == key &&
      (plies <= entry->fails_in || (entry->wins_in != 0 && plies >= entry->wins_in)))
    return plies > entry->fails_in;

  survey(any, at, (any->rules.flags & OXO_RULE_MISERE) != 0 ? FOREVER : plies, &edges,
         moves.promise);
  won = (edges.n > 0 || at->depth == 0 || (any->rules.flags & OXO_RULE_MISERE) != 0) &&
        !is_blocked(any, at, &edges) && try_moves(any, at, plies, &moves, move);
  if (any->solver.budget.spent)
    return false;
  if (entry->key != key)
    *entry = (Entry){.key = key};
  *(won ? &entry->wins_in : &entry->fails_in) = (uint8_t) plies;
  return won;
}

static bool wins(Solver *solver, const OxoTurn *turn, OxoMark attacker, int plies, OxoMove *move)
{
  Any *any = (Any *) solver;
  Position at = {.empty = any->n_cells};

  any->host = turn->host;
  any->game = turn->scratch(turn);
  any->attacker = attacker == OXO_MARK_O;
  /* On a small board any order is quick enough, so equal moves get equal chances. */
  any->shuffler = any->n_cells <= 12 ? turn->random : NULL;
  for (uint32_t i = 0; i < turn->n_history; i++)
    at = after(any, &at, turn->history[i]);
  at.depth = 0;
  return wins_from(any, &at, plies, move);
}

static void find_lines(Any *any)
{
  static const int steps[][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
  int columns = (int) any->rules.columns, rows = (int) any->rules.rows, k = (int) any->rules.k;

  for (int cell = 0; cell < any->n_cells; cell++) {
    for (int d = 0; d < 4; d++) {
      int last_row = cell / columns + steps[d][0] * (k - 1),
          last_column = cell % columns + steps[d][1] * (k - 1);

      if (last_row >= rows || last_column < 0 || last_column >= columns)
        continue;
      for (int i = 0; i < k; i++)
        any->lines[any->n_lines] |= cell_bit(cell + i * (steps[d][0] * columns + steps[d][1]));
      any->n_lines++;
    }
  }
}

/* Symmetry s flips left to right with bit 0, top to bottom with bit 1, and transposes with bit 2.
 */
static void make_codes(Any *any)
{
  int columns = (int) any->rules.columns, rows = (int) any->rules.rows;

  any->n_symmetries = (any->rules.flags & OXO_RULE_GRAVITY) != 0 ? 2 : columns == rows ? 8 : 4;
  for (int cell = 0; cell < any->n_cells; cell++) {
    for (int s = 0; s < any->n_symmetries; s++) {
      int column = (s & 1) != 0 ? columns - 1 - cell % columns : cell % columns;
      int row = (s & 2) != 0 ? rows - 1 - cell / columns : cell / columns;
      OxoRandom random = {
          (uint64_t) ((s & 4) != 0 ? column * columns + row : row * columns + column)};

      any->codes[0][cell][s] = oxo_random_next(&random);
      any->codes[1][cell][s] = oxo_random_next(&random);
    }
  }
}

static void forget(Solver *solver)
{
  Any *any = (Any *) solver;

  table_wipe(any->table, sizeof(Entry) << any->bits);
  breaker_forget(any->breaker);
}

static void free_any(Solver *solver)
{
  Any *any = (Any *) solver;

  table_free(any->table, sizeof(Entry) << any->bits);
  breaker_free(any->breaker);
  free(any);
}

Solver *any_solver_new(const OxoRules *rules, unsigned bits)
{
  Any *any = calloc(1, sizeof *any);

  if (any == NULL)
    return NULL;
  any->solver = (Solver){wins, forget, free_any};
  any->rules = *rules;
  any->n_cells = (int) (rules->columns * rules->rows);
  any->bits = bits - 1 - 4;
  any->table = table_new(sizeof(Entry) << any->bits);
  any->breaker = breaker_new(&any->solver.budget, bits - 1);
  find_lines(any);
  make_codes(any);
  if (any->table != NULL && any->breaker != NULL)
    return &any->solver;
  free_any(&any->solver);
  return NULL;
}
