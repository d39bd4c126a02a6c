/* undo, resign and abort: each is one call on a game, which is then shown. */
#include "oxoctl/verbs/verbs.h"

#include "oxoctl/bus.h"
#include "oxoctl/game.h"
#include "oxoctl/manager.h"

/* `side` is the method's only argument; or NULL if it has none. */
static bool act(Ctl *ctl, const char *method, const char *side, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);

  if (path == NULL)
    return false;
  if (!bus_call_void(ctl, path, method, side != NULL ? g_variant_new("(s)", side) : NULL, error))
    return false;
  return game_show(ctl, path, false, error);
}

static bool run_undo(Ctl *ctl, GError **error)
{
  return act(ctl, "Game.Undo", NULL, error);
}

static bool run_resign(Ctl *ctl, GError **error)
{
  return act(ctl, "Game.Resign", ctl->n_args > 1 ? ctl->args[1] : "", error);
}

static bool run_abort(Ctl *ctl, GError **error)
{
  return act(ctl, "Game.Abort", NULL, error);
}

const Verb undo_verb = {
    .name = "undo",
    .usage = "GAME",
    .summary = "Take back a move",
    .run = run_undo,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
};

const Verb resign_verb = {
    .name = "resign",
    .usage = "GAME [X|O]",
    .summary = "Give up a game",
    .run = run_resign,
    .min_args = 1,
    .max_args = 2,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
};

const Verb abort_verb = {
    .name = "abort",
    .usage = "GAME",
    .summary = "End a game so that it counts for nobody",
    .run = run_abort,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
};
