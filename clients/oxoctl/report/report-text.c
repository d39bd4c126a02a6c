#include "oxoctl/report/report-text.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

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
  g_autoptr(Table) table = table_new("rlrrrrrrr");

  table_heading(table, "#|Bot|Elo|±|Score|Wins|Losses|Draws|Forfeits");
  EACH (player, report->standings) {
    g_autofree char *elo = report_words_elo(player);
    g_autofree char *bar = report_words_elo_error(player);
    g_autofree char *score = report_words_score(player);

    table_cell(table, "%zu", player_index + 1);
    table_cell(table, "%s", dict_text(player, "name"));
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

/* One forfeit for each bot and each way in which it failed. Returns how many that was. */
static unsigned print_sample_forfeits(const Report *report, FILE *out)
{
  g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (unsigned i = 0; i < report->forfeits->len; i++) {
    GVariant *game = report->forfeits->pdata[i];
    const char *loser = dict_text(game, *dict_text(game, "winner") == 'X' ? "o" : "x");
    const char *detail = dict_text(game, "detail");
    bool is_new = g_hash_table_add(shown, g_strconcat(dict_text(game, "reason"), " ", loser, NULL));

    if (is_new)
      print_to(out, "Forfeit in game " U64 ": %.*s\n", dict_count(game, "id"),
               (int) strcspn(detail, "\n"), detail);
  }
  return g_hash_table_size(shown);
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
  if (report->forfeits->len == 0)
    return;
  first = dict_count(report->forfeits->pdata[0], "id");
  if (report->command != NULL)
    print_to(out, "To look into one: %s show " U64 ", %s debug " U64 "\n", report->command, first,
             report->command, first);
  else
    print_to(out, "These games are not kept. To look into them, run it again with --private=DIR\n");
}

void report_text_print(const Report *report, FILE *out)
{
  print_to(out, "Match " U64 ": ", dict_count(report->all, "id"));
  print_line(out, report_words_headline(report));
  print_to(out, "\n");
  print_standings(report, out);
  print_line(out, report_words_legend(report));
  print_to(out, "\n");
  if (report->n_players <= MAX_CROSS)
    print_cross(report, out);
  else if (report->command != NULL)
    print_to(out, "For the cross table: %s report " U64 " --format html\n", report->command,
             dict_count(report->all, "id"));
  print_to(out, "\n");
  print_line(out, report_words_duel(report));
  print_line(out, report_words_sprt(report));
  print_line(out, report_words_endings(report));
  print_forfeits(report, out);
  EACH (bot, report->excluded)
    print_to(out, "Excluded: %s\n", dict_text(bot, "error"));
  EACH (warning, report->warnings)
    print_to(out, "Warning: %s\n", g_variant_get_string(warning, NULL));
}
