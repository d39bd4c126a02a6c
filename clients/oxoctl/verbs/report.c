#include "oxoctl/report/report.h"
#include "oxoctl/files.h"

static bool run(Ctl *ctl, GError **error)
{
  static const char *const formats[] = {"text", "json", "csv", "html", NULL};
  const char *format = output_choose_format(ctl, formats, error);
  g_autoptr(Report) report = NULL;
  g_autofree char *path = NULL;
  g_auto(Output) output = {0};

  if (format == NULL || (path = manager_find_match(ctl, ctl->args[0], error)) == NULL ||
      (report = report_fetch(ctl, path, true, error)) == NULL ||
      !output_open(&output, flags_get(ctl, "output"), error))
    return false;

  if (g_str_equal(format, "html"))
    report_html_print(report, output.file);
  else if (g_str_equal(format, "csv"))
    report_csv_print(report, output.file);
  else if (g_str_equal(format, "json"))
    print_json(output.file, report->all);
  else
    report_text_print(report, output.file);
  if (g_str_equal(format, "text") && dict_has(report->all, "error"))
    print_to(output.file, "Error: %s\n", dict_text(report->all, "error"));
  return output_close(&output, error);
}

static const Flag flags[] = {
    {"format", 'f', "FORMAT", "text, json, csv or html; by default, the file's extension"},
    {"output", 'o', "FILE", "Write to this file"},
    {0},
};

const Verb report_verb = {"report",  "MATCH",    "Print a match's standings and statistics",
                          run,       1,          1,
                          ARG_MATCH, TAKES_JSON, flags};
