#include "oxoctl/verbs/verbs.h"

#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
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
  if (!bus_call_void(ctl, path, "Match.Resume", NULL, error))
    return false;

  if (flags_has(ctl, "detach"))
    return true;
  return follower_run(ctl, path, FOLLOWER_PAUSES_MATCH, &output, error);
}

static const Flag flags[] = {
    {.name = "detach", .letter = 'd', .help = "Leave it running"},
    SHARD_WRITE_FLAG,
    {0},
};

const Verb resume_verb = {
    .name = "resume",
    .usage = "MATCH",
    .summary = "Go on with a paused match",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_MATCH,
    .takes = TAKES_JSON | TAKES_LIVE | TAKES_FAIL_ON,
    .flags = flags,
};
