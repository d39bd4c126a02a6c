#include "oxoctl/verbs/verbs.h"

#include "common/cell.h"
#include "oxoctl/game.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/print.h"

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  char name[CELL_NAME_SIZE];
  Cell cell;

  if (path == NULL)
    return false;
  if (!game_hint(ctl, path, &cell, error))
    return false;
  cell_name(cell, name);
  if (ctl->json)
    print_json(stdout, g_variant_new_parsed("{'move': <%s>, 'row': <%u>, 'col': <%u>}", name,
                                            cell.row, cell.column));
  else
    print_to(stdout, "%s\n", name);
  return true;
}

const Verb hint_verb = {
    .name = "hint",
    .usage = "GAME",
    .summary = "Print the move that bot:best would make",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
};
