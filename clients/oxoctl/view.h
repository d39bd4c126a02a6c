/* A game as the daemon has it now, and its picture in the terminal. No rules live here. */
#pragma once

#include "oxoctl/ui/print.h"

#define CELL_NAME_SIZE 16

typedef struct {
  unsigned row, column;
} Cell;

typedef struct {
  GVariant *record, *properties;
  unsigned rows, columns;
  GArray *moves, *line; /* Cell */
  bool gravity;
} View;

View *view_fetch(Ctl *ctl, const char *path, GError **error);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* Which move, from 1, took this cell; or 0. */
unsigned view_move_at(const View *view, Cell cell);
bool view_on_line(const View *view, Cell cell);
bool view_is_over(const View *view);
bool view_bot_is_to_move(const View *view);

/* The board after `n_moves`, with the last move in ( ) and the winning line in [ ]. */
void picture_draw_board(const View *view, unsigned n_moves);

/* The whole game for a person, or as JSON. The second fetches it first, and if `wait` lets a bot
 * that plays a person make its move. */
void picture_print_game(const Ctl *ctl, const View *view);
bool game_show(Ctl *ctl, const char *path, bool wait, GError **error);

/* Each returns `name`. */
char *cell_column_name(unsigned column, char name[CELL_NAME_SIZE]);
char *cell_name(Cell cell, char name[CELL_NAME_SIZE]);

/* Plays "b2", or with gravity a column's letter or its number from 1. */
bool moves_play(Ctl *ctl, const char *path, const char *text, GError **error);

/* Makes a game from the flags and two players as they were typed. Returns its path. */
char *game_start(Ctl *ctl, const char *x, const char *o, GError **error);
