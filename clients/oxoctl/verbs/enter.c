/* enter and retire: changing who plays in a match. */
#include "oxoctl/verbs/verbs.h"

#include "oxoctl/bus.h"
#include "oxoctl/follower.h"
#include "oxoctl/manager.h"
#include "oxoctl/players.h"
#include "oxoctl/ui/print.h"

/* A build that comes back from retirement adds no name. */
static bool enter_one(Ctl *ctl, const char *path, const char *spec, GError **error)
{
  g_auto(GStrv) before = manager_list_entrants(ctl, path, error);
  g_auto(GStrv) after = NULL;

  if (before == NULL)
    return false;
  if (!bus_call_void(ctl, path, "Match.AddPlayer", g_variant_new("(s)", spec), error))
    return false;
  after = manager_list_entrants(ctl, path, error);
  if (after == NULL)
    return false;

  if (g_strv_length(after) > g_strv_length(before))
    print_to(stderr, "Entered %s\n", after[g_strv_length(after) - 1]);
  else
    print_to(stderr, "%s had retired, and is back\n", spec);
  return true;
}

static bool run_enter(Ctl *ctl, GError **error)
{
  g_auto(Output) output = {0};
  g_autofree char *path = follower_prepare(ctl, &output, error);
  g_auto(GStrv) specs = NULL;

  if (path == NULL)
    return false;
  specs = players_bot_specs(ctl, ctl->args + 1);
  for (char **spec = specs; *spec != NULL; spec++)
    if (!enter_one(ctl, path, *spec, error))
      return false;
  return follower_play_on(ctl, path, &output, error);
}

static bool run_retire(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_match(ctl, ctl->args[0], error);

  if (path == NULL)
    return false;
  for (unsigned i = 1; i < ctl->n_args; i++) {
    g_autofree char *name = manager_find_entrant(ctl, path, ctl->args[i], error);

    if (name == NULL)
      return false;
    if (!bus_call_void(ctl, path, "Match.RetirePlayer", g_variant_new("(s)", name), error))
      return false;
  }
  return true;
}

static const Flag enter_flags[] = {
    {.name = "detach", .letter = 'd', .help = "Leave it running"},
    {0},
};

const Verb enter_verb = {
    .name = "enter",
    .usage = "MATCH BOT...",
    .summary = "Add bots to a league, round robin or gauntlet, and play on",
    .run = run_enter,
    .min_args = 2,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_BOT,
    .takes = TAKES_JSON | TAKES_LIVE | TAKES_FAIL_ON,
    .flags = enter_flags,
};

const Verb retire_verb = {
    .name = "retire",
    .usage = "MATCH NAME...",
    .summary = "Give players of a match no more games",
    .run = run_retire,
    .min_args = 2,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_MATCH,
};
