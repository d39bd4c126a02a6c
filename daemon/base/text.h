/* Text that came from outside: names, numbers, and whatever a bot printed. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define OXO_MAX_NAME 128 /* characters */

/* A copy that is valid UTF-8, at most about `limit` bytes long, and free of control characters
 * but newline and tab. `length` is -1 for a C string. */
char *oxo_text_printable(const char *text, gssize length, size_t limit);

/* The same for a C string, with spaces for its newlines and tabs. */
char *oxo_text_one_line(const char *text, size_t limit);

/* The start of a text, to quote in a message. It lasts until the end of the block. */
#define OXO_EXCERPT(text) oxo_text_excerpt(text, (char[OXO_EXCERPT_SIZE]){0})
#define OXO_EXCERPT_SIZE 64
const char *oxo_text_excerpt(const char *text, char buffer[OXO_EXCERPT_SIZE]);

/* Checks a name or a label; `what` starts the complaint. */
bool oxo_text_check_name(const char *what, const char *name, GError **error);

/* Whether it is 1 to 64 letters, digits, '-' and '_', and so safe as a file name or a key. */
bool oxo_text_is_word(const char *text);

/* `unit` is for the complaint, and may be NULL. */
bool oxo_text_parse_count(const char *what, const char *unit, const char *text, uint64_t min,
                          uint64_t max, uint64_t *count, GError **error);
/* These two only say whether the text is such a value. */
bool oxo_text_parse_number(const char *text, double *number);
bool oxo_text_parse_boolean(const char *text, bool *value);

/* The line feeds in the first `length` bytes. */
unsigned oxo_text_count_lines(const char *text, size_t length);

/* For sorting an array of strings by their bytes. */
int oxo_text_compare(const void *a, const void *b);

/* For where there are millions: g_string_append_printf() allocates each time. */
void oxo_text_append_count(GString *out, uint64_t count);
