/* A position as the daemon gives it: the Game's Board, BlockSize and legal moves. */
#pragma once

#include "common/cell.h"

#include <stdbool.h>

/* 'X', 'O' or '.', from a board with a string for each row. Off that board it is '.'. */
char position_mark(const char *const *board, Cell cell);

/* Whether the legal moves, an array of Cell, are worth showing: they are not just the empty cells.
 */
bool position_restricts_moves(const char *const *board, const GArray *legal);

/* The rows and columns of a block. A board that is not divided is one block. */
Cell position_block_size(GVariant *block_size, unsigned rows, unsigned columns);
