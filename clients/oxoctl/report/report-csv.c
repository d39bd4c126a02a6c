/* A report's standings for a spreadsheet. A bot that was excluded has no rank. */
#include "oxoctl/report/report.h"

/* A name starts with "bot:" or "engine:", so no spreadsheet takes it for a formula. */
static void put_csv_text(FILE *out, const char *text)
{
  g_autoptr(GString) quoted = g_string_new(text);

  g_string_replace(quoted, "\"", "\"\"", 0);
  put(out, "\"%s\"", quoted->str);
}

void report_print_csv(const Report *report, FILE *out)
{
  static const char *const count_keys[] = {"wins", "losses", "draws", "forfeits"};
  static const char *const figure_keys[] = {"score", "elo", "elo-error"};

  put(out, "rank,name,wins,losses,draws,forfeits,score,elo,elo-error\n");
  EACH (player, report->standings) {
    put(out, "%zu,", player_index + 1);
    put_csv_text(out, text_of(player, "name"));
    for (size_t i = 0; i < G_N_ELEMENTS(count_keys); i++)
      put(out, "," U64, count_of(player, count_keys[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(figure_keys); i++)
      if (holds(player, figure_keys[i]))
        put(out, ",%.4f", figure_of(player, figure_keys[i]));
      else
        put(out, ",");
    put(out, "\n");
  }
  EACH (bot, report->excluded) {
    put(out, ",");
    put_csv_text(out, text_of(bot, "name"));
    put(out, ",0,0,0,0,,,\n");
  }
}
