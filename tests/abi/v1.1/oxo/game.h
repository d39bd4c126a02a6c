/* Games as every plugin sees them, and the services of the host. */
#ifndef OXO_GAME_H
#define OXO_GAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A cell: row * columns + column, counted from 0 at the top left. */
typedef uint16_t OxoMove;
#define OXO_NO_MOVE ((OxoMove) 0xffff)
#define OXO_MAX_MOVES 10000 /* in any game */
#define OXO_MAX_PV 32       /* the moves that are kept of the line that a bot expects */

typedef enum OxoMark {
  OXO_MARK_NONE,
  OXO_MARK_X, /* moves first */
  OXO_MARK_O
} OxoMark;

typedef enum OxoStatus {
  OXO_STATUS_WAITING,
  OXO_STATUS_IN_PROGRESS,
  OXO_STATUS_WON,
  OXO_STATUS_DRAW,
  OXO_STATUS_ABORTED
} OxoStatus;

/* Why a game ended. Later hosts may add reasons; reason_name() knows them all. */
typedef enum OxoReason {
  OXO_REASON_NONE,
  OXO_REASON_LINE,
  OXO_REASON_BOARD_FULL,
  OXO_REASON_NO_MOVES,
  OXO_REASON_RESIGNED,
  OXO_REASON_TIME,
  OXO_REASON_MEMORY,
  OXO_REASON_ILLEGAL_MOVE,
  OXO_REASON_FOUL,
  OXO_REASON_CRASH,
  OXO_REASON_ABORTED,
  OXO_REASON_COUNT, /* who has more of something */
  OXO_REASON_MOVE_LIMIT,
  OXO_REASON_ADJUDICATED /* a match ended it early, by the bots' scores or by its length */
} OxoReason;

/* Later hosts may add flags. A bot that knows the rules itself refuses those it has not met. */
#define OXO_RULE_EXACT 0x01u   /* a run longer than k does not count */
#define OXO_RULE_GRAVITY 0x02u /* marks fall to the bottom row */
#define OXO_RULE_MISERE 0x04u  /* a line loses */
#define OXO_RULE_RENJU 0x08u   /* X needs exactly five, and has fouls */
#define OXO_RULE_CARO 0x10u    /* a five that is blocked at both ends does not count */
/* The rules are a game plugin's. None of the flags above is set, and the bits above this one are
 * the host's. A side may move twice running, a mark may move or go, and a cell may be played again.
 */
#define OXO_RULE_PLUGIN 0x1000u

typedef struct OxoRules {
  uint32_t size;
  uint32_t columns; /* 1 to 100 */
  uint32_t rows;    /* 1 to 100 */
  uint32_t k;       /* marks in a row; 0 where that means nothing */
  uint32_t flags;   /* OXO_RULE_* */
} OxoRules;

/* Room for the text of a cell and of a rule set, with the final NUL. */
#define OXO_CELL_NAME_SIZE 8
#define OXO_RULES_NAME_SIZE 128

/* A game on which to play and undo. One thread at a time may use it. */
typedef struct OxoGame OxoGame;

/* What the host does for a plugin. The table outlives the plugin, and any thread may call it. */
typedef struct OxoHost {
  uint32_t size;

  /* An empty game under rules that came from the host. Give it back with game_free(). */
  OxoGame *(*game_new)(const OxoRules *rules);
  void (*game_free)(OxoGame *game);
  /* Makes `to` equal to `from`. False, and nothing done, if their rules differ. */
  bool (*game_copy)(OxoGame *to, const OxoGame *from);

  /* False, and nothing done, if the rules forbid it. Both take constant time, except under renju
   * and in a plugin's game. */
  bool (*play)(OxoGame *game, OxoMove move);
  bool (*undo)(OxoGame *game);

  OxoStatus (*status)(const OxoGame *game); /* aborted if a game plugin has broken its contract */
  OxoMark (*winner)(const OxoGame *game);
  OxoMark (*turn)(const OxoGame *game); /* OXO_MARK_NONE once the game is over */
  /* An OxoMark for each cell. The array follows the game, and lives as long. */
  const uint8_t *(*cells)(const OxoGame *game);
  /* In no set order. A move changes the array; ask again after its undo. */
  const OxoMove *(*legal)(OxoGame *game, uint32_t *n_legal);
  /* Whether `mark` on this empty cell would complete a line that counts. In a plugin's game it is
   * false: play the move to find out. */
  bool (*makes_line)(const OxoGame *game, OxoMove move, OxoMark mark);
  /* Whether renju forbids this empty cell to X. False under other rules. */
  bool (*is_foul)(OxoGame *game, OxoMove move);

  /* Writes "b3" to a buffer of OXO_CELL_NAME_SIZE, and returns its length. */
  size_t (*cell_name)(const OxoRules *rules, OxoMove move, char *name);
  /* Writes the canonical spelling of any rule string to a buffer of OXO_RULES_NAME_SIZE.
   * If the string is wrong, returns false with the start of the complaint there. */
  bool (*rules_name)(const char *text, char *name);
  /* The words used on the bus: "X", "won", "board-full". They are static. */
  const char *(*mark_name)(OxoMark mark);
  const char *(*status_name)(OxoStatus status);
  const char *(*reason_name)(OxoReason reason);

  /* A monotonic clock, in microseconds. */
  int64_t (*now)(void);

  /* Positions of one game that are the same in all that the rules go by have the same hash. It
   * reads the whole board. Hosts before 1.1 lack it. */
  uint64_t (*hash)(const OxoGame *game);
} OxoHost;

static inline OxoMark oxo_opponent(OxoMark mark)
{
  return mark == OXO_MARK_X ? OXO_MARK_O : OXO_MARK_X;
}

/* A seeded generator (SplitMix64). Copy it, or seed another from it, for each thread. */
typedef struct OxoRandom {
  uint64_t state;
} OxoRandom;

static inline uint64_t oxo_random_next(OxoRandom *random)
{
  uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);

  z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
  return z ^ (z >> 31);
}

/* A number from 0 to limit - 1. */
static inline uint32_t oxo_random_below(OxoRandom *random, uint32_t limit)
{
  return (uint32_t) (((oxo_random_next(random) >> 32) * limit) >> 32);
}

#ifdef __cplusplus
}
#endif

#endif
