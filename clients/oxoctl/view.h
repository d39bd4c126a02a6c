/* A game as the daemon had it when it was fetched. No rules live here. */
#pragma once

#include "common/cell.h"
#include "oxoctl/ctl.h"

typedef struct {
  GVariant *record;     /* from GetRecord */
  GVariant *properties; /* of the Game */
  unsigned rows, columns;
  GArray *moves; /* Cell */
  GArray *line;  /* Cell: the winning line; or empty */
  bool gravity;
} View;

View *view_fetch(Ctl *ctl, const char *path, GError **error);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* Moves are numbered from 1, and X makes the odd ones. */
Cell view_move(const View *view, unsigned number);
char view_mark(unsigned number);                    /* 'X' or 'O' */
unsigned view_move_at(const View *view, Cell cell); /* 0 if the cell is empty */

bool view_on_line(const View *view, Cell cell);
bool view_is_over(const View *view);
bool view_bot_is_to_move(const View *view);
bool view_is_between_bots(const View *view);
