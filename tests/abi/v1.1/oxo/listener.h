/* A listener is told of every finished game, in the order in which they finished.
 *
 * It runs inside the daemon, on a thread of its own, where all its callbacks are made. Between
 * them the thread runs a thread-default GMainContext, for listeners that care to use GLib.
 * A callback may block: the listener then lags, and holds up nobody. After one returns false
 * the listener is closed, opened again a little later, and given what it has not kept. */
#ifndef OXO_LISTENER_H
#define OXO_LISTENER_H

#include <oxo/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A finished game. It and all that it points to live until the callback returns.
 * Strings are UTF-8 and never NULL; what does not apply is empty or 0.
 * Under rules with OXO_RULE_PLUGIN there may be more moves than cells, up to OXO_MAX_MOVES. */
typedef struct OxoRecord {
  uint32_t size;
  OxoStatus status;
  OxoMark winner;
  OxoReason reason;
  uint64_t id;
  uint64_t sequence;           /* rises with each finished game */
  const char *x, *o;           /* the players' names */
  const char *x_spec, *o_spec; /* what would start a bot again, where its name does not say */
  const OxoRules *rules;
  const char *rules_name;
  const OxoMove *moves;
  const uint32_t *times; /* milliseconds for each move, or NULL if none took that long */
  uint32_t n_moves;
  uint32_t opening; /* how many of the moves were given, not chosen */
  uint32_t undos, hints;
  int64_t started, ended; /* Unix microseconds */
  uint64_t match, number; /* its match, and its place there from 1 */
  uint64_t seed;
  const char *tag;
  const char *detail; /* why a bot lost */
  bool rated;
  /* The OxoMark that made each move, or NULL if the sides simply alternated. Hosts before 1.1 lack
   * it. */
  const uint8_t *marks;

  /* What the bots thought of their moves, packed. Read it with the context's next_evaluation().
   * Hosts before 1.1 lack these. */
  const uint8_t *evaluations;
  uint32_t evaluations_size; /* 0 if they said nothing */

  /* Under swap2 or swap1, the side with which the bot that set the first stones ended up; else
   * OXO_MARK_NONE. Read `choices` only if there is one. Hosts before 1.1 lack these. */
  OxoMark opener;
  const char *choices; /* as in "add-two take-o"; empty if a forfeit came before any */
} OxoRecord;

#define OXO_COMMENT_SIZE 208

/* What a bot thought of one move. What it did not say is 0 or empty. */
typedef struct OxoEvaluation {
  uint32_t size;
  uint32_t index;  /* of the move, in the record's `moves` */
  uint32_t cursor; /* not for the plugin */
  bool has_score;
  double score; /* higher is better for the mover, in the bot's own unit */
  int32_t mate; /* plies to the mover's win, or if negative to its loss */
  uint32_t depth;
  uint64_t nodes;
  uint32_t n_pv;
  OxoMove pv[OXO_MAX_PV];         /* the line that it expected, from this move on */
  char comment[OXO_COMMENT_SIZE]; /* one line of UTF-8 */
} OxoEvaluation;

typedef struct OxoStanding {
  uint32_t size;
  const char *name;
  uint64_t wins, losses, draws;
} OxoStanding;

/* A match that has ended. It lives as an OxoRecord does. */
typedef struct OxoMatchRecord {
  uint32_t size;
  uint32_t n_players;
  uint64_t id;
  const OxoStanding *const *standings; /* in the order in which the players were given */
  const char *state;                   /* "finished", "cancelled" or "failed" */
  const char *rules_name;
  const char *tag;
  uint64_t played;
} OxoMatchRecord;

/* A listener's surroundings. It and all that it points to live until close() returns. */
typedef struct OxoContext OxoContext;
struct OxoContext {
  uint32_t size;
  const OxoHost *host;
  const OxoValue *options; /* from the listener's group in the settings */
  const char *folder;      /* exists, and is the listener's own */

  /* In open() only: go on after this sequence, the last that the listener kept; 0 asks for all
   * of history, matches too, which no other value affects. A listener that says so gets each result
   * exactly once. Any other goes on after its last good flush, so it may see a result twice, and
   * starts from now when it is new. */
  void (*resume_after)(const OxoContext *context, uint64_t sequence);

  /* Delivers and flushes every result committed so far; false if that failed. Call it from the
   * listener's own main context, such as before answering a D-Bus call, not from a callback. */
  bool (*catch_up)(const OxoContext *context);
  void *host_data; /* not for the plugin */

  /* Goes on to the next move that has an evaluation; false after the last. Hosts before 1.1 lack
   * it.
   *
   *   OxoEvaluation evaluation = {.size = sizeof evaluation};
   *
   *   while (context->next_evaluation(record, &evaluation))
   *     ... */
  bool (*next_evaluation)(const OxoRecord *record, OxoEvaluation *evaluation);
};

#define OXO_LISTENER_OFF_BY_DEFAULT 0x01u /* runs only if the settings enable it */

/* Only `name`, and `game_over` or `match_over`, are required. */
typedef struct OxoListener {
  OxoHeader header;
  const char *name;    /* letters, digits, '-' and '_' */
  const char *summary; /* one line */
  const OxoOption *options;
  uint64_t flags; /* OXO_LISTENER_* */

  /* If absent, `self` in the other callbacks is the const OxoContext. */
  bool (*open)(const OxoContext *context, void **self, OxoError *error);

  bool (*game_over)(void *self, const OxoRecord *record, OxoError *error);

  /* Comes after the match's games, at least once. */
  bool (*match_over)(void *self, const OxoMatchRecord *match, OxoError *error);

  /* Ends a batch. Once it returns true, the listener has kept all that it was given. */
  bool (*flush)(void *self, OxoError *error);

  /* Follows each open() that succeeded. What is not flushed will come again. */
  void (*close)(void *self);
} OxoListener;

/* OXO_LISTENER(.name = "mine", .game_over = game_over); C++ needs the members in order. */
#define OXO_LISTENER(...)                                                                          \
  OXO_EXPORT const OxoListener oxo_plugin = {                                                      \
      .header = {OXO_ABI_VERSION, sizeof(OxoListener), OXO_KIND_LISTENER, sizeof(OxoOption)},      \
      __VA_ARGS__}

#ifdef __cplusplus
}
#endif

#endif
