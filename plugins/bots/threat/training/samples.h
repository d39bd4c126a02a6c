/* The positions to learn from, out of the files that `oxoctl export --format samples-binpack`
 * writes. */
#pragma once

#include "../moves.h"
#include "../network.h"

#include <glib.h>

#define MAX_SIDE 22 /* in that format */
#define MAX_CELLS (MAX_SIDE * MAX_SIDE)
#define MAX_BOARD_LINES (6 * MAX_SIDE)

/* A vacant cell with a stone in sight, or one that may be played. Pairs are by MOVER or WAITER. */
typedef struct {
  uint16_t shapes[N_DIRECTIONS][2];
  uint8_t flags[2];
  uint8_t lines[N_DIRECTIONS];
} SeenCell;

/* All that the network is told of a position, and what it should make of it. Scores are logits. */
typedef struct {
  int head, situation, n_lines;
  float evaluation; /* the board's own */
  float target;     /* the mover's chance */
  int n_cells;
  SeenCell cells[MAX_CELLS];
  int n_choices;           /* the first so many cells may be played */
  float orders[MAX_MOVES]; /* their ordering scores, as the board has them */
  int chosen;              /* among them; or -1 if there is no order to learn */
} Position;

typedef struct Samples Samples;

Samples *samples_new(void);
void samples_free(Samples *samples);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Samples, samples_free)

/* Adds each position that has a score, and in which the search would ask for an evaluation. */
bool samples_read(Samples *samples, const char *path, GError **error);

/* They are numbered from 0. Those of one game in fifty are kept apart, to test with. */
unsigned samples_count(const Samples *samples, bool for_testing);
void samples_get(Samples *samples, bool for_testing, unsigned number, Position *position);
