/* What accumulator.c shares with the two builds of layers.h. */
#pragma once

#include "accumulator.h"

#define CACHE_LINE 64

/* A spot as it was last seen. Pairs are by side. */
typedef struct {
  _Alignas(CACHE_LINE) int16_t features[2][FEATURES];
  uint16_t shapes[N_DIRECTIONS][2];
  uint16_t lines[N_DIRECTIONS];
} Cell;

typedef struct {
  int (*evaluate)(Accumulator *accumulator);
  void (*order)(Accumulator *accumulator, Moves *moves);
} Layers;

extern const Layers portable_layers;
#ifdef __x86_64__
extern const Layers avx2_layers;
#endif

struct Accumulator {
  _Alignas(CACHE_LINE) int16_t cell_sums[2][FEATURES]; /* by side */
  int16_t hidden[N_HIDDEN];                            /* the head's, for the position below */
  uint64_t hidden_key;
  bool has_hidden;

  const Layers *layers;
  const Network *network;
  const Board *board;
  bool is_renju;
  Cell *cells;                   /* by spot */
  int16_t (*lines)[2][FEATURES]; /* by line and side; before they are clipped */
  int n_lines;
  uint16_t shapes[MAX_LINES];

  /* Each is twice a spot, plus the side whose stone it has. */
  int *stones;
  int n_stones;
  /* The spots that are to be seen again; and for each spot, whether it is among them. */
  int *stale;
  bool *is_stale;
};

/* Notes the board's stones, and fills `stale`. Returns how many spots that has. Whoever sees to one
 * must clear its `is_stale`. */
int accumulator_list_stale(Accumulator *accumulator);
