#include "oxoctl/report/report-tune.h"

#include "common/dict.h"
#include "oxoctl/flags.h"
#include "oxoctl/report/report-plot.h"
#include "oxoctl/shared-flags.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

#include <math.h>

#define SPARK_WIDTH 32
#define SPARK_LEVELS 8

static char *final_value(const Report *report, GVariant *parameter)
{
  g_autoptr(GVariant) values = g_variant_lookup_value(report->all, "parameters", NULL);
  g_autoptr(GVariant) value = g_variant_lookup_value(values, dict_text(parameter, "name"), NULL);

  return flags_value_text(value);
}

static double value_at(GVariant *path, size_t index)
{
  double value;

  g_variant_get_child(path, index, "(td)", NULL, &value);
  return value;
}

/* It is at least a step high, so that a path which only wavers looks flat. */
static char *draw_spark(GVariant *parameter)
{
  static const char *const blocks[SPARK_LEVELS] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  g_autoptr(GVariant) path = g_variant_lookup_value(parameter, "path", NULL);
  size_t n = g_variant_n_children(path), width = MIN(n, SPARK_WIDTH);
  GString *spark = g_string_new(NULL);
  double low, high;

  report_plot_span_path(parameter, &low, &high);
  for (size_t i = 0; i < width; i++) {
    double value = value_at(path, width > 1 ? i * (n - 1) / (width - 1) : 0);
    long level = lround((value - low) / (high - low) * (SPARK_LEVELS - 1));

    g_string_append(spark, blocks[CLAMP(level, 0, SPARK_LEVELS - 1)]);
  }
  return g_string_free(spark, FALSE);
}

void report_tune_print_text(const Report *report, FILE *out)
{
  g_autoptr(GVariant) paths = g_variant_lookup_value(report->tuning, "paths", NULL);
  g_autoptr(Table) table = table_new("lrrrrrl");

  table_heading(table, "Parameter|Min|Max|Step|Start|Tuned|Path");
  EACH (parameter, paths) {
    g_autofree char *value = final_value(report, parameter);
    g_autofree char *spark = draw_spark(parameter);

    table_cell(table, "%s", dict_text(parameter, "name"));
    table_cell(table, "%.10g", dict_figure(parameter, "min"));
    table_cell(table, "%.10g", dict_figure(parameter, "max"));
    table_cell(table, "%.4g", dict_figure(parameter, "step"));
    table_cell(table, "%.10g", dict_figure(parameter, "start"));
    table_cell(table, "%s", value);
    table_cell(table, "%s", spark);
  }
  table_print(table, out);
}

void report_tune_print_html(const Report *report, FILE *out)
{
  g_autoptr(GVariant) paths = g_variant_lookup_value(report->tuning, "paths", NULL);
  g_autofree char *command = report_tune_confirmation(report);

  if (command != NULL)
    print_markup(out, "<p>A tune is a guess until a test confirms it:</p>\n<pre>%s</pre>\n",
                 command);
  EACH (parameter, paths) {
    g_autofree char *value = final_value(report, parameter);

    print_markup(out, "<h2>%s: from %.10g to %s, by games played</h2>\n",
                 dict_text(parameter, "name"), dict_figure(parameter, "start"), value);
    report_plot_path(report, parameter, out);
  }
}

/* Quoted only if a shell would make something of it. */
static void append_word(GString *command, const char *word)
{
  g_autofree char *quoted = g_shell_quote(word);
  bool is_plain = word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+,-./:=@_")] == '\0';

  g_string_append_printf(command, " %s", is_plain && *word != '\0' ? word : quoted);
}

static void append_bot(GString *command, const Report *report, const char *which)
{
  g_autofree char *spec = g_strconcat(dict_text(report->tuning, which), ",@name=", which, NULL);

  append_word(command, spec);
}

static void append_flag(GString *command, const Flag *flag, GVariant *value)
{
  g_autofree char *text = flags_value_text(value);

  if (flag->value == NULL) {
    g_string_append_printf(command, " --%s%s", g_str_equal(text, "true") ? "" : "no-", flag->name);
    return;
  }
  g_string_append_printf(command, " --%s", flag->name);
  append_word(command, text);
  if (g_str_equal(flag->value, "TIME"))
    g_string_append(command, "ms");
}

char *report_tune_confirmation(const Report *report)
{
  g_autoptr(GVariant) options = g_variant_lookup_value(report->tuning, "options", NULL);
  GString *command;

  if (!dict_has(report->tuning, "tuned"))
    return NULL;
  command = g_string_new(report->command);
  if (report->command == NULL)
    g_string_append(command, report->player == NULL ? "oxoctl --private" : "oxoctl");
  g_string_append(command, " match");
  append_bot(command, report, "tuned");
  append_bot(command, report, "untuned");
  g_string_append(command, " --rules");
  append_word(command, dict_text(report->all, "rules"));
  if (dict_has(report->all, "opening-count")) {
    g_string_append(command, " --openings");
    append_word(command, dict_has(options, "openings-from") ? dict_text(options, "openings-from")
                                                            : "YOUR-FILE");
  }
  for (const Flag *flag = shared_flags; flag->name != NULL; flag++) {
    g_autoptr(GVariant) value = g_variant_lookup_value(options, flag->name, NULL);

    if (value != NULL)
      append_flag(command, flag, value);
  }
  g_string_append(command, " --sprt-elo0 0 --sprt-elo1 10");
  return g_string_free(command, FALSE);
}
