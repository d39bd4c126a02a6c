/* --output, for the verbs that follow a match. The file is opened before the match is followed, so
 * that a bad name is refused early, and is written once the match has finished. */
#pragma once

#include "oxoctl/ctl.h"
#include "oxoctl/output.h"

#define SHARD_WRITE_FLAG                                                                           \
  {                                                                                                \
    .name = "output", .letter = 'o', .value = "FILE",                                              \
    .help = "Also write its games to a file, for `oxoctl merge`"                                   \
  }

/* Neither does anything without --output. `path` is the match's, or NULL before it is made. */
bool shard_write_begin(Ctl *ctl, const char *path, Output *output, GError **error);
bool shard_write_finish(Ctl *ctl, const char *path, Output *output, GError **error);
