#include "oxoctl/verbs/verbs.h"

#include "common/cell.h"
#include "oxoctl/duration.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/picture.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/view.h"

/* The move's line, with what its bot thought of it. */
static void print_move(const View *view, unsigned number)
{
  g_autoptr(GVariant) evaluation = g_variant_get_child_value(view->evaluations, number - 1);
  g_autofree char *thought = describe_evaluation(evaluation);
  char name[CELL_NAME_SIZE];

  print_to(stdout, "%u. %c %s%s%s\n", number, view_mover(view, number),
           cell_name(view_move(view, number), name), *thought != '\0' ? "  " : "", thought);
}

static bool has_evaluation(const View *view, unsigned number)
{
  g_autoptr(GVariant) evaluation = g_variant_get_child_value(view->evaluations, number - 1);

  return g_variant_n_children(evaluation) > 0;
}

/* Each position but the last, which is printed with the game's result. */
static bool draw_positions(Ctl *ctl, const char *path, const View *view, uint64_t delay_ms,
                           GError **error)
{
  for (unsigned number = 1; number < view->moves->len && !ctl->interrupted; number++) {
    g_auto(GStrv) board = view_fetch_board(ctl, path, number, error);

    if (board == NULL)
      return false;
    print_move(view, number);
    picture_draw_board(view, board, number);
    print_to(stdout, "\n");
    if (!print_flush(stdout, error))
      return false;
    ctl_pause(ctl, (unsigned) MIN(delay_ms, CTL_FOREVER), NULL);
  }
  if (view->moves->len > 0 && has_evaluation(view, view->moves->len))
    print_move(view, view->moves->len);
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  g_autoptr(View) view = NULL;
  uint64_t delay_ms;

  if (path == NULL)
    return false;
  view = view_fetch(ctl, path, error);
  if (view == NULL || !view_fetch_evaluations(ctl, path, view, error))
    return false;
  if (!duration_parse("delay", flags_get_or(ctl, "delay", "0"), &delay_ms, error))
    return false;

  if (!ctl->json) {
    if (!draw_positions(ctl, path, view, delay_ms, error))
      return false;
  }
  picture_print_game(view, ctl->json);
  return true;
}

static const Flag flags[] = {
    {.name = "delay", .value = "TIME", .help = "Wait this long after each move"},
    {0},
};

const Verb replay_verb = {
    .name = "replay",
    .usage = "GAME",
    .summary = "Draw a game move by move, with what its bots thought",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON,
    .flags = flags,
};
