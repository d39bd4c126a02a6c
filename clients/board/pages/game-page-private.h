/* Shared by game-page.c, which shows a game, and game-actions.c, which is what the user can do to
 * it. */
#pragma once

#include "board/drawing/board-view.h"
#include "board/model/starter.h"
#include "board/pages/game-page.h"
#include "board/parts/chat.h"
#include "board/parts/move-list.h"
#include "board/parts/player-label.h"

/* What one seat says to offer the other a game, before its id. It is not translated, since the
 * other window must know it. */
#define REMATCH_OFFER "Rematch? Join game "

struct _BoardGamePage {
  AdwBin parent;
  AdwFlap *flap;
  BoardView *view;
  BoardPlayerLabel *x_label, *o_label;
  GtkLabel *status, *how;
  GtkWidget *spinner, *switcher;
  GtkStack *controls, *panel;
  GtkButton *rematch;
  BoardMoveList *move_list;
  BoardChat *chat;
  GSimpleActionGroup *actions;

  /* These are NULL, and false, while there is no game. */
  Session *session;
  Calls *calls; /* about this game */
  Starter *starter;
  bool is_shown;      /* the session has loaded, and has been shown once */
  char *offered_game; /* the rematch that the opponent waits in; or NULL */
};

void game_actions_add(BoardGamePage *self);
void game_actions_update(BoardGamePage *self);

/* The callbacks of its Starter. */
void game_actions_on_rematch_started(void *self, const char *game);
void game_actions_on_rematch_failed(void *self, const char *message);
