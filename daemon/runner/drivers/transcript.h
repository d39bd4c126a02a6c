/* @transcript: a file of every line that an engine is sent or answers, for its author. */
#pragma once

#include "runner/drivers/driver.h"

typedef struct {
  const OxoBot *bot;
  int fd; /* -1 if there is none, or it can no longer be written */
} OxoTranscript;

/* A bot that has no @transcript gets one that writes nothing. It borrows the bot. */
bool oxo_transcript_open(OxoTranscript *transcript, const OxoBot *bot, GError **error);
void oxo_transcript_close(OxoTranscript *transcript);

/* `direction` is '<' for lines to the engine, with their endings, and '>' for one from it. */
void oxo_transcript_add(OxoTranscript *transcript, char direction, const char *text);

/* Adds a line with '#' for its direction, which says what game and move the next lines are about.
 */
void oxo_transcript_begin_turn(OxoTranscript *transcript, const OxoRequest *request);
