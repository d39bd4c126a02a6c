/* A shard's file: one line of JSON about the match, then one for each of its games. */
#pragma once

#include "oxoctl/files.h"

#define SHARD_VERSION 1

/* If --output asks for one, it is opened before a match is followed, and written once that has
 * finished. */
#define SHARD_WRITE_FLAG                                                                           \
  {                                                                                                \
    "output", 'o', "FILE", "Also write its games to a file, for `oxoctl merge`"                    \
  }
bool shard_write_begin(const Ctl *ctl, Output *output, GError **error);
bool shard_write_finish(Ctl *ctl, const char *path, Output *output, GError **error);

typedef struct {
  const char *path;
  GVariant *heading, *players, *options;
  GVariant *warnings; /* or NULL */
  uint64_t index, count;
} Shard;

/* Fills in a shard from its `path`, and checks that the file is whole. */
bool shard_read(Shard *shard, GError **error);
void shard_clear(void *data);

/* Shards can be far larger than memory, so they are read a line at a time. */
typedef struct {
  const char *path;
  GBufferedInputStream *input;
  GString *line;   /* the last that was read, without the blanks around it */
  uint64_t number; /* its number in the file */
} ShardLines;

bool shard_lines_open(ShardLines *lines, const char *path, GError **error);
void shard_lines_clear(ShardLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShardLines, shard_lines_clear)

/* Reads the next line that is not blank. False at the end, or with an error. */
bool shard_lines_next(ShardLines *lines, GError **error);
