/* The game that the window shows, kept in step with the daemon. Nothing here blocks: a function
 * starts a call and returns, and `changed` or `failed` is called later. */
#pragma once

#include "common/cell.h"
#include "oxo-proxies.h"

#include <stdbool.h>

typedef struct {
  /* Set these before session_open(). Neither is called after session_close(). */
  void (*changed)(void *data);
  void (*failed)(const char *message, void *data);
  void *data;

  OxoManager *manager; /* NULL until it is connected */
  OxoGame *game;       /* NULL until there is one */
  OxoSeat *seat;       /* if it was joined */
  bool watching;       /* it is somebody else's game */
  GArray *moves;       /* Cell */
  GArray *legal;       /* Cell; only in a plugin's game, where they cannot be seen from the board */
  char **earlier_board;   /* what session_look_back() last fetched; or NULL */
  unsigned earlier_moves; /* how many moves that is after */
  bool hinted;
  Cell hint;

  /*< private >*/
  GCancellable *closing; /* for calls that outlast a change of game */
  GCancellable *leaving; /* for calls about this game */
  GKeyFile *memory;
} Session;

/* Goes back to the game that was last shown, if it is still there. */
void session_open(Session *session);
void session_close(Session *session);

/* Floating `options` are consumed. */
void session_new_game(Session *session, const char *x, const char *o, const char *rules,
                      GVariant *options);

/* With `join`, takes its open seat. */
void session_show(Session *session, const char *path, bool join);

/* These need a game. */
void session_play(Session *session, Cell cell);
void session_look_back(Session *session, unsigned n_moves);
void session_undo(Session *session);
void session_resign(Session *session);
void session_hint(Session *session);

bool session_is_playing(const Session *session);

/* The name under which the user plays. */
const char *session_own_name(void);
