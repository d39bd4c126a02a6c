#include "oxoctl/report/report-words.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/flags.h"
#include "oxoctl/shared-flags.h"

#include <math.h>

/* The default and the highest --limit of `oxoctl games`. */
#define LISTED_GAMES 20
#define MAX_LISTED_GAMES 1000000

char *report_words_headline(const Report *report)
{
  GVariant *all = report->all;

  return g_strdup_printf("%s after " U64 " games of %s, with seed " U64, dict_text(all, "state"),
                         dict_count(all, "played"), dict_text(all, "rules"),
                         dict_count(all, "seed"));
}

bool report_words_are_ratings(GVariant *standings)
{
  EACH (player, standings)
    if (dict_has(player, "rating"))
      return true;
  return false;
}

const char *report_words_elo_heading(GVariant *standings)
{
  return report_words_are_ratings(standings) ? "Rating" : "Elo";
}

static char *explain_ratings(const Report *report)
{
  GString *text = g_string_new("Ratings are in Elo, around 0, and ± is 95% sure.");
  bool has_groups = false;

  EACH (player, report->standings)
    has_groups = has_groups || dict_has(player, "group");
  if (has_groups)
    g_string_append(text,
                    "\nNo games join some bots to others yet, so their ratings are not on one "
                    "scale: `oxoctl ratings` shows the groups.");
  if (report_has_format(report, "swiss"))
    g_string_append(text, "\nA bye scores as if each game were won. Buchholz, the sum of the "
                          "opponents' points, breaks ties.");
  return g_string_free(text, FALSE);
}

static char *explain_elo(const Report *report)
{
  GString *text = g_string_new(
      "Elo is each bot's lead over its opponents here, not its rating in `oxoctl ratings`.");
  bool lacks_elo = false, lacks_bar = false;

  EACH (player, report->standings) {
    if (!dict_has(player, "elo"))
      lacks_elo = true;
    else if (!dict_has(player, "elo-error"))
      lacks_bar = true;
  }
  if (lacks_elo)
    g_string_append(
        text,
        "\nA bot has no Elo or ± until it has both gained and dropped points in whole pairs.");
  if (lacks_bar)
    g_string_append(
        text,
        "\nThere is no ± where every pair scored the same, or too few were played to bound it.");
  return g_string_free(text, FALSE);
}

char *report_words_legend(const Report *report)
{
  return report_words_are_ratings(report->standings) ? explain_ratings(report)
                                                     : explain_elo(report);
}

char *report_words_outcome(const Report *report)
{
  g_autoptr(GVariant) leader = NULL;

  if (!g_str_equal(dict_text(report->all, "state"), "finished") || report->n_players == 0)
    return NULL;
  leader = g_variant_get_child_value(report->standings, 0);
  if (report->rounds != NULL)
    return g_strdup_printf("The winner is %s.", dict_text(leader, "name"));
  if (report_has_format(report, "league") && report->command != NULL)
    return g_strdup_printf("The league is at rest. To add a bot: %s enter " U64 " BOT",
                           report->command, dict_count(report->all, "id"));
  return NULL;
}

char *report_words_endings(const Report *report)
{
  GString *text = g_string_new("Endings:");

  EACH (entry, report->reasons) {
    const char *reason;
    uint64_t count;

    g_variant_get(entry, "{&st}", &reason, &count);
    g_string_append_printf(text, "%s %s " U64, entry_index > 0 ? "," : "", reason, count);
  }
  if (g_variant_n_children(report->reasons) == 0)
    g_string_append(text, " none yet");
  return g_string_free(text, FALSE);
}

char *report_words_duel(const Report *report)
{
  g_autoptr(GVariant) pair = NULL;
  g_autoptr(GVariant) penta = NULL;
  g_autofree char *counts = NULL;
  GString *text;

  if (g_variant_n_children(report->pairs) != 1 || (report->rounds != NULL && report->n_players > 2))
    return NULL;
  pair = g_variant_get_child_value(report->pairs, 0);
  penta = g_variant_lookup_value(pair, "penta", NULL);
  if (penta != NULL)
    counts = g_variant_print(penta, FALSE);

  text = g_string_new(NULL);
  g_string_printf(text, "%s against %s: ", dict_text(pair, "first"), dict_text(pair, "second"));
  if (dict_has(pair, "elo-error"))
    g_string_append_printf(text, "Elo %+.1f ± %.1f, ", dict_figure(pair, "elo"),
                           dict_figure(pair, "elo-error"));
  if (dict_has(pair, "los"))
    g_string_append_printf(text, "LOS %.1f%%, ", 100 * dict_figure(pair, "los"));
  g_string_append_printf(text, "pairs scoring 0 to 2 %s", counts);
  return g_string_free(text, FALSE);
}

static const char *describe_verdict(const char *verdict)
{
  if (*verdict == '\0')
    return "no verdict";
  return g_str_equal(verdict, "h1") ? "H1 accepted" : "H0 accepted";
}

char *report_words_sprt(const Report *report)
{
  GVariant *sprt = report->sprt;

  if (sprt == NULL)
    return NULL;
  return g_strdup_printf("SPRT of %g against %g %s Elo: LLR %.2f (%.2f, %.2f), %s",
                         dict_figure(sprt, "elo0"), dict_figure(sprt, "elo1"),
                         dict_text(sprt, "model"), dict_figure(sprt, "llr"),
                         dict_figure(sprt, "lower"), dict_figure(sprt, "upper"),
                         describe_verdict(dict_text(sprt, "verdict")));
}

char *report_words_figure(double figure, bool with_sign)
{
  if (isnan(figure))
    return g_strdup("-");
  if (fabs(figure) < 0.05)
    figure = 0; /* and not -0.0 */
  return g_strdup_printf(with_sign ? "%+.1f" : "%.1f", figure);
}

double report_words_strength(GVariant *player, double *error)
{
  bool is_rated = dict_has(player, "rating");

  *error = dict_figure(player, is_rated ? "rating-error" : "elo-error");
  return dict_figure(player, is_rated ? "rating" : "elo");
}

char *report_words_name(GVariant *player)
{
  return g_strconcat(dict_text(player, "name"),
                     dict_boolean(player, "retired", false) ? " (retired)" : "", NULL);
}

char *report_words_elo(GVariant *player)
{
  double error;

  return report_words_figure(report_words_strength(player, &error), true);
}

char *report_words_elo_error(GVariant *player)
{
  double error;

  report_words_strength(player, &error);
  return report_words_figure(error, false);
}

char *report_words_score(GVariant *player)
{
  return report_words_figure(dict_figure(player, "score") * 100, false);
}

GPtrArray *report_words_forfeit_commands(const Report *report)
{
  GPtrArray *commands = g_ptr_array_new_with_free_func(g_free);

  if (report->command == NULL)
    return commands;
  for (const char *const *reason = report_forfeit_reasons; *reason != NULL; reason++) {
    uint64_t count = dict_count(report->reasons, *reason);
    GString *command;

    if (count == 0)
      continue;
    command = g_string_new(report->command);
    g_string_append_printf(command, " games --match " U64 " --reason %s",
                           dict_count(report->all, "id"), *reason);
    if (count > LISTED_GAMES)
      g_string_append_printf(command, " --limit " U64, MIN(count, MAX_LISTED_GAMES));
    g_ptr_array_add(commands, g_string_free(command, FALSE));
  }
  return commands;
}

static const char *unit_of(const char *key)
{
  for (const Flag *flag = shared_flags; flag->name != NULL; flag++) {
    if (!g_str_equal(flag->name, key))
      continue;
    if (g_strcmp0(flag->value, "TIME") == 0)
      return " ms";
    return g_strcmp0(flag->value, "MIB") == 0 ? " MiB" : "";
  }
  return "";
}

char *report_words_option(const char *key, GVariant *value)
{
  g_autofree char *text = flags_value_text(value);

  return g_strconcat(text, unit_of(key), NULL);
}

GPtrArray *report_words_option_keys(const Report *report)
{
  GPtrArray *keys = g_ptr_array_new();

  for (const Flag *flag = shared_flags; flag->name != NULL; flag++)
    if (report->options != NULL && dict_has(report->options, flag->name) &&
        !g_str_equal(flag->name, "param"))
      g_ptr_array_add(keys, (char *) flag->name);
  return keys;
}

char *report_words_first_mover(const Report *report)
{
  if (!dict_has(report->all, "first-mover"))
    return NULL;
  return g_strdup_printf("%s scored %.1f%%.",
                         dict_has(report->options, "opening-rule") ? "Whoever ended up as X"
                                                                   : "The first mover",
                         100 * dict_figure(report->all, "first-mover"));
}

char *report_words_forfeits(const Forfeits *group)
{
  uint64_t first = g_array_index(group->ids, uint64_t, 0);

  if (group->ids->len == 1)
    return g_strdup_printf("Forfeit in game " U64, first);
  return g_strdup_printf("Forfeit in game " U64 " and %u more", first, group->ids->len - 1);
}
