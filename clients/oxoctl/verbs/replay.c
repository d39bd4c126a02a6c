#include "oxoctl/view.h"

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  g_autoptr(View) view = path != NULL ? view_fetch(ctl, path, error) : NULL;
  char name[CELL_NAME_SIZE];
  uint64_t delay;

  if (view == NULL || !duration_parse("delay", flags_get_or(ctl, "delay", "0"), &delay, error))
    return false;
  for (unsigned n = 1; n < view->moves->len && !ctl->json && !ctl->interrupted; n++) {
    print_to(stdout, "%u. %c %s\n", n, "OX"[n % 2],
             cell_name(g_array_index(view->moves, Cell, n - 1), name));
    picture_draw_board(view, n);
    print_to(stdout, "\n");
    if (!print_flush(stdout, error))
      return false;
    ctl_pause(ctl, (unsigned) MIN(delay, G_MAXINT), NULL);
  }
  picture_print_game(ctl, view);
  return true;
}

static const Flag flags[] = {{"delay", 0, "TIME", "Wait this long after each move"}, {0}};

const Verb replay_verb = {"replay",   "GAME", "Draw a game move by move", run, 1, 1, ARG_GAME,
                          TAKES_JSON, flags};
