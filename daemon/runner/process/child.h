/* A bot's own process: its pipes, its deadlines, its memory and its end.
 * Whatever fails here by the bot's doing is an OXO_FAULT. Deadlines are on oxo_now(), or 0. */
#pragma once

#include "protocol/bot.h"
#include "protocol/inbox.h"
#include "runner/process/last-words.h"

typedef struct OxoChild OxoChild;

OxoChild *oxo_child_spawn(OxoBot *bot, GError **error);
/* Closes its input, gives it `grace` microseconds to leave, kills it and its descendants, and frees
 * it. */
void oxo_child_end(OxoChild *child, int64_t grace);

bool oxo_child_send(OxoChild *child, const void *data, size_t size, int64_t deadline,
                    GError **error);
/* Returns once the inbox has grown. */
bool oxo_child_receive(OxoChild *child, int64_t deadline, GError **error);
OxoInbox *oxo_child_inbox(OxoChild *child);
OxoLastWords *oxo_child_last_words(OxoChild *child);

/* Once a send or a receive has waited for 20 ms, `func` is called at that interval. If it fails, so
 * does the wait, with its error. NULL is for no more calls. */
typedef bool (*OxoWaitFunc)(void *data, GError **error);
void oxo_child_while_waiting(OxoChild *child, OxoWaitFunc func, void *data);

/* Waits until it has done nothing for `quiet` microseconds. If the deadline comes first, the fault
 * is OXO_FAULT_TIME. */
bool oxo_child_await_rest(OxoChild *child, int64_t quiet, int64_t deadline, GError **error);

/* After an engine's answer, one of its threads may have to mark the search as over before another
 * heeds the next command. The first notes that answer. The second then lets a child with threads
 * come to rest, once, and says whether that took any time. */
void oxo_child_expect_settling(OxoChild *child);
bool oxo_child_settle(OxoChild *child);

/* Stops it until it is next sent something. */
void oxo_child_stop(OxoChild *child);

/* Whether it is running, and has limits to keep to; and to hold it to those. Waiting for its answer
 * does that too. */
bool oxo_child_needs_watching(const OxoChild *child);
bool oxo_child_check_limits(OxoChild *child, GError **error);

/* A descriptor that hangs up when it dies. */
int oxo_child_lifeline(const OxoChild *child);
bool oxo_child_has_ended(OxoChild *child);
/* How it ended, once it has, or has hung up. That is no OXO_FAULT if the bot never ran. */
GError *oxo_child_autopsy(OxoChild *child);

/* Bytes, with its descendants'. */
uint64_t oxo_child_resident(const OxoChild *child);
