/* A game that is played one move at a time. Each change is in the store before anyone hears of
 * it, so a table is only a view that can be dropped and loaded again. Others only read it. */
#pragma once

#include "catalogue/lineup.h"
#include "pool/pool.h"
#include "store/games.h"

typedef struct OxoTableRegistry OxoTableRegistry;

typedef struct {
  OxoPlayerKind kind;
  char *name, *spec;
  char *secret; /* if its seat was joined */
  bool timed;
  OxoTimeControl control;
  OxoBot *bot; /* once it has been needed */
} OxoTablePlayer;

/* What changes in play. A change that cannot be saved is undone by putting this back. */
typedef struct {
  OxoOutcome outcome;
  unsigned n_moves, opening, undos, hints;
  unsigned n_open_seats;
  int64_t left[2];
  int64_t ended;
  uint64_t sequence;
} OxoTableState;

typedef struct {
  OxoTableRegistry *tables;
  unsigned refs;
  GList recent;

  uint64_t id, match, number, seed;
  int64_t started;
  bool rated;
  char *tag, *detail;
  char rules_name[OXO_RULES_NAME_SIZE];
  OxoOptions *options;
  OxoTablePlayer players[2];
  OxoGame *game;
  uint32_t *times;
  OxoTableState state;

  /* A caller's environment is never stored, so a table that is loaded again has none at first. */
  char **environment;
  bool environment_tried; /* a bot has been started with it */
  bool restored;

  /* The turn in hand. While any of the next three is set, the table holds itself. */
  OxoQuestion *question;
  guint timer;
  bool resolving, held, on_clock;
  unsigned failures;
  int64_t turn_began;
} OxoTable;

OxoTable *oxo_table_ref(OxoTable *table);
void oxo_table_unref(OxoTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoTable, oxo_table_unref)

/* It borrows from the table. */
OxoRow oxo_table_row(const OxoTable *table);

static inline OxoMark oxo_table_state_turn(const OxoTableState *state)
{
  return state->outcome.status == OXO_STATUS_IN_PROGRESS ? oxo_mark_of_ply(state->n_moves)
                                                         : OXO_MARK_NONE;
}

static inline bool oxo_table_is_over(const OxoTable *table)
{
  return oxo_outcome_is_final(&table->state.outcome);
}

static inline bool oxo_table_has_seats(const OxoTable *table)
{
  return table->players[0].secret != NULL || table->players[1].secret != NULL;
}

/* A person's move. `seat` is the side whose seat it came through, if any. */
typedef struct {
  OxoMark seat;
  bool numbered, drop;
  unsigned number, row, column;
  int64_t delay; /* microseconds since it reached the daemon, which are not the person's */
} OxoAttempt;

/* Whether one of its bots would be started with a caller's environment, if the table had one. */
bool oxo_table_lacks_environment(const OxoTable *table);
void oxo_table_set_environment(OxoTable *table, char **environment);

/* What callers may do. A refusal changes nothing. */
bool oxo_table_check_playing(const OxoTable *table, GError **error);
bool oxo_table_play(OxoTable *table, const OxoAttempt *attempt, GError **error);
bool oxo_table_undo(OxoTable *table, GError **error);
bool oxo_table_resign(OxoTable *table, OxoMark mark, bool by_seat,
                      GError **error); /* no mark: the person's */
bool oxo_table_abort(OxoTable *table, GError **error);
bool oxo_table_count_hint(OxoTable *table, GError **error);
const char *oxo_table_join(OxoTable *table, const char *name, GError **error); /* its secret */
