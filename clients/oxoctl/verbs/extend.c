#include "oxoctl/verbs/verbs.h"

#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/follower.h"
#include "oxoctl/shard-write.h"

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = NULL;
  g_auto(Output) output = {0};
  guint64 games;

  if (!g_ascii_string_to_unsigned(flags_get_or(ctl, "games", ""), 10, 0, G_MAXUINT64, &games, NULL))
    return FAIL(error, USAGE, "Give --games N: the new number in all, for each pairing");
  path = follower_prepare(ctl, &output, error);
  if (path == NULL)
    return false;

  if (!bus_call_void(ctl, path, "Match.Extend", g_variant_new("(t)", games), error))
    return false;
  return follower_play_on(ctl, path, &output, error);
}

static const Flag flags[] = {
    {.name = "games",
     .letter = 'n',
     .value = "N",
     .help = "The new number for each pairing; 0 for no limit"},
    {.name = "detach", .letter = 'd', .help = "Leave it running"},
    SHARD_WRITE_FLAG,
    {0},
};

const Verb extend_verb = {
    .name = "extend",
    .usage = "MATCH --games N",
    .summary = "Give a match more games, even if it has finished",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_MATCH,
    .takes = TAKES_JSON | TAKES_LIVE | TAKES_FAIL_ON,
    .flags = flags,
};
