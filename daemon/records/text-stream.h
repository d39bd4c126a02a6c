/* A file's text, a block at a time: as UTF-8, with LF at the ends of lines, and without the marks
 * that start and end files. It is decoded before anything is parsed, since in some encodings a
 * character's second byte looks like a backslash or a bracket. */
#pragma once

#include "records/encoding.h"

typedef struct OxoTextStream OxoTextStream;

/* `encoding` is the caller's, or NULL to find it out. */
OxoTextStream *oxo_text_stream_open(const OxoSource *source, const char *encoding, GError **error);
void oxo_text_stream_free(OxoTextStream *stream);

/* Appends the next block. Bytes that are not valid are an error if the encoding was given. Else
 * they become U+FFFD, and the encoding counts as a guess. */
bool oxo_text_stream_read(OxoTextStream *stream, GString *text, GError **error);

bool oxo_text_stream_has_ended(const OxoTextStream *stream);
uint64_t oxo_text_stream_offset(const OxoTextStream *stream); /* in the file's own bytes */
const OxoEncoding *oxo_text_stream_encoding(const OxoTextStream *stream);
