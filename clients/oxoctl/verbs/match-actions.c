/* pause, cancel and delete: each is one call on each of its arguments. */
#include "oxoctl/verbs/verbs.h"

#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"

typedef char *(*FindFunc)(Ctl *ctl, const char *text, GError **error);

static bool act_on_each(Ctl *ctl, FindFunc find, const char *method, GError **error)
{
  for (unsigned i = 0; i < ctl->n_args; i++) {
    g_autofree char *path = find(ctl, ctl->args[i], error);

    if (path == NULL)
      return false;
    if (!bus_call_void(ctl, path, method, NULL, error))
      return false;
  }
  return true;
}

static bool run_pause(Ctl *ctl, GError **error)
{
  return act_on_each(ctl, manager_find_match, "Match.Pause", error);
}

static bool run_cancel(Ctl *ctl, GError **error)
{
  return act_on_each(ctl, manager_find_match, "Match.Cancel", error);
}

static bool run_delete(Ctl *ctl, GError **error)
{
  if (flags_has(ctl, "game"))
    return act_on_each(ctl, manager_find_game, "Game.Delete", error);
  return act_on_each(ctl, manager_find_match, "Match.Delete", error);
}

const Verb pause_verb = {
    .name = "pause",
    .usage = "MATCH...",
    .summary = "Pause matches",
    .run = run_pause,
    .min_args = 1,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_MATCH,
};

const Verb cancel_verb = {
    .name = "cancel",
    .usage = "MATCH...",
    .summary = "End matches, and keep their games",
    .run = run_cancel,
    .min_args = 1,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_MATCH,
};

static const Flag delete_flags[] = {
    {.name = "game", .help = "The ids are games', not matches'"},
    {0},
};

const Verb delete_verb = {
    .name = "delete",
    .usage = "MATCH...",
    .summary = "Delete matches that have ended, or games",
    .run = run_delete,
    .min_args = 1,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_MATCH,
    .flags = delete_flags,
};
