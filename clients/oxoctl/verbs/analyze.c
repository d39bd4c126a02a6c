/* Asks for the value of each position of a game. A value is "win", "draw", "loss" or "unknown", for
 * the side to move. A move threw something away if its side's value is lower after it than before.
 */
#include "oxoctl/verbs/verbs.h"

#include "common/cell.h"
#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/analysis.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"
#include "oxoctl/view.h"

#define DEFAULT_MOVE_TIME_MS 1000
#define MAX_SOLVER_CELLS 128

static const char *opposite(const char *value)
{
  if (g_str_equal(value, "win"))
    return "loss";
  if (g_str_equal(value, "loss"))
    return "win";
  return value;
}

/* The value of the last position, for the side that moved into it. NULL unless the game ended on
 * the board. */
static const char *final_value(const View *view)
{
  static const char *const by_the_rules[] = {"line",  "board-full", "no-moves",
                                             "count", "move-limit", NULL};
  const char *winner = dict_text(view->record, "winner");

  if (!g_strv_contains(by_the_rules, dict_text(view->record, "reason")))
    return NULL;
  if (*winner == '\0')
    return "draw";
  return *winner == view_mover(view, view->moves->len) ? "win" : "loss";
}

/* The value of an analysed position for one side, which may be the side to move. */
static const char *value_for(GVariant *analysis, char mark)
{
  const char *value = dict_text(analysis, "value");

  return *dict_text(analysis, "turn") == mark ? value : opposite(value);
}

/* An analysis of the position before each move; and of the last one, if its value is not known. */
static GPtrArray *ask_each(Ctl *ctl, const View *view, GError **error)
{
  g_autoptr(GPtrArray) analyses = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref);
  g_autoptr(GString) moves = g_string_new(NULL);
  const char *bot = view->rows * view->columns <= MAX_SOLVER_CELLS ? "bot:perfect" : "bot:best";
  unsigned n_positions = view->moves->len + (final_value(view) == NULL ? 1 : 0);
  char name[CELL_NAME_SIZE];

  for (unsigned played = 0; played < n_positions; played++) {
    GVariant *analysis;

    if (played > 0)
      g_string_append_printf(moves, "%s ", cell_name(view_move(view, played), name));
    analysis = analysis_ask(ctl, dict_text(view->record, "rules"), moves->str, bot,
                            DEFAULT_MOVE_TIME_MS, error);
    if (analysis == NULL)
      return NULL;
    g_ptr_array_add(analyses, analysis);
  }
  return g_steal_pointer(&analyses);
}

static bool is_worse(const char *after, const char *before)
{
  if (g_str_equal(before, "win"))
    return g_str_equal(after, "draw") || g_str_equal(after, "loss");
  return g_str_equal(before, "draw") && g_str_equal(after, "loss");
}

/* The verdict on a move, by its number from 1. */
static GVariant *judge(const View *view, const GPtrArray *analyses, unsigned number)
{
  GVariant *analysis = analyses->pdata[number - 1];
  const char *before = dict_text(analysis, "value");
  char mark[] = {view_mover(view, number), '\0'};
  const char *after =
      number < analyses->len ? value_for(analyses->pdata[number], mark[0]) : final_value(view);
  char name[CELL_NAME_SIZE];

  g_assert(after != NULL);
  cell_name(view_move(view, number), name);
  return g_variant_new_parsed("{'number': <%u>, 'mark': <%s>, 'move': <%s>, 'before': <%s>, "
                              "'after': <%s>, 'best': <%s>, 'threw-away': <%s>}",
                              number, mark, name, before, after, dict_text(analysis, "move"),
                              is_worse(after, before) ? before : "");
}

static void print_verdicts(GVariant *verdicts)
{
  g_autoptr(Table) table = table_new("rlllll");

  table_heading(table, "#|Side|Move|Before|After|");
  EACH (verdict, verdicts) {
    table_cell(table, U64, dict_count(verdict, "number"));
    table_cell(table, "%s", dict_text(verdict, "mark"));
    table_cell(table, "%s", dict_text(verdict, "move"));
    table_cell(table, "%s", dict_text(verdict, "before"));
    table_cell(table, "%s", dict_text(verdict, "after"));
    if (*dict_text(verdict, "threw-away") != '\0')
      table_cell(table, "?? threw away a %s, which %s kept", dict_text(verdict, "threw-away"),
                 dict_text(verdict, "best"));
    else
      table_cell(table, "%s", "");
  }
  table_print(table, stdout);
}

static bool run(Ctl *ctl, GError **error)
{
  g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  g_autoptr(View) view = NULL;
  g_autoptr(GPtrArray) analyses = NULL;
  g_autoptr(GVariant) verdicts = NULL;

  if (path == NULL)
    return false;
  view = view_fetch(ctl, path, error);
  if (view == NULL)
    return false;
  analyses = ask_each(ctl, view, error);
  if (analyses == NULL)
    return false;

  for (unsigned number = 1; number <= view->moves->len; number++)
    g_variant_builder_add_value(&builder, judge(view, analyses, number));
  verdicts = g_variant_ref_sink(g_variant_builder_end(&builder));
  if (ctl->json)
    print_json(stdout, verdicts);
  else
    print_verdicts(verdicts);
  return true;
}

static const Flag flags[] = {
    ANALYSIS_BOT_FLAG,
    {0},
};

const Verb analyze_verb = {
    .name = "analyze",
    .usage = "GAME",
    .summary = "Mark the moves that threw away a win or a draw",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON | TAKES_SEARCH_OPTIONS,
    .flags = flags,
};
