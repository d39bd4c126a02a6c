/* The moves that are worth a look, the likeliest first. */
#pragma once

#include "board.h"

#define MAX_MOVES 400

/* Two stones of one five are at most this far apart. */
#define FIVE_SPAN 4
#define MAX_ALONG (N_DIRECTIONS * (2 * FIVE_SPAN + 1))

typedef struct {
  int n;
  int next; /* those before it have been taken, and are in the order in which they were */
  int spots[MAX_MOVES];
  int scores[MAX_MOVES]; /* the highest is taken first */
} Moves;

/* Against a threat of a free four: its defences, and the mover's own fours. Else every spot in line
 * with a stone, up to MAX_MOVES. It takes no account of fives, which come first. */
void moves_list(Moves *moves, const Board *board);

/* The best that is left; or NO_SPOT. Most nodes take only a few, so the list is not sorted. */
int moves_take(Moves *moves);

/* Lists the spots in line with `origin` and within FIVE_SPAN of it, where the mover has any of
 * `flags`. Returns how many. `spots` needs room for MAX_ALONG. */
int moves_along(const Board *board, int origin, uint8_t flags, int *spots);
