/* The frames that concern one bot. Each has a function that adds it, and one that reads it. */
#pragma once

#include "protocol/bot.h"
#include "protocol/frame.h"
#include "records/evaluation.h"
#include "rules/game.h"

#include <oxo/strategy.h>

/* How far a probe goes. */
typedef enum {
  OXO_DEPTH_DESCRIBE_BUNDLED, /* read the descriptor, in the runner's own process */
  OXO_DEPTH_DESCRIBE,         /* read the descriptor */
  OXO_DEPTH_RATE,             /* and ask whether it suits the rules */
  OXO_DEPTH_OPEN,             /* and make it ready to play */
} OxoDepth;

/* PROBE: try this bot, and say what it is. `rules` is a rule string. */
void oxo_message_add_probe(GByteArray *out, const OxoBot *bot, const char *rules, OxoDepth depth);
OxoBot *oxo_message_read_probe(const OxoFrame *frame, OxoRules *rules, OxoDepth *depth,
                               GError **error);

/* PROFILE: what a probe has found. */
typedef struct {
  OxoKind kind;
  char *name, *summary;
  uint64_t flags;    /* a strategy's, or a listener's */
  GVariant *options; /* OXO_OPTIONS_TYPE */
  int suits;         /* from OXO_DEPTH_RATE on */
} OxoProfile;

void oxo_profile_free(OxoProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoProfile, oxo_profile_free)

void oxo_message_add_profile(GByteArray *out, const OxoProfile *profile);
OxoProfile *oxo_message_read_profile(const OxoFrame *frame);

/* ASK: one move, with the whole position, so that any runner can answer. It owns its members. */
typedef struct {
  OxoBot *bot;
  OxoRules rules;
  GArray *moves; /* OxoMove */
  uint64_t game; /* its id; 0 for a hint or an analysis */
  uint64_t seed; /* the game's */
  int64_t left;  /* microseconds on the bot's clock */
} OxoAskMessage;

void oxo_ask_message_clear(OxoAskMessage *ask);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoAskMessage, oxo_ask_message_clear)

void oxo_message_add_ask(GByteArray *out, const OxoAskMessage *ask);
bool oxo_message_read_ask(const OxoFrame *frame, OxoAskMessage *ask, GError **error);

/* TURN: one move, with only the moves that the plugin's process has not seen. */
typedef struct {
  uint64_t seed;
  int64_t left;
  uint64_t seen; /* how many moves it has already; 0 to start from the empty board */
} OxoTurnMessage;

void oxo_message_add_turn(GByteArray *out, const OxoTurnMessage *turn, const OxoGame *game);
/* Brings `game` up to date. */
bool oxo_message_read_turn(const OxoFrame *frame, OxoTurnMessage *turn, OxoGame *game,
                           GError **error);

/* SWAP: an OxoSwap as it is, and then the body of a TURN. Its answer is the OxoSwap alone. */
void oxo_message_add_swap(GByteArray *out, const OxoSwap *swap, const OxoTurnMessage *turn,
                          const OxoGame *game);

/* REPLY: a move, or the loss of the game. It travels as it is, so its members have fixed sizes. */
typedef struct {
  int64_t used;   /* microseconds */
  uint32_t plies; /* to the end of a proved game */
  OxoMove move;
  uint8_t evaluated; /* `evaluation` is set */
  uint8_t proof;     /* an OxoProof */
  uint32_t reason;   /* OXO_REASON_NONE for a move; else why the bot has lost */
  uint32_t starting; /* it lost before it could be asked */

  /* It is large, and the quickest bots have none, so it is neither zeroed nor sent for them. */
  OxoEvaluation evaluation;
} OxoReply;

#define OXO_REPLY_HEAD_SIZE offsetof(OxoReply, evaluation)

/* NULL if the bot said nothing of its move. */
static inline const OxoEvaluation *oxo_reply_evaluation(const OxoReply *reply)
{
  return reply->evaluated ? &reply->evaluation : NULL;
}

/* Makes the evaluation fit to keep, as oxo_evaluation_tidy() does. */
void oxo_reply_tidy(OxoReply *reply, const OxoRules *rules);

/* `text` is a comment, or the detail of a forfeit; or NULL. */
void oxo_message_add_reply(GByteArray *out, const OxoReply *reply, const char *text);
/* `*text` is printable, or NULL. False if the frame is no valid reply. Its evaluation is not yet
 * tidy. */
bool oxo_message_read_reply(const OxoFrame *frame, OxoReply *reply, char **text);

/* DIED: a bot of a table game has forfeited while it was not its turn. */
typedef struct {
  uint64_t game;
  OxoMark mark;
  OxoReason reason; /* a crash, or memory */
} OxoDeath;

void oxo_message_add_death(GByteArray *out, const OxoDeath *death, const char *detail);
/* Returns the detail. */
char *oxo_message_read_death(const OxoFrame *frame, OxoDeath *death);

/* ERROR: an OXO_FAULT or an OXO_ERROR. A frame of another type reads as a fault that says so. */
void oxo_message_add_error(GByteArray *out, const GError *error);
GError *oxo_message_read_error(const OxoFrame *frame);

/* Sends an OXO_ERROR_BAD_GAME, from a process that is about to end. A signal handler may call it.
 */
void oxo_message_send_bad_game(int fd, const char *message);
