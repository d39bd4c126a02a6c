/* Gravity, on a board that fits 64 bits with a spare row: bit column * (rows + 1) + height.
 * It is a null-window search over the moves that do not lose at once. A score is the number of
 * cells still empty before the winning move; it is negative for a loss, and 0 for a draw. */
#include "solver.h"

#include <stdlib.h>

#define MAX_COLUMNS 16
#define MIN_REMEMBERED 6 /* empty cells; with fewer, a search is quicker than a cache miss */
#define NO_BOUND 100

typedef struct {
  uint64_t key;
  int8_t lower, upper;
  uint8_t work; /* the logarithm of the nodes that it saves */
} __attribute__((packed, aligned(4))) Entry;

typedef struct {
  Entry entries[5];
} __attribute__((aligned(64))) Bucket;

typedef struct {
  Solver solver;
  int columns, rows, k;
  uint64_t bottom, all;
  uint64_t lower_cells; /* of the pairs into which each column falls, from its top down */
  uint64_t column_masks[MAX_COLUMNS]; /* from the centre outwards */
  Bucket *table;
  unsigned bits;
} Drop;

bool drop_solver_takes(const OxoRules *rules)
{
  return rules->flags == OXO_RULE_GRAVITY && (rules->rows + 1) * rules->columns <= 64 &&
         rules->columns <= MAX_COLUMNS && rules->k >= 3 && rules->k <= 8 &&
         (rules->k - 1) * (rules->rows + 2) < 64;
}

/* The cells, empty or not, that would complete a line. The spare row stops any from wrapping. */
ALWAYS_INLINE uint64_t winning_cells(uint64_t stones, int rows, int k)
{
  uint64_t cells = ~UINT64_C(0);

#pragma GCC unroll 8
  for (int i = 1; i < k; i++)
    cells &= stones << i;
#pragma GCC unroll 3
  for (int step = rows; step <= rows + 2; step++) {
    uint64_t before[8] = {~UINT64_C(0)}, after[8] = {~UINT64_C(0)};

#pragma GCC unroll 8
    for (int i = 1; i < k; i++) {
      before[i] = before[i - 1] & stones << i * step;
      after[i] = after[i - 1] & stones >> i * step;
    }
#pragma GCC unroll 8
    for (int i = 0; i < k; i++)
      cells |= before[i] & after[k - 1 - i];
  }
  return cells;
}

ALWAYS_INLINE Bucket *bucket_of(const Drop *drop, uint64_t key)
{
  return &drop->table[key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - drop->bits)];
}

/* Its entry; else the one that is least worth keeping. */
ALWAYS_INLINE Entry *entry_of(const Drop *drop, uint64_t key)
{
  Entry *entries = bucket_of(drop, key)->entries, *least = entries;

  for (Entry *entry = entries; entry < entries + 5; entry++) {
    if (entry->key == key)
      return entry;
    least = entry->work < least->work ? entry : least;
  }
  return least;
}

static void remember(Drop *drop, uint64_t key, int score, bool reached, uint64_t nodes)
{
  Entry *entry = entry_of(drop, key);
  uint8_t work = (uint8_t) (64 - __builtin_clzll(nodes + 1));

  if (entry->key != key)
    *entry = (Entry){key, -NO_BOUND, NO_BOUND, 0};
  entry->work = entry->work > work ? entry->work : work;
  if (reached)
    entry->lower = (int8_t) score;
  else
    entry->upper = (int8_t) (score - 1);
}

typedef struct {
  uint64_t mine, taken;
  uint64_t my_wins, their_wins; /* winning_cells() of each side */
  int empty;
} Position;

typedef struct {
  uint64_t move, wins;
  int promise;
} Choice;

/* Whether the mover can be held below `score` by always answering in the same column. */
ALWAYS_INLINE bool is_held(const Drop *drop, const Position *at, uint64_t playable, int score,
                           int rows, int k)
{
  uint64_t free_cells = drop->all & ~at->taken;
  uint64_t mine = at->mine | (free_cells & drop->lower_cells);
  uint64_t theirs = drop->all & ~mine;

  return (playable & ~drop->lower_cells) == 0 && score >= 0 &&
         (winning_cells(mine, rows, k) & mine) == 0 &&
         (score > 0 || (winning_cells(theirs, rows, k) & theirs) != 0);
}

/* Moves that make most threats come first, and then the central ones. */
ALWAYS_INLINE int order(const Drop *drop, const Position *at, uint64_t moves, Choice *choices,
                        int rows, int k)
{
  int n = 0;

  for (const uint64_t *column = drop->column_masks; moves != 0; moves &= ~*column++) {
    Choice choice = {.move = moves & *column};
    uint64_t open;
    int i;

    if (choice.move == 0)
      continue;
    __builtin_prefetch(
        bucket_of(drop, (at->mine ^ at->taken) + (at->taken | choice.move) + drop->bottom));
    choice.wins = winning_cells(at->mine | choice.move, rows, k);
    open = choice.wins & drop->all & ~(at->taken | choice.move) & ~(at->their_wins << 1);
    choice.promise =
        2 * __builtin_popcountll(open) + 3 * ((open & open >> 1) != 0) +
        __builtin_popcountll(open & (at->empty % 2 == 0 ? drop->lower_cells : ~drop->lower_cells));
    if ((choice.move << 1 & at->my_wins & drop->all) != 0) /* it lets the other block for nothing */
      choice.promise -= 5;
    for (i = n++; i > 0 && choices[i - 1].promise < choice.promise; i--)
      choices[i] = choices[i - 1];
    choices[i] = choice;
  }
  return n;
}

ALWAYS_INLINE Position after(const Position *at, const Choice *choice)
{
  return (Position){at->mine ^ at->taken, at->taken | choice->move, at->their_wins, choice->wins,
                    at->empty - 1};
}

/* The moves after which the other side cannot win at once. */
ALWAYS_INLINE uint64_t safe_moves(const Drop *drop, const Position *at)
{
  uint64_t playable = (at->taken + drop->bottom) & drop->all, forced = playable & at->their_wins;

  if ((forced & (forced - 1)) != 0)
    return 0;
  return (forced != 0 ? forced : playable) & ~((at->their_wins & drop->all) >> 1);
}

typedef bool (*Search)(Drop *drop, const Position *at, int score);

/* Whether the mover, who cannot win at once, scores at least `score`. */
ALWAYS_INLINE bool reaches(Drop *drop, const Position *at, int score, int rows, int k, Search again)
{
  uint64_t moves = safe_moves(drop, at), key = at->mine + at->taken + drop->bottom,
           began = drop->solver.budget.nodes;
  Choice choices[MAX_COLUMNS];
  const Entry *entry;
  bool reached = false;
  int n;

  if (at->empty == 0 || moves == 0)
    return score <= (at->empty == 0 ? 0 : 1 - at->empty);
  if (score > (at->empty > 2 ? at->empty - 2 : 0))
    return false;
  if (score <= (at->empty > 3 ? 3 - at->empty : 0))
    return true;
  if (is_held(drop, at, (at->taken + drop->bottom) & drop->all, score, rows, k) ||
      !budget_spend(&drop->solver.budget))
    return false;
  if (at->empty >= MIN_REMEMBERED && (entry = entry_of(drop, key))->key == key &&
      (entry->lower >= score || entry->upper < score))
    return entry->lower >= score;

  n = order(drop, at, moves, choices, rows, k);
  for (int i = 0; i < n && !reached; i++) {
    Position next = after(at, &choices[i]);

    key = next.mine + next.taken + drop->bottom;
    reached = safe_moves(drop, &next) == 0 ||
              (n > 1 && at->empty > 2 * MIN_REMEMBERED &&
               (entry = entry_of(drop, key))->key == key && entry->upper <= -score);
  }
  for (int i = 0; i < n && !reached; i++) {
    Position next = after(at, &choices[i]);

    reached = !again(drop, &next, 1 - score);
  }
  if (at->empty >= MIN_REMEMBERED && !drop->solver.budget.spent)
    remember(drop, at->mine + at->taken + drop->bottom, score, reached,
             drop->solver.budget.nodes - began);
  return reached;
}

/* With its sizes as constants, the compiler turns the loops above into a few shifts. */
COUNTS_BITS static bool reaches_in_connect4(Drop *drop, const Position *at, int score)
{
  return reaches(drop, at, score, 6, 4, reaches_in_connect4);
}

COUNTS_BITS static bool reaches_anywhere(Drop *drop, const Position *at, int score)
{
  return reaches(drop, at, score, drop->rows, drop->k, reaches_anywhere);
}

static OxoMove move_of(const Drop *drop, uint64_t bit)
{
  int index = __builtin_ctzll(bit);

  return (OxoMove) ((drop->rows - 1 - index % (drop->rows + 1)) * drop->columns +
                    index / (drop->rows + 1));
}

static Position read_position(const Drop *drop, const OxoTurn *turn)
{
  Position at = {.empty = drop->columns * drop->rows - (int) turn->n_history};

  for (uint64_t left = drop->all; left != 0; left &= left - 1) {
    uint8_t mark = turn->cells[move_of(drop, left)];

    at.taken |= mark != OXO_MARK_NONE ? left & -left : 0;
    at.mine |= mark == turn->mark ? left & -left : 0;
  }
  at.my_wins = winning_cells(at.mine, drop->rows, drop->k);
  at.their_wins = winning_cells(at.mine ^ at.taken, drop->rows, drop->k);
  return at;
}

static bool wins(Solver *solver, const OxoTurn *turn, OxoMark attacker, int plies, OxoMove *move)
{
  Drop *drop = (Drop *) solver;
  Search search = drop->rows == 6 && drop->k == 4 ? reaches_in_connect4 : reaches_anywhere;
  Position at = read_position(drop, turn);
  uint64_t at_once = (at.taken + drop->bottom) & drop->all & at.my_wins;
  int least = plies < at.empty ? at.empty - plies + 1 : 1;
  bool mine = attacker == turn->mark;
  Choice choices[MAX_COLUMNS];
  int n;

  if (at_once != 0) {
    *move = move_of(drop, at_once);
    return mine;
  }
  n = order(drop, &at, safe_moves(drop, &at), choices, drop->rows, drop->k);
  for (int i = 0; i < n; i++) {
    Position next = after(&at, &choices[i]);

    if (!search(drop, &next, mine ? 1 - least : least)) {
      *move = move_of(drop, choices[i].move);
      return mine;
    }
  }
  return !mine;
}

static void forget(Solver *solver)
{
  Drop *drop = (Drop *) solver;

  table_wipe(drop->table, sizeof(Bucket) << drop->bits);
}

static void free_drop(Solver *solver)
{
  Drop *drop = (Drop *) solver;

  table_free(drop->table, sizeof(Bucket) << drop->bits);
  free(drop);
}

Solver *drop_solver_new(const OxoRules *rules, unsigned bits)
{
  Drop *drop = malloc(sizeof *drop);

  if (drop == NULL)
    return NULL;
  *drop = (Drop){{wins, forget, free_drop},
                 (int) rules->columns,
                 (int) rules->rows,
                 (int) rules->k,
                 .table = table_new((size_t) 1 << bits),
                 .bits = bits - 6};
  for (int i = 0; i < drop->columns; i++) {
    int column = drop->columns / 2 + (i % 2 == 0 ? i / 2 : -(i + 1) / 2);
    uint64_t foot = UINT64_C(1) << column * (drop->rows + 1);

    drop->bottom |= foot;
    drop->all |= drop->column_masks[i] = (foot << drop->rows) - foot;
    for (int height = drop->rows - 2; height >= 0; height -= 2)
      drop->lower_cells |= foot << height;
  }
  if (drop->table != NULL)
    return &drop->solver;
  free(drop);
  return NULL;
}
