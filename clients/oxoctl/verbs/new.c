#include "oxoctl/view.h"

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = game_start(ctl, ctl->n_args > 0 ? ctl->args[0] : NULL,
                                     ctl->n_args > 1 ? ctl->args[1] : "bot:best", error);

  return path != NULL && game_show(ctl, path, true, error);
}

const Verb new_verb = {"new", "[X [O]]",  "Start a game; by default, you against bot:best", run, 0,
                       2,     ARG_PLAYER, TAKES_JSON | TAKES_RULES | TAKES_GAME_OPTIONS};
