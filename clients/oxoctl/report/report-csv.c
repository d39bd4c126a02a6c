#include "oxoctl/report/report-csv.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/ui/print.h"

/* A name starts with "bot:" or "engine:", so no spreadsheet takes it for a formula. */
static void print_quoted(FILE *out, const char *text)
{
  g_autoptr(GString) quoted = g_string_new(text);

  g_string_replace(quoted, "\"", "\"\"", 0);
  print_to(out, "\"%s\"", quoted->str);
}

/* Scripts rely on the columns that a round robin and a gauntlet have, so those get no more. */
static size_t count_figures(const Report *report)
{
  if (report_has_format(report, "swiss"))
    return 7;
  return report->rounds != NULL || report_has_format(report, "league") ? 5 : 3;
}

void report_csv_print(const Report *report, FILE *out)
{
  static const char *const count_keys[] = {"wins", "losses", "draws", "forfeits"};
  static const char *const figure_keys[] = {"score",        "elo",    "elo-error", "rating",
                                            "rating-error", "points", "buchholz"};
  size_t n_figures = count_figures(report);

  print_to(out, "rank,name,wins,losses,draws,forfeits");
  for (size_t i = 0; i < n_figures; i++)
    print_to(out, ",%s", figure_keys[i]);
  print_to(out, "\n");
  EACH (player, report->standings) {
    print_to(out, "%zu,", player_index + 1);
    print_quoted(out, dict_text(player, "name"));
    for (size_t i = 0; i < G_N_ELEMENTS(count_keys); i++)
      print_to(out, "," U64, dict_count(player, count_keys[i]));
    for (size_t i = 0; i < n_figures; i++)
      if (dict_has(player, figure_keys[i]))
        print_to(out, ",%.4f", dict_figure(player, figure_keys[i]));
      else
        print_to(out, ",");
    print_to(out, "\n");
  }
  EACH (bot, report->excluded) {
    print_to(out, ",");
    print_quoted(out, dict_text(bot, "name"));
    print_to(out, ",0,0,0,0%.*s\n", (int) n_figures, ",,,,,,,");
  }
}
