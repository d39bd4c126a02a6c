/* A few runners that answer one move at a time, for any number of games. Matches have their own. */
#pragma once

#include "protocol/messages.h"

typedef struct OxoPool OxoPool;
typedef struct OxoQuestion OxoQuestion;

typedef struct {
  OxoBot *bot;
  const OxoGame *game; /* read at once */
  uint64_t id;         /* of the game that the bot plays in; 0 for a hint or an analysis */
  uint64_t seed;
  int64_t left; /* microseconds on its clock */

  void (*said)(const char *text, void *data); /* may be NULL */
  /* Comes once, never before oxo_pool_ask() returns. `reply` is NULL if the bot could not be
   * asked, through no fault of its own; `text` says why, or why the bot has lost. A reply whose
   * reason is OXO_REASON_ABORTED says that the game's plugin has failed. */
  void (*answered)(const OxoReply *reply, const char *text, void *data);
  void *data;
} OxoAsk;

/* A bot has died between two of its turns. */
typedef void (*OxoDiedFunc)(uint64_t id, OxoMark mark, OxoReason reason, const char *detail,
                            void *data);

OxoPool *oxo_pool_new(void);
void oxo_pool_free(OxoPool *pool); /* once every question is answered or withdrawn */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoPool, oxo_pool_free)
void oxo_pool_on_died(OxoPool *pool, OxoDiedFunc func, void *data);

OxoQuestion *oxo_pool_ask(OxoPool *pool, const OxoAsk *ask);

/* Stops the bot if it is thinking. No answer comes. */
void oxo_question_withdraw(OxoQuestion *question);

/* Says that a game is over, so that its bots need not be kept long. */
void oxo_pool_release(OxoPool *pool, uint64_t id);
