/* Writing to a stream, for people and for programs. A failure shows at print_flush(). */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* As fprintf(), with what it writes passed through text_printable(). */
void print_to(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The same, with each argument escaped for HTML or SVG. */
void print_markup(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* On one line, with seeds as strings. A floating value is consumed. */
void print_json(FILE *out, GVariant *value);

/* That, as a text with no line end. */
char *print_json_text(GVariant *value);

/* Fails if anything could not be written; quietly, if a pipe's reader has gone. */
bool print_flush(FILE *out, GError **error);
