#include "report.h"

#include <math.h>

#define MAX_FORFEITS 1000u
#define MAX_CROSS 16 /* wider than that is no use in a terminal */

static bool fetch_forfeits(Ctl *ctl, Report *report, GError **error)
{
  static const char *const reasons[] = {"crash", "illegal-move", "foul", "memory", "time"};

  for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
    uint64_t count = count_of(report->reasons, reasons[i]);
    g_autoptr(GVariant) page = NULL;

    report->n_forfeits += count;
    if (count == 0 || report->forfeits->len == MAX_FORFEITS)
      continue;
    page = call_one(ctl, ROOT, "Manager.ListGames",
                    g_variant_new_parsed("({'match': <%t>, 'reason': <%s>, 'limit': <%u>},)",
                                         count_of(report->all, "id"), reasons[i],
                                         MAX_FORFEITS - report->forfeits->len),
                    error);
    if (page == NULL)
      return false;
    EACH (record, page)
      g_ptr_array_add(report->forfeits, g_variant_ref(record));
  }
  return true;
}

static void index_pairs(Report *report)
{
  g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
  size_t n = report->n_players;

  report->cross = g_new0(GVariant *, n * n);
  EACH (player, report->standings)
    g_hash_table_insert(places, (char *) text_of(player, "name"), GSIZE_TO_POINTER(player_index));
  EACH (pair, report->pairs) {
    size_t first = GPOINTER_TO_SIZE(g_hash_table_lookup(places, text_of(pair, "first")));
    size_t second = GPOINTER_TO_SIZE(g_hash_table_lookup(places, text_of(pair, "second")));

    report->cross[first * n + second] = g_variant_ref(pair);
  }
}

Report *report_fetch(Ctl *ctl, const char *path, bool with_forfeits, GError **error)
{
  GVariant *all = call_one(ctl, path, "Match.Report", NULL, error);
  g_autoptr(Report) report = NULL;

  if (all == NULL)
    return NULL;
  report = g_new0(Report, 1);
  report->all = all;
  report->standings = g_variant_lookup_value(all, "standings", NULL);
  report->pairs = g_variant_lookup_value(all, "pairs", NULL);
  report->reasons = g_variant_lookup_value(all, "reasons", NULL);
  report->excluded = g_variant_lookup_value(all, "excluded", NULL);
  report->warnings = g_variant_lookup_value(all, "warnings", NULL);
  report->sprt = g_variant_lookup_value(all, "sprt", NULL);
  report->n_players = (unsigned) g_variant_n_children(report->standings);
  report->forfeits = g_ptr_array_new_with_free_func((GDestroyNotify) g_variant_unref);
  index_pairs(report);
  return !with_forfeits || fetch_forfeits(ctl, report, error) ? g_steal_pointer(&report) : NULL;
}

void report_free(Report *report)
{
  GVariant *parts[] = {report->all,      report->standings, report->pairs, report->reasons,
                       report->excluded, report->warnings,  report->sprt};

  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    g_clear_pointer(&parts[i], g_variant_unref);
  for (unsigned i = 0; i < report->n_players * report->n_players; i++)
    g_clear_pointer(&report->cross[i], g_variant_unref);
  g_free(report->cross);
  g_ptr_array_unref(report->forfeits);
  g_free(report);
}

bool report_cross(const Report *report, unsigned row, unsigned column, uint64_t score[3])
{
  GVariant *forward = report->cross[row * report->n_players + column];
  GVariant *pair = forward != NULL ? forward : report->cross[column * report->n_players + row];

  if (pair == NULL)
    return false;
  score[0] = count_of(pair, forward != NULL ? "wins" : "losses");
  score[1] = count_of(pair, forward != NULL ? "losses" : "wins");
  score[2] = count_of(pair, "draws");
  return true;
}

char *format_figure(GVariant *dictionary, const char *key, double scale, int decimals, bool sign)
{
  double figure = figure_of(dictionary, key) * scale;

  return isnan(figure) ? g_strdup("-") : g_strdup_printf(sign ? "%+.*f" : "%.*f", decimals, figure);
}

char *report_headline(const Report *report)
{
  GVariant *all = report->all;

  return g_strdup_printf("%s after " U64 " games of %s, with seed " U64, text_of(all, "state"),
                         count_of(all, "played"), text_of(all, "rules"), count_of(all, "seed"));
}

char *report_endings(const Report *report)
{
  GString *text = g_string_new("Endings:");
  const char *reason;
  uint64_t count;

  for (size_t i = 0; i < g_variant_n_children(report->reasons); i++) {
    g_variant_get_child(report->reasons, i, "{&st}", &reason, &count);
    g_string_append_printf(text, "%s %s " U64, i > 0 ? "," : "", reason, count);
  }
  return g_string_free(
      g_string_append(text, g_variant_n_children(report->reasons) > 0 ? "" : " none yet"), FALSE);
}

char *report_duel(const Report *report)
{
  g_autoptr(GVariant) pair =
      g_variant_n_children(report->pairs) == 1 ? g_variant_get_child_value(report->pairs, 0) : NULL;
  g_autoptr(GVariant) penta = pair != NULL ? g_variant_lookup_value(pair, "penta", NULL) : NULL;
  g_autofree char *counts = penta != NULL ? g_variant_print(penta, FALSE) : NULL;
  GString *text;

  if (pair == NULL)
    return NULL;
  text = g_string_new(NULL);
  g_string_printf(text, "%s against %s: ", text_of(pair, "first"), text_of(pair, "second"));
  if (holds(pair, "elo-error"))
    g_string_append_printf(text, "Elo %+.1f ± %.1f, ", figure_of(pair, "elo"),
                           figure_of(pair, "elo-error"));
  if (holds(pair, "los"))
    g_string_append_printf(text, "LOS %.1f%%, ", 100 * figure_of(pair, "los"));
  g_string_append_printf(text, "pairs scoring 0 to 2 %s", counts);
  return g_string_free(text, FALSE);
}

char *report_sprt(const Report *report)
{
  GVariant *sprt = report->sprt;
  const char *verdict = sprt != NULL ? text_of(sprt, "verdict") : NULL;

  if (sprt == NULL)
    return NULL;
  return g_strdup_printf("SPRT of %g against %g %s Elo: LLR %.2f (%.2f, %.2f), %s",
                         figure_of(sprt, "elo0"), figure_of(sprt, "elo1"), text_of(sprt, "model"),
                         figure_of(sprt, "llr"), figure_of(sprt, "lower"), figure_of(sprt, "upper"),
                         *verdict == '\0'             ? "no verdict"
                         : g_str_equal(verdict, "h1") ? "H1 accepted"
                                                      : "H0 accepted");
}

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

  for (unsigned i = 0; i < report->forfeits->len; i++) {
    GVariant *game = report->forfeits->pdata[i];
    const char *loser = text_of(game, *text_of(game, "winner") == 'X' ? "o" : "x");
    const char *detail = text_of(game, "detail");

    if (g_hash_table_add(shown, g_strconcat(text_of(game, "reason"), " ", loser, NULL)))
      put(out, "Forfeit in game " U64 ": %.*s\n", count_of(game, "id"), (int) strcspn(detail, "\n"),
          detail);
  }
  if (report->n_forfeits > g_hash_table_size(shown))
    put(out, "To list all " U64 ": oxoctl games --match " U64 " --reason REASON\n",
        report->n_forfeits, count_of(report->all, "id"));
  if (report->n_forfeits > 0)
    put(out, "To look into one: oxoctl show GAME, oxoctl debug GAME\n");
}

void report_print_text(const Report *report, FILE *out)
{
  put(out, "Match " U64 ": ", count_of(report->all, "id"));
  print_line(out, report_headline(report));
  put(out, "\n");
  print_standings(report, out);
  put(out, "\n");
  if (report->n_players <= MAX_CROSS)
    print_cross(report, out);
  else
    put(out, "For the cross table: oxoctl report " U64 " --format html\n",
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

/* A name starts with "bot:" or "engine:", so no spreadsheet takes it for a formula. */
static void put_csv_text(FILE *out, const char *text)
{
  g_autoptr(GString) quoted = g_string_new(text);

  g_string_replace(quoted, "\"", "\"\"", 0);
  put(out, "\"%s\"", quoted->str);
}

void report_print_csv(const Report *report, FILE *out)
{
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
