/* What the daemon, a runner and a plugin's process say to each other. All three come from one
 * build on one machine, so this format is private and in the machine's own byte order.
 * A frame is its length, its type and a body. A reader trusts none of it. */
#pragma once

#include "config/descriptor.h"
#include "protocol/bot.h"

/* A runner's socket; a plugin's process reads from it, and writes to the next descriptor. */
#define OXO_WIRE_FD 3

typedef enum {
  OXO_FRAME_ROSTER = 1, /* OXO_ROSTER_TYPE: the rules and bots of the jobs to come */
  OXO_FRAME_JOB,        /* an OxoJob, then OxoFixtures; answered with RECORDS */
  OXO_FRAME_ASK,        /* OXO_ASK_TYPE; answered with any SAID, then REPLY */
  OXO_FRAME_PROBE,      /* OXO_PROBE_TYPE; answered with PROFILE */
  OXO_FRAME_NEW_GAME,   /* to a plugin's process; answered in kind */
  OXO_FRAME_TURN,       /* likewise: an OxoTurnHead, then moves; answered with REPLY */
  OXO_FRAME_RECORDS,    /* packed games, in the job's order */
  OXO_FRAME_REPLY,      /* an OxoReply, then its text */
  OXO_FRAME_SAID,       /* text */
  OXO_FRAME_DIED,       /* OXO_DIED_TYPE: a bot was lost between two moves */
  OXO_FRAME_PROFILE,    /* OXO_PROFILE_TYPE */
  OXO_FRAME_WARNING,    /* text: a reason to doubt a match's figures */
  OXO_FRAME_ERROR,      /* in place of any answer: see oxo_frame_error() */
} OxoFrameType;

#define OXO_ROSTER_TYPE "(sa" OXO_BOT_TYPE ")"
/* The bot, the rules, the game's id (0 for none), its moves, its seed, microseconds left. */
#define OXO_ASK_TYPE "(" OXO_BOT_TYPE "staqtx)"
/* The bot, the rules, an OxoDepth. */
#define OXO_PROBE_TYPE "(" OXO_BOT_TYPE "su)"
/* An OxoKind, name, summary, listener's flags, options, suits(). */
#define OXO_PROFILE_TYPE "(usst" OXO_OPTIONS_TYPE "i)"
/* The game's id, the bot's OxoMark, an OxoReason, the detail. */
#define OXO_DIED_TYPE "(tuus)"

typedef enum {
  OXO_DEPTH_DESCRIBE, /* read the descriptor */
  OXO_DEPTH_RATE,     /* and ask whether it suits the rules */
  OXO_DEPTH_OPEN,     /* and make it ready to play */
} OxoDepth;

/* A bot's own fault, which loses it the game. The code is an OxoReason. */
#define OXO_FAULT (oxo_fault_quark())
GQuark oxo_fault_quark(void);
void oxo_fault_set(GError **error, OxoReason reason, const char *format, ...) G_GNUC_PRINTF(3, 4);
#define OXO_BLAME(error, reason, ...)                                                              \
  (oxo_fault_set(error, OXO_REASON_##reason, __VA_ARGS__), false)

#define OXO_MAX_CPUS 1024

typedef struct {
  uint64_t cpus[OXO_MAX_CPUS / 64]; /* a mask; none set for anywhere */
  uint64_t careful;                 /* no bot may share the runner's process */
  uint64_t polite; /* someone is playing on the bus, and waits for the same cores */
} OxoJob;

/* One game to play. Its opening's moves follow it. */
typedef struct {
  uint64_t seed;
  uint16_t x, o;
  uint32_t n_opening;
} OxoFixture;

typedef struct {
  uint64_t seed;
  int64_t left;
  uint64_t kept; /* how many of the moves that the process has seen still stand */
} OxoTurnHead;

typedef struct {
  int64_t used; /* microseconds */
  double score;
  uint64_t nodes;
  uint32_t plies;
  OxoMove move;
  uint8_t has_score;
  uint8_t proof;
  uint32_t reason;   /* OXO_REASON_NONE for a move; else why the bot has lost */
  uint32_t starting; /* it lost before it could be asked */
} OxoReply;

/* It borrows from an inbox, until that is filled again. */
typedef struct {
  uint32_t type;
  uint32_t size;
  const uint8_t *data;
} OxoFrame;

/* Bytes that have been read and not yet used. Zero it to start. */
typedef struct {
  uint8_t *data;
  size_t room, start, end;
} OxoInbox;

void oxo_inbox_clear(OxoInbox *inbox);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoInbox, oxo_inbox_clear)

/* Reads once, and returns what read() did. */
gssize oxo_inbox_fill(OxoInbox *inbox, int fd);

/* False until a whole frame is there. One that is absurdly long comes with type 0. */
bool oxo_inbox_next(OxoInbox *inbox, OxoFrame *frame);

/* Blocks for the next frame. False at the end of the input. */
bool oxo_inbox_receive(OxoInbox *inbox, int fd, OxoFrame *frame);

/* The next line, ended by CR or LF, or NULL. A very long one comes in pieces. */
char *oxo_inbox_line(OxoInbox *inbox);

/* These add one frame, whose body is `head` and `rest`. A floating variant is consumed. */
void oxo_frame_add(GByteArray *out, OxoFrameType type, const void *head, size_t head_size,
                   const void *rest, size_t rest_size);
void oxo_frame_add_variant(GByteArray *out, OxoFrameType type, GVariant *body);
void oxo_frame_add_error(GByteArray *out, const GError *error);
void oxo_frame_add_probe(GByteArray *out, const OxoBot *bot, const char *rules, OxoDepth depth);
void oxo_frame_add_reply(GByteArray *out, const OxoReply *reply, const char *text);

/* Blocks until all is written, and empties `out`. */
bool oxo_frames_flush(GByteArray *out, int fd);

GVariant *oxo_frame_variant(const OxoFrame *frame, const char *type);

/* The bot in a PROBE frame. The caller frees `*rules`. */
OxoBot *oxo_frame_probe(const OxoFrame *frame, char **rules, OxoDepth *depth);

/* `*text` is printable, or NULL for none. False if the frame is no reply. */
bool oxo_frame_reply(const OxoFrame *frame, OxoReply *reply, char **text);

/* The OXO_FAULT or OXO_ERROR in an ERROR frame; for any other, a fault that says so. */
GError *oxo_frame_error(const OxoFrame *frame);
