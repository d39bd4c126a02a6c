/* Finds out which encoding a file is in. */
#pragma once

#include "records/source.h"

#define OXO_MAX_ENCODING_NAME 40

typedef struct {
  char name[OXO_MAX_ENCODING_NAME + 1]; /* as iconv knows it */
  size_t unit;   /* the bytes that its characters are made of: 2 for UTF-16 */
  bool is_given; /* by the caller */
  bool is_guess;
} OxoEncoding;

/* `given` is the caller's word, or NULL. It fails if that is unknown, or the file is not text.
 * Zeros that pad the file's end are taken off its size. */
bool oxo_encoding_find(OxoSource *source, const char *given, OxoEncoding *encoding, GError **error);
