/* The verbs that are one call on a game, and then show it. */
#include "oxoctl/view.h"

static bool act(Ctl *ctl, const char *method, GVariant *arguments, GError **error)
{
  g_autoptr(GVariant) owned = arguments != NULL ? g_variant_ref_sink(arguments) : NULL;
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);

  return path != NULL && (method == NULL || bus_call_void(ctl, path, method, owned, error)) &&
         game_show(ctl, path, false, error);
}

static bool show(Ctl *ctl, GError **error)
{
  return act(ctl, NULL, NULL, error);
}

static bool undo(Ctl *ctl, GError **error)
{
  return act(ctl, "Game.Undo", NULL, error);
}

static bool resign(Ctl *ctl, GError **error)
{
  return act(ctl, "Game.Resign", g_variant_new("(s)", ctl->n_args > 1 ? ctl->args[1] : ""), error);
}

static bool abort_game(Ctl *ctl, GError **error)
{
  return act(ctl, "Game.Abort", NULL, error);
}

static bool move(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);

  return path != NULL && moves_play(ctl, path, ctl->args[1], error) &&
         game_show(ctl, path, flags_get(ctl, "no-wait") == NULL, error);
}

static bool hint(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  g_autoptr(GVariant) reply = path != NULL ? bus_call(ctl, path, "Game.Hint", NULL, error) : NULL;
  char name[CELL_NAME_SIZE];
  Cell cell;

  if (reply == NULL)
    return false;
  g_variant_get(reply, "(uu)", &cell.row, &cell.column);
  cell_name(cell, name);
  if (ctl->json)
    print_json(stdout, g_variant_new_parsed("{'move': <%s>, 'row': <%u>, 'col': <%u>}", name,
                                            cell.row, cell.column));
  else
    print_to(stdout, "%s\n", name);
  return true;
}

static const Flag move_flags[] = {{"no-wait", 0, NULL, "Do not wait for a bot's answer"}, {0}};

const Verb show_verb = {"show",   "GAME",    "Draw a game; GAME is an id, or 'last'", show, 1, 1,
                        ARG_GAME, TAKES_JSON};
const Verb undo_verb = {"undo", "GAME", "Take back a move", undo, 1, 1, ARG_GAME, TAKES_JSON};
const Verb resign_verb = {"resign", "GAME [X|O]", "Give up a game", resign, 1,
                          2,        ARG_GAME,     TAKES_JSON};
const Verb abort_verb = {"abort",    "GAME",    "End a game so that it counts for nobody",
                         abort_game, 1,         1,
                         ARG_GAME,   TAKES_JSON};
const Verb move_verb = {"move",   "GAME CELL", "Play a cell such as b2, or with gravity a column",
                        move,     2,           2,
                        ARG_GAME, TAKES_JSON,  move_flags};
const Verb hint_verb = {"hint",   "GAME",    "Print the move that bot:best would make", hint, 1, 1,
                        ARG_GAME, TAKES_JSON};
