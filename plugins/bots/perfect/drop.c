/* The solver for plain gravity, as in connect four, on a board that fits in one word.
 *
 * The cell at some height in some column is bit column * (rows + 1) + height. So a shift by 1 goes
 * up, by rows + 1 to the right, and by rows or rows + 2 along a diagonal. Each column has a spare
 * bit on top that never holds a stone, so no line wraps into the next column. It also takes the
 * carry when the bottom row is added to the stones, which leaves each column's lowest free bit.
 *
 * A position's score is the number of cells still empty before the winning move, with best play.
 * It is positive if the mover wins, negative if it loses, and 0 for a draw; so a quicker win scores
 * more, and a score means the same at any depth. The search asks only whether a position reaches a
 * given score. It does if some move leaves the other side short of 1 - score.
 *
 * The search plays only safe moves, after which the other side cannot win at once. So below the
 * root the mover never has a win at once, and no position has a finished line. A mover with no safe
 * move loses in two plies.
 *
 * Think of each column as split into pairs of cells, from its top down. If every column has an even
 * number of free cells, the side that is not to move can always answer in the same column. It then
 * gets the upper cell of every free pair, and the mover the lower. That settles many positions
 * without a search, and in the rest it says which threats are likely to count. */
#include "drop-table.h"
#include "table.h"

#include <stdlib.h>

#define MAX_COLUMNS 16
#define MIN_K 3
#define MAX_K 8
#define CONNECT4_ROWS 6
#define CONNECT4_K 4

#define MIN_REMEMBERED 6 /* empty cells; with fewer, a search is quicker than a cache miss */

/* What goes into a move's promise. A threat is an empty cell that would complete a line. */
#define THREAT_BONUS 2          /* for each */
#define STACKED_THREATS_BONUS 3 /* for one on top of another, which cannot both be blocked */
#define WASTED_THREAT_PENALTY 5 /* for playing under one, so that it is blocked for nothing */

typedef struct {
  Solver solver;
  int columns, rows, k;
  uint64_t bottom;                    /* the lowest cell of each column */
  uint64_t all;                       /* every cell, without the spare bits */
  uint64_t lower_cells;               /* the lower cell of each pair */
  uint64_t column_masks[MAX_COLUMNS]; /* from the centre outwards */
  DropTable table;
} Drop;

/* From the view of the side to move. */
typedef struct {
  uint64_t mine, taken;         /* its stones, and those of both sides */
  uint64_t my_wins, their_wins; /* winning_cells() of each side */
  int empty;                    /* how many cells are */
} Position;

typedef struct {
  uint64_t move; /* one bit */
  uint64_t wins; /* the mover's winning_cells() after it */
  int promise;   /* the highest is tried first */
} Choice;

bool drop_solver_takes(const OxoRules *rules)
{
  bool fits = (rules->rows + 1) * rules->columns <= 64 && rules->columns <= MAX_COLUMNS;
  uint32_t longest_shift = (rules->k - 1) * (rules->rows + 2);

  return rules->flags == OXO_RULE_GRAVITY && fits && rules->k >= MIN_K && rules->k <= MAX_K &&
         longest_shift < 64;
}

/* The bits that would complete a line of these stones. They may be taken, or off the board. */
ALWAYS_INLINE uint64_t winning_cells(uint64_t stones, int rows, int k)
{
  uint64_t cells = ~UINT64_C(0);

  /* A column can be completed only on top. */
#pragma GCC unroll 8
  for (int i = 1; i < k; i++)
    cells &= stones << i;
#pragma GCC unroll 3
  for (int step = rows; step <= rows + 2; step++) {
    /* At [i], the bits that have i stones in a row just before them, and just after them. */
    uint64_t before[MAX_K] = {~UINT64_C(0)}, after[MAX_K] = {~UINT64_C(0)};

#pragma GCC unroll 8
    for (int i = 1; i < k; i++) {
      before[i] = before[i - 1] & (stones << (i * step));
      after[i] = after[i - 1] & (stones >> (i * step));
    }
#pragma GCC unroll 8
    for (int i = 0; i < k; i++)
      cells |= before[i] & after[k - 1 - i];
  }
  return cells;
}

ALWAYS_INLINE bool has_line(uint64_t stones, int rows, int k)
{
  return (winning_cells(stones, rows, k) & stones) != 0;
}

ALWAYS_INLINE uint64_t playable_cells(const Drop *drop, const Position *at)
{
  return (at->taken + drop->bottom) & drop->all;
}

/* The mover's stones, with one more bit on top of each column: that is the whole position. */
ALWAYS_INLINE uint64_t key_of(const Drop *drop, const Position *at)
{
  return at->mine + at->taken + drop->bottom;
}

ALWAYS_INLINE Position after(const Position *at, const Choice *choice)
{
  return (Position){.mine = at->mine ^ at->taken,
                    .taken = at->taken | choice->move,
                    .my_wins = at->their_wins,
                    .their_wins = choice->wins,
                    .empty = at->empty - 1};
}

/* The moves after which the other side cannot win at once. */
ALWAYS_INLINE uint64_t safe_moves(const Drop *drop, const Position *at)
{
  uint64_t playable = playable_cells(drop, at);
  uint64_t forced = playable & at->their_wins;
  uint64_t under_their_wins = (at->their_wins & drop->all) >> 1;

  if ((forced & (forced - 1)) != 0) /* there are two to block */
    return 0;
  return (forced != 0 ? forced : playable) & ~under_their_wins;
}

/* Whether the mover can be held below `score` by always answering in the same column. */
ALWAYS_INLINE bool is_held(const Drop *drop, const Position *at, int score, int rows, int k)
{
  /* The full board that this would lead to. */
  uint64_t mine = at->mine | (drop->all & ~at->taken & drop->lower_cells);
  uint64_t theirs = drop->all & ~mine;

  if ((playable_cells(drop, at) & ~drop->lower_cells) != 0 || score < 0)
    return false;
  if (has_line(mine, rows, k))
    return false;
  return score > 0 || has_line(theirs, rows, k);
}

ALWAYS_INLINE int promise_of(const Drop *drop, const Position *at, const Choice *choice)
{
  /* A threat just above one of the other side's comes too late. */
  uint64_t threats =
      choice->wins & drop->all & ~(at->taken | choice->move) & ~(at->their_wins << 1);
  /* The cells that fall to the mover if the columns are filled in pairs. */
  uint64_t my_share = at->empty % 2 == 0 ? drop->lower_cells : ~drop->lower_cells;
  int promise = THREAT_BONUS * __builtin_popcountll(threats) +
                STACKED_THREATS_BONUS * ((threats & (threats >> 1)) != 0) +
                __builtin_popcountll(threats & my_share);

  if (((choice->move << 1) & at->my_wins & drop->all) != 0)
    promise -= WASTED_THREAT_PENALTY;
  return promise;
}

/* Fills `choices` with `moves`, by promise and then from the centre outwards. Returns how many. */
ALWAYS_INLINE int order(const Drop *drop, const Position *at, uint64_t moves, Choice *choices,
                        int rows, int k)
{
  int n = 0;

  for (const uint64_t *column = drop->column_masks; moves != 0; column++) {
    Choice choice = {.move = moves & *column};
    Position next = after(at, &choice); /* only for its key */
    int place = n;

    if (choice.move == 0)
      continue;
    moves &= ~*column;
    __builtin_prefetch(drop_table_bucket(&drop->table, key_of(drop, &next)));
    choice.wins = winning_cells(at->mine | choice.move, rows, k);
    choice.promise = promise_of(drop, at, &choice);
    for (; place > 0 && choices[place - 1].promise < choice.promise; place--)
      choices[place] = choices[place - 1];
    choices[place] = choice;
    n++;
  }
  return n;
}

/* Whether some choice is known to reach `score` without a search: it leaves the other side no safe
 * move, or the table has a low enough bound for what it leaves. */
ALWAYS_INLINE bool has_known_choice(const Drop *drop, const Position *at, const Choice *choices,
                                    int n, int score)
{
  bool is_worth_looking_up = n > 1 && at->empty > 2 * MIN_REMEMBERED;

  for (int i = 0; i < n; i++) {
    Position next = after(at, &choices[i]);

    if (safe_moves(drop, &next) == 0)
      return true;
    if (is_worth_looking_up) {
      uint64_t key = key_of(drop, &next);
      const Entry *entry = drop_table_entry(&drop->table, key);

      if (entry->key == key && entry->upper <= -score)
        return true;
    }
  }
  return false;
}

typedef bool (*Search)(Drop *drop, const Position *at, int score);

/* Whether the mover, who cannot win at once, scores at least `score`. `again` is the function
 * that this is inlined into. */
ALWAYS_INLINE bool reaches(Drop *drop, const Position *at, int score, int rows, int k, Search again)
{
  Budget *budget = &drop->solver.budget;
  uint64_t moves = safe_moves(drop, at);
  uint64_t nodes_before = budget->nodes;
  Choice choices[MAX_COLUMNS];
  bool reached;
  int n;

  if (at->empty == 0)
    return score <= 0;
  if (moves == 0)
    return score <= 1 - at->empty;
  /* At best the mover wins on the third ply, and at worst it loses on the fourth. */
  if (score > (at->empty > 2 ? at->empty - 2 : 0))
    return false;
  if (score <= (at->empty > 3 ? 3 - at->empty : 0))
    return true;
  if (is_held(drop, at, score, rows, k))
    return false;
  if (!budget_spend(budget))
    return false;
  if (at->empty >= MIN_REMEMBERED) {
    uint64_t key = key_of(drop, at);
    const Entry *entry = drop_table_entry(&drop->table, key);

    if (entry->key == key && (entry->lower >= score || entry->upper < score))
      return entry->lower >= score;
  }

  n = order(drop, at, moves, choices, rows, k);
  reached = has_known_choice(drop, at, choices, n, score);
  for (int i = 0; i < n && !reached; i++) {
    Position next = after(at, &choices[i]);

    reached = !again(drop, &next, 1 - score);
  }
  if (at->empty >= MIN_REMEMBERED && !budget->spent)
    drop_table_store(&drop->table, key_of(drop, at), score, reached, budget->nodes - nodes_before);
  return reached;
}

/* With its sizes as constants, the compiler turns the loops above into a few shifts. */
COUNTS_BITS static bool reaches_in_connect4(Drop *drop, const Position *at, int score)
{
  return reaches(drop, at, score, CONNECT4_ROWS, CONNECT4_K, reaches_in_connect4);
}

COUNTS_BITS static bool reaches_anywhere(Drop *drop, const Position *at, int score)
{
  return reaches(drop, at, score, drop->rows, drop->k, reaches_anywhere);
}

/* The lowest of these bits, as the host numbers its cell. */
static OxoMove move_of(const Drop *drop, uint64_t bits)
{
  int index = __builtin_ctzll(bits);
  int column = index / (drop->rows + 1), height = index % (drop->rows + 1);

  return (OxoMove) ((drop->rows - 1 - height) * drop->columns + column);
}

static Position read_position(const Drop *drop, const OxoTurn *turn)
{
  Position at = {.empty = drop->columns * drop->rows - (int) turn->n_history};

  for (uint64_t left = drop->all; left != 0; left &= left - 1) {
    uint64_t cell = left & -left;
    uint8_t mark = turn->cells[move_of(drop, cell)];

    at.taken |= mark != OXO_MARK_NONE ? cell : 0;
    at.mine |= mark == turn->mark ? cell : 0;
  }
  at.my_wins = winning_cells(at.mine, drop->rows, drop->k);
  at.their_wins = winning_cells(at.mine ^ at.taken, drop->rows, drop->k);
  return at;
}

static bool wins(Solver *solver, const OxoTurn *turn, OxoMark attacker, int plies, OxoMove *move)
{
  Drop *drop = (Drop *) solver;
  bool is_connect4 = drop->rows == CONNECT4_ROWS && drop->k == CONNECT4_K;
  Search search = is_connect4 ? reaches_in_connect4 : reaches_anywhere;
  Position at = read_position(drop, turn);
  uint64_t wins_at_once = playable_cells(drop, &at) & at.my_wins;
  bool attacking = attacker == turn->mark;
  /* The score of the slowest win that comes in time. */
  int slowest_win = plies < at.empty ? at.empty - plies + 1 : 1;
  /* The mover gets its way if it leaves the other side short of this. */
  int their_goal = attacking ? 1 - slowest_win : slowest_win;
  Choice choices[MAX_COLUMNS];
  int n;

  if (wins_at_once != 0) {
    *move = move_of(drop, wins_at_once);
    return attacking;
  }
  n = order(drop, &at, safe_moves(drop, &at), choices, drop->rows, drop->k);
  for (int i = 0; i < n; i++) {
    Position next = after(&at, &choices[i]);

    if (!search(drop, &next, their_goal)) {
      *move = move_of(drop, choices[i].move);
      return attacking;
    }
  }
  return !attacking;
}

static void forget(Solver *solver)
{
  Drop *drop = (Drop *) solver;

  table_wipe(drop->table.buckets, drop_table_size(&drop->table));
}

static void free_drop(Solver *solver)
{
  Drop *drop = (Drop *) solver;

  table_free(drop->table.buckets, drop_table_size(&drop->table));
  free(drop);
}

static void make_masks(Drop *drop)
{
  for (int i = 0; i < drop->columns; i++) {
    int from_centre = i % 2 == 0 ? i / 2 : -(i + 1) / 2; /* 0, -1, 1, -2, 2... */
    int column = drop->columns / 2 + from_centre;
    uint64_t foot = UINT64_C(1) << (column * (drop->rows + 1));

    drop->column_masks[i] = (foot << drop->rows) - foot;
    drop->bottom |= foot;
    drop->all |= drop->column_masks[i];
    for (int height = drop->rows - 2; height >= 0; height -= 2)
      drop->lower_cells |= foot << height;
  }
}

Solver *drop_solver_new(const OxoRules *rules, unsigned size_bits)
{
  Drop *drop = malloc(sizeof *drop);

  assert(drop_solver_takes(rules));

  if (drop == NULL)
    return NULL;
  *drop = (Drop){.solver = {.wins = wins, .forget = forget, .free = free_drop},
                 .columns = (int) rules->columns,
                 .rows = (int) rules->rows,
                 .k = (int) rules->k,
                 .table = {.index_bits = size_bits - BUCKET_SIZE_BITS}};
  make_masks(drop);
  drop->table.buckets = table_new(drop_table_size(&drop->table));
  if (drop->table.buckets == NULL) {
    free(drop);
    return NULL;
  }
  return &drop->solver;
}
