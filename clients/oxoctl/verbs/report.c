#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/output.h"
#include "oxoctl/report/report-csv.h"
#include "oxoctl/report/report-html.h"
#include "oxoctl/report/report-text.h"
#include "oxoctl/report/report.h"
#include "oxoctl/ui/print.h"

typedef struct {
  const char *name;
  void (*print)(const Report *report, FILE *out);
} Format;

static void print_as_text(const Report *report, FILE *out)
{
  report_text_print(report, out);
  if (dict_has(report->all, "error"))
    print_to(out, "Error: %s\n", dict_text(report->all, "error"));
}

static void print_as_json(const Report *report, FILE *out)
{
  print_json(out, report->all);
}

/* The first is the default. */
static const Format formats[] = {
    {.name = "text", .print = print_as_text},
    {.name = "json", .print = print_as_json},
    {.name = "csv", .print = report_csv_print},
    {.name = "html", .print = report_html_print},
};

static const Format *choose_format(const Ctl *ctl, GError **error)
{
  const char *names[G_N_ELEMENTS(formats) + 1] = {NULL};
  const char *name;

  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    names[i] = formats[i].name;
  name = output_choose_format(ctl, names, error);
  if (name == NULL)
    return NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
    if (g_str_equal(formats[i].name, name))
      return &formats[i];
  g_assert_not_reached();
}

static bool run(Ctl *ctl, GError **error)
{
  const Format *format = choose_format(ctl, error);
  g_autoptr(Report) report = NULL;
  g_autofree char *path = NULL;
  g_auto(Output) output = {0};

  if (format == NULL)
    return false;
  path = manager_find_match(ctl, ctl->args[0], error);
  if (path == NULL)
    return false;
  report = report_fetch(ctl, path, true, error);
  if (report == NULL)
    return false;
  if (!output_open(&output, flags_get(ctl, "output"), error))
    return false;
  format->print(report, output.file);
  return output_close(&output, error);
}

static const Flag flags[] = {
    {.name = "format",
     .letter = 'f',
     .value = "FORMAT",
     .help = "text, json, csv or html; by default, the file's extension"},
    {.name = "output", .letter = 'o', .value = "FILE", .help = "Write to this file"},
    {0},
};

const Verb report_verb = {
    .name = "report",
    .usage = "MATCH",
    .summary = "Print a match's standings and statistics",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_MATCH,
    .takes = TAKES_JSON,
    .flags = flags,
};
