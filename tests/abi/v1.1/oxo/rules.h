/* A game plugin holds the rules of a game: two sides on a grid, with no chance and nothing hidden,
 * where a move is a cell. Its name, and then its options, is a rule string: "ultimate,count".
 *
 * A position is the cells, whose turn it is, and a block of the plugin's own. That block must be
 * plain bytes, with no pointers, and the plugin may keep nothing that changes anywhere else. The
 * host can then copy, compare and undo positions by itself; it goes by every byte, padding too.
 *
 * The callbacks run in the daemon, and beside every bot that plays the game. Any thread may make
 * them, several at once, on different positions. Each must be quick, and must always give the same
 * answer. An answer that breaks this contract aborts the game. */
#ifndef OXO_RULES_H
#define OXO_RULES_H

#include <oxo/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Ways to mirror or turn the board. Those that exchange rows and columns need it to be square. */
#define OXO_SYMMETRY_LEFT_RIGHT 0x02u
#define OXO_SYMMETRY_TOP_BOTTOM 0x04u
#define OXO_SYMMETRY_HALF_TURN 0x08u
#define OXO_SYMMETRY_DIAGONAL 0x10u /* about the one through a1 */
#define OXO_SYMMETRY_QUARTER_TURNS 0x60u
#define OXO_SYMMETRY_OTHER_DIAGONAL 0x80u
#define OXO_SYMMETRY_ALL 0xfeu /* that its board has */

/* What all of a game's positions have in common. Set `columns` and `rows`; the rest may stay 0. */
typedef struct OxoShape {
  uint32_t size;                      /* the host's */
  uint32_t columns, rows;             /* 1 to 100 */
  uint32_t block_columns, block_rows; /* of each part of a board that is drawn in parts */
  uint32_t k;                         /* marks in a row, if the game has such a number */
  uint32_t state_size;                /* bytes in a position's `state`; at most 65536 */
  /* A game that lasts this long is drawn. It is at most OXO_MAX_MOVES, and 0 stands for that. */
  uint32_t max_moves;
  bool moves_on_marks; /* legal() may give a cell that holds a mark, as for lifting it */
  /* Each OXO_SYMMETRY_* that turns every game into another with the same result. Books and
   * transformed openings go by them. */
  uint32_t symmetries;
} OxoShape;

/* It lives until the callback returns. */
typedef struct OxoPosition {
  uint32_t size;
  uint32_t n_moves; /* that led to it */
  OxoMark turn;     /* the side to move, if the game goes on; X makes the first */
  const OxoShape *shape;
  const OxoValue *options;

  /* These two are the plugin's to change. Each starts as zeros. */
  uint8_t *cells; /* an OxoMark for each */
  void *state;    /* aligned for any type */

  /* How the game has ended, if it has. Set them through oxo_end(). */
  OxoMark winner;
  OxoReason reason;
} OxoPosition;

/* Ends the game: `return oxo_end(position, mover, OXO_REASON_LINE);` in play().
 *
 * The winner is OXO_MARK_NONE for a draw. The reason is OXO_REASON_LINE for a win, _BOARD_FULL or
 * _MOVE_LIMIT for a draw, or _COUNT or _NO_MOVES for either. */
static inline OxoMark oxo_end(OxoPosition *position, OxoMark winner, OxoReason reason)
{
  position->winner = winner;
  position->reason = reason;
  return OXO_MARK_NONE;
}

/* Only `name`, `describe` and `play` are required. */
typedef struct OxoGamePlugin {
  OxoHeader header;
  const char *name;    /* a letter, and then letters, digits, '-' and '_' */
  const char *summary; /* one line, on how it is played */
  const OxoOption *options;

  /* Fills in the shape. False refuses these options. */
  bool (*describe)(const OxoValue *options, OxoShape *shape, OxoError *error);

  /* Sets up the first position, if that is not all zeros. */
  void (*start)(OxoPosition *position);

  /* Writes each legal move once, in any order, and returns how many there are. There is room for
   * twice the board. If absent, every empty cell is legal. With no legal move the game is drawn. */
  uint32_t (*legal)(const OxoPosition *position, OxoMove *moves);

  /* Makes a legal move for the side whose turn it is, putting down its mark too. Returns who moves
   * next, which may be the same side; or what oxo_end() returns. */
  OxoMark (*play)(OxoPosition *position, OxoMove move);

  /* After `last` has ended the game by a line: writes the cells to show, and returns how many.
   * There is room for twice the board, and a cell may be given more than once. */
  uint32_t (*winning_cells)(const OxoPosition *position, OxoMove last, OxoMove *cells);

  /* Puts the cells and the state back exactly as they were before `move`; `turn` and `n_moves` are
   * so already. It may follow any play(), even one that ended the game, and what it needs besides
   * `move` must be in the state. If absent, the host keeps each position of a game. So it is needed
   * only where the longest game would then take more than 16 MiB. */
  void (*undo)(OxoPosition *position, OxoMove move);
} OxoGamePlugin;

/* OXO_GAME(.name = "mine", .describe = describe, .play = play); C++ needs the members in order. */
#define OXO_GAME(...)                                                                              \
  OXO_EXPORT const OxoGamePlugin oxo_plugin = {                                                    \
      .header = {OXO_ABI_VERSION, sizeof(OxoGamePlugin), OXO_KIND_GAME, sizeof(OxoOption)},        \
      __VA_ARGS__}

#ifdef __cplusplus
}
#endif

#endif
