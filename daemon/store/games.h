/* Games in the store, whether played at a table or in a match. */
#pragma once

#include "rules/game.h"
#include "store/store.h"

#include <oxo/listener.h>

/* A game, and what a table needs to go on with it. It borrows all that it points to. */
typedef struct {
  OxoRecord record;
  const char *options;    /* lines of key=value */
  const char *secrets[2]; /* by side: of the seats that were joined; else NULL */
  int64_t left[2];        /* by side: microseconds on the clock */
  OxoMark turn;           /* on the board, while the game is not over */
  bool active;            /* it goes on by itself, and is woken at start-up */
} OxoRow;

/* Stores a new game, and sets its id. */
bool oxo_store_add_game(OxoStore *store, OxoRow *row, GError **error);

typedef struct {
  uint64_t first, count;
} OxoIdRange;

/* An import is written a little at a time, and appears all at once. It is its `ranges` of ids, an
 * array of OxoIdRange that starts empty. Growing it sets aside `count` more from `*first` on, which
 * the records that are added must carry. Unless it is finished, oxo_store_sweep() removes it. */
bool oxo_store_grow_import(OxoStore *store, GArray *ranges, uint64_t count, uint64_t *first,
                           GError **error);
bool oxo_store_add_imported(OxoStore *store, const OxoRecord *records, size_t count,
                            GError **error);
bool oxo_store_finish_import(OxoStore *store, const GArray *ranges, GError **error);
void oxo_store_abandon_import(OxoStore *store, const GArray *ranges);

/* Saves what a move or an undo changes, in a game that goes on. */
bool oxo_store_save_moves(OxoStore *store, const OxoRow *row, GError **error);

/* Saves all that can change. A game that has just ended gets its sequence. */
bool oxo_store_save_game(OxoStore *store, OxoRow *row, GError **error);

/* Hides it at once. oxo_store_sweep() removes it. */
bool oxo_store_delete_game(OxoStore *store, uint64_t id, GError **error);

/* `*id` is 0 if no seat has that secret. */
bool oxo_store_find_seat(OxoStore *store, const char *secret, uint64_t *id, GError **error);

/* The ids of the games that go on by themselves, as uint64_t. */
GArray *oxo_store_active_games(OxoStore *store, GError **error);

/* Which games to visit, and in what order: by id, unless `by_sequence`. Zero or NULL is no
 * condition. Games in matches are found only with `match`, `by_sequence` or `any`. */
typedef struct {
  uint64_t after, before; /* ids; neither is included */
  bool by_sequence;       /* only games with a result, in the order in which they ended */
  uint64_t after_sequence, last_sequence; /* with `by_sequence`; the last is included */
  bool newest_first;
  bool any;         /* games in matches too */
  bool deleted_too; /* those that are hidden, and not yet swept */
  uint64_t match;
  const char *player, *tag;
  const char *rules; /* as records spell them */
  bool has_status;
  OxoStatus status;
  OxoReason reason;
} OxoQuery;

/* Lowers the query's `before`, so that it ends where an unfinished import's ids begin. */
bool oxo_store_stop_before_imports(OxoStore *store, OxoQuery *query, GError **error);

/* Returns false to stop. The row lasts only for the call. Outside a snapshot it may take its time:
 * no transaction is open. */
typedef bool (*OxoRowFunc)(const OxoRow *row, void *data);

/* Calls `func` for each game that the query wants. Being stopped by `func` is no failure. */
bool oxo_store_visit(OxoStore *store, const OxoQuery *query, OxoRowFunc func, void *data,
                     GError **error);
