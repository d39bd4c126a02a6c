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
    table_cell(table, "%s", text_of(player, "name"));
    table_cell(table, "%s", elo);
    table_cell(table, "%s", bar);
    table_cell(table, "%s%s", score, holds(player, "score") ? "%" : "");
    for (size_t i = 0; i < G_N_ELEMENTS(count_keys); i++)
      table_cell(table, U64, count_of(player, count_keys[i]));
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
    table_cell(table, "%s", text_of(player, "name"));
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
    put(out, "%s\n", text);
  g_free(text);
}

/* One for each bot and each way in which it failed. */
static void print_forfeits(const Report *report, FILE *out)
{
  g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) commands = report_forfeit_commands(report);
  uint64_t first;

  for (unsigned i = 0; i < report->forfeits->len; i++) {
    GVariant *game = report->forfeits->pdata[i];
    const char *loser = text_of(game, *text_of(game, "winner") == 'X' ? "o" : "x");
    const char *detail = text_of(game, "detail");

    if (g_hash_table_add(shown, g_strconcat(text_of(game, "reason"), " ", loser, NULL)))
      put(out, "Forfeit in game " U64 ": %.*s\n", count_of(game, "id"), (int) strcspn(detail, "\n"),
          detail);
  }
  for (unsigned i = 0; report->n_forfeits > g_hash_table_size(shown) && i < commands->len; i++)
    put(out, "%s %s\n",
        i == 0 ? "To list all the forfeits:" : "and:", (const char *) commands->pdata[i]);
  if (report->forfeits->len == 0)
    return;
  first = count_of(report->forfeits->pdata[0], "id");
  if (report->command != NULL)
    put(out, "To look into one: %s show " U64 ", %s debug " U64 "\n", report->command, first,
        report->command, first);
  else
    put(out, "These games are not kept. To look into them, run it again with --private=DIR\n");
}

void report_print_text(const Report *report, FILE *out)
{
  put(out, "Match " U64 ": ", count_of(report->all, "id"));
  print_line(out, report_headline(report));
  put(out, "\n");
  print_standings(report, out);
  print_line(out, report_legend(report));
  put(out, "\n");
  if (report->n_players <= MAX_CROSS)
    print_cross(report, out);
  else if (report->command != NULL)
    put(out, "For the cross table: %s report " U64 " --format html\n", report->command,
        count_of(report->all, "id"));
  put(out, "\n");
  print_line(out, report_duel(report));
  print_line(out, report_sprt(report));
  print_line(out, report_endings(report));
  print_forfeits(report, out);
  EACH (bot, report->excluded)
    put(out, "Excluded: %s\n", text_of(bot, "error"));
  EACH (warning, report->warnings)
    put(out, "Warning: %s\n", g_variant_get_string(warning, NULL));
}
