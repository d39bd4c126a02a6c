/* Most of a search's moves are never evaluated, so an accumulator is not told of any. It remembers
 * the stones of the last position that it was asked about. A stone that is in only one of that and
 * the present one has changed the cells in line with it. layers.h takes each of those out of the
 * sums as it was, and puts it in as it is. So there is nothing to undo. */
#include "accumulator-private.h"

#include <stdlib.h>
#include <string.h>

static inline int add_if_stale(Accumulator *accumulator, int spot, bool is_stale, int n)
{
  bool is_new = is_stale & !accumulator->is_stale[spot];

  accumulator->stale[n] = spot;
  accumulator->is_stale[spot] |= is_new;
  return n + is_new;
}

/* For a stone that has come or gone. */
static inline int add_spots_in_line(Accumulator *accumulator, int origin, int n)
{
  const Board *board = accumulator->board;

  n = add_if_stale(accumulator, origin, true, n);
  for (int d = 0; d < N_DIRECTIONS; d++) {
    for (int i = 1; i <= board->tables->reach; i++) {
      int forth = origin + i * board->steps[d], back = origin - i * board->steps[d];

      n = add_if_stale(accumulator, forth, board->spots[forth].content == VACANT, n);
      n = add_if_stale(accumulator, back, board->spots[back].content == VACANT, n);
    }
  }
  return n;
}

/* After a pass, a move's place in the history does not say whose it is. */
static inline int stone_at(const Board *board, int index)
{
  int spot = board->history[index].spot;

  return 2 * spot + board->spots[spot].content;
}

int accumulator_list_stale(Accumulator *accumulator)
{
  const Board *board = accumulator->board;
  int same = 0, n = 0;

  while (same < board->n_moves && same < accumulator->n_stones &&
         accumulator->stones[same] == stone_at(board, same))
    same++;
  for (int i = same; i < accumulator->n_stones; i++)
    n = add_spots_in_line(accumulator, accumulator->stones[i] / 2, n);
  for (int i = same; i < board->n_moves; i++) {
    accumulator->stones[i] = stone_at(board, i);
    n = add_spots_in_line(accumulator, board->history[i].spot, n);
  }
  accumulator->n_stones = board->n_moves;
  return n;
}

int accumulator_evaluate(Accumulator *accumulator)
{
  return accumulator->layers->evaluate(accumulator);
}

void accumulator_order(Accumulator *accumulator, Moves *moves)
{
  accumulator->layers->order(accumulator, moves);
}

static const Layers *quickest_layers(void)
{
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return &avx2_layers;
#endif
  return &portable_layers;
}

void accumulator_keep_portable(Accumulator *accumulator)
{
  accumulator->layers = &portable_layers;
}

static void *allocate_aligned(size_t count, size_t size)
{
  void *memory = aligned_alloc(CACHE_LINE, count * size);

  return memory != NULL ? memset(memory, 0, count * size) : NULL;
}

static bool allocate(Accumulator *accumulator)
{
  size_t n_spots = (size_t) accumulator->board->n_spots;

  accumulator->cells = allocate_aligned(n_spots, sizeof *accumulator->cells);
  accumulator->lines = allocate_aligned((size_t) accumulator->n_lines, sizeof *accumulator->lines);
  accumulator->stones = calloc(n_spots, sizeof *accumulator->stones);
  accumulator->stale = calloc(n_spots, sizeof *accumulator->stale);
  accumulator->is_stale = calloc(n_spots, sizeof *accumulator->is_stale);
  return accumulator->cells != NULL && accumulator->lines != NULL && accumulator->stones != NULL &&
         accumulator->stale != NULL && accumulator->is_stale != NULL;
}

/* As on an empty board, where no cell has features, and so its shapes do not matter yet. */
static void set_up(Accumulator *accumulator)
{
  const Board *board = accumulator->board;

  network_list_shapes(accumulator->shapes, board->tables->reach);
  for (int line = 0; line < accumulator->n_lines; line++)
    for (int side = 0; side < 2; side++)
      memcpy(accumulator->lines[line][side], accumulator->network->line_bias,
             sizeof accumulator->lines[line][side]);
  for (int move = 0; move < board->columns * board->rows; move++) {
    int spot = board_spot(board, (OxoMove) move);

    for (int d = 0; d < N_DIRECTIONS; d++) {
      accumulator->cells[spot].lines[d] =
          (uint16_t) network_line(board->columns, board->rows, (OxoMove) move, d);
      for (int side = 0; side < 2; side++)
        accumulator->cells[spot].shapes[d][side] =
            accumulator->shapes[board->spots[spot].lines[d][side]];
    }
  }
}

Accumulator *accumulator_new(const Network *network, const Board *board, bool is_renju)
{
  Accumulator *accumulator = allocate_aligned(1, sizeof *accumulator);

  if (accumulator == NULL)
    return NULL;
  accumulator->layers = quickest_layers();
  accumulator->network = network;
  accumulator->board = board;
  accumulator->is_renju = is_renju;
  accumulator->n_lines = network_count_lines(board->columns, board->rows);
  if (!allocate(accumulator)) {
    accumulator_free(accumulator);
    return NULL;
  }
  set_up(accumulator);
  return accumulator;
}

void accumulator_free(Accumulator *accumulator)
{
  if (accumulator == NULL)
    return;
  free(accumulator->cells);
  free(accumulator->lines);
  free(accumulator->stones);
  free(accumulator->stale);
  free(accumulator->is_stale);
  free(accumulator);
}
