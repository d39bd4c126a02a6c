/* The game that the window shows, kept in step with the daemon. Nothing here blocks. */
#pragma once

#include "oxo-proxies.h"

#include <stdbool.h>

#define BUS_NAME "org.oxod.Oxo1"
#define OBJECT_PATH_ROOT "/org/oxod/Oxo1"

typedef struct {
  guint32 row, column;
} Cell;

/* The callbacks are never made after session_close(). */
typedef struct {
  void (*changed)(void *data);
  void (*failed)(const char *message, void *data);
  void *data;

  OxoManager *manager;
  OxoGame *game; /* NULL until there is one */
  OxoSeat *seat; /* if it was joined */
  bool watching; /* it is somebody else's game */
  GArray *moves; /* Cell */
  gint64 moved_at;
  bool hinted;
  Cell hint;

  /*< private >*/
  GCancellable *closing, *leaving;
  GKeyFile *memory;
} Session;

/* Goes back to the game that was last shown, if it is still there. */
void session_open(Session *session);
void session_close(Session *session);

void session_new_game(Session *session, const char *x, const char *o, const char *rules,
                      GVariant *options);

/* With `join`, takes its open seat. */
void session_show(Session *session, const char *path, bool join);

void session_play(Session *session, Cell cell);
void session_undo(Session *session);
void session_resign(Session *session);
void session_hint(Session *session);

bool session_is_playing(const Session *session);
bool is_bot(const char *player);
const char *session_own_name(void);
/* For text with a name in it, which could otherwise turn the words after it around. */
char *text_without_direction_marks(const char *text);
