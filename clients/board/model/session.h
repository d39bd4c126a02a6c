/* One game, kept in step with the daemon, and the user's part in it. Nothing here blocks: a
 * function starts a call and returns, and the observer hears of it later. */
#pragma once

#include "board/model/calls.h"
#include "common/cell.h"

#define SESSION_LIVE G_MAXUINT

typedef struct {
  CallsFunc changed;
  CallsFunc gone; /* there is no such game, or no longer */
  void (*said)(void *data, char mark, const char *text);
  CallsErrorFunc failed;
  void *data;
} SessionObserver;

typedef struct {
  char *path;
  GVariant *properties;  /* the Game's; NULL until all has been fetched once */
  GVariant *record;      /* as of then, or of the game's end */
  GArray *moves;         /* Cell */
  GString *marks;        /* who made each */
  GArray *legal;         /* Cell; empty unless the board could hide which they are */
  GVariant *evaluations; /* aa{sv}, perhaps fewer than the moves; NULL while the user is playing */

  char *seat;     /* or NULL */
  char seat_mark; /* 'X' or 'O', once it is known; else 0 */
  bool is_own;    /* with no seat, the user may still move for its people */

  unsigned shown;          /* how many moves; or SESSION_LIVE */
  GVariant *earlier_board; /* as: after `earlier_moves`, which may lag behind `shown`; or NULL */
  unsigned earlier_moves;
  bool has_hint;
  Cell hint;

  /*< private >*/
  SessionObserver observer;
  Calls *calls;
  GVariant *fetched; /* the properties, while the rest is being fetched */
  bool is_loading, is_stale;
  bool is_asking_board;
  unsigned asked_moves;
} Session;

Session *session_new(const char *path, const SessionObserver *observer);
void session_free(Session *session);

/* The rest need `properties`. */

const char *session_text(const Session *session, const char *property);
const char *session_player(const Session *session, char mark);
bool session_is_over(const Session *session);
bool session_is_users(const Session *session); /* the user plays in it, and does not only watch */
bool session_may_move(const Session *session); /* now, on the board that is shown */
unsigned session_moves_shown(const Session *session);

void session_play(Session *session, Cell cell);
void session_show_move(Session *session, unsigned n_moves);
void session_undo(Session *session);
void session_resign(Session *session);
void session_abort(Session *session);
void session_ask_hint(Session *session);
void session_say(Session *session, const char *text); /* it needs a seat */
