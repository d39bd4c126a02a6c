/* A bot's own process: its pipes, its deadlines, its memory and its end.
 * Whatever fails here by the bot's doing is an OXO_FAULT. */
#pragma once

#include "protocol/wire.h"
#include "runner/now.h"

#define OXO_TAIL_SIZE 2048

typedef struct OxoChild OxoChild;
struct OxoChild {
  OxoInbox inbox;  /* what it has answered */
  OxoChild *rival; /* stopped and watched while this one thinks; or NULL */
  GError *fault;   /* what its rival's wait found out about it; or NULL */
  int output;      /* hangs up when it dies */

  /*< private >*/
  const OxoBot *bot;
  pid_t pid;
  int input, errors;
  int sandbox_status; /* a pipe, as in sandbox.h; or -1 */
  bool confined;      /* it has been heard there that the sandbox stands */
  bool stopped, ended, threaded;
  int status;
  int64_t next_check;
  int64_t patience; /* how long it may take to settle; 0 before the first time */
  GString *tail;
};

/* From now on, copies what children write to stderr to this process's own. */
void oxo_child_echo_errors(void);

/* `bot` must outlive the child. */
OxoChild *oxo_child_spawn(const OxoBot *bot, GError **error);

/* Closes its input, gives it `grace` microseconds to leave, and kills it and its descendants. */
void oxo_child_end(OxoChild *child, int64_t grace);

/* Deadlines are on oxo_now(), or 0. receive() returns once the inbox has grown. */
bool oxo_child_send(OxoChild *child, const void *data, size_t size, int64_t deadline,
                    GError **error);
bool oxo_child_receive(OxoChild *child, int64_t deadline, GError **error);

/* Waits until it has done nothing for `quiet` microseconds. If the deadline comes first, the fault
 * is OXO_REASON_TIME. */
bool oxo_child_await_rest(OxoChild *child, int64_t quiet, int64_t deadline, GError **error);

/* Lets a child with threads come to rest after an answer, and says whether that took any time.
 * One of them may have to mark the search as over before another heeds the next command. */
bool oxo_child_settle(OxoChild *child);

/* Stops it until it is next sent something. */
void oxo_child_stop(OxoChild *child);

/* Whether it is running, and has limits to keep to; and to hold it to those. Waiting for its answer
 * does that too. */
bool oxo_child_needs_watching(const OxoChild *child);
bool oxo_child_check_limits(OxoChild *child, GError **error);

/* How it ended, now that `output` has hung up. That is no OXO_FAULT if the bot never ran. */
GError *oxo_child_autopsy(OxoChild *child);

/* Adds text to the tail of its stderr, and that tail to a message. */
void oxo_child_note(OxoChild *child, const char *text, size_t length);
void oxo_child_add_tail(OxoChild *child, GError *error);

/* Bytes, with its descendants'. */
uint64_t oxo_child_resident(const OxoChild *child);
