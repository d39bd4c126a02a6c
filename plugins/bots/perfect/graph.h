/* The edges of breaker.c as a hypergraph, and what can be proved about them without a search.
 *
 * Cells and edges are both numbered from 0 to 63, so that a set of either is one word. That is
 * twice as quick as Cells, and larger problems are out of reach anyway. All of this is inlined into
 * the breaker's search; see COUNTS_BITS.
 *
 * Both proofs rest on pairs. If two cells are set aside as a pair, the defender can answer either
 * with the other, so the attacker never gets both, and never completes an edge that has both. */
#pragma once

#include "solver.h"

#define WORD 64
#define NO_CELL (-1)

#define COVER_WEIGHT 8 /* an edge that a pair covers is worth this many that it only uses up */

typedef uint64_t Bits;

typedef struct {
  int n;
  Bits edges[WORD]; /* the cells of each */
} Family;

typedef struct {
  Bits alive;         /* the edges that are still to be blocked */
  Bits cells;         /* the cells of those edges */
  Bits through[WORD]; /* by cell: the edges that it is on, alive or not */
  const Bits *edges;  /* by edge: its cells */
} Graph;

ALWAYS_INLINE int bits_count(Bits set)
{
  return __builtin_popcountll(set);
}

/* The lowest member of a set that is not empty. */
ALWAYS_INLINE int bits_first(Bits set)
{
  return __builtin_ctzll(set);
}

ALWAYS_INLINE Bits bit(int index)
{
  return UINT64_C(1) << index;
}

/* The graph borrows `family`. */
ALWAYS_INLINE void graph_init(Graph *graph, const Family *family)
{
  graph->edges = family->edges;
  graph->alive = 0;
  graph->cells = 0;
  for (int e = 0; e < family->n; e++)
    graph->cells |= family->edges[e];
  for (Bits left = graph->cells; left != 0; left &= left - 1)
    graph->through[bits_first(left)] = 0;
  for (int e = 0; e < family->n; e++) {
    graph->alive |= bit(e);
    for (Bits left = family->edges[e]; left != 0; left &= left - 1)
      graph->through[bits_first(left)] |= bit(e);
  }
}

/* Drops each edge that contains another, since a stone that blocks the smaller blocks both. Of two
 * equal edges, one stays. */
ALWAYS_INLINE void graph_drop_supersets(Graph *graph)
{
  for (Bits each = graph->alive; each != 0; each &= each - 1) {
    int e = bits_first(each);
    bool is_alive = (graph->alive >> e & 1) != 0;
    Bits supersets = is_alive ? graph->alive & ~bit(e) : 0;

    for (Bits left = graph->edges[e]; left != 0 && supersets != 0; left &= left - 1)
      supersets &= graph->through[bits_first(left)];
    graph->alive &= ~supersets;
  }
}

/* Twins are two cells that lie on the very same live edges. As a pair they block all of those and
 * take nothing from any other, so the edges are dropped, which may make more twins. Cells that are
 * left on no live edge are dropped too. Returns the cells that were paired. */
ALWAYS_INLINE Bits graph_pair_twins(Graph *graph)
{
  Bits paired = 0, alive_before = 0;

  while (graph->alive != alive_before) {
    alive_before = graph->alive;
    for (Bits left = graph->cells; left != 0; left &= left - 1) {
      int cell = bits_first(left);
      Bits its_edges = graph->through[cell] & graph->alive;
      Bits later_cells = left & (left - 1);

      if (its_edges == 0) {
        graph->cells &= ~bit(cell);
        continue;
      }
      /* A twin is on all of the cell's edges, so it is enough to look along the first. */
      for (Bits others = graph->edges[bits_first(its_edges)] & later_cells; others != 0;
           others &= others - 1) {
        if ((graph->through[bits_first(others)] & graph->alive) == its_edges) {
          paired |= bit(cell) | (others & -others);
          graph->alive &= ~its_edges;
          break;
        }
      }
    }
  }
  return paired;
}

/* The next two choose by rank. A rank is a number in base WORD, whose top digits are a measure and
 * whose low digits say what was measured, so that keeping the best needs no branch. */

/* Of the edges in `bare`, the one with the fewest cells that are not `used`. Returns those cells,
 * or 0 if they are too few for a pair. */
ALWAYS_INLINE Bits graph_tightest_edge(const Graph *graph, Bits bare, Bits used)
{
  int least = WORD * (WORD + 1); /* above any rank */

  for (Bits each = bare; each != 0; each &= each - 1) {
    int e = bits_first(each);
    int rank = bits_count(graph->edges[e] & ~used) * WORD + e;

    least = rank < least ? rank : least;
  }
  if (least / WORD < 2)
    return 0;
  return graph->edges[least % WORD] & ~used;
}

/* Of `cells`, the two that are together on most of the edges in `bare`, and apart on fewest. */
ALWAYS_INLINE void graph_best_pair(const Graph *graph, Bits cells, Bits bare, int pair[2])
{
  int best = 0;

  for (Bits firsts = cells; firsts != 0; firsts &= firsts - 1) {
    for (Bits seconds = firsts & (firsts - 1); seconds != 0; seconds &= seconds - 1) {
      int a = bits_first(firsts), b = bits_first(seconds);
      Bits on_a = graph->through[a] & bare, on_b = graph->through[b] & bare;
      int merit = WORD + COVER_WEIGHT * bits_count(on_a & on_b) - bits_count(on_a ^ on_b);
      int rank = (merit * WORD + a) * WORD + b;

      best = rank > best ? rank : best;
    }
  }
  pair[0] = best / WORD % WORD;
  pair[1] = best % WORD;
}

/* Looks for pairs that share no cell, such that every live edge contains one. It is greedy, and may
 * miss them. If it finds them, it sets `*paired` to their cells. */
ALWAYS_INLINE bool graph_pair_all(const Graph *graph, Bits *paired)
{
  Bits bare = graph->alive; /* the edges that contain no pair yet */
  Bits used = 0;

  while (bare != 0) {
    Bits cells = graph_tightest_edge(graph, bare, used);
    int pair[2];

    if (cells == 0)
      return false;
    graph_best_pair(graph, cells, bare, pair);
    used |= bit(pair[0]) | bit(pair[1]);
    bare &= ~(graph->through[pair[0]] & graph->through[pair[1]]);
  }
  *paired = used;
  return true;
}
