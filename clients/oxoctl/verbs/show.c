#include "oxoctl/verbs/verbs.h"

#include "oxoctl/game.h"
#include "oxoctl/manager.h"

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);

  if (path == NULL)
    return false;
  return game_show(ctl, path, false, error);
}

const Verb show_verb = {
    .name = "show",
    .usage = "GAME",
    .summary = "Draw a game; GAME is an id, or 'last'",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
};
