/* Every question is put as "can this side force a win within so many plies?". A position's value
 * is two such answers, and a yes or a no lets far more be cut away than a score would. */
#pragma once

#include <oxo/strategy.h>

#define MAX_CELLS 128
#define FOREVER 255 /* plies */

__extension__ typedef unsigned __int128 Cells; /* a bit for each */

/* Counting bits is most of the work, and the first x86-64 processors had no instruction for it. */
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

ALWAYS_INLINE int cells_first(Cells cells)
{
  return (uint64_t) cells != 0 ? __builtin_ctzll((uint64_t) cells)
                               : 64 + __builtin_ctzll((uint64_t) (cells >> 64));
}

ALWAYS_INLINE Cells cell_bit(int cell)
{
  return (Cells) 1 << cell;
}

/* Once it is spent, every answer is void, and none may be remembered. */
typedef struct {
  const OxoHost *host;
  uint64_t nodes, max_nodes;
  int64_t deadline;
  bool spent;
} Budget;

ALWAYS_INLINE bool budget_spend(Budget *budget)
{
  budget->spent |= ++budget->nodes > budget->max_nodes ||
                   (budget->nodes % 128 == 0 && budget->host->now() > budget->deadline);
  return !budget->spent;
}

typedef struct Solver Solver;
struct Solver {
  /* `*move` is set if the side to move gets its way: to a win, or to what stops the other's. */
  bool (*wins)(Solver *solver, const OxoTurn *turn, OxoMark attacker, int plies, OxoMove *move);
  void (*forget)(Solver *solver);
  void (*free)(Solver *solver);
  Budget budget;
};

/* Each keeps a table of 2^`bits` bytes, and returns NULL if there is no room for it. */
Solver *any_solver_new(const OxoRules *rules, unsigned bits);
Solver *drop_solver_new(const OxoRules *rules, unsigned bits);

/* Whether the second, which is far quicker, takes these rules. */
bool drop_solver_takes(const OxoRules *rules);

/* Zeroed memory for a table, in huge pages if the kernel has them; or NULL. */
void *table_new(size_t size);
void table_wipe(void *table, size_t size);
void table_free(void *table, size_t size);
