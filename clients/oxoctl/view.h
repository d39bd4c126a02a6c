/* A game as the daemon had it when it was fetched. No rules live here. */
#pragma once

#include "common/position.h"
#include "oxoctl/ctl.h"

typedef struct {
  GVariant *record;      /* from GetRecord */
  GVariant *properties;  /* of the Game */
  GVariant *evaluations; /* one for each move; NULL until view_fetch_evaluations() */
  unsigned rows, columns;
  Cell block;    /* the size of each part of the board */
  GArray *moves; /* Cell */
  char **board;  /* after those moves; see common/position.h */
  GArray *line;  /* Cell: the winning line; or empty */
  GArray *legal; /* Cell: a person's moves, where they cannot be seen from the board; else empty */
  bool gravity;
} View;

View *view_fetch(Ctl *ctl, const char *path, GError **error);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

bool view_fetch_evaluations(Ctl *ctl, const char *path, View *view, GError **error);

/* The board after fewer moves. */
char **view_fetch_board(Ctl *ctl, const char *path, unsigned n_moves, GError **error);

/* Moves are numbered from 1. */
Cell view_move(const View *view, unsigned number);
char view_mover(const View *view, unsigned number); /* 'X' or 'O' */

char view_mark_at(const View *view, Cell cell); /* 'X', 'O' or '.' */
bool view_is_move(const View *view, unsigned number, Cell cell);
bool view_on_line(const View *view, Cell cell);
bool view_is_offered(const View *view, Cell cell); /* among `legal` */

/* Whether a new block begins at this row or column, other than the first. */
bool view_row_starts_block(const View *view, unsigned row);
bool view_column_starts_block(const View *view, unsigned column);

bool view_is_over(const View *view);
bool view_bot_is_to_move(const View *view);
bool view_is_between_bots(const View *view);
