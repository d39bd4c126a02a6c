/* A driver is a running bot. The rest of the runner knows bots only through this, and so need not
 * know whether one is a plugin in this process (shared.c), a plugin in its own (process.c) or an
 * engine (engine.c, or codingame.c). start.h makes one.
 *
 * Every move goes through oxo_driver_move() or oxo_driver_swap(), which find a bot to be too slow
 * or to have broken the rules. A call that fails with an OXO_FAULT forfeits the game. With any
 * other error, nobody has lost. After either, the driver can only be freed. */
#pragma once

#include "protocol/fault.h"
#include "protocol/messages.h"
#include "runner/process/child.h"

typedef struct OxoDriver OxoDriver;

/* A request under an opening rule, and its answer. */
typedef struct {
  OxoSwap swap;
  bool must_repeat; /* the bot did not understand, and is to be prepared and asked again */
} OxoSwapCall;

OxoSwapCall oxo_swap_call_for(unsigned n_stones);

/* False if the bot has left it to the host. */
bool oxo_swap_call_is_answered(const OxoSwapCall *call);

/* A request for one move. */
typedef struct {
  OxoGame *game;
  uint64_t seed;       /* the game's */
  uint64_t match;      /* its match, or 0 */
  uint64_t number;     /* its number there, or else its id; 0 for a hint or an analysis */
  int64_t left;        /* microseconds on the bot's clock */
  int64_t asked;       /* oxo_now(); afterwards, when the next bot's turn begins */
  OxoDriver *opponent; /* to be kept from thinking meanwhile, and held to its limits; or NULL */
  OxoSwapCall *swap;   /* only within oxo_driver_swap() */
} OxoRequest;

typedef bool (*OxoAskFunc)(OxoDriver *driver, const OxoRequest *request, int64_t deadline,
                           OxoReply *reply, GError **error);

typedef struct {
  /* Off the clock, before a position that may not follow from the last. */
  bool (*prepare)(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error);
  OxoAskFunc choose;
  /* Fills in the request's call, and any evaluation in the reply. It may be NULL. */
  OxoAskFunc swap;
  /* Between games, for a bot that has other options than the driver's. It may be NULL. */
  void (*renew)(OxoDriver *driver, const OxoBot *bot);
  void (*close)(OxoDriver *driver);
} OxoDriverClass;

/* Each function may be NULL. A warning is a reason to doubt how the bot plays. */
typedef struct {
  void (*said)(const char *text, void *data);
  void (*warned)(const char *warning, void *data);
  void *data;
} OxoDriverObserver;

/* Each kind of driver has a struct that starts with this one. */
struct OxoDriver {
  OxoBot *bot;
  OxoRules rules;
  OxoDriverObserver observer; /* its user may set this */

  /* For this folder alone. */
  const OxoDriverClass *class;
  OxoChild *child;    /* NULL for a bot that shares this process */
  int64_t head_start; /* microseconds of its next move that are on no clock */
  bool broken;        /* it gets no tidy end */
  bool quick;         /* its last move took next to no time */
};

/* Closes the bot, and frees the driver. A process of its own gets a moment to end, unless it has
 * failed; from the second function it gets none. */
void oxo_driver_free(OxoDriver *driver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoDriver, oxo_driver_free)
void oxo_driver_kill(OxoDriver *driver);

/* Between games, makes it a driver of `bot`, which differs from its own in its options. False if
 * that takes a new driver. */
bool oxo_driver_renew(OxoDriver *driver, OxoBot *bot);

bool oxo_driver_prepare(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error);

typedef enum {
  OXO_MOVE_ANSWERED,        /* the move is played; or the bot has resigned */
  OXO_MOVE_FAILED,          /* the error is the mover's */
  OXO_MOVE_OPPONENT_FAILED, /* the error is the opponent's, and neither driver can go on */
} OxoMoveResult;

OxoMoveResult oxo_driver_move(OxoDriver *driver, OxoRequest *request, OxoReply *reply,
                              GError **error);

/* The same under an opening rule. The stones of the answer are played, all or none. If that is a
 * move, `reply` is as for any other. */
OxoMoveResult oxo_driver_swap(OxoDriver *driver, OxoRequest *request, OxoSwapCall *call,
                              OxoReply *reply, GError **error);

/* The fault of a bot that is still thinking after `used` microseconds. */
GError *oxo_driver_overrun(const OxoDriver *driver, int64_t left, int64_t used);

/* A bot in a process of its own can go on thinking between its turns, and so die or outgrow its
 * limits. For a bot that shares this process, these do nothing and find nothing wrong, and it has
 * no lifeline. */
bool oxo_driver_has_own_process(const OxoDriver *driver);
void oxo_driver_stop(OxoDriver *driver); /* until it is next asked something */
int oxo_driver_lifeline(
    const OxoDriver *driver); /* a descriptor that hangs up at its death; or -1 */
bool oxo_driver_needs_watching(const OxoDriver *driver);
bool oxo_driver_check_limits(OxoDriver *driver, GError **error);
GError *oxo_driver_autopsy(OxoDriver *driver);         /* once its lifeline has hung up */
uint64_t oxo_driver_resident(const OxoDriver *driver); /* bytes */

/* For the kinds of driver. */
void oxo_driver_init(OxoDriver *driver, const OxoDriverClass *class, OxoBot *bot,
                     const OxoRules *rules);
void oxo_driver_say(OxoDriver *driver, const char *text);
/* Frees one that could not start, and passes `cause` on, explained. `advice` may be NULL. */
void oxo_driver_give_up(OxoDriver *driver, GError *cause, const char *advice, GError **error);
