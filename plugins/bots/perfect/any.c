/* The solver for any rules: a depth-first search for a forced win. The attacker needs one move that
 * wins, and the defender one move that does not lose, so a node ends at the first such move.
 *
 * The position is held twice. The host's game says what is legal and what makes a line, so the
 * rules are not repeated here. A Position has the same stones as bits, from which each node lists
 * the attacker's edges: the empty cells of each line that the defender has not entered, and that
 * the attacker has enough moves left to fill. Whatever else the rules ask, a win needs such a line,
 * so a node without edges fails at once. Under plain rules it also fails if breaker.c proves that
 * all the edges can be blocked. Under misère the attacker wins by the other side's line, so neither
 * applies. The same pass over the lines gives each cell a promise, which only orders the moves.
 *
 * A win within some plies is a win within more, and a failure is a failure within fewer. So the
 * table keeps two bounds for a position and an attacker, and they serve every later question. The
 * key is the least of the hashes of the position's mirror images, which therefore share an entry.
 * An entry has no move, so the root is always searched. Keys have 64 bits, and are trusted. */
#include "breaker.h"
#include "geometry.h"
#include "table.h"

#include <assert.h>
#include <stdlib.h>

#define BREAKER_WIDTH 2
#define MIN_BREAKER_CELLS 8 /* with fewer empty, searching is quicker than proving */

/* On a small board any order is quick enough, so equal moves get equal chances at the root. */
#define MAX_SHUFFLED_CELLS 12
#define SHUFFLE_RANGE 1000

/* A line's share in the promise of its cells halves with each cell that it lacks, up to this. */
#define MAX_WEIGHED_SIZE 16
#define ATTACKER_WEIGHT 3u
#define DEFENDER_WEIGHT 2u

#define ENTRY_SIZE_BITS 4

typedef struct {
  uint64_t key;
  uint8_t wins_in;  /* plies that are known to be enough; 0 for none */
  uint8_t fails_in; /* plies that are known not to be */
} Entry;

static_assert(sizeof(Entry) == 1 << ENTRY_SIZE_BITS, "the table's size counts on this");

typedef struct {
  Solver solver;
  OxoRules rules;
  Geometry geometry;
  Entry *table;
  unsigned index_bits; /* the table has 2^this entries */
  Breaker *breaker;

  /* The question in hand. */
  const OxoHost *host;
  OxoGame *game;       /* follows the search */
  int attacker;        /* a side: 0 for X, 1 for O */
  OxoRandom *shuffler; /* orders the root's moves; or NULL */
} Any;

typedef struct {
  Cells stones[2];               /* by side */
  uint64_t keys[MAX_SYMMETRIES]; /* the hash of each mirror image */
  int mover;                     /* the side to move */
  int empty;                     /* how many cells are */
  int depth;                     /* plies from the root */
} Position;

typedef struct {
  int n;
  OxoMove moves[MAX_CELLS];
  uint32_t promise[MAX_CELLS]; /* by cell; the highest is tried first */
} Moves;

static OxoMark mark_of(int side)
{
  return side == 0 ? OXO_MARK_X : OXO_MARK_O;
}

static bool is_misere(const Any *any)
{
  return (any->rules.flags & OXO_RULE_MISERE) != 0;
}

static Position after(const Any *any, const Position *at, OxoMove move)
{
  Position next = *at;

  next.stones[at->mover] |= cell_bit(move);
  for (int s = 0; s < MAX_SYMMETRIES; s++)
    next.keys[s] ^= any->geometry.codes[at->mover][move][s];
  next.mover = !at->mover;
  next.empty--;
  next.depth++;
  return next;
}

/* The high bits index the table. In the least of several hashes they tend to 0, so it is mixed. */
static uint64_t key_of(const Any *any, const Position *at)
{
  uint64_t key = at->keys[0];

  for (int s = 1; s < any->geometry.n_symmetries; s++)
    key = at->keys[s] < key ? at->keys[s] : key;
  return (key ^ (uint64_t) any->attacker) * HASH_MULTIPLIER;
}

/* What a line that lacks `size` of `side`'s stones adds to the promise of each of those cells. */
ALWAYS_INLINE uint32_t line_weight(const Any *any, const Position *at, int side, int size)
{
  int halvings = size < MAX_WEIGHED_SIZE ? size : MAX_WEIGHED_SIZE;
  uint32_t weight = 1 + (1u << MAX_WEIGHED_SIZE >> halvings);
  bool makes_threat = size == 2 && side == at->mover;

  weight *= side == any->attacker ? ATTACKER_WEIGHT : DEFENDER_WEIGHT;
  return makes_threat ? 2 * weight : weight;
}

/* Lists the attacker's lines that can be finished in `plies`, and weighs each cell by the lines of
 * both sides. `edges->n` counts on past MAX_EDGES. */
ALWAYS_INLINE void survey(const Any *any, const Position *at, int plies, Edges *edges,
                          uint32_t *promise)
{
  int attacker_moves = (plies + (at->mover == any->attacker)) / 2;

  edges->n = 0;
  for (int l = 0; l < any->geometry.n_lines; l++) {
    for (int side = 0; side < 2; side++) {
      Cells wanted = any->geometry.lines[l] & ~at->stones[side];
      int size = cells_count(wanted);
      /* A defender's line that is one move too long still makes threats in time. */
      int max_size = attacker_moves + (side != any->attacker);

      if ((wanted & at->stones[!side]) != 0 || size > max_size)
        continue;
      if (side == any->attacker) {
        if (edges->n < MAX_EDGES)
          edges->edges[edges->n] = wanted;
        edges->n++;
      }
      for (; wanted != 0; wanted &= wanted - 1)
        promise[cells_first(wanted)] += line_weight(any, at, side, size);
    }
  }
}

/* Puts the move after all that promise as much. */
ALWAYS_INLINE void insert_move(Moves *moves, OxoMove move)
{
  int place = moves->n++;

  for (; place > 0 && moves->promise[moves->moves[place - 1]] < moves->promise[move]; place--)
    moves->moves[place] = moves->moves[place - 1];
  moves->moves[place] = move;
}

/* Lists the moves worth trying, best first; none of them makes a line. If the mover can win at
 * once, returns that move instead, and else OXO_NO_MOVE. */
static OxoMove list_moves(const Any *any, const Position *at, Moves *moves)
{
  const OxoHost *host = any->host;
  bool misere = is_misere(any);
  /* Under caro a five can be spoilt from afar, and under renju the block may be a foul. */
  bool must_block = !misere && (any->rules.flags & (OXO_RULE_CARO | OXO_RULE_RENJU)) == 0;
  OxoMove block = OXO_NO_MOVE;
  uint32_t n_legal;
  const OxoMove *legal = host->legal(any->game, &n_legal);

  moves->n = 0;
  for (uint32_t i = 0; i < n_legal; i++) {
    OxoMove move = legal[i];

    if (host->makes_line(any->game, move, mark_of(at->mover))) {
      if (misere)
        continue;
      return move;
    }
    if (host->makes_line(any->game, move, mark_of(!at->mover)) && must_block)
      block = move;
    if (at->depth == 0 && any->shuffler != NULL)
      moves->promise[move] = oxo_random_below(any->shuffler, SHUFFLE_RANGE);
    else if (misere)
      moves->promise[move] = UINT32_MAX - moves->promise[move]; /* keep off the lines */
    insert_move(moves, move);
  }
  if (block != OXO_NO_MOVE) {
    moves->moves[0] = block;
    moves->n = 1;
  }
  return OXO_NO_MOVE;
}

/* Whether the breaker proves that the attacker can finish none of its edges. */
static bool prove_blocked(Any *any, const Position *at, const Edges *edges)
{
  /* A deep search for a blocking strategy is worth its cost only near the root; and not at it,
   * since the breaker knows nothing of symmetry. */
  int width = at->depth == 1 || at->depth == 2 ? BREAKER_WIDTH : 0;

  if (any->rules.flags != 0 || at->mover != any->attacker || at->empty < MIN_BREAKER_CELLS ||
      edges->n > MAX_EDGES)
    return false;
  return breaker_holds(any->breaker, edges, width);
}

static bool wins_from(Any *any, const Position *at, int plies, OxoMove *move);

/* Whether the attacker wins. `*chosen` is set if the mover gets its way. Under misère a mover with
 * no move to try must make a line, and so does not get it. */
static bool try_moves(Any *any, const Position *at, int plies, Moves *moves, OxoMove *chosen)
{
  bool attacking = at->mover == any->attacker;
  const OxoHost *host = any->host;
  OxoMove winning_move = list_moves(any, at, moves);

  if (winning_move != OXO_NO_MOVE) {
    *chosen = winning_move;
    return attacking;
  }
  for (int i = 0; i < moves->n && !any->solver.budget.spent; i++) {
    Position next = after(any, at, moves->moves[i]);
    OxoMove reply;
    bool won = false; /* a game that ends without a line is drawn */

    host->play(any->game, moves->moves[i]);
    if (host->status(any->game) == OXO_STATUS_IN_PROGRESS)
      won = wins_from(any, &next, plies - 1, &reply);
    host->undo(any->game);
    if (won == attacking) {
      *chosen = moves->moves[i];
      return attacking;
    }
  }
  return !attacking;
}

/* As wins_from(), for a position that the table does not settle. */
ALWAYS_INLINE bool search(Any *any, const Position *at, int plies, OxoMove *move)
{
  Moves moves = {0};
  Edges edges;

  survey(any, at, is_misere(any) ? FOREVER : plies, &edges, moves.promise);
  /* The root goes on without edges, since the caller wants the defender's move. */
  if (edges.n == 0 && at->depth > 0 && !is_misere(any))
    return false;
  if (prove_blocked(any, at, &edges))
    return false;
  return try_moves(any, at, plies, &moves, move);
}

COUNTS_BITS static bool wins_from(Any *any, const Position *at, int plies, OxoMove *move)
{
  uint64_t key = key_of(any, at);
  Entry *entry = &any->table[key >> (64 - any->index_bits)];
  bool won;

  plies = plies < at->empty ? plies : at->empty;
  if (plies == 0)
    return false;
  if (!budget_spend(&any->solver.budget))
    return false;
  if (at->depth > 0 && entry->key == key) {
    if (plies <= entry->fails_in)
      return false;
    if (entry->wins_in != 0 && plies >= entry->wins_in)
      return true;
  }

  won = search(any, at, plies, move);
  if (any->solver.budget.spent)
    return false;
  if (entry->key != key)
    *entry = (Entry){.key = key};
  if (won)
    entry->wins_in = (uint8_t) plies;
  else
    entry->fails_in = (uint8_t) plies;
  return won;
}

static bool wins(Solver *solver, const OxoTurn *turn, OxoMark attacker, int plies, OxoMove *move)
{
  Any *any = (Any *) solver;
  Position at = {.empty = any->geometry.n_cells};

  assert(plies > 0 && plies <= FOREVER);

  any->host = turn->host;
  any->game = turn->scratch(turn);
  any->attacker = attacker == OXO_MARK_O;
  any->shuffler = any->geometry.n_cells <= MAX_SHUFFLED_CELLS ? turn->random : NULL;
  for (uint32_t i = 0; i < turn->n_history; i++)
    at = after(any, &at, turn->history[i]);
  at.depth = 0;
  return wins_from(any, &at, plies, move);
}

static size_t table_size(const Any *any)
{
  return sizeof(Entry) << any->index_bits;
}

static void forget(Solver *solver)
{
  Any *any = (Any *) solver;

  table_wipe(any->table, table_size(any));
  breaker_forget(any->breaker);
}

static void free_any(Solver *solver)
{
  Any *any = (Any *) solver;

  table_free(any->table, table_size(any));
  breaker_free(any->breaker);
  free(any);
}

Solver *any_solver_new(const OxoRules *rules, unsigned size_bits)
{
  unsigned half_size_bits = size_bits - 1; /* the breaker gets the other half */
  Any *any = calloc(1, sizeof *any);

  if (any == NULL)
    return NULL;
  any->solver = (Solver){.wins = wins, .forget = forget, .free = free_any};
  any->rules = *rules;
  geometry_init(&any->geometry, rules);
  any->index_bits = half_size_bits - ENTRY_SIZE_BITS;
  any->table = table_new(table_size(any));
  any->breaker = breaker_new(&any->solver.budget, half_size_bits);
  if (any->table == NULL || any->breaker == NULL) {
    free_any(&any->solver);
    return NULL;
  }
  return &any->solver;
}
