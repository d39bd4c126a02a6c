/* A shard is a share of a match's games, played apart and merged later. Its file has a heading,
 * which is one line of JSON about the match, and then a line for each game. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define SHARD_VERSION 1

typedef struct {
  const char *path;
  GVariant *heading, *players, *options;
  GVariant *warnings;    /* or NULL */
  uint64_t index, count; /* it is shard `index` of `count`, from 1 */
} Shard;

/* Fills in a shard from its `path`, and checks that the file is whole. */
bool shard_read(Shard *shard, GError **error);
void shard_clear(void *data);
