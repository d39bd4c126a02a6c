/* A shard can be far larger than memory, so it is read a line at a time. */
#pragma once

#include <gio/gio.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  const char *path;
  GBufferedInputStream *input;
  GString *line;   /* the last that was read, without the blanks around it */
  uint64_t number; /* its number in the file */
  bool ended;      /* there was no line left, and `line` is empty */
} ShardLines;

bool shard_lines_open(ShardLines *lines, const char *path, GError **error);
void shard_lines_clear(ShardLines *lines);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShardLines, shard_lines_clear)

/* Reads the next line that is not blank, or sets `ended`. */
bool shard_lines_next(ShardLines *lines, GError **error);
