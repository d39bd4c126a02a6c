/* A game that is played one move at a time. Code outside this folder may read a table's fields, but
 * changes it only through action.h. */
#pragma once

#include "catalogue/lineup.h"
#include "pool/pool.h"
#include "records/evaluations.h"
#include "store/games.h"

typedef struct OxoTableContext OxoTableContext;

typedef struct {
  OxoPlayerKind kind;
  char *name, *spec;
  char *secret; /* if its seat was joined */
  bool timed;   /* `control` limits its moves or its game */
  OxoTimeControl control;
  OxoBot *bot; /* once it has been needed */
} OxoTablePlayer;

/* What changes in play. A change that cannot be saved is undone by putting this back. */
typedef struct {
  OxoOutcome outcome;
  OxoMark turn; /* on the board, even while a seat is open or after a resignation */
  unsigned n_moves, opening, undos, hints;
  unsigned n_open_seats;
  int64_t left[2]; /* by side: microseconds on the clock when this turn began */
  int64_t ended;
  uint64_t sequence;
} OxoTableState;

typedef struct {
  OxoTableContext *context;
  unsigned refs;
  GList recent; /* its link in the registry's cache; `data` is NULL while it is not there */

  uint64_t id, match, number, seed;
  int64_t started;
  bool rated;
  OxoMark opener;      /* these two as in its record, if it is from a match or was imported */
  const char *choices; /* static */
  char *tag, *detail;
  char rules_name[OXO_RULES_NAME_SIZE];
  OxoOptions *options;
  OxoTablePlayer players[2]; /* by side */
  OxoGame *game;
  unsigned weight; /* of its rules, when it was made */
  uint32_t *times; /* milliseconds for each move */
  OxoEvaluations evaluations;
  OxoTableState state;

  /* A caller's environment is never stored, so a table that is loaded again has none at first. */
  char **environment;
  bool environment_tried; /* a bot has been started with it */
  bool restored;          /* it was loaded from the store */

  /* The turn in hand, which is turn.c's. */
  OxoQuestion *question; /* a bot is thinking */
  guint timer;           /* a person's time runs out, or a failed turn is tried again */
  bool resolving;        /* a bot is being looked up */
  bool held;             /* it has a reference to itself, because of one of those three */
  bool on_clock;         /* it is counted in the context's `n_on_clock` */
  unsigned failures;     /* of this turn */
  int64_t turn_began;    /* on the context's uptime */
  int64_t turn_started;  /* the same moment, in Unix microseconds */
} OxoTable;

/* Each is called after the store has the change, and before the caller is answered. */
typedef struct {
  void (*added)(uint64_t id, void *data);
  void (*removed)(uint64_t id, void *data);
  void (*changed)(OxoTable *table, const OxoTableState *before, void *data);
  void (*said)(OxoTable *table, OxoMark mark, const char *text, void *data);
  void *data;
} OxoTableObserver;

/* Takes `options`. Returns NULL if that is NULL, or if the row's moves cannot be replayed. */
OxoTable *oxo_table_new(OxoTableContext *context, const OxoRow *row, OxoOptions *options);
OxoTable *oxo_table_ref(OxoTable *table);
void oxo_table_unref(OxoTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoTable, oxo_table_unref)

/* The table as the store keeps it, less its options. The row borrows from the table. */
OxoRow oxo_table_row(const OxoTable *table);

static inline OxoMark oxo_table_state_turn(const OxoTableState *state)
{
  return state->outcome.status == OXO_STATUS_IN_PROGRESS ? state->turn : OXO_MARK_NONE;
}

static inline bool oxo_table_is_over(const OxoTable *table)
{
  return oxo_outcome_is_final(&table->state.outcome);
}

static inline bool oxo_table_has_seats(const OxoTable *table)
{
  return table->players[0].secret != NULL || table->players[1].secret != NULL;
}

/* The player whose turn it is. It is X's if it is nobody's turn. */
static inline OxoTablePlayer *oxo_table_mover(OxoTable *table)
{
  return &table->players[oxo_side(oxo_table_state_turn(&table->state))];
}

/* Whether it goes on by itself: a bot is to move, or a person's clock runs. */
bool oxo_table_is_active(const OxoTable *table);

/* Whether it is a program that starts with its caller's environment. */
bool oxo_table_player_is_callers_program(const OxoTablePlayer *player);

/* Whether one of its bots would be started with a caller's environment, if the table had one. */
bool oxo_table_lacks_environment(const OxoTable *table);

/* The rest is for this folder only. */

/* Copies `environment`, which may be NULL, and forgets the bots that had the last one. */
void oxo_table_set_environment(OxoTable *table, char **environment);

/* Saves what has changed since `before`, begins the next turn, and tells the observer. If saving
 * fails, it puts the state and the game back as they were. */
bool oxo_table_commit(OxoTable *table, const OxoTableState *before, GError **error);

/* The same after a move or an undo, which a game plugin may have turned into the end of the game.
 */
bool oxo_table_commit_position(OxoTable *table, const OxoTableState *before, GError **error);

/* These change the table and commit; or fail, and change nothing. `used` is in microseconds, and
 * `evaluation` and `detail` may be NULL. */
bool oxo_table_move(OxoTable *table, OxoMove move, int64_t used, const OxoEvaluation *evaluation,
                    GError **error);
bool oxo_table_end(OxoTable *table, OxoOutcome outcome, const char *detail, GError **error);
