/* A record as one line of JSON, exactly as Game.Export gives it. It is written directly because a
 * match can bring half a million records a second, and json-glib builds a tree for each. */
#pragma once

#include <glib.h>
#include <oxo/listener.h>

typedef struct LineWriter LineWriter;

LineWriter *line_writer_new(const OxoContext *context);
void line_writer_free(LineWriter *writer);
void line_writer_append(LineWriter *writer, GString *out, const OxoRecord *record);

/* The sequence of a line that was written here; or 0. */
uint64_t line_sequence(const char *line);
