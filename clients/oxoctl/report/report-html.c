#include "oxoctl/report/report-html.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/report/report-plot.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/resource.h"
#include "oxoctl/ui/print.h"

#include <math.h>

/* A cell of the cross table is tinted by who leads, and more so the larger the lead. */
#define AHEAD_RGB "53 132 228"
#define BEHIND_RGB "230 97 0"
#define MAX_TINT_PERCENT 35

/* Frees the text, which may be NULL. */
static void print_paragraph(FILE *out, char *text)
{
  if (text != NULL)
    print_markup(out, "<p>%s</p>\n", text);
  g_free(text);
}

static void print_standings(const Report *report, FILE *out)
{
  print_to(out, "<h2>Standings</h2>\n<div class='wide'><table>\n<tr><th>#<th "
                "class='name'>Bot<th>Elo<th>±<th>Score %%"
                "<th>Wins<th>Losses<th>Draws<th>Forfeits\n");
  EACH (player, report->standings) {
    g_autofree char *elo = report_words_elo(player);
    g_autofree char *bar = report_words_elo_error(player);
    g_autofree char *score = report_words_score(player);

    print_markup(out,
                 "<tr><td>%zu<td class='name'>%s<td>%s<td>%s<td>%s<td>" U64 "<td>" U64 "<td>" U64
                 "<td>" U64 "\n",
                 player_index + 1, dict_text(player, "name"), elo, bar, score,
                 dict_count(player, "wins"), dict_count(player, "losses"),
                 dict_count(player, "draws"), dict_count(player, "forfeits"));
  }
  print_to(out, "</table></div>\n");
}

static void print_score(const ReportScore *score, FILE *out)
{
  double lead = fabs((double) score->wins - (double) score->losses);
  uint64_t games = score->wins + score->losses + score->draws;

  print_to(out, "<td style='background: rgb(%s / %.0f%%)'>" U64 "–" U64 "–" U64,
           score->wins > score->losses ? AHEAD_RGB : BEHIND_RGB,
           MAX_TINT_PERCENT * lead / (double) MAX(games, 1), score->wins, score->losses,
           score->draws);
}

static void print_cross(const Report *report, FILE *out)
{
  ReportScore score;

  print_to(out, "<h2>Cross table</h2>\n<div class='wide'><table>\n"
                "<tr><th>#<th class='name'>Wins–losses–draws");
  for (unsigned column = 0; column < report->n_players; column++)
    print_to(out, "<th>%u", column + 1);
  EACH (player, report->standings) {
    print_markup(out, "\n<tr><td>%zu<td class='name'>%s", player_index + 1,
                 dict_text(player, "name"));
    for (unsigned column = 0; column < report->n_players; column++)
      if (report_cross(report, (unsigned) player_index, column, &score))
        print_score(&score, out);
      else
        print_to(out, "<td>");
  }
  print_to(out, "\n</table></div>\n");
}

static void print_forfeit_commands(const Report *report, FILE *out)
{
  g_autoptr(GPtrArray) commands = report_words_forfeit_commands(report);

  print_markup(out, "<p>These are %u of " U64 ".%s</p>\n", report->forfeits->len,
               report->n_forfeits, commands->len > 0 ? " To list them all:" : "");
  for (unsigned i = 0; i < commands->len; i++)
    print_markup(out, "<pre>%s</pre>\n", (const char *) commands->pdata[i]);
}

static void print_forfeits(const Report *report, FILE *out)
{
  print_to(out, "<h2>Forfeits</h2>\n");
  if (report->n_forfeits == 0)
    print_to(out, "<p>None.</p>\n");
  else if (report->n_forfeits > report->forfeits->len)
    print_forfeit_commands(report, out);
  for (unsigned i = 0; i < report->forfeits->len; i++) {
    GVariant *game = report->forfeits->pdata[i];

    print_markup(out,
                 "<div><b>Game " U64 "</b> <small>%s against %s, %s</small><pre>%s</pre></div>\n",
                 dict_count(game, "id"), dict_text(game, "x"), dict_text(game, "o"),
                 dict_text(game, "reason"), dict_text(game, "detail"));
  }
}

void report_html_print(const Report *report, FILE *out)
{
  g_autoptr(GString) style = resource_read("report.css");
  g_autofree char *headline = report_words_headline(report);
  uint64_t id = dict_count(report->all, "id");

  print_to(out,
           "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
           "<meta name='viewport' content='width=device-width'>\n<title>Match " U64
           "</title>\n<style>\n%s</style>\n",
           id, style->str);
  headline[0] = g_ascii_toupper(headline[0]);
  print_markup(out, "<h1>Match " U64 "</h1>\n<p>%s</p>\n", id, headline);
  if (dict_has(report->all, "error"))
    print_markup(out, "<p class='warning'>%s</p>\n", dict_text(report->all, "error"));
  EACH (warning, report->warnings)
    print_markup(out, "<p class='warning'>%s</p>\n", g_variant_get_string(warning, NULL));
  EACH (bot, report->excluded)
    print_markup(out, "<p class='warning'>Excluded: %s</p>\n", dict_text(bot, "error"));
  print_standings(report, out);
  print_paragraph(out, report_words_legend(report));
  print_paragraph(out, report_words_duel(report));
  print_paragraph(out, report_words_sprt(report));
  print_paragraph(out, report_words_endings(report));
  report_plot_elo(report, out);
  if (report->sprt != NULL)
    report_plot_llr(report, out);
  print_cross(report, out);
  print_forfeits(report, out);
  print_to(out, "</html>\n");
}
