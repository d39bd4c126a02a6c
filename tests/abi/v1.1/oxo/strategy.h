/* A strategy is a bot: it is shown a position, and chooses a move.
 *
 * Its callbacks all run on one thread, one at a time, and never in the daemon. Under
 * isolation=shared both players may be one loaded plugin, so keep state in `self`. */
#ifndef OXO_STRATEGY_H
#define OXO_STRATEGY_H

#include <oxo/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a bot is to play. It and all that it points to live until close() returns. */
typedef struct OxoSetup {
  uint32_t size;
  uint32_t threads; /* cores that are the bot's while it thinks; at least 1 */
  const OxoHost *host;
  const OxoRules *rules;
  const OxoValue *options;
  int64_t move_time; /* milliseconds that an ordinary move may take; 0 for no limit */
  uint64_t memory;   /* resident bytes allowed; 0 for no limit */
  uint64_t nodes;    /* positions to search for a move, in the bot's own unit; 0 for no limit */
  bool analysis;     /* the value is wanted more than the move, and `unknown` is a fair answer */

  /* Hosts before 1.1 lack these. */
  const char *rules_name; /* such as "15x15,k=5" or "ultimate,count" */
  uint32_t max_moves;     /* in the longest game */
} OxoSetup;

/* One request for a move. It and its arrays live until choose() returns.
 * The position need not follow from the last one that this bot saw. */
typedef struct OxoTurn OxoTurn;
struct OxoTurn {
  uint32_t size;
  OxoMark mark; /* the side to move */
  const OxoHost *host;
  const OxoSetup *setup;
  const OxoRules *rules;
  const uint8_t *cells;   /* an OxoMark for each cell */
  const OxoMove *history; /* the moves so far, X's first */
  const OxoMove *legal;   /* never empty, and in no set order */
  uint32_t n_history;
  uint32_t n_legal;
  OxoRandom *random; /* seeded from the game's seed and the move's number */

  /* In milliseconds from the call; 0 for no limit. */
  int64_t time_budget; /* a sensible time to think */
  int64_t time_limit;  /* past this the game is lost */
  int64_t time_left;   /* on the bot's clock, for the rest of the game */
  int64_t increment;   /* added to that clock after each move */

  /* The host's spare game, set to this position anew by each call. Leave it in any state. */
  OxoGame *(*scratch)(const OxoTurn *turn);
  void *host_data; /* not for the plugin */

  /* The OxoMark that made each move of `history`, or NULL if the sides have simply alternated.
   * Hosts before 1.1 lack it. */
  const uint8_t *marks;
};

/* What a search has proved, for the side to move. */
typedef enum OxoProof {
  OXO_PROOF_UNKNOWN,
  OXO_PROOF_WIN,
  OXO_PROOF_DRAW,
  OXO_PROOF_LOSS
} OxoProof;

/* Set `move` or `resign`. The rest is optional, starts as zero, and is stored with the move. */
typedef struct OxoAnswer {
  uint32_t size;
  OxoMove move;
  bool resign;
  bool has_score;
  double score; /* higher is better for the side to move, in the bot's own unit */
  OxoProof proof;
  uint32_t plies;      /* to the end of a proved game, this move included */
  uint64_t nodes;      /* positions searched */
  const char *comment; /* UTF-8; must live until the bot's next callback */

  /* Hosts before 1.1 lack these, so test for them with OXO_HAS(). */
  uint32_t depth; /* plies searched */
  uint32_t n_pv;
  const OxoMove *pv; /* the line that it expects, from `move` on; it lives as `comment` does */
  int32_t mate;      /* plies to a win that it sees and has not proved; if negative, to a loss */
} OxoAnswer;

typedef enum OxoChoice {
  OXO_CHOICE_NONE,
  OXO_CHOICE_TAKE_X,
  OXO_CHOICE_TAKE_O, /* and move to stones[0] */
  OXO_CHOICE_ADD_TWO /* stones, O's and then X's, and leave the choice to the opponent */
} OxoChoice;

/* One request under the opening rule swap2 or swap1.
 *
 * On the empty board, set `n_stones` stones: X's, or X's, O's and X's. The opponent will then take
 * the side that it likes. On any other board O is to move, and the `choice` is yours. Two may be
 * added only if `n_stones` is 2. If all is left as it was, the host decides. */
typedef struct OxoSwap {
  uint32_t size;
  uint32_t n_stones;
  OxoChoice choice;
  OxoMove stones[3];
} OxoSwap;

/* The ends of the scale of suits(). `bot:best` is the bot that gives the highest answer. */
#define OXO_SUITS_NOT 0       /* refuses these rules */
#define OXO_SUITS_LEGAL 1     /* plays legal moves, and claims no more */
#define OXO_SUITS_PERFECT 100 /* never gives away a win or a draw */

/* It may be given rules with OXO_RULE_PLUGIN. So it either asks the host what each move does and
 * whose turn it is then, or its suits() takes only the games that it knows by `rules_name`. */
#define OXO_STRATEGY_GAME_PLUGINS 0x01u

/* Only `name` and `choose` are required. */
typedef struct OxoStrategy {
  OxoHeader header;
  const char *name;    /* letters, digits, '-' and '_' */
  const char *summary; /* one line */
  const OxoOption *options;

  /* How well the bot plays this setup; OXO_SUITS_LEGAL if absent. It may be called without
   * open(), and must be quick. With OXO_SUITS_NOT it may say why in `error`. */
  int (*suits)(const OxoSetup *setup, OxoError *error);

  /* Makes a player, which may then play many games. No game's clock runs meanwhile. */
  bool (*open)(const OxoSetup *setup, void **self, OxoError *error);

  /* Called before the first turn of another game, off the clock. A bot that forgets here what
   * it has learnt plays the same games from the same seed, however a match is shared out. */
  bool (*new_game)(void *self, OxoError *error);

  /* Returning false loses the game, as a crash does. */
  bool (*choose)(void *self, const OxoTurn *turn, OxoAnswer *answer, OxoError *error);

  /* Has half a second at most. It is not called after a forfeit, or if the bot is stopped while
   * it thinks, so nothing that matters may depend on it. */
  void (*close)(void *self);

  uint64_t flags; /* OXO_STRATEGY_* */

  /* Comes after new_game(), in a match with an opening rule. It is a turn on the bot's clock, and
   * an illegal stone loses the game. Hosts before 1.1 never call it. */
  bool (*swap)(void *self, const OxoTurn *turn, OxoSwap *swap, OxoError *error);
} OxoStrategy;

/* OXO_STRATEGY(.name = "mine", .choose = choose); C++ needs the members in order. */
#define OXO_STRATEGY(...)                                                                          \
  OXO_EXPORT const OxoStrategy oxo_plugin = {                                                      \
      .header = {OXO_ABI_VERSION, sizeof(OxoStrategy), OXO_KIND_STRATEGY, sizeof(OxoOption)},      \
      __VA_ARGS__}

#ifdef __cplusplus
}
#endif

#endif
