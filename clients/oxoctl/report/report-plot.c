#include "oxoctl/report/report-plot.h"

#include "common/dict.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/ui/print.h"

#include <math.h>

/* Lengths are in the units of the viewBox, where y grows downwards. */
#define WIDTH 800.0
#define BASELINE 4 /* below the middle of a line of text */
#define LABEL_GAP 8
#define TICK_LABEL_DROP 18
#define ROUGH_TICKS 6

#define ELO_ROW 28.0
#define ELO_LEFT 240.0
#define ELO_RIGHT (WIDTH - 30)
#define ELO_FOOT 26
#define NAME_RIGHT (ELO_LEFT - 12)
#define MAX_NAME 27 /* characters */

#define LLR_HEIGHT 280.0
#define LLR_LEFT 50.0
#define LLR_RIGHT (WIDTH - 40)
#define LLR_TOP 10.0
#define LLR_BOTTOM 250.0
#define PATH_HEIGHT 180.0
#define PATH_LEFT 70.0
#define PATH_BOTTOM 150.0
#define BOUND_LABEL_GAP 6
#define MIN_GAMES 10

/* Maps figures from `low` to `high` on to places from `from` to `to`. It has a tick at each `step`.
 */
typedef struct {
  double low, high, step, from, to;
} Axis;

/* The next that is 1, 2 or 5 times a power of ten. */
static double round_step(double rough)
{
  double power = pow(10, floor(log10(rough)));

  if (rough > 5 * power)
    return 10 * power;
  if (rough > 2 * power)
    return 5 * power;
  return rough > power ? 2 * power : power;
}

/* Widens the range to whole steps. */
static Axis axis_new(double low, double high, double from, double to)
{
  double step = round_step((high > low ? high - low : 1) / ROUGH_TICKS);
  double first = floor(low / step) * step;
  double last = MAX(ceil(high / step) * step, first + step);

  return (Axis){.low = first, .high = last, .step = step, .from = from, .to = to};
}

static double place(const Axis *axis, double figure)
{
  return axis->from + (figure - axis->low) / (axis->high - axis->low) * (axis->to - axis->from);
}

static void draw_line(FILE *out, const char *class, double x1, double y1, double x2, double y2)
{
  print_to(out, "<line class='%s' x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", class, x1, y1, x2,
           y2);
}

static void draw_tick_label(FILE *out, double x, double y, const char *anchor, double figure)
{
  print_to(out, "<text class='tick' x='%.1f' y='%.1f' text-anchor='%s'>%.10g</text>\n", x, y,
           anchor, figure);
}

/* The grid's lines go from `start` to `end`, at right angles to the axis. */
static void draw_ticks(FILE *out, const Axis *axis, bool is_horizontal, double start, double end)
{
  int n_steps = (int) round((axis->high - axis->low) / axis->step);

  for (int i = 0; i <= n_steps; i++) {
    double figure = axis->low + i * axis->step;
    double at = place(axis, figure);

    if (fabs(figure) < axis->step / 2)
      figure = 0; /* and not -0 or 1e-17 */
    if (is_horizontal) {
      draw_line(out, "grid", at, start, at, end);
      draw_tick_label(out, at, end + TICK_LABEL_DROP, "middle", figure);
    } else {
      draw_line(out, "grid", start, at, end, at);
      draw_tick_label(out, start - LABEL_GAP, at + BASELINE, "end", figure);
    }
  }
}

static void draw_elo(FILE *out, const Axis *axis, GVariant *player, double y)
{
  double bar, elo = report_words_strength(player, &bar);
  const char *name = dict_text(player, "name");
  g_autofree char *label = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_NAME));

  print_markup(out, "<text x='%.0f' y='%.1f' text-anchor='end'>%s%s</text>", NAME_RIGHT,
               y + BASELINE, label, g_str_equal(label, name) ? "" : "…");
  if (!isnan(bar))
    draw_line(out, "data", place(axis, elo - bar), y, place(axis, elo + bar), y);
  if (!isnan(elo))
    print_to(out, "<circle class='dot' cx='%.1f' cy='%.1f' r='4'/>\n", place(axis, elo), y);
  else
    print_to(out, "<text class='tick' x='%.0f' y='%.1f'>no finite Elo</text>\n",
             ELO_LEFT + LABEL_GAP, y + BASELINE);
}

/* The standings, in the order in which their players entered. */
static GVariant *order_by_entry(const Report *report)
{
  g_autoptr(GVariant) names = g_variant_lookup_value(report->all, "players", NULL);
  g_auto(GVariantBuilder) players = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));

  EACH (name, names) {
    g_autoptr(GVariant) player =
        dict_find_named(report->standings, g_variant_get_string(name, NULL));

    if (player != NULL)
      g_variant_builder_add_value(&players, player);
  }
  return g_variant_ref_sink(g_variant_builder_end(&players));
}

static double middle_of_row(size_t row)
{
  return ELO_ROW * ((double) row + 0.5);
}

static void draw_course(FILE *out, const Axis *axis, GVariant *players)
{
  print_to(out, "<polyline class='bound' points='");
  EACH (player, players)
    if (dict_has(player, "rating"))
      print_to(out, " %.1f,%.1f", place(axis, dict_figure(player, "rating")),
               middle_of_row(player_index));
  print_to(out, "'/>\n");
}

static const char *title_elo(const Report *report)
{
  if (report_has_format(report, "league"))
    return "Ratings in the order of entry";
  return report_words_are_ratings(report->standings) ? "Ratings" : "Elo against its opponents";
}

void report_plot_elo(const Report *report, FILE *out)
{
  bool is_league = report_has_format(report, "league");
  g_autoptr(GVariant) players =
      is_league ? order_by_entry(report) : g_variant_ref(report->standings);
  double bottom = ELO_ROW * report->n_players;
  double low = 0, high = 0;
  Axis axis;

  /* fmin() and fmax() ignore the NaN of a figure that is missing. */
  EACH (player, players) {
    double bar, elo = report_words_strength(player, &bar);

    low = fmin(low, elo - fmax(bar, 0));
    high = fmax(high, elo + fmax(bar, 0));
  }
  axis = axis_new(low, MAX(high, low + 1), ELO_LEFT, ELO_RIGHT);

  print_to(out,
           "<h2>%s, with 95%% bars</h2>\n<div class='wide'>"
           "<svg class='plot' viewBox='0 0 %.0f %.0f' role='img' aria-label='Elo of each bot'>\n",
           title_elo(report), WIDTH, bottom + ELO_FOOT);
  draw_ticks(out, &axis, true, 0, bottom);
  if (is_league)
    draw_course(out, &axis, players);
  EACH (player, players)
    draw_elo(out, &axis, player, middle_of_row(player_index));
  print_to(out, "</svg></div>\n");
}

static void draw_bound(FILE *out, const char *hypothesis, double y)
{
  draw_line(out, "bound", LLR_LEFT, y, LLR_RIGHT, y);
  print_to(out, "<text x='%.1f' y='%.1f'>%s</text>\n", LLR_RIGHT + BOUND_LABEL_GAP, y + BASELINE,
           hypothesis);
}

/* A path is an a(td), of the games played and a figure. */
static void widen_to_path(GVariant *path, double *low, double *high)
{
  EACH (point, path) {
    double figure;

    g_variant_get(point, "(td)", NULL, &figure);
    *low = MIN(*low, figure);
    *high = MAX(*high, figure);
  }
}

static void draw_path(FILE *out, GVariant *path, double start, const Axis *games,
                      const Axis *figures)
{
  print_to(out, "<polyline class='data' points='%.1f,%.1f", games->from, place(figures, start));
  EACH (point, path) {
    uint64_t played;
    double figure;

    g_variant_get(point, "(td)", &played, &figure);
    print_to(out, " %.1f,%.1f", place(games, (double) played), place(figures, figure));
  }
  print_to(out, "'/>");
}

static Axis make_llr_axis(GVariant *sprt, GVariant *path)
{
  double low = dict_figure(sprt, "lower");
  double high = dict_figure(sprt, "upper");

  widen_to_path(path, &low, &high);
  return axis_new(low, high, LLR_BOTTOM, LLR_TOP);
}

void report_plot_llr(const Report *report, FILE *out)
{
  g_autoptr(GVariant) path = g_variant_lookup_value(report->sprt, "path", NULL);
  Axis games =
      axis_new(0, MAX((double) dict_count(report->all, "played"), MIN_GAMES), LLR_LEFT, LLR_RIGHT);
  Axis ratio = make_llr_axis(report->sprt, path);

  print_to(out,
           "<h2>Log-likelihood ratio, by games played</h2>\n"
           "<svg viewBox='0 0 %.0f %.0f' role='img' aria-label='The path of the LLR'>\n",
           WIDTH, LLR_HEIGHT);
  draw_ticks(out, &games, true, LLR_TOP, LLR_BOTTOM);
  draw_ticks(out, &ratio, false, LLR_LEFT, LLR_RIGHT);
  draw_bound(out, "H0", place(&ratio, dict_figure(report->sprt, "lower")));
  draw_bound(out, "H1", place(&ratio, dict_figure(report->sprt, "upper")));
  draw_path(out, path, 0, &games, &ratio);
  print_to(out, "</svg>\n");
}

void report_plot_span_path(GVariant *parameter, double *low, double *high)
{
  g_autoptr(GVariant) path = g_variant_lookup_value(parameter, "path", NULL);
  double lack;

  *low = *high = dict_figure(parameter, "start");
  widen_to_path(path, low, high);
  lack = MAX(dict_figure(parameter, "step") - (*high - *low), 0);
  *low -= lack / 2;
  *high += lack / 2;
}

void report_plot_path(const Report *report, GVariant *parameter, FILE *out)
{
  g_autoptr(GVariant) path = g_variant_lookup_value(parameter, "path", NULL);
  Axis games =
      axis_new(0, MAX((double) dict_count(report->all, "total"), MIN_GAMES), PATH_LEFT, LLR_RIGHT);
  double start = dict_figure(parameter, "start"), low, high;
  Axis values;

  report_plot_span_path(parameter, &low, &high);
  values = axis_new(low, high, PATH_BOTTOM, LLR_TOP);
  print_markup(out, "<svg viewBox='0 0 %.0f %.0f' role='img' aria-label='The path of %s'>\n", WIDTH,
               PATH_HEIGHT, dict_text(parameter, "name"));
  draw_ticks(out, &games, true, LLR_TOP, PATH_BOTTOM);
  draw_ticks(out, &values, false, PATH_LEFT, LLR_RIGHT);
  draw_line(out, "bound", PATH_LEFT, place(&values, start), LLR_RIGHT, place(&values, start));
  draw_path(out, path, start, &games, &values);
  print_to(out, "</svg>\n");
}
