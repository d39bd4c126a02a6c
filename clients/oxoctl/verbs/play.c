/* A whole game: on the full screen if there is a terminal, and else a move to a line. */
#include "oxoctl/ui/screen.h"

#include <glib-unix.h>

static gboolean on_readable(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, void *ready)
{
  *(bool *) ready = true;
  return G_SOURCE_CONTINUE;
}

/* A byte at a time, so that no line waits unseen in a buffer, and Ctrl-C is heard. */
static char *read_line(Ctl *ctl)
{
  g_autoptr(GString) line = g_string_new(NULL);
  bool ready = false;
  guint watch = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP, on_readable, &ready);
  char c = '\0';

  for (; c != '\n' && line->len < 1000; ready = false) {
    ctl_pause(ctl, G_MAXINT, &ready);
    if (ctl->interrupted || read(STDIN_FILENO, &c, 1) != 1)
      break;
    g_string_append_c(line, c);
  }
  g_source_remove(watch);
  return line->len > 0 ? g_strstrip(g_utf8_make_valid(line->str, -1)) : NULL;
}

static bool obey(Ctl *ctl, const char *path, const char *line, GError **error)
{
  g_autoptr(GVariant) hint = NULL;
  char name[CELL_NAME_SIZE];
  Cell cell;

  if (g_ascii_strcasecmp(line, "undo") == 0)
    return bus_call_void(ctl, path, "Game.Undo", NULL, error);
  if (g_ascii_strcasecmp(line, "resign") == 0)
    return bus_call_void(ctl, path, "Game.Resign", g_variant_new("(s)", ""), error);
  if (g_ascii_strcasecmp(line, "hint") != 0)
    return moves_play(ctl, path, line, error);
  if ((hint = bus_call(ctl, path, "Game.Hint", NULL, error)) != NULL) {
    g_variant_get(hint, "(uu)", &cell.row, &cell.column);
    print_to(stdout, "Hint: %s\n", cell_name(cell, name));
  }
  return hint != NULL;
}

static bool play_by_lines(Ctl *ctl, const char *path, GError **error)
{
  for (bool changed = true;;) {
    g_autoptr(GError) refusal = NULL;
    g_autoptr(View) view = NULL;
    g_autofree char *line = NULL;

    if (!bus_call_void(ctl, path, "Game.Wait", g_variant_new("(s)", ""), error) ||
        (view = view_fetch(ctl, path, error)) == NULL)
      return false;
    if (changed)
      picture_print_game(ctl, view);
    if (!print_flush(stdout, error) || view_is_over(view) || (line = read_line(ctl)) == NULL ||
        g_ascii_strcasecmp(line, "quit") == 0)
      return *error == NULL;
    changed = *line != '\0' && *line != '#' && obey(ctl, path, line, &refusal) &&
              g_ascii_strcasecmp(line, "hint") != 0;
    if (refusal != NULL)
      print_to(stderr, "%s\n", refusal->message);
  }
}

static char *choose_game(Ctl *ctl, GError **error)
{
  g_autofree char *opponent = NULL;

  if (flags_get(ctl, "game") != NULL)
    return manager_find_game(ctl, flags_get(ctl, "game"), error);
  if (ctl->n_args == 2)
    return game_start(ctl, ctl->args[0], ctl->args[1], error);
  opponent = players_spec(ctl, ctl->n_args == 1 ? ctl->args[0] : "bot:best", true);
  return flags_get(ctl, "second") != NULL ? game_start(ctl, opponent, NULL, error)
                                          : game_start(ctl, NULL, opponent, error);
}

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = choose_game(ctl, error);

  if (path == NULL)
    return false;
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) || !screen_open())
    return play_by_lines(ctl, path, error);
  if (!screen_play(ctl, path, error))
    return false;
  ctl->interrupted = false;
  return game_show(ctl, path, false, error);
}

static const Flag flags[] = {
    {"second", 0, NULL, "Let the bot move first"},
    {"game", 0, "GAME", "Go on with this game"},
    {0},
};

const Verb play_verb = {"play",
                        "[BOT | X O]",
                        "Play a game in the terminal; by default against bot:best",
                        run,
                        0,
                        2,
                        ARG_BOT,
                        TAKES_RULES | TAKES_GAME_OPTIONS,
                        flags};
