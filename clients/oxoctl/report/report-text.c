#include "oxoctl/report/report-text.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/report/report-bracket.h"
#include "oxoctl/report/report-rounds.h"
#include "oxoctl/report/report-tune.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

#define MAX_GROUPS_OF_A_KIND 3
#define LINE_WIDTH 100
#define MAX_BRACKET 32
#define MAX_CROSS 16 /* players; a wider table is no use in a terminal */

/* Of the cross table. */
enum {
  PLACE_COLUMN,
  NAME_COLUMN,
  FIRST_SCORE_COLUMN
};

static const char *const count_keys[] = {"wins", "losses", "draws", "forfeits"};

static void print_standings(const Report *report, FILE *out)
{
  bool is_swiss = report_has_format(report, "swiss");
  g_autoptr(Table) table = table_new(is_swiss ? "rlrrrrrrrrr" : "rlrrrrrrr");

  table_heading(table, is_swiss ? "#|Bot|Points|Buchholz" : "#|Bot");
  table_heading(table, report_words_elo_heading(report->standings));
  table_heading(table, "±|Score|Wins|Losses|Draws|Forfeits");
  EACH (player, report->standings) {
    g_autofree char *name = report_words_name(player);
    g_autofree char *elo = report_words_elo(player);
    g_autofree char *bar = report_words_elo_error(player);
    g_autofree char *score = report_words_score(player);

    table_cell(table, "%zu", player_index + 1);
    table_cell(table, "%s", name);
    if (is_swiss) {
      table_cell(table, "%.1f", dict_figure(player, "points"));
      table_cell(table, "%.1f", dict_figure(player, "buchholz"));
    }
    table_cell(table, "%s", elo);
    table_cell(table, "%s", bar);
    table_cell(table, "%s%s", score, dict_has(player, "score") ? "%" : "");
    for (size_t i = 0; i < G_N_ELEMENTS(count_keys); i++)
      table_cell(table, U64, dict_count(player, count_keys[i]));
  }
  table_print(table, out);
}

static void print_cross(const Report *report, FILE *out)
{
  g_autofree char *alignment = g_strnfill(FIRST_SCORE_COLUMN + report->n_players, 'r');
  g_autoptr(Table) table = NULL;
  ReportScore score;

  alignment[NAME_COLUMN] = 'l';
  table = table_new(alignment);
  table_heading(table, "#|Wins-losses-draws");
  for (unsigned column = 0; column < report->n_players; column++)
    table_cell(table, "%u", column + 1);
  EACH (player, report->standings) {
    table_cell(table, "%zu", player_index + 1);
    table_cell(table, "%s", dict_text(player, "name"));
    for (unsigned column = 0; column < report->n_players; column++)
      if (report_cross(report, (unsigned) player_index, column, &score))
        table_cell(table, U64 "-" U64 "-" U64, score.wins, score.losses, score.draws);
      else
        table_cell(table, ".");
  }
  table_print(table, out);
}

/* Frees the text, which may be NULL. */
static void print_line(FILE *out, char *text)
{
  if (text != NULL)
    print_to(out, "%s\n", text);
  g_free(text);
}

/* A detail's later lines, such as a traceback's, are set in. */
static void print_group(const Forfeits *group, FILE *out)
{
  g_autofree char *heading = report_words_forfeits(group);
  g_autoptr(GString) detail = g_string_new(group->detail);

  g_string_replace(detail, "\n", "\n    ", 0);
  print_to(out, "%s: %s\n", heading, detail->str);
}

/* The first few groups for each bot and each way in which it failed. Returns how many that was. */
static unsigned print_sample_forfeits(const Report *report, FILE *out)
{
  unsigned n_shown = 0;

  for (unsigned i = 0; i < report->forfeits->len; i++) {
    const Forfeits *group = report->forfeits->pdata[i];
    unsigned n_earlier = 0;

    for (unsigned j = 0; j < i; j++) {
      const Forfeits *earlier = report->forfeits->pdata[j];

      n_earlier += g_str_equal(earlier->player, group->player) &&
                   g_str_equal(earlier->reason, group->reason);
    }
    if (n_earlier < MAX_GROUPS_OF_A_KIND) {
      print_group(group, out);
      n_shown++;
    }
  }
  return n_shown;
}

static void print_forfeits(const Report *report, FILE *out)
{
  unsigned n_shown = print_sample_forfeits(report, out);
  uint64_t first;

  if (report->n_forfeits > n_shown) {
    g_autoptr(GPtrArray) commands = report_words_forfeit_commands(report);

    for (unsigned i = 0; i < commands->len; i++)
      print_to(out, "%s %s\n",
               i == 0 ? "To list all the forfeits:" : "and:", (const char *) commands->pdata[i]);
  }
  if (report->forfeits->len == 0 || report->player != NULL)
    return;

  first = g_array_index(((const Forfeits *) report->forfeits->pdata[0])->ids, uint64_t, 0);
  if (report->command != NULL)
    print_to(out, "To look into one: %s show " U64 ", %s debug " U64 "\n", report->command, first,
             report->command, first);
  else
    print_to(out, "These games are not kept. To look into them, run it again with --private=DIR\n");
}

/* Goes on to a new line before an item that would pass the width. */
static void add_item(GString *text, const char *item)
{
  const char *line = strrchr(text->str, '\n');
  size_t width = strlen(line != NULL ? line + 1 : text->str);

  if (!g_str_has_suffix(text->str, ":"))
    g_string_append_c(text, ',');
  g_string_append(text, width + strlen(", ") + strlen(item) >= LINE_WIDTH ? "\n  " : " ");
  g_string_append(text, item);
}

static void print_options(const Report *report, FILE *out)
{
  g_autoptr(GPtrArray) keys = report_words_option_keys(report);
  g_autoptr(GString) text = g_string_new("Set-up:");

  for (unsigned i = 0; i < keys->len; i++) {
    const char *key = keys->pdata[i];
    g_autoptr(GVariant) value = g_variant_lookup_value(report->options, key, NULL);
    g_autofree char *words = report_words_option(key, value);
    g_autofree char *item = g_strconcat(key, " ", words, NULL);

    add_item(text, item);
  }
  if (dict_has(report->all, "opening-count")) {
    g_autofree char *item =
        g_strdup_printf("openings " U64, dict_count(report->all, "opening-count"));

    add_item(text, item);
  }
  print_to(out, "%s\n", text->str);
}

/* Each move's time is kept in whole milliseconds, so a mean of less than one says no more. */
static void print_effort(GVariant *player, FILE *out)
{
  double time = dict_figure(player, "mean-time");

  print_to(out, "%s took %s%.0f ms a move, to depth %.1f\n", dict_text(player, "name"),
           time < 1 ? "under " : "", MAX(time, 1), dict_figure(player, "mean-depth"));
}

/* What starts each bot, where its name does not say; and its effort, if that is worth a word. */
static void print_players(const Report *report, FILE *out)
{
  EACH (player, report->standings) {
    const char *name = dict_text(player, "name"), *spec = dict_text(player, "spec");

    if (*spec != '\0' && !g_str_equal(spec, name))
      print_to(out, "%s is %s\n", name, spec);
    if (dict_has(player, "mean-depth"))
      print_effort(player, out);
  }
}

static void print_results(const Report *report, FILE *out)
{
  print_standings(report, out);
  print_line(out, report_words_legend(report));
  print_to(out, "\n");
  if (report_has_format(report, "knockout") && report->n_players <= MAX_BRACKET)
    report_bracket_print_text(report, out);
  else if (report->rounds != NULL)
    report_rounds_print_text(report, out);
  else if (report->n_players <= MAX_CROSS)
    print_cross(report, out);
  else if (report->command != NULL)
    print_to(out, "For the cross table: %s report " U64 " --format html\n", report->command,
             dict_count(report->all, "id"));
  print_to(out, "\n");
  print_line(out, report_words_outcome(report));
  print_line(out, report_words_duel(report));
  print_line(out, report_words_sprt(report));
}

static void print_confirmation(const Report *report, FILE *out)
{
  g_autofree char *command = report_tune_confirmation(report);

  if (command != NULL && g_str_equal(dict_text(report->all, "state"), "finished"))
    print_to(out, "\nA tune is a guess until a test confirms it:\n%s\n", command);
}

void report_text_print(const Report *report, FILE *out)
{
  print_to(out, "Match " U64 ": ", dict_count(report->all, "id"));
  print_line(out, report_words_headline(report));
  print_to(out, "\n");
  if (report->tuning != NULL) {
    report_tune_print_text(report, out);
    print_to(out, "\n");
  } else {
    print_results(report, out);
  }
  print_line(out, report_words_endings(report));
  print_line(out, report_words_first_mover(report));
  print_options(report, out);
  if (report->n_players <= MAX_CROSS && report->tuning == NULL)
    print_players(report, out);
  print_forfeits(report, out);
  EACH (bot, report->excluded)
    print_to(out, "Excluded: %s\n", dict_text(bot, "error"));
  EACH (warning, report->warnings)
    print_to(out, "Warning: %s\n", g_variant_get_string(warning, NULL));
  if (report->tuning != NULL)
    print_confirmation(report, out);
}
