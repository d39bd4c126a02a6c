/* What a board shows. It is made from what the daemon says, and knows no rules. */
#pragma once

#include "board/model/session.h"

typedef enum {
  LOOK_MARKS,  /* crosses and rings, in cells and perhaps in blocks of them */
  LOOK_DISCS,  /* which fall into the holes of a frame */
  LOOK_STONES, /* on the crossings of lines */
  LOOK_FELT,   /* stones in cells, for a game that is not about lines */
} Look;

enum {
  SPOT_LAST = 1 << 0,
  SPOT_WON = 1 << 1,
  SPOT_HINT = 1 << 2,
  SPOT_LEGAL = 1 << 3,     /* where there are few; with discs, where one would land */
  SPOT_FORBIDDEN = 1 << 4, /* an empty cell that is not legal, where most are */
};

typedef struct {
  char mark; /* 'X', 'O' or '.' */
  guint8 flags;
} Spot;

typedef struct {
  Look look;
  unsigned rows, columns;
  Cell block;       /* its rows and columns; the whole board's, if that is not divided */
  char mover;       /* the side that the user may move for; or 0 */
  bool flags_legal; /* so a cell without SPOT_LEGAL is not */
  unsigned n_moves; /* that have been played */
  Spot spots[];     /* row by row */
} Scene;

/* `game` is a Game's properties, of these rules; or NULL if there is none to ask. */
Look scene_look_of(const char *rules, GVariant *game);

/* Each is freed with g_free(). The second takes an item of Match.ListLive. */
Scene *scene_of_session(const Session *session);
Scene *scene_of_live_game(GVariant *live, const char *rules, GVariant *game);

static inline const Spot *scene_spot(const Scene *scene, Cell cell)
{
  return &scene->spots[cell.row * scene->columns + cell.column];
}

/* "X", "Red" or "Black", and so on. */
const char *scene_side_name(Look look, char mark);

/* A cell in words, for a screen reader: "h8, Black, last move". */
char *scene_describe(const Scene *scene, Cell cell);
