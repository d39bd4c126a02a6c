#include "oxoctl/verbs/verbs.h"

#include "oxoctl/game.h"

static bool run(Ctl *ctl, GError **error)
{
  const char *x = ctl->n_args > 0 ? ctl->args[0] : NULL;
  const char *o = ctl->n_args > 1 ? ctl->args[1] : "bot:best";
  g_autofree char *path = game_start(ctl, x, o, error);

  if (path == NULL)
    return false;
  return game_show(ctl, path, true, error);
}

const Verb new_verb = {
    .name = "new",
    .usage = "[X [O]]",
    .summary = "Start a game; by default, you against bot:best",
    .run = run,
    .max_args = 2,
    .args = ARG_PLAYER,
    .takes = TAKES_JSON | TAKES_RULES | TAKES_GAME_OPTIONS,
};
