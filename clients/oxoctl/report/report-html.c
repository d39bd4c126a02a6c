#include "oxoctl/report/report-html.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/report/report-bracket.h"
#include "oxoctl/report/report-games.h"
#include "oxoctl/report/report-plot.h"
#include "oxoctl/report/report-rounds.h"
#include "oxoctl/report/report-tune.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/resource.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"

#include <math.h>

#define N_TINTS 5              /* of the cross table's cells, for each side; see report.css */
#define MAX_PAGE_BYTES 4800000 /* the games get what the rest leaves of this */
#define MAX_FORFEIT_GROUPS 50
#define MAX_FORFEIT_IDS 20 /* for one group */

/* Frees the text, which may be NULL. */
static void print_paragraph(FILE *out, char *text)
{
  if (text != NULL)
    print_markup(out, "<p>%s</p>\n", text);
  g_free(text);
}

static void print_mean(FILE *out, GVariant *player, const char *key)
{
  if (dict_has(player, key))
    print_to(out, "<td>%.1f", dict_figure(player, key));
  else
    print_to(out, "<td>-");
}

static void print_standings(const Report *report, FILE *out)
{
  bool is_swiss = report_has_format(report, "swiss");

  print_to(out,
           "<h2>Standings</h2>\n<div class='wide'><table>\n<tr><th>#<th class='name'>Bot%s<th>%s"
           "<th>±<th>Score %%<th>Wins<th>Losses<th>Draws<th>Forfeits<th>ms a move<th>Depth\n",
           is_swiss ? "<th>Points<th>Buchholz" : "", report_words_elo_heading(report->standings));
  EACH (player, report->standings) {
    g_autofree char *name = report_words_name(player);
    g_autofree char *elo = report_words_elo(player);
    g_autofree char *bar = report_words_elo_error(player);
    g_autofree char *score = report_words_score(player);

    print_markup(out, "<tr><td>%zu<td class='name'>%s", player_index + 1, name);
    if (is_swiss)
      print_to(out, "<td>%.1f<td>%.1f", dict_figure(player, "points"),
               dict_figure(player, "buchholz"));
    print_markup(out, "<td>%s<td>%s<td>%s<td>" U64 "<td>" U64 "<td>" U64 "<td>" U64, elo, bar,
                 score, dict_count(player, "wins"), dict_count(player, "losses"),
                 dict_count(player, "draws"), dict_count(player, "forfeits"));
    print_mean(out, player, "mean-time");
    print_mean(out, player, "mean-depth");
    print_to(out, "\n");
  }
  print_to(out, "</table></div>\n");
}

/* A cell is tinted by who leads, and more so the larger the lead. There may be 65,000 of them. */
static void print_score(const ReportScore *score, FILE *out)
{
  double lead = fabs((double) score->wins - (double) score->losses);
  uint64_t games = score->wins + score->losses + score->draws;

  print_to(out, "<td class=%c%.0f>" U64 "–" U64 "–" U64, score->wins > score->losses ? 'a' : 'b',
           ceil(N_TINTS * lead / (double) MAX(games, 1)), score->wins, score->losses, score->draws);
}

static void print_cross(const Report *report, FILE *out)
{
  ReportScore score;

  print_to(out, "<h2>Cross table</h2>\n<div class='wide'><table id='cross'>\n"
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

static void print_openings(const Report *report, FILE *out)
{
  if (report->openings == NULL || g_variant_n_children(report->openings) == 0)
    return;

  print_to(out,
           "<h2>One-sided openings</h2>\n<div class='wide'><table>\n"
           "<tr><th>Number<th class='name'>Moves<th>X's score %%<th>X won<th>O won<th>Drawn\n");
  EACH (opening, report->openings)
    print_markup(out,
                 "<tr><td>" U64 "<td class='name'>%s<td>%.0f<td>" U64 "<td>" U64 "<td>" U64 "\n",
                 dict_count(opening, "number"), dict_text(opening, "moves"),
                 100 * dict_figure(opening, "first-mover"), dict_count(opening, "x-wins"),
                 dict_count(opening, "o-wins"), dict_count(opening, "draws"));
  print_to(out, "</table></div>\n");
}

/* viewer.js makes a link of each id whose game is on the page. */
static void print_group(const Forfeits *group, FILE *out)
{
  print_markup(out, "<div class='forfeits'><b>%s</b>, %s, %u time%s <small>in game%s",
               group->player, group->reason, group->ids->len, group->ids->len > 1 ? "s" : "",
               group->ids->len > 1 ? "s" : "");
  for (unsigned i = 0; i < MIN(group->ids->len, MAX_FORFEIT_IDS); i++)
    print_to(out, "%s <span class='game-id'>" U64 "</span>", i > 0 ? "," : "",
             g_array_index(group->ids, uint64_t, i));
  print_markup(out, "%s</small><pre>%s</pre></div>\n", group->ids->len > MAX_FORFEIT_IDS ? "…" : "",
               group->detail);
}

static void print_forfeits(const Report *report, FILE *out)
{
  g_autoptr(GPtrArray) commands = report_words_forfeit_commands(report);
  uint64_t n_shown = 0;

  print_to(out, "<h2>Forfeits</h2>\n%s", report->n_forfeits == 0 ? "<p>None.</p>\n" : "");
  for (unsigned i = 0; i < MIN(report->forfeits->len, MAX_FORFEIT_GROUPS); i++) {
    const Forfeits *group = report->forfeits->pdata[i];

    print_group(group, out);
    n_shown += group->ids->len;
  }
  if (n_shown >= report->n_forfeits)
    return;

  print_to(out, "<p>These are " U64 " of " U64 ".%s</p>\n", n_shown, report->n_forfeits,
           commands->len > 0 ? " To list them all:" : "");
  for (unsigned i = 0; i < commands->len; i++)
    print_markup(out, "<pre>%s</pre>\n", (const char *) commands->pdata[i]);
}

static void print_given_openings(const Report *report, FILE *out)
{
  g_autoptr(GVariant) openings = g_variant_lookup_value(report->options, "openings", NULL);
  uint64_t count = dict_count(report->all, "opening-count");

  if (openings == NULL) {
    print_to(out, "<dt>openings<dd>" U64 ", which are too many to list\n", count);
    return;
  }
  print_to(out, "<dt>openings<dd><details><summary>" U64 "</summary><ol>", count);
  EACH (opening, openings)
    print_markup(out, "<li>%s", g_variant_get_string(opening, NULL));
  print_to(out, "</ol></details>\n");
}

static void print_setup(const Report *report, FILE *out)
{
  g_autoptr(GPtrArray) keys = report_words_option_keys(report);
  g_autofree char *started = describe_instant((int64_t) dict_count(report->all, "started"));

  print_markup(out, "<h2>Set-up</h2>\n<dl>\n<dt>started<dd>%s\n<dt>rules<dd>%s <small>%s</small>\n",
               started, dict_text(report->all, "rules"), dict_text(report->all, "rules-hash"));
  for (unsigned i = 0; i < keys->len; i++) {
    g_autoptr(GVariant) value = g_variant_lookup_value(report->options, keys->pdata[i], NULL);
    g_autofree char *words = report_words_option(keys->pdata[i], value);

    print_markup(out, "<dt>%s<dd>%s\n", (const char *) keys->pdata[i], words);
  }
  if (dict_has(report->all, "opening-count"))
    print_given_openings(report, out);
  EACH (player, report->standings)
    print_markup(out, "<dt>bot %zu<dd>%s<br><small>SHA-256 %s</small>\n", player_index + 1,
                 dict_text(player, *dict_text(player, "spec") != '\0' ? "spec" : "name"),
                 dict_text(player, "hash"));
  print_to(out, "</dl>\n");
}

/* The policy keeps the page from the network, and from running any script but its own. */
static void print_head(const Report *report, const char *script, FILE *out)
{
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autoptr(GString) style = resource_read("report.css");
  g_autofree char *hash = NULL;
  uint8_t digest[32];
  size_t size = sizeof digest;

  g_checksum_update(checksum, (const guchar *) script, -1);
  g_checksum_get_digest(checksum, digest, &size);
  hash = g_base64_encode(digest, size);
  print_to(out,
           "<!DOCTYPE html>\n<html lang='en'>\n<meta charset='utf-8'>\n"
           "<meta name='viewport' content='width=device-width'>\n"
           "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
           "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
           "<title>Match " U64 "</title>\n<style>\n%s</style>\n",
           hash, dict_count(report->all, "id"), style->str);
}

static void print_heading(const Report *report, FILE *out)
{
  g_autofree char *headline = report_words_headline(report);

  headline[0] = g_ascii_toupper(headline[0]);
  print_markup(out, "<h1>Match " U64 "%s%s</h1>\n<p>%s</p>\n", dict_count(report->all, "id"),
               report->player != NULL ? ", for " : "", report->player != NULL ? report->player : "",
               headline);
  if (dict_has(report->all, "error"))
    print_markup(out, "<p class='warning'>%s</p>\n", dict_text(report->all, "error"));
  EACH (warning, report->warnings)
    print_markup(out, "<p class='warning'>%s</p>\n", g_variant_get_string(warning, NULL));
  EACH (bot, report->excluded)
    print_markup(out, "<p class='warning'>Excluded: %s</p>\n", dict_text(bot, "error"));
}

static void print_results(const Report *report, FILE *out)
{
  print_standings(report, out);
  print_paragraph(out, report_words_legend(report));
  if (report->rounds != NULL)
    print_paragraph(out, report_words_outcome(report));
  print_paragraph(out, report_words_duel(report));
  print_paragraph(out, report_words_sprt(report));
  print_paragraph(out, report_words_endings(report));
  print_paragraph(out, report_words_first_mover(report));
  if (report_has_format(report, "knockout"))
    report_bracket_print_svg(report, out);
  if (report->rounds != NULL)
    report_rounds_print_html(report, out);
  report_plot_elo(report, out);
  if (report->sprt != NULL)
    report_plot_llr(report, out);
}

static void print_page(const Report *report, unsigned n_games, FILE *out)
{
  g_autoptr(GString) viewer = resource_read("viewer.html");
  g_autoptr(GString) script = resource_read("viewer.js");

  print_head(report, script->str, out);
  print_heading(report, out);
  if (report->tuning != NULL)
    report_tune_print_html(report, out);
  else
    print_results(report, out);
  print_cross(report, out); /* from which the script takes the players */
  print_to(out, "<h2 id='games'>Games</h2>\n");
  print_paragraph(out, report_games_describe_rest(report, n_games));
  print_to(out, "%s", viewer->str);
  print_openings(report, out);
  print_forfeits(report, out);
  print_setup(report, out);

  print_to(out, "<script type='application/json' id='data'>");
  report_games_print(report, n_games, out);
  print_to(out, "</script>\n<script>%s</script>\n</html>\n", script->str);
}

static size_t size_without_games(const Report *report)
{
  char *page = NULL;
  size_t size = 0;
  FILE *trial = open_memstream(&page, &size);

  if (trial == NULL)
    return MAX_PAGE_BYTES;
  print_page(report, 0, trial);
  (void) fclose(trial);
  free(page);
  return size;
}

void report_html_print(const Report *report, FILE *out)
{
  size_t taken = size_without_games(report);
  size_t room = MAX_PAGE_BYTES - MIN(taken, MAX_PAGE_BYTES);

  print_page(report, report_games_fit(report->games, room), out);
}
