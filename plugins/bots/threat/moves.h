/* The moves that are worth a look, the likeliest first. */
#pragma once

#include "board.h"

#define MAX_MOVES 400

typedef struct {
  int n, next;
  int spots[MAX_MOVES];
  int scores[MAX_MOVES];
} Moves;

/* Against a free three: its defences, and the mover's own fours. Else every spot in line with a
 * stone. Neither side may have a five to make. */
void moves_list(Moves *moves, const Board *board);

/* The best that is left; or 0. */
int moves_take(Moves *moves);

/* The spots within reach of `origin`, and in line with it, where the mover has any of `flags`. */
int moves_along(const Board *board, int origin, uint8_t flags, int *spots);
