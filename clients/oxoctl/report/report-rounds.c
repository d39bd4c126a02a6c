#include "oxoctl/report/report-rounds.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

#define MAX_LINES 48  /* in a terminal; but one round is always shown whole */
#define MAX_ROWS 4096 /* on a page */
#define MAX_OPEN 64   /* rows, past which only the last round starts unfolded */

static bool is_bye(GVariant *tie)
{
  return *dict_text(tie, "second") == '\0';
}

static uint64_t round_at(GVariant *ties, size_t index)
{
  g_autoptr(GVariant) tie = g_variant_get_child_value(ties, index);

  return dict_count(tie, "round");
}

/* The first of the last rounds that fit in so many rows. There must be some ties. */
static uint64_t first_round_within(GVariant *ties, size_t n_rows)
{
  size_t n_ties = g_variant_n_children(ties);

  if (n_ties <= n_rows)
    return 1;
  return MIN(round_at(ties, n_ties - n_rows - 1) + 1, round_at(ties, n_ties - 1));
}

static char *describe_result(GVariant *tie, const char *dash)
{
  if (is_bye(tie))
    return g_strdup("bye");
  return g_strdup_printf(U64 "%s" U64 "%s" U64, dict_count(tie, "wins"), dash,
                         dict_count(tie, "losses"), dash, dict_count(tie, "draws"));
}

void report_rounds_print_text(const Report *report, FILE *out)
{
  g_autoptr(Table) table = table_new("rlrl");
  uint64_t first, shown = 0;

  if (g_variant_n_children(report->rounds) == 0)
    return;
  first = first_round_within(report->rounds, MAX_LINES);
  table_heading(table, "Round|Bot|Wins-losses-draws|Opponent");
  EACH (tie, report->rounds) {
    g_autofree char *result = NULL;

    if (dict_count(tie, "round") < first)
      continue;
    result = describe_result(tie, "-");
    if (dict_count(tie, "round") != shown)
      table_cell(table, U64, dict_count(tie, "round"));
    else
      table_cell(table, "%s", "");
    shown = dict_count(tie, "round");
    table_cell(table, "%s", dict_text(tie, "first"));
    table_cell(table, "%s", result);
    table_cell(table, "%s", dict_text(tie, "second"));
  }
  table_print(table, out);
  if (first > 1 && report->command != NULL)
    print_to(out, "For the earlier rounds: %s report " U64 " --format html\n", report->command,
             dict_count(report->all, "id"));
}

#define END_OF_ROUND "</table></div></details>\n"

void report_rounds_print_html(const Report *report, FILE *out)
{
  uint64_t first, first_open, shown = 0;

  if (g_variant_n_children(report->rounds) == 0)
    return;
  first = first_round_within(report->rounds, MAX_ROWS);
  first_open = first_round_within(report->rounds, MAX_OPEN);
  print_to(out, "<h2>Rounds</h2>\n%s",
           first > 1 ? "<p>The earlier ones are in the report as JSON.</p>\n" : "");
  EACH (tie, report->rounds) {
    uint64_t round = dict_count(tie, "round");
    g_autofree char *result = NULL;

    if (round < first)
      continue;
    if (round != shown)
      print_to(out,
               "%s<details%s><summary>Round " U64 "</summary><div class='wide'><table>\n"
               "<tr><th class='name'>Bot<th>Wins–losses–draws<th class='name'>Opponent\n",
               shown != 0 ? END_OF_ROUND : "", round >= first_open ? " open" : "", round);
    shown = round;
    result = describe_result(tie, "–");
    print_markup(out, "<tr><td class='name'>%s<td>%s<td class='name'>%s\n", dict_text(tie, "first"),
                 result, dict_text(tie, "second"));
  }
  print_to(out, END_OF_ROUND);
}
