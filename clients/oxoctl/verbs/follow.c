#include "oxoctl/verbs/verbs.h"

#include "oxoctl/follower.h"
#include "oxoctl/output.h"
#include "oxoctl/shard-write.h"

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = NULL;
  g_auto(Output) output = {0};

  path = follower_prepare(ctl, &output, error);
  if (path == NULL)
    return false;
  return follower_run(ctl, path, FOLLOWER_LEAVES, &output, error);
}

static const Flag flags[] = {
    SHARD_WRITE_FLAG,
    {0},
};

const Verb follow_verb = {
    .name = "follow",
    .usage = "MATCH",
    .summary = "Show a match's progress; MATCH is an id, or 'last'",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_MATCH,
    .takes = TAKES_JSON | TAKES_LIVE | TAKES_FAIL_ON,
    .flags = flags,
};
