/* A shard's file: one line of JSON about the match, then one for each of its games. */
#pragma once

#include "files.h"

/* If --output asks for one, it is opened before a match is followed, and written once that has
 * finished. */
#define SHARD_FLAG                                                                                 \
  {                                                                                                \
    "output", 'o', "FILE", "Also write its games to a file, for `oxoctl merge`"                    \
  }
bool shard_open(const Ctl *ctl, Output *output, GError **error);
bool shard_close(Ctl *ctl, const char *path, Output *output, GError **error);

typedef struct {
  const char *path;
  GVariant *heading, *players, *options;
  uint64_t index, count;
} Shard;

/* Fills in a shard from its `path`, and checks that the file is whole. */
bool shard_read(Shard *shard, GError **error);
void shard_clear(void *data);

/* Shards can be far larger than memory, so they are read a line at a time. */
GDataInputStream *shard_lines(const char *path, GError **error);
char *shard_next_line(GDataInputStream *lines); /* NULL at the end */
