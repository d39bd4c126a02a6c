#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/analysis.h"
#include "oxoctl/flags.h"
#include "oxoctl/ui/print.h"

#define DEFAULT_MOVE_TIME_MS 60000

static void print_analysis(GVariant *analysis, double seconds)
{
  const char *value = dict_text(analysis, "value");

  if (g_str_equal(value, "unknown"))
    print_to(stdout, "unknown: not solved in the time; give more with --move-time");
  else
    print_to(stdout, "%s for the side to move, with %s", value, dict_text(analysis, "move"));
  if (dict_has(analysis, "plies"))
    print_to(stdout, ", in " U64 " plies", dict_count(analysis, "plies"));
  print_to(stdout, " (" U64 " nodes, %.2f s)\n", dict_count(analysis, "nodes"), seconds);
}

static bool run(Ctl *ctl, GError **error)
{
  bool rules_come_first = ctl->n_args > 0 && !flags_has(ctl, "rules");
  const char *rules = rules_come_first ? ctl->args[0] : flags_get_or(ctl, "rules", "");
  char **move_words = rules_come_first ? ctl->args + 1 : ctl->args;
  g_autofree char *moves = move_words != NULL ? g_strjoinv(" ", move_words) : g_strdup("");
  int64_t began = g_get_monotonic_time();
  g_autoptr(GVariant) analysis =
      analysis_ask(ctl, rules, moves, "bot:perfect", DEFAULT_MOVE_TIME_MS, error);

  if (analysis == NULL)
    return false;
  if (ctl->json)
    print_json(stdout, analysis);
  else
    print_analysis(analysis, (double) (g_get_monotonic_time() - began) / G_USEC_PER_SEC);
  return true;
}

static const Flag flags[] = {
    ANALYSIS_BOT_FLAG,
    {0},
};

const Verb solve_verb = {
    .name = "solve",
    .usage = "[RULES [MOVE...]]",
    .summary = "Find a position's value with best play",
    .run = run,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_RULES,
    .takes = TAKES_JSON | TAKES_RULES | TAKES_SEARCH_OPTIONS,
    .flags = flags,
};
