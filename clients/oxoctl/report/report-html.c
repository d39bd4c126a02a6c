/* The report as one page that needs no other file, and has no script. */
#include "oxoctl/files.h"
#include "oxoctl/report/report.h"

#include <math.h>

#define WIDTH 800.0
#define ROW 28.0
#define MAX_LABEL 30

/* As fprintf(), with each argument escaped. */
static void html(FILE *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void html(FILE *out, const char *format, ...)
{
  g_autofree char *text = NULL;
  va_list args;

  va_start(args, format);
  text = g_markup_vprintf_escaped(format, args);
  va_end(args);
  print_to(out, "%s", text);
}

static void paragraph(FILE *out, char *text)
{
  if (text != NULL)
    html(out, "<p>%s</p>\n", text);
  g_free(text);
}

/* Maps figures to a stretch of the picture. */
typedef struct {
  double low, high, step, from, to;
} Axis;

static Axis axis_new(double low, double high, double from, double to)
{
  double rough = MAX(high - low, 1) / 6, power = pow(10, floor(log10(rough)));
  double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);

  low = floor(low / step) * step;
  return (Axis){low, MAX(ceil(high / step) * step, low + step), step, from, to};
}

static double place(const Axis *axis, double figure)
{
  return axis->from + (figure - axis->low) / (axis->high - axis->low) * (axis->to - axis->from);
}

static void draw_line(FILE *out, const char *class, double x1, double y1, double x2, double y2)
{
  html(out, "<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", class, x1, y1, x2, y2);
}

static void draw_ticks(FILE *out, const Axis *axis, bool across, double start, double end)
{
  for (int i = 0; i <= (int) round((axis->high - axis->low) / axis->step); i++) {
    double figure = axis->low + i * axis->step, at = place(axis, figure);

    if (across)
      draw_line(out, "grid", at, start, at, end);
    else
      draw_line(out, "grid", start, at, end, at);
    html(out, "<text class='tick' x='%.1f' y='%.1f' text-anchor='%s'>%.10g</text>\n",
         across ? at : start - 8, across ? end + 18 : at + 4, across ? "middle" : "end",
         fabs(figure) < axis->step / 2 ? 0 : figure);
  }
}

static void print_elo_plot(const Report *report, FILE *out)
{
  double low = 0, high = 0, bottom = ROW * report->n_players;
  Axis axis;

  EACH (player, report->standings) {
    double bar = fmax(dict_figure(player, "elo-error"), 0);

    low = fmin(low, dict_figure(player, "elo") - bar);
    high = fmax(high, dict_figure(player, "elo") + bar);
  }
  axis = axis_new(low, high, 240, WIDTH - 30);
  html(out,
       "<h2>Elo against its opponents, with 95%% bars</h2>\n<svg viewBox='0 0 %.0f %.0f' "
       "role='img' aria-label='Elo of each bot'>\n",
       WIDTH, bottom + 26);
  draw_ticks(out, &axis, true, 0, bottom);
  EACH (player, report->standings) {
    double elo = dict_figure(player, "elo"), bar = dict_figure(player, "elo-error"),
           y = ROW * ((double) player_index + 0.5);
    const char *name = dict_text(player, "name");
    g_autofree char *label = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_LABEL));

    html(out, "<text x='228' y='%.1f' text-anchor='end'>%s%s</text>", y + 4, label,
         g_str_equal(label, name) ? "" : "…");
    if (!isnan(bar))
      draw_line(out, "data", place(&axis, elo - bar), y, place(&axis, elo + bar), y);
    if (!isnan(elo))
      html(out, "<circle class='dot' cx='%.1f' cy='%.1f' r='4'/>\n", place(&axis, elo), y);
    else
      html(out, "<text class='tick' x='248' y='%.1f'>no finite Elo</text>\n", y + 4);
  }
  print_to(out, "</svg>\n");
}

static void print_llr_plot(const Report *report, FILE *out)
{
  g_autoptr(GVariant) path = g_variant_lookup_value(report->sprt, "path", NULL);
  double bounds[] = {dict_figure(report->sprt, "lower"), dict_figure(report->sprt, "upper")};
  double low = bounds[0], high = bounds[1], llr;
  Axis games = axis_new(0, MAX((double) dict_count(report->all, "played"), 10), 50, WIDTH - 40),
       ratio;
  uint64_t played;

  EACH (point, path) {
    g_variant_get(point, "(td)", &played, &llr);
    low = MIN(low, llr);
    high = MAX(high, llr);
  }
  ratio = axis_new(low, high, 250, 10);
  html(out,
       "<h2>Log-likelihood ratio, by games played</h2>\n<svg viewBox='0 0 %.0f 280' role='img' "
       "aria-label='The path of the LLR'>\n",
       WIDTH);
  draw_ticks(out, &games, true, ratio.to, ratio.from);
  draw_ticks(out, &ratio, false, games.from, games.to);
  for (int i = 0; i < 2; i++) {
    draw_line(out, "bound", games.from, place(&ratio, bounds[i]), games.to,
              place(&ratio, bounds[i]));
    html(out, "<text x='%.1f' y='%.1f'>H%d</text>\n", games.to + 6, place(&ratio, bounds[i]) + 4,
         i);
  }
  html(out, "<polyline class='data' points='%.1f,%.1f", games.from, place(&ratio, 0));
  EACH (point, path) {
    g_variant_get(point, "(td)", &played, &llr);
    html(out, " %.1f,%.1f", place(&games, (double) played), place(&ratio, llr));
  }
  print_to(out, "'/></svg>\n");
}

static void print_standings(const Report *report, FILE *out)
{
  print_to(out, "<h2>Standings</h2>\n<div class='wide'><table>\n<tr><th>#<th "
                "class='name'>Bot<th>Elo<th>±<th>Score %%"
                "<th>Wins<th>Losses<th>Draws<th>Forfeits\n");
  EACH (player, report->standings) {
    g_autofree char *elo = format_figure(player, "elo", 1, 1, true);
    g_autofree char *bar = format_figure(player, "elo-error", 1, 1, false);
    g_autofree char *score = format_figure(player, "score", 100, 1, false);

    html(out,
         "<tr><td>%zu<td class='name'>%s<td>%s<td>%s<td>%s<td>" U64 "<td>" U64 "<td>" U64 "<td>" U64
         "\n",
         player_index + 1, dict_text(player, "name"), elo, bar, score, dict_count(player, "wins"),
         dict_count(player, "losses"), dict_count(player, "draws"), dict_count(player, "forfeits"));
  }
  print_to(out, "</table></div>\n");
}

static void print_cross(const Report *report, FILE *out)
{
  uint64_t score[3];

  print_to(out, "<h2>Cross table</h2>\n<div class='wide'><table>\n<tr><th>#<th "
                "class='name'>Wins–losses–draws");
  for (unsigned column = 0; column < report->n_players; column++)
    html(out, "<th>%u", column + 1);
  EACH (player, report->standings) {
    html(out, "\n<tr><td>%zu<td class='name'>%s", player_index + 1, dict_text(player, "name"));
    for (unsigned column = 0; column < report->n_players; column++)
      if (report_cross(report, (unsigned) player_index, column, score))
        html(out, "<td style='background: rgb(%s / %.0f%%)'>" U64 "–" U64 "–" U64,
             score[0] > score[1] ? "53 132 228" : "230 97 0",
             35 * fabs((double) score[0] - (double) score[1]) /
                 (double) MAX(score[0] + score[1] + score[2], 1),
             score[0], score[1], score[2]);
      else
        print_to(out, "<td>");
  }
  print_to(out, "\n</table></div>\n");
}

static void print_forfeit_commands(const Report *report, FILE *out)
{
  g_autoptr(GPtrArray) commands = report_words_forfeit_commands(report);

  html(out, "<p>These are %u of " U64 ".%s</p>\n", report->forfeits->len, report->n_forfeits,
       commands->len > 0 ? " To list them all:" : "");
  for (unsigned i = 0; i < commands->len; i++)
    html(out, "<pre>%s</pre>\n", (const char *) commands->pdata[i]);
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

    html(out, "<div><b>Game " U64 "</b> <small>%s against %s, %s</small><pre>%s</pre></div>\n",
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
  html(out, "<h1>Match " U64 "</h1>\n<p>%s</p>\n", id, headline);
  if (dict_has(report->all, "error"))
    html(out, "<p class='warning'>%s</p>\n", dict_text(report->all, "error"));
  EACH (warning, report->warnings)
    html(out, "<p class='warning'>%s</p>\n", g_variant_get_string(warning, NULL));
  EACH (bot, report->excluded)
    html(out, "<p class='warning'>Excluded: %s</p>\n", dict_text(bot, "error"));
  print_standings(report, out);
  paragraph(out, report_words_legend(report));
  paragraph(out, report_words_duel(report));
  paragraph(out, report_words_sprt(report));
  paragraph(out, report_words_endings(report));
  print_elo_plot(report, out);
  if (report->sprt != NULL)
    print_llr_plot(report, out);
  print_cross(report, out);
  print_forfeits(report, out);
  print_to(out, "</html>\n");
}
