/* `solve` asks about one position, and `analyze` about each position of a game. */
#include "oxoctl/view.h"

static GVariant *ask(Ctl *ctl, const char *rules, const char *moves, const char *bot, uint64_t time,
                     GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_autofree char *spec = players_spec(ctl, flags_get_or(ctl, "bot", bot), true);

  g_variant_dict_insert(&options, "move-time", "t", time);
  if (!flags_to_options(ctl, &options, error))
    return NULL;
  return bus_call_one(
      ctl, OBJECT_PATH_ROOT, "Manager.Analyze",
      g_variant_new("(sss@a{sv})", rules, moves, spec, g_variant_dict_end(&options)), error);
}

static bool solve(Ctl *ctl, GError **error)
{
  bool flagged = flags_get(ctl, "rules") != NULL || ctl->n_args == 0;
  g_autofree char *moves = ctl->n_args > 0 ? g_strjoinv(" ", ctl->args + !flagged) : g_strdup("");
  int64_t began = g_get_monotonic_time();
  g_autoptr(GVariant) analysis = ask(ctl, flagged ? flags_get_or(ctl, "rules", "") : ctl->args[0],
                                     moves, "bot:perfect", 60000, error);
  const char *value = analysis != NULL ? dict_text(analysis, "value") : NULL;

  if (analysis == NULL || ctl->json) {
    if (analysis != NULL)
      print_json(stdout, analysis);
    return analysis != NULL;
  }
  if (g_str_equal(value, "unknown"))
    print_to(stdout, "unknown: not solved in the time; give more with --move-time");
  else
    print_to(stdout, "%s for the side to move, with %s", value, dict_text(analysis, "move"));
  if (dict_has(analysis, "plies"))
    print_to(stdout, ", in " U64 " plies", dict_count(analysis, "plies"));
  print_to(stdout, " (" U64 " nodes, %.2f s)\n", dict_count(analysis, "nodes"),
           (double) (g_get_monotonic_time() - began) / G_USEC_PER_SEC);
  return true;
}

static const char *opposite(const char *value)
{
  return g_str_equal(value, "win")    ? "loss"
         : g_str_equal(value, "loss") ? "win"
                                      : g_intern_string(value);
}

/* The value of the last position, for the side that moved into it. */
static const char *final_value(const View *view)
{
  const char *winner = dict_text(view->record, "winner");

  if (view->line->len > 0)
    return (*winner == 'X') == (view->moves->len % 2 == 1) ? "win" : "loss";
  return g_strv_contains((const char *[]){"board-full", "no-moves", NULL},
                         dict_text(view->record, "reason"))
             ? "draw"
             : NULL;
}

static GPtrArray *ask_each(Ctl *ctl, const View *view, GError **error)
{
  g_autoptr(GPtrArray) analyses = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref);
  g_autoptr(GString) moves = g_string_new(NULL);
  const char *bot = view->rows * view->columns <= 128 ? "bot:perfect" : "bot:best";
  char name[CELL_NAME_SIZE];

  for (unsigned n = 0; n < view->moves->len + (final_value(view) == NULL); n++) {
    GVariant *analysis = ask(ctl, dict_text(view->record, "rules"), moves->str, bot, 1000, error);

    if (analysis == NULL)
      return NULL;
    g_ptr_array_add(analyses, analysis);
    if (n < view->moves->len)
      g_string_append_printf(moves, "%s ", cell_name(g_array_index(view->moves, Cell, n), name));
  }
  return g_steal_pointer(&analyses);
}

static GVariant *judge(const View *view, const GPtrArray *analyses, unsigned n)
{
  const char *before = dict_text(analyses->pdata[n], "value");
  const char *after = n + 1 < analyses->len ? opposite(dict_text(analyses->pdata[n + 1], "value"))
                                            : final_value(view);
  bool thrown =
      (g_str_equal(before, "win") && g_str_equal(after, "draw")) ||
      (g_str_equal(after, "loss") && (g_str_equal(before, "win") || g_str_equal(before, "draw")));
  char name[CELL_NAME_SIZE];

  return g_variant_new_parsed("{'number': <%u>, 'mark': <%s>, 'move': <%s>, 'before': <%s>, "
                              "'after': <%s>, 'best': <%s>, 'threw-away': <%s>}",
                              n + 1, n % 2 == 0 ? "X" : "O",
                              cell_name(g_array_index(view->moves, Cell, n), name), before, after,
                              dict_text(analyses->pdata[n], "move"), thrown ? before : "");
}

static void print_verdicts(GVariant *verdicts)
{
  Table *table = table_new("rlllll");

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

static bool analyze(Ctl *ctl, GError **error)
{
  g_auto(GVariantBuilder) builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autofree char *path = manager_find_game(ctl, ctl->args[0], error);
  g_autoptr(View) view = path != NULL ? view_fetch(ctl, path, error) : NULL;
  g_autoptr(GPtrArray) analyses = view != NULL ? ask_each(ctl, view, error) : NULL;
  g_autoptr(GVariant) verdicts = NULL;

  if (analyses == NULL)
    return false;
  for (unsigned n = 0; n < view->moves->len; n++)
    g_variant_builder_add_value(&builder, judge(view, analyses, n));
  verdicts = g_variant_ref_sink(g_variant_builder_end(&builder));
  g_variant_get_data(verdicts);
  if (ctl->json)
    print_json(stdout, verdicts);
  else
    print_verdicts(verdicts);
  return true;
}

static const Flag flags[] = {{"bot", 0, "BOT", "Ask this bot in place of the solver"}, {0}};

const Verb solve_verb = {
    "solve",    "[RULES [MOVE...]]", "Find a position's value with best play",        solve, 0,
    ANY_NUMBER, ARG_RULES,           TAKES_JSON | TAKES_RULES | TAKES_SEARCH_OPTIONS, flags};
const Verb analyze_verb = {"analyze",
                           "GAME",
                           "Mark the moves that threw away a win or a draw",
                           analyze,
                           1,
                           1,
                           ARG_GAME,
                           TAKES_JSON | TAKES_SEARCH_OPTIONS,
                           flags};
