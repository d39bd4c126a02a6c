/* The verbs that are one call on a match. */
#include "oxoctl/report/report.h"
#include "oxoctl/shard.h"

static bool act_on_each(Ctl *ctl, const char *method, GError **error)
{
  bool games = flags_get(ctl, "game") != NULL;

  for (unsigned i = 0; i < ctl->n_args; i++) {
    g_autofree char *path =
        (games ? manager_find_game : manager_find_match)(ctl, ctl->args[i], error);

    if (path == NULL || !bus_call_void(ctl, path, method, NULL, error))
      return false;
  }
  return true;
}

static bool pause_match(Ctl *ctl, GError **error)
{
  return act_on_each(ctl, "Match.Pause", error);
}

static bool cancel(Ctl *ctl, GError **error)
{
  return act_on_each(ctl, "Match.Cancel", error);
}

static bool delete_some(Ctl *ctl, GError **error)
{
  return act_on_each(ctl, flags_get(ctl, "game") != NULL ? "Game.Delete" : "Match.Delete", error);
}

static bool follow(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_match(ctl, ctl->args[0], error);
  g_auto(Output) output = {0};

  return path != NULL && shard_write_begin(ctl, &output, error) &&
         follower_run(ctl, path, false, error) && shard_write_finish(ctl, path, &output, error);
}

static bool resume(Ctl *ctl, GError **error)
{
  g_autofree char *path = NULL;
  g_auto(Output) output = {0};

  if (!follower_check_detach(ctl, error) ||
      (path = manager_find_match(ctl, ctl->args[0], error)) == NULL ||
      !shard_write_begin(ctl, &output, error) ||
      !bus_call_void(ctl, path, "Match.Resume", NULL, error))
    return false;
  return flags_get(ctl, "detach") != NULL ||
         (follower_run(ctl, path, true, error) && shard_write_finish(ctl, path, &output, error));
}

static const Flag follow_flags[] = {SHARD_WRITE_FLAG, {0}};
static const Flag resume_flags[] = {
    {"detach", 'd', NULL, "Leave it running"}, SHARD_WRITE_FLAG, {0}};
static const Flag delete_flags[] = {{"game", 0, NULL, "The ids are games', not matches'"}, {0}};

const Verb follow_verb = {
    "follow",  "MATCH",    "Show a match's progress; MATCH is an id, or 'last'",
    follow,    1,          1,
    ARG_MATCH, TAKES_JSON, follow_flags};
const Verb pause_verb = {"pause", "MATCH...", "Pause matches", pause_match,
                         1,       ANY_NUMBER, ARG_MATCH};
const Verb resume_verb = {"resume",  "MATCH",    "Go on with a paused match",
                          resume,    1,          1,
                          ARG_MATCH, TAKES_JSON, resume_flags};
const Verb cancel_verb = {"cancel",   "MATCH...", "End matches, and keep their games", cancel, 1,
                          ANY_NUMBER, ARG_MATCH};
const Verb delete_verb = {"delete",    "MATCH...", "Delete matches that have ended, or games",
                          delete_some, 1,          ANY_NUMBER,
                          ARG_MATCH,   0,          delete_flags};
