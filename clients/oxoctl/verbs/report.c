#include "oxoctl/report/report.h"
#include "oxoctl/files.h"

static bool run(Ctl *ctl, GError **error)
{
  static const char *const formats[] = {"text", "json", "csv", "html", NULL};
  const char *format = choose_format(ctl, formats, error);
  g_autoptr(Report) report = NULL;
  g_autofree char *path = NULL;
  g_auto(Output) output = {0};

  if (format == NULL || (path = match_path(ctl, ctl->args[0], error)) == NULL ||
      (report = report_fetch(ctl, path, true, error)) == NULL ||
      !output_open(&output, flag(ctl, "output"), error))
    return false;

  if (g_str_equal(format, "html"))
    report_print_html(report, output.file);
  else if (g_str_equal(format, "csv"))
    report_print_csv(report, output.file);
  else if (g_str_equal(format, "json"))
    put_json(output.file, report->all);
  else
    report_print_text(report, output.file);
  if (g_str_equal(format, "text") && holds(report->all, "error"))
    put(output.file, "Error: %s\n", text_of(report->all, "error"));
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
