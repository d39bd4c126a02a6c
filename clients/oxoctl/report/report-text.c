/* A report for the terminal. */
#include "oxoctl/report/report.h"

#define MAX_CROSS 16 /* wider than that is no use in a terminal */

static const char *const count_keys[] = {"wins", "losses", "draws", "forfeits"};

static void print_standings(const Report *report, FILE *out)
{
  Table *table = table_new("rlrrrrrrr");

  table_heading(table, "#|Bot|Elo|±|Score|Wins|Losses|Draws|Forfeits");
  EACH (player, report->standings) {
    g_autofree char *elo = format_figure(player, "elo", 1, 1, true);
    g_autofree char *bar = format_figure(player, "elo-error", 1, 1, false);
    g_autofree char *score = format_figure(player, "score", 100, 1, false);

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
  g_autofree char *alignment = g_strnfill(report->n_players + 2, 'r');
  Table *table;
  uint64_t score[3];

  alignment[1] = 'l';
  table = table_new(alignment);
  table_heading(table, "#|Wins-losses-draws");
  for (unsigned column = 0; column < report->n_players; column++)
    table_cell(table, "%u", column + 1);
  EACH (player, report->standings) {
    table_cell(table, "%zu", player_index + 1);
    table_cell(table, "%s", dict_text(player, "name"));
    for (unsigned column = 0; column < report->n_players; column++)
      if (report_cross(report, (unsigned) player_index, column, score))
        table_cell(table, U64 "-" U64 "-" U64, score[0], score[1], score[2]);
      else
        table_cell(table, ".");
  }
  table_print(table, out);
}

static void print_line(FILE *out, char *text)
{
  if (text != NULL)
    print_to(out, "%s\n", text);
  g_free(text);
}

/* One for each bot and each way in which it failed. */
static void print_forfeits(const Report *report, FILE *out)
{
  g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) commands = report_words_forfeit_commands(report);
  uint64_t first;

  for (unsigned i = 0; i < report->forfeits->len; i++) {
    GVariant *game = report->forfeits->pdata[i];
    const char *loser = dict_text(game, *dict_text(game, "winner") == 'X' ? "o" : "x");
    const char *detail = dict_text(game, "detail");

    if (g_hash_table_add(shown, g_strconcat(dict_text(game, "reason"), " ", loser, NULL)))
      print_to(out, "Forfeit in game " U64 ": %.*s\n", dict_count(game, "id"),
               (int) strcspn(detail, "\n"), detail);
  }
  for (unsigned i = 0; report->n_forfeits > g_hash_table_size(shown) && i < commands->len; i++)
    print_to(out, "%s %s\n",
             i == 0 ? "To list all the forfeits:" : "and:", (const char *) commands->pdata[i]);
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
