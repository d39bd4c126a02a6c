/* Solves a simpler game than the real one, known as Maker-Breaker. The attacker wins by taking all
 * the cells of some edge, and the defender only blocks: its own lines count for nothing. In the
 * real game those lines can only help it, so if it holds here, the attacker has no win there.
 *
 * A position is just its family of edges, with the attacker to move. The attacker's stone takes a
 * cell out of the edges that it is on, and the defender's stone removes those edges altogether.
 * The family is first simplified (graph.h), and then holds if any of these succeeds:
 *
 *   - Every edge contains a pair of cells, and no two pairs overlap.
 *   - Its potential, the sum of 2^-size over its edges, is under one half. By the theorem of Erdős
 *     and Selfridge, always blocking the cell whose edges weigh most then holds.
 *   - Every move of the attacker has a block after which the family holds. Only the likeliest few
 *     blocks are tried, which is why a failure proves nothing.
 *
 * A proof comes with its zone: a set of cells such that the proof stands even if the attacker is
 * given every cell outside it. So the block that answers one move also answers all the moves
 * outside its zone, and only those inside are left to try.
 *
 * The table's key is a hash of the simplified edges alone, so positions that differ only in cells
 * that no longer matter share an entry. */
#include "breaker.h"

#include "graph.h"
#include "table.h"

#include <assert.h>
#include <stdlib.h>

/* Potentials are in units of 2^-MAX_SIZE. A longer edge weighs as much as one of this size, which
 * errs on the safe side. */
#define MAX_SIZE 20
#define HALF (1u << (MAX_SIZE - 1))

#define FORCED_BLOCK_FACTOR 100 /* for the weight of an edge that lacks only one more stone */

#define ENTRY_ROOM_BITS 5
#define HOLDS 0 /* as a `failed_width` */

/* A zeroed entry says that the family without edges, whose key is 0, holds; which is true. */
typedef struct {
  Bits zone; /* if it holds */
  uint64_t key;
  int failed_width; /* of the search that failed; or HOLDS */
} Entry;

static_assert(sizeof(Entry) <= 1 << ENTRY_ROOM_BITS, "the table's size counts on this");

struct Breaker {
  Budget *budget;
  Entry *table;
  unsigned index_bits; /* the table has 2^this entries */
  int width;           /* of the search in hand */
};

/* An edge's share of the potential. */
ALWAYS_INLINE uint32_t weight_of_size(int size)
{
  return size < MAX_SIZE ? 1u << (MAX_SIZE - size) : 1;
}

ALWAYS_INLINE uint32_t weight_of(Bits edge)
{
  return weight_of_size(bits_count(edge));
}

/* The cell `among` these whose edges weigh most. `weights` are from before the attacker's move to
 * `taken`, which doubles the weight of the edges that it is on; it may be NO_CELL. */
ALWAYS_INLINE int heaviest(const Graph *graph, const uint32_t *weights, Bits among, int taken)
{
  Bits shortened = taken != NO_CELL ? graph->through[taken] & graph->alive : 0;
  uint32_t most = 0;
  int best = bits_first(among);

  for (; among != 0; among &= among - 1) {
    int cell = bits_first(among);
    uint32_t weight = weights[cell];

    for (Bits each = graph->through[cell] & shortened; each != 0; each &= each - 1) {
      Bits edge = graph->edges[bits_first(each)];

      weight += weight_of(edge) * (bits_count(edge) == 2 ? FORCED_BLOCK_FACTOR : 1);
    }
    if (weight > most) {
      most = weight;
      best = cell;
    }
  }
  return best;
}

static bool holds(Breaker *breaker, const Family *family, Bits *zone);

/* Looks for a block that holds after the attacker's move to `taken`. */
ALWAYS_INLINE bool answer_move(Breaker *breaker, const Graph *graph, const uint32_t *weights,
                               int taken, Bits *zone)
{
  Bits blocks = graph->cells & ~bit(taken);
  Family next;

  for (int tried = 0; tried < breaker->width && blocks != 0; tried++) {
    int block = heaviest(graph, weights, blocks, taken);

    next.n = 0;
    for (Bits each = graph->alive & ~graph->through[block]; each != 0; each &= each - 1)
      next.edges[next.n++] = graph->edges[bits_first(each)] & ~bit(taken);
    if (holds(breaker, &next, zone)) {
      *zone |= bit(block);
      return true;
    }
    blocks &= ~bit(block);
  }
  return false;
}

/* Those of `moves` that are on no live edge that `taken` is not also on. */
ALWAYS_INLINE Bits dominated_by(const Graph *graph, Bits moves, int taken)
{
  Bits other_edges = graph->alive & ~graph->through[taken];
  Bits dominated = 0;

  for (; moves != 0; moves &= moves - 1)
    if ((graph->through[bits_first(moves)] & other_edges) == 0)
      dominated |= moves & -moves;
  return dominated;
}

/* Looks for a block for each of the attacker's moves, the most dangerous first. */
ALWAYS_INLINE bool answer_all_moves(Breaker *breaker, const Graph *graph, Bits *zone)
{
  uint32_t weights[WORD] = {0}; /* by cell: of its live edges together */
  Bits unanswered = graph->cells;

  for (Bits each = graph->alive; each != 0; each &= each - 1) {
    Bits edge = graph->edges[bits_first(each)];

    for (Bits left = edge; left != 0; left &= left - 1)
      weights[bits_first(left)] += weight_of(edge);
  }
  *zone = 0;
  while (unanswered != 0) {
    int taken = heaviest(graph, weights, unanswered, NO_CELL);
    Bits its_zone, dominated;

    if (!answer_move(breaker, graph, weights, taken, &its_zone))
      return false;
    *zone |= its_zone;
    unanswered &= its_zone & ~bit(taken);

    /* A dominated cell is no better a move than `taken`. That is so only while `taken` is free,
     * which puts it in the zone. */
    dominated = dominated_by(graph, unanswered, taken);
    if (dominated != 0) {
      unanswered &= ~dominated;
      *zone |= bit(taken);
    }
  }
  return true;
}

/* Tries each kind of proof on a simplified graph. */
ALWAYS_INLINE bool prove(Breaker *breaker, const Graph *graph, uint32_t potential, Bits *zone)
{
  bool has_room_for_pairs = bits_count(graph->alive) < bits_count(graph->cells);

  *zone = graph->cells;
  if (has_room_for_pairs && graph_pair_all(graph, zone))
    return true;
  if (potential < HALF)
    return true;
  if (breaker->width == 0)
    return false;
  if (!budget_spend(breaker->budget))
    return false;
  return answer_all_moves(breaker, graph, zone);
}

/* `*zone` has a meaning only if the family holds. */
COUNTS_BITS static bool holds(Breaker *breaker, const Family *family, Bits *zone)
{
  uint32_t potential = 0;
  Bits twins;
  Bits forcing = 0; /* the cells of the edges of two */
  uint64_t key = 0;
  Entry *entry;
  Graph graph;
  bool held;

  for (int e = 0; e < family->n; e++)
    if (bits_count(family->edges[e]) < 2) /* the attacker completes it */
      return false;
  graph_init(&graph, family);
  graph_drop_supersets(&graph);
  twins = graph_pair_twins(&graph);

  for (Bits each = graph.alive; each != 0; each &= each - 1) {
    Bits edge = graph.edges[bits_first(each)];
    OxoRandom mixer = {.state = edge};

    if (bits_count(edge) == 2 && (forcing & edge) != 0) /* one move makes two threats */
      return false;
    forcing |= bits_count(edge) == 2 ? edge : 0;
    key += oxo_random_next(&mixer); /* a sum, so that the order of the edges does not count */
    potential += weight_of(edge);
  }

  entry = &breaker->table[key >> (64 - breaker->index_bits)];
  if (entry->key == key &&
      (entry->failed_width == HOLDS || entry->failed_width >= breaker->width)) {
    *zone = entry->zone | twins;
    return entry->failed_width == HOLDS;
  }
  held = prove(breaker, &graph, potential, zone);
  if (breaker->width > 0 && !breaker->budget->spent)
    *entry = (Entry){.zone = *zone, .key = key, .failed_width = held ? HOLDS : breaker->width};
  *zone |= twins;
  return held;
}

/* The edge in one word. If any of `all` the edges' cells is past the first word, each cell is
 * numbered anew, by how many of them come before it. */
ALWAYS_INLINE Bits narrow(Cells edge, Cells all)
{
  Bits narrowed = 0;

  if (all >> WORD == 0)
    return (Bits) edge;
  for (; edge != 0; edge &= edge - 1) {
    Cells below_first = (edge & -edge) - 1;

    narrowed |= bit(cells_count(all & below_first));
  }
  return narrowed;
}

COUNTS_BITS bool breaker_holds(Breaker *breaker, const Edges *edges, int width)
{
  Family family = {.n = edges->n};
  uint64_t potential = 0;
  Cells all = 0;
  Bits zone;

  for (int e = 0; e < edges->n; e++) {
    all |= edges->edges[e];
    potential += weight_of_size(cells_count(edges->edges[e]));
  }
  if (potential < HALF)
    return true;
  if (edges->n > WORD || cells_count(all) > WORD)
    return false;

  for (int e = 0; e < edges->n; e++)
    family.edges[e] = narrow(edges->edges[e], all);
  breaker->width = width;
  return holds(breaker, &family, &zone);
}

Breaker *breaker_new(Budget *budget, unsigned size_bits)
{
  Breaker *breaker = malloc(sizeof *breaker);

  if (breaker == NULL)
    return NULL;
  *breaker = (Breaker){.budget = budget, .index_bits = size_bits - ENTRY_ROOM_BITS};
  breaker->table = table_new(sizeof(Entry) << breaker->index_bits);
  if (breaker->table == NULL) {
    free(breaker);
    return NULL;
  }
  return breaker;
}

void breaker_forget(Breaker *breaker)
{
  table_wipe(breaker->table, sizeof(Entry) << breaker->index_bits);
}

void breaker_free(Breaker *breaker)
{
  if (breaker == NULL)
    return;
  table_free(breaker->table, sizeof(Entry) << breaker->index_bits);
  free(breaker);
}
