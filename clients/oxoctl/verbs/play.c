/* A whole game: on the full screen if there is a terminal, and else a move to a line. */
#include "oxoctl/verbs/verbs.h"

#include "common/cell.h"
#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
#include "oxoctl/game.h"
#include "oxoctl/manager.h"
#include "oxoctl/moves.h"
#include "oxoctl/players.h"
#include "oxoctl/ui/picture.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/screen.h"
#include "oxoctl/view.h"

#include <glib-unix.h>

#define MAX_LINE 1000

static gboolean on_readable(G_GNUC_UNUSED int fd, G_GNUC_UNUSED GIOCondition condition, void *ready)
{
  *(bool *) ready = true;
  return G_SOURCE_CONTINUE;
}

/* NULL at the end of the input. It reads a byte at a time, so that no line waits unseen in a
 * buffer, and Ctrl-C is heard. */
static char *read_line(Ctl *ctl)
{
  g_autoptr(GString) line = g_string_new(NULL);
  bool ready = false;
  guint watch = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP, on_readable, &ready);
  char c = '\0';
  char *valid;

  while (c != '\n' && line->len < MAX_LINE) {
    ready = false;
    ctl_pause(ctl, CTL_FOREVER, &ready);
    if (ctl->interrupted)
      break;
    if (read(STDIN_FILENO, &c, 1) != 1)
      break;
    g_string_append_c(line, c);
  }
  g_source_remove(watch);
  if (line->len == 0)
    return NULL;
  valid = g_utf8_make_valid(line->str, -1);
  return g_strstrip(valid);
}

static bool is_command(const char *line, const char *command)
{
  return g_ascii_strcasecmp(line, command) == 0;
}

/* Returns whether the game has changed. A refusal is printed, and the game goes on. */
static bool obey(Ctl *ctl, const char *path, const char *line)
{
  g_autoptr(GError) refusal = NULL;
  char name[CELL_NAME_SIZE];
  bool changed = false;
  Cell cell;

  if (*line == '\0' || *line == '#')
    return false;
  if (is_command(line, "hint")) {
    if (game_hint(ctl, path, &cell, &refusal))
      print_to(stdout, "Hint: %s\n", cell_name(cell, name));
  } else if (is_command(line, "undo")) {
    changed = bus_call_void(ctl, path, "Game.Undo", NULL, &refusal);
  } else if (is_command(line, "resign")) {
    changed = bus_call_void(ctl, path, "Game.Resign", g_variant_new("(s)", ""), &refusal);
  } else {
    changed = moves_play(ctl, path, line, &refusal);
  }
  if (refusal != NULL)
    print_to(stderr, "%s\n", refusal->message);
  return changed;
}

static bool play_by_lines(Ctl *ctl, const char *path, GError **error)
{
  bool changed = true;

  for (;;) {
    g_autoptr(View) view = NULL;
    g_autofree char *line = NULL;

    if (!game_wait(ctl, path, error))
      return false;
    view = view_fetch(ctl, path, error);
    if (view == NULL)
      return false;
    if (changed)
      picture_print_game(view, ctl->json);
    if (!print_flush(stdout, error))
      return false;
    if (view_is_over(view))
      return true;

    line = read_line(ctl);
    if (line == NULL || is_command(line, "quit"))
      return true;
    changed = obey(ctl, path, line);
  }
}

static char *choose_game(Ctl *ctl, GError **error)
{
  g_autofree char *opponent = NULL;

  if (flags_has(ctl, "game"))
    return manager_find_game(ctl, flags_get(ctl, "game"), error);
  if (ctl->n_args == 2)
    return game_start(ctl, ctl->args[0], ctl->args[1], error);
  opponent = players_spec(ctl, ctl->n_args == 1 ? ctl->args[0] : "bot:best", true);
  if (flags_has(ctl, "second"))
    return game_start(ctl, opponent, NULL, error);
  return game_start(ctl, NULL, opponent, error);
}

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = choose_game(ctl, error);

  if (path == NULL)
    return false;
  if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
    return play_by_lines(ctl, path, error);
  if (!screen_open())
    return play_by_lines(ctl, path, error);
  if (!screen_play(ctl, path, error))
    return false;
  /* However the screen was left, the board stays in the terminal. */
  ctl->interrupted = false;
  return game_show(ctl, path, false, error);
}

static const Flag flags[] = {
    {.name = "second", .help = "Let the bot move first"},
    {.name = "game", .value = "GAME", .help = "Go on with this game"},
    {0},
};

const Verb play_verb = {
    .name = "play",
    .usage = "[BOT | X O]",
    .summary = "Play a game in the terminal; by default against bot:best",
    .run = run,
    .max_args = 2,
    .args = ARG_BOT,
    .takes = TAKES_RULES | TAKES_GAME_OPTIONS,
    .flags = flags,
};
