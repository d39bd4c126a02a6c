/* Asks for the value of each position of a game. A value is "win", "draw", "loss" or "unknown", for
 * the side to move. A move threw something away if its side's value is lower after it than before.
 * Where nothing is proved, swings.c goes by the scores. */
#include "oxoctl/verbs/verbs.h"

#include "common/cell.h"
#include "common/dict.h"
#include "common/score.h"
#include "common/text.h"
#include "oxoctl/analysis.h"
#include "oxoctl/manager.h"
#include "oxoctl/swings.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"
#include "oxoctl/view.h"

#include <math.h>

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

static void put_text(GVariantBuilder *out, const char *key, const char *text)
{
  g_variant_builder_add(out, "{sv}", key, g_variant_new_string(text));
}

/* The analysis of the position after a move, by its number from 1; or NULL. A bot gives no score
 * where its move is forced, so that is looked for further on, while the game took its advice. */
static GVariant *analysis_after(const View *view, const GPtrArray *analyses, const Scale *scale,
                                unsigned number)
{
  char name[CELL_NAME_SIZE];

  for (unsigned played = number; played < analyses->len; played++) {
    GVariant *analysis = analyses->pdata[played];

    if (!isnan(swings_outlook_for(scale, analysis, 'X')))
      return analysis;
    if (played == view->moves->len ||
        !g_str_equal(dict_text(analysis, "move"), cell_name(view_move(view, played + 1), name)))
      break;
  }
  return NULL;
}

/* Adds how the mover stood before a move and after it, and whether that is a swing. */
static void put_scores(GVariantBuilder *out, const View *view, const GPtrArray *analyses,
                       const Scale *scale, unsigned number)
{
  GVariant *before = analyses->pdata[number - 1];
  GVariant *after = analysis_after(view, analyses, scale, number);
  char mark = view_mover(view, number), name[CELL_NAME_SIZE];
  bool is_swing = false;

  if (after != NULL &&
      !g_str_equal(dict_text(before, "move"), cell_name(view_move(view, number), name)))
    is_swing = swings_is_swing(swings_outlook_for(scale, before, mark),
                               swings_outlook_for(scale, after, mark));

  g_variant_builder_add(out, "{sv}", "score-before", swings_score_for(scale, before, mark));
  g_variant_builder_add(out, "{sv}", "score-after",
                        after != NULL ? swings_score_for(scale, after, mark)
                                      : g_variant_new_parsed("@a{sv} {}"));
  g_variant_builder_add(out, "{sv}", "swing", g_variant_new_boolean(is_swing));
}

/* The verdict on a move, by its number from 1. */
static GVariant *judge(const View *view, const GPtrArray *analyses, const Scale *scale,
                       unsigned number)
{
  g_auto(GVariantBuilder) out = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  GVariant *analysis = analyses->pdata[number - 1];
  const char *before = dict_text(analysis, "value");
  char mark[] = {view_mover(view, number), '\0'};
  const char *after =
      number < analyses->len ? value_for(analyses->pdata[number], mark[0]) : final_value(view);
  char name[CELL_NAME_SIZE];

  g_assert(after != NULL);
  g_variant_builder_add(&out, "{sv}", "number", g_variant_new_uint32(number));
  put_text(&out, "mark", mark);
  put_text(&out, "move", cell_name(view_move(view, number), name));
  put_text(&out, "before", before);
  put_text(&out, "after", after);
  put_text(&out, "best", dict_text(analysis, "move"));
  put_text(&out, "threw-away", is_worse(after, before) ? before : "");
  put_scores(&out, view, analyses, scale, number);
  return g_variant_builder_end(&out);
}

/* The value if it is proved, and else the score. `when` is "before" or "after". */
static void add_value_cell(Table *table, GVariant *verdict, const char *when)
{
  g_autofree char *key = g_strconcat("score-", when, NULL);
  g_autoptr(GVariant) evaluation = g_variant_lookup_value(verdict, key, NULL);
  g_autofree char *score = score_text(evaluation);
  const char *value = dict_text(verdict, when);

  table_cell(table, "%s", g_str_equal(value, "unknown") && *score != '\0' ? score : value);
}

static void print_verdicts(GVariant *verdicts)
{
  g_autoptr(Table) table = table_new("rlllll");

  table_heading(table, "#|Side|Move|Before|After|");
  EACH (verdict, verdicts) {
    table_cell(table, U64, dict_count(verdict, "number"));
    table_cell(table, "%s", dict_text(verdict, "mark"));
    table_cell(table, "%s", dict_text(verdict, "move"));
    add_value_cell(table, verdict, "before");
    add_value_cell(table, verdict, "after");
    if (*dict_text(verdict, "threw-away") != '\0')
      table_cell(table, "?? threw away a %s, which %s kept", dict_text(verdict, "threw-away"),
                 dict_text(verdict, "best"));
    else if (dict_boolean(verdict, "swing", false))
      table_cell(table, "? a swing: the bot preferred %s", dict_text(verdict, "best"));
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
  Scale scale;

  if (path == NULL)
    return false;
  view = view_fetch(ctl, path, error);
  if (view == NULL)
    return false;
  analyses = ask_each(ctl, view, error);
  if (analyses == NULL)
    return false;

  scale = swings_find_scale(analyses);
  for (unsigned number = 1; number <= view->moves->len; number++)
    g_variant_builder_add_value(&builder, judge(view, analyses, &scale, number));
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
    .summary = "Score each move of a game, and mark those at which it turned",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_GAME,
    .takes = TAKES_JSON | TAKES_SEARCH_OPTIONS,
    .flags = flags,
};
