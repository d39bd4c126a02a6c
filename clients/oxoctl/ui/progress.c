#include "oxoctl/ui/progress.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/flags.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/style.h"

#include <math.h>

#define PLAIN_INTERVAL_US (2 * G_TIME_SPAN_SECOND)
#define BAR_INTERVAL_US (100 * G_TIME_SPAN_MILLISECOND)
#define BAR_WIDTH 10
#define SLOW_RATE 10 /* games a second; a lower one is shown with decimals */
#define MAX_SECONDS_LEFT 1e9
#define ERASE_LINE "\r\033[K"

void progress_init(Progress *progress, bool shows_moves)
{
  *progress = (Progress){.terminal = style_is_smart_terminal(stderr), .shows_moves = shows_moves};
}

void progress_wipe(const Progress *progress)
{
  if (progress->terminal)
    (void) fputs(ERASE_LINE, stderr);
}

void progress_show_warnings(Progress *progress, GVariant *match)
{
  g_autoptr(GVariant) warnings = g_variant_lookup_value(match, "Warnings", NULL);

  EACH (warning, warnings) {
    if (warning_index < progress->warnings_shown)
      continue;
    progress_wipe(progress);
    print_to(stderr, "Warning: %s\n", g_variant_get_string(warning, NULL));
    progress->warnings_shown++;
  }
}

bool progress_advance(Progress *progress, GVariant *match)
{
  ProgressPoint now = {.time = g_get_monotonic_time(), .played = dict_count(match, "Played")};
  bool is_line_due;

  /* The time that the bots take to start is left out of the rate. */
  if (progress->first.time == 0 || g_str_equal(dict_text(match, "State"), "starting")) {
    progress->first = now;
    progress->latest = now;
  }
  is_line_due = now.time - progress->latest.time >= PLAIN_INTERVAL_US &&
                (progress->shows_moves || now.played != progress->latest.played);
  if (!progress->terminal && !is_line_due)
    return false;
  progress->latest = now;
  return true;
}

static void append_bar(GString *line, uint64_t played, uint64_t total)
{
  for (uint64_t i = 0; i < BAR_WIDTH; i++)
    g_string_append(line, i < played * BAR_WIDTH / total ? "█" : "░");
  g_string_append_c(line, ' ');
}

/* `total` is 0 for a match with no limit. */
static void append_counts(GString *line, const Progress *progress, uint64_t total, const char *unit)
{
  uint64_t played = progress->latest.played;
  double rate = (double) (played - progress->first.played) * G_USEC_PER_SEC /
                (double) (progress->latest.time - progress->first.time + 1);

  if (progress->terminal && total > 0)
    append_bar(line, played, total);
  g_string_append_printf(line, U64, played);
  if (total > 0)
    g_string_append_printf(line, "/" U64, total);
  g_string_append_printf(line, "  %.*f %s/s", rate < SLOW_RATE ? 2 : 0, rate, unit);
  if (total > 0 && rate > 0) {
    uint64_t seconds = (uint64_t) MIN((double) (total - played) / rate, MAX_SECONDS_LEFT);

    g_string_append_printf(line, "  " U64 ":%02u:%02u left", seconds / 3600,
                           (unsigned) (seconds / 60 % 60), (unsigned) (seconds % 60));
  }
}

static void append_elo(GString *line, GVariant *player)
{
  double error, elo = report_words_strength(player, &error);

  if (!isnan(elo))
    g_string_append_printf(line, "  Elo %+ld", lround(elo));
  if (!isnan(error))
    g_string_append_printf(line, " ±%.0f", error);
}

/* A league has no total, so this says how far it has to go. */
static void append_precision(GString *line, GVariant *summary, GVariant *standings)
{
  g_autoptr(GVariant) options = g_variant_lookup_value(summary, "options", NULL);
  double widest = NAN;

  EACH (player, standings)
    if (!dict_boolean(player, "retired", false))
      widest = fmax(widest, dict_figure(player, "rating-error"));
  if (dict_has(options, "precision") && !isnan(widest))
    g_string_append_printf(line, "  widest ±%.0f of ±%g", widest,
                           dict_figure(options, "precision"));
}

/* Of two bots it gives the first's results, and of more the leader's. */
static void append_results(GString *line, GVariant *summary)
{
  g_autoptr(GVariant) standings = g_variant_lookup_value(summary, "standings", NULL);
  g_autoptr(GVariant) sprt = g_variant_lookup_value(summary, "sprt", NULL);
  g_autofree const char **players = NULL;
  g_autoptr(GVariant) player = NULL;
  bool is_duel;

  g_variant_lookup(summary, "players", "^a&s", &players);
  is_duel = g_strv_length((char **) players) == 2;
  if (is_duel)
    player = dict_find_named(standings, players[0]);
  else if (g_variant_n_children(standings) > 0)
    player = g_variant_get_child_value(standings, 0);
  if (player == NULL)
    return;

  append_precision(line, summary, standings);
  if (is_duel)
    g_string_append_printf(line, "  +" U64 " -" U64 " =" U64, dict_count(player, "wins"),
                           dict_count(player, "losses"), dict_count(player, "draws"));
  if (sprt != NULL)
    g_string_append_printf(line, "  LLR %.2f (%.2f, %.2f)", dict_figure(sprt, "llr"),
                           dict_figure(sprt, "lower"), dict_figure(sprt, "upper"));
  append_elo(line, player);
  if (!is_duel && dict_has(player, "score"))
    g_string_append_printf(line, "  %s leads", dict_text(player, "name"));
}

static void append_parameters(GString *line, GVariant *summary)
{
  g_autoptr(GVariant) values = g_variant_lookup_value(summary, "parameters", NULL);

  EACH (entry, values) {
    g_autoptr(GVariant) value = NULL;
    g_autofree char *text = NULL;
    const char *name;

    g_variant_get(entry, "{&sv}", &name, &value);
    text = flags_value_text(value);
    g_string_append_printf(line, "  %s %s", name, text);
  }
}

char *progress_describe(const Progress *progress, GVariant *match, GVariant *summary)
{
  GString *line = g_string_new(NULL);

  append_counts(line, progress, dict_count(match, "Total"), "games");
  if (summary != NULL && dict_has(summary, "parameters"))
    append_parameters(line, summary);
  else if (summary != NULL)
    append_results(line, summary);
  return g_string_free(line, FALSE);
}

void progress_draw(const Progress *progress, const char *line)
{
  /* A line that wrapped could not be erased. */
  g_autofree char *fitted = style_cut_to_width(line, style_terminal_size(stderr).ws_col - 1);

  progress_wipe(progress);
  print_to(stderr, progress->terminal ? "%s" : "%s\n", progress->terminal ? fitted : line);
}

void progress_count(Progress *progress, uint64_t done, uint64_t total, const char *unit)
{
  ProgressPoint now = {.time = g_get_monotonic_time(), .played = done};
  g_autoptr(GString) line = NULL;

  if (progress->first.time == 0)
    progress->first = progress->latest = now;
  if (now.time - progress->latest.time < (progress->terminal ? BAR_INTERVAL_US : PLAIN_INTERVAL_US))
    return;
  progress->latest = now;
  line = g_string_new(NULL);
  append_counts(line, progress, total, unit);
  progress_draw(progress, line->str);
}
