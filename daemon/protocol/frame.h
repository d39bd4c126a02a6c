/* How the daemon, a runner and a plugin's own process talk to each other: in frames, each of which
 * is its length, its type and a body. messages.h and job.h write and read the bodies.
 *
 * All three programs come from one build on one machine, so the format is private, and in the
 * machine's own byte order. But a bot's code runs at the other end, so a reader trusts none of it.
 */
#pragma once

#include "protocol/inbox.h"

#include <stdbool.h>

/* A runner has a socket to the daemon. A plugin's process has a pipe each way. */
#define OXO_RUNNER_FD 3
#define OXO_PLUGIN_INPUT_FD 3
#define OXO_PLUGIN_OUTPUT_FD 4

typedef enum {
  OXO_FRAME_NONSENSE, /* what stands in for a frame that is absurdly long */

  /* Requests. */
  OXO_FRAME_ROSTER,   /* to a runner: the rules and bots of the jobs to come; not answered */
  OXO_FRAME_JOB,      /* to a runner: games to play; answered with RECORDS, and any WARNING */
  OXO_FRAME_ASK,      /* to a runner: one move; answered with any SAID, then REPLY */
  OXO_FRAME_PROBE,    /* to either: try a bot; answered with PROFILE */
  OXO_FRAME_NEW_GAME, /* to a plugin's process: no body; answered in kind */
  OXO_FRAME_TURN,     /* to a plugin's process: one move; answered with REPLY */
  OXO_FRAME_SWAP,     /* to a plugin's process: a TURN under an opening rule; answered in kind */

  /* Answers. */
  OXO_FRAME_RECORDS, /* packed games, in the job's order */
  OXO_FRAME_REPLY,
  OXO_FRAME_SAID, /* text: a bot's comment */
  OXO_FRAME_DIED, /* unasked: a bot was lost between two of its moves */
  OXO_FRAME_PROFILE,
  OXO_FRAME_WARNING, /* text: a reason to doubt a match's figures */
  OXO_FRAME_ERROR,   /* in place of any answer */
} OxoFrameType;

/* It borrows from an inbox, until that is filled again. */
typedef struct {
  uint32_t type;
  uint32_t size;
  const uint8_t *data;
} OxoFrame;

/* Takes the next frame. False until a whole one is there. */
bool oxo_frame_next(OxoInbox *inbox, OxoFrame *frame);
/* Blocks for the next frame. False at the end of the input. */
bool oxo_frame_receive(OxoInbox *inbox, int fd, OxoFrame *frame);

/* Copies the first `size` bytes of the body, and drops them from it. False if it is shorter. */
bool oxo_frame_take(OxoFrame *frame, void *into, size_t size);
GVariant *oxo_frame_variant(const OxoFrame *frame, const char *type);

/* These add one frame to `out`. The first's body is `head` and then `rest`. */
void oxo_frame_add(GByteArray *out, OxoFrameType type, const void *head, size_t head_size,
                   const void *rest, size_t rest_size);
void oxo_frame_add_text(GByteArray *out, OxoFrameType type, const char *text);
void oxo_frame_add_variant(GByteArray *out, OxoFrameType type, GVariant *floating);

/* Blocks until all is written, and empties `out`. */
bool oxo_frames_flush(GByteArray *out, int fd);

/* Writes one short frame, and allocates nothing. */
bool oxo_frame_send_at_once(int fd, OxoFrameType type, const void *head, size_t head_size,
                            const char *text);
