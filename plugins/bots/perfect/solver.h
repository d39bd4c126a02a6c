/* What the solvers have in common.
 *
 * Every question is put as "can this side force a win within so many plies?". The side that is
 * asked about is the attacker, whether or not it is to move, and the other is the defender, for
 * whom a draw is as good as a win. A position's value is two such answers, one for each side.
 * A yes or a no lets far more be cut away than a score would.
 *
 * Sets are bits in a word. These idioms recur in the solvers:
 *
 *   set & (set - 1)   the set without its lowest member; a loop that repeats it visits them all
 *   set & -set        the lowest member alone */
#pragma once

#include <oxo/strategy.h>

#define MAX_CELLS 128
#define FOREVER 255 /* more plies than any line game has */

/* 2^64 divided by the golden ratio. A product with it has well mixed high bits. */
#define HASH_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

#define NODES_PER_CLOCK_READING 128

/* A set of cells: the bit of a cell is its OxoMove. */
__extension__ typedef unsigned __int128 Cells;

/* Counting bits is most of the work, and the first x86-64 processors had no instruction for it.
 * A function marked COUNTS_BITS is compiled for each kind of processor, and the loader picks one.
 * Only what is inlined into it shares the gain, which is why its helpers are ALWAYS_INLINE. */
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 && !defined(__clang__) &&          \
    !defined(__SANITIZE_THREAD__)
#define COUNTS_BITS __attribute__((target_clones("arch=x86-64-v3", "popcnt", "default")))
#else
#define COUNTS_BITS
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

ALWAYS_INLINE int cells_count(Cells cells)
{
  return __builtin_popcountll((uint64_t) cells) + __builtin_popcountll((uint64_t) (cells >> 64));
}

/* The lowest cell of a set that is not empty. */
ALWAYS_INLINE int cells_first(Cells cells)
{
  return (uint64_t) cells != 0 ? __builtin_ctzll((uint64_t) cells)
                               : 64 + __builtin_ctzll((uint64_t) (cells >> 64));
}

ALWAYS_INLINE Cells cell_bit(int cell)
{
  return (Cells) 1 << cell;
}

/* The work that one move may take. Once it is spent, every answer is void, and none may be
 * remembered. */
typedef struct {
  const OxoHost *host;
  uint64_t nodes, max_nodes;
  int64_t deadline; /* on the host's clock */
  bool spent;
} Budget;

/* Counts one node. Returns false if the budget is spent. */
ALWAYS_INLINE bool budget_spend(Budget *budget)
{
  budget->nodes++;
  if (budget->nodes > budget->max_nodes)
    budget->spent = true;
  else if (budget->nodes % NODES_PER_CLOCK_READING == 0)
    budget->spent |= budget->host->now() > budget->deadline;
  return !budget->spent;
}

/* The first member of each solver's own struct. */
typedef struct Solver Solver;
struct Solver {
  /* Whether `attacker` can force a win within `plies`. If the side to move gets its way, `*move`
   * is set to a move that wins, or to one that stops the other side's win. */
  bool (*wins)(Solver *solver, const OxoTurn *turn, OxoMark attacker, int plies, OxoMove *move);
  /* Empties its tables. */
  void (*forget)(Solver *solver);
  void (*free)(Solver *solver);
  Budget budget; /* set by the caller before it asks anything */
};

/* Each keeps up to 2^`size_bits` bytes of tables, and returns NULL if there is no room for them. */
Solver *any_solver_new(const OxoRules *rules, unsigned size_bits);
Solver *drop_solver_new(const OxoRules *rules, unsigned size_bits);
Solver *hosted_solver_new(const OxoSetup *setup, unsigned size_bits);

/* Whether the drop solver, which is far quicker, takes these rules. */
bool drop_solver_takes(const OxoRules *rules);
