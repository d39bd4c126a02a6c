/* The bytes of a file that is being imported, wherever they are. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define OXO_SOURCE_BLOCK (256 << 10) /* a good number of bytes to read at once */

/* It borrows the descriptor, or the bytes. */
typedef struct {
  int fd;            /* of an ordinary file, whose offset is left alone */
  const char *bytes; /* or NULL, to use that */
  uint64_t size;
} OxoSource;

/* Appends `most` bytes from `offset` on, or as many as there are. */
bool oxo_source_read(const OxoSource *source, uint64_t offset, size_t most, GString *out,
                     GError **error);
