#include "oxoctl/verbs/verbs.h"

#include "oxoctl/flags.h"
#include "oxoctl/game.h"
#include "oxoctl/manager.h"
#include "oxoctl/moves.h"

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);

  if (path == NULL)
    return false;
  if (!moves_play(ctl, path, ctl->args[1], error))
    return false;
  return game_show(ctl, path, !flags_has(ctl, "no-wait"), error);
}

static const Flag flags[] = {
    {.name = "no-wait", .help = "Do not wait for a bot's answer"},
    {0},
};

const Verb move_verb = {
    .name = "move",
    .usage = "GAME CELL",
    .summary = "Play a cell such as b2, or with gravity a column",
    .run = run,
    .min_args = 2,
    .max_args = 2,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
    .flags = flags,
};
