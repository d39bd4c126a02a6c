/* The end of what a bot's process wrote to stderr, which often says why it failed. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
  int fd;         /* a pipe that does not block; -1 once it has closed */
  bool sandboxed; /* so it is a stranger's, and may not drive the terminal */
  GString *tail;
} OxoLastWords;

/* From now on, what is read goes to this process's own stderr, and is not kept. */
void oxo_last_words_echo(void);

/* Takes `fd`. */
void oxo_last_words_init(OxoLastWords *words, int fd, bool sandboxed);
void oxo_last_words_clear(OxoLastWords *words);

/* Reads what is there. A bot would block on a full pipe, so call this while waiting for one. */
void oxo_last_words_read(OxoLastWords *words);
void oxo_last_words_add(OxoLastWords *words, const char *text, size_t length);

/* Moves them to the end of the error's message. */
void oxo_last_words_append_to(OxoLastWords *words, GError *error);
