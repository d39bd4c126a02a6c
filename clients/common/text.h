/* Names and messages come from other people and from bots, so they are filtered before they are
 * shown. Each filter returns a copy in valid UTF-8, with a '?' for each character that it stops. */
#pragma once

#include <glib.h>

/* The printf() format of a uint64_t. */
#define U64 "%" G_GUINT64_FORMAT

/* Stops the marks with which a name could turn the words after it around. */
char *text_without_direction_marks(const char *text);

/* Stops those, and all else that could act on a terminal or spoil a document. Newlines and tabs
 * stay. */
char *text_printable(const char *text);
