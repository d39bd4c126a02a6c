/* A proof comes with its zone: it stands even if the attacker is given every cell outside that.
 * So one answer to one move also answers all the moves outside its zone. */
#include "breaker.h"

#include <stdlib.h>

#define MAX_SIZE 20 /* a longer edge weighs as much as one of this size */
#define HALF (1u << (MAX_SIZE - 1))

/* It works in single words, which is twice as quick, and larger problems are out of reach anyway.
 */
#define WORD 64
typedef uint64_t Bits;

#define count(bits) __builtin_popcountll(bits)
#define first(bits) __builtin_ctzll(bits)
#define bit(index) (UINT64_C(1) << (index))

typedef struct {
  int n;
  Bits edges[WORD];
} Family;

typedef struct {
  Bits zone;
  uint64_t key;
  int width; /* 0 if it holds; else the widest search that failed */
} Entry;

struct Breaker {
  Budget *budget;
  Entry *table;
  unsigned bits;
  int width;
};

/* Edges, with each cell's edges as bits. */
typedef struct {
  Bits alive, cells;
  Bits through[WORD];
  const Bits *edges;
} Graph;

ALWAYS_INLINE uint32_t weight_of(Bits edge)
{
  int size = count(edge);

  return size < MAX_SIZE ? 1u << (MAX_SIZE - size) : 1;
}

ALWAYS_INLINE void index_edges(Graph *graph, const Family *edges)
{
  graph->edges = edges->edges;
  graph->alive = graph->cells = 0;
  for (int e = 0; e < edges->n; e++)
    graph->cells |= edges->edges[e];
  for (Bits left = graph->cells; left != 0; left &= left - 1)
    graph->through[first(left)] = 0;
  for (int e = 0; e < edges->n; e++) {
    graph->alive |= bit(e);
    for (Bits left = edges->edges[e]; left != 0; left &= left - 1)
      graph->through[first(left)] |= bit(e);
  }
}

/* Drops each edge that holds another, and pairs off cells that lie on the very same edges.
 * Returns the cells that were paired. */
ALWAYS_INLINE Bits reduce(Graph *graph)
{
  Bits paired = 0;

  for (Bits each = graph->alive; each != 0; each &= each - 1) {
    int e = first(each);
    Bits holders = (graph->alive >> e & 1) != 0 ? graph->alive & ~bit(e) : 0;

    for (Bits left = graph->edges[e]; left != 0 && holders != 0; left &= left - 1)
      holders &= graph->through[first(left)];
    graph->alive &= ~holders;
  }
  for (Bits before = 0; before != graph->alive;) {
    before = graph->alive;
    for (Bits left = graph->cells; left != 0; left &= left - 1) {
      int a = first(left);
      Bits mine = graph->through[a] & graph->alive;

      if (mine == 0)
        graph->cells &= ~bit(a);
      for (Bits others = mine != 0 ? graph->edges[first(mine)] & (left & (left - 1)) : 0;
           others != 0; others &= others - 1) {
        if ((graph->through[first(others)] & graph->alive) == mine) {
          paired |= bit(a) | (others & -others);
          graph->alive &= ~mine;
          break;
        }
      }
    }
  }
  return paired;
}

/* Gives the tightest edge the pair that covers most edges and robs fewest, until all have one.
 * A rank packs a measure with what it measures, so that choosing needs no branch. */
ALWAYS_INLINE bool pair_up(const Graph *graph, Bits *zone)
{
  Bits bare = graph->alive, used = 0;

  while (bare != 0) {
    Bits tightest;
    int least = WORD * (WORD + 1), best = 0;

    for (Bits each = bare; each != 0; each &= each - 1) {
      int rank = count(graph->edges[first(each)] & ~used) * WORD + first(each);

      least = rank < least ? rank : least;
    }
    if (least / WORD < 2)
      return false;
    tightest = graph->edges[least % WORD] & ~used;
    for (Bits as = tightest; as != 0; as &= as - 1) {
      for (Bits bs = as & (as - 1); bs != 0; bs &= bs - 1) {
        Bits a = graph->through[first(as)] & bare, b = graph->through[first(bs)] & bare;
        int rank = ((WORD + 8 * count(a & b) - count(a ^ b)) * WORD + first(as)) * WORD + first(bs);

        best = rank > best ? rank : best;
      }
    }
    used |= bit(best % WORD) | bit(best / WORD % WORD);
    bare &= ~(graph->through[best % WORD] & graph->through[best / WORD % WORD]);
  }
  *zone = used;
  return true;
}

/* The cell whose edges weigh most, once the attacker has `taken`. */
ALWAYS_INLINE int heaviest(const Graph *graph, const uint32_t *weights, Bits among, int taken)
{
  uint32_t most = 0;
  int best = first(among);

  for (; among != 0; among &= among - 1) {
    int cell = first(among);
    uint32_t weight = weights[cell];

    for (Bits each = taken >= 0 ? graph->through[cell] & graph->through[taken] & graph->alive : 0;
         each != 0; each &= each - 1)
      weight +=
          weight_of(graph->edges[first(each)]) * (count(graph->edges[first(each)]) == 2 ? 100 : 1);
    if (weight > most) {
      most = weight;
      best = cell;
    }
  }
  return best;
}

static bool holds(Breaker *breaker, const Family *edges, Bits *zone);

ALWAYS_INLINE bool answer(Breaker *breaker, const Graph *graph, const uint32_t *weights, int taken,
                          Bits *zone)
{
  Bits blocks = graph->cells & ~bit(taken);
  Family next;

  for (int tried = 0; tried < breaker->width && blocks != 0; tried++) {
    int block = heaviest(graph, weights, blocks, taken);

    next.n = 0;
    for (Bits each = graph->alive & ~graph->through[block]; each != 0; each &= each - 1)
      next.edges[next.n++] = graph->edges[first(each)] & ~bit(taken);
    if (holds(breaker, &next, zone)) {
      *zone |= bit(block);
      return true;
    }
    blocks &= ~bit(block);
  }
  return false;
}

ALWAYS_INLINE bool answer_all(Breaker *breaker, const Graph *graph, Bits *zone)
{
  uint32_t weights[WORD] = {0};

  for (Bits each = graph->alive; each != 0; each &= each - 1)
    for (Bits left = graph->edges[first(each)]; left != 0; left &= left - 1)
      weights[first(left)] += weight_of(graph->edges[first(each)]);
  *zone = 0;
  for (Bits moves = graph->cells; moves != 0;) {
    int taken = heaviest(graph, weights, moves, -1);
    Bits part;

    if (!answer(breaker, graph, weights, taken, &part))
      return false;
    *zone |= part;
    moves &= part & ~bit(taken);
    /* A cell on only some of this one's edges is no better a move, while this one is free. */
    for (Bits left = moves; left != 0; left &= left - 1) {
      if ((graph->through[first(left)] & graph->alive & ~graph->through[taken]) == 0) {
        moves &= ~(left & -left);
        *zone |= bit(taken);
      }
    }
  }
  return true;
}

COUNTS_BITS static bool holds(Breaker *breaker, const Family *edges, Bits *zone)
{
  uint32_t potential = 0;
  Bits paired, forcing = 0;
  uint64_t key = 0;
  Entry *entry;
  Graph graph;
  bool held;

  for (int e = 0; e < edges->n; e++)
    if (count(edges->edges[e]) < 2)
      return false;
  index_edges(&graph, edges);
  paired = reduce(&graph);
  for (Bits each = graph.alive; each != 0; each &= each - 1) {
    Bits edge = graph.edges[first(each)];
    OxoRandom mixer = {edge};

    if (count(edge) == 2 && (forcing & edge) != 0) /* a double threat */
      return false;
    forcing |= count(edge) == 2 ? edge : 0;
    key += oxo_random_next(&mixer);
    potential += weight_of(edge);
  }

  entry = &breaker->table[key >> (64 - breaker->bits)];
  if (entry->key == key && (entry->width == 0 || entry->width >= breaker->width)) {
    *zone = entry->zone | paired;
    return entry->width == 0;
  }
  /* Erdős and Selfridge: under a potential of one half, blocking the heaviest cell always holds. */
  *zone = graph.cells;
  held = (count(graph.alive) < count(graph.cells) && pair_up(&graph, zone)) || potential < HALF ||
         (breaker->width > 0 && budget_spend(breaker->budget) && answer_all(breaker, &graph, zone));
  if (breaker->width > 0 && !breaker->budget->spent)
    *entry = (Entry){*zone, key, held ? 0 : breaker->width};
  *zone |= paired;
  return held;
}

COUNTS_BITS bool breaker_holds(Breaker *breaker, const Edges *edges, int width)
{
  Family family = {.n = edges->n};
  uint64_t potential = 0;
  Cells all = 0;

  for (int e = 0; e < edges->n; e++) {
    all |= edges->edges[e];
    potential +=
        cells_count(edges->edges[e]) < MAX_SIZE ? 2 * HALF >> cells_count(edges->edges[e]) : 1;
  }
  if (potential < HALF || edges->n > WORD || cells_count(all) > WORD)
    return potential < HALF;

  /* If any cell is past the first word, they are all numbered anew. */
  for (int e = 0; e < edges->n; e++) {
    family.edges[e] = all >> WORD == 0 ? (Bits) edges->edges[e] : 0;
    for (Cells left = all >> WORD != 0 ? edges->edges[e] : 0; left != 0; left &= left - 1)
      family.edges[e] |= bit(cells_count(all & ((left & -left) - 1)));
  }
  breaker->width = width;
  return holds(breaker, &family, &(Bits){0});
}

Breaker *breaker_new(Budget *budget, unsigned bits)
{
  Breaker *breaker = malloc(sizeof *breaker);

  if (breaker == NULL)
    return NULL;
  *breaker = (Breaker){budget, table_new((size_t) 1 << bits), bits - 5, 0};
  if (breaker->table != NULL)
    return breaker;
  free(breaker);
  return NULL;
}

void breaker_forget(Breaker *breaker)
{
  table_wipe(breaker->table, sizeof(Entry) << breaker->bits);
}

void breaker_free(Breaker *breaker)
{
  if (breaker != NULL)
    table_free(breaker->table, sizeof(Entry) << breaker->bits);
  free(breaker);
}
