#include "files.h"
#include "report.h"

#define TEXT_FORFEITS 20
#define PAGE_FORFEITS 1000

static bool run(Ctl *ctl, GError **error)
{
  const char *file = flag(ctl, "output"), *extension = file != NULL ? strrchr(file, '.') : NULL;
  const char *format = flag_or(ctl, "format",
                               ctl->json           ? "json"
                               : extension != NULL ? extension + 1
                                                   : "text");
  bool page = g_str_equal(format, "html");
  g_autoptr(Report) report = NULL;
  g_autofree char *path = NULL;
  g_auto(Output) output = {0};

  if (!g_strv_contains((const char *[]){"json", "csv", "html", file == NULL ? "text" : NULL, NULL},
                       format))
    return FAIL(error, USAGE, "--format takes json, csv, html or, with no --output, text; not '%s'",
                format);
  if ((path = match_path(ctl, ctl->args[0], error)) == NULL ||
      (report = report_fetch(ctl, path, page ? PAGE_FORFEITS : TEXT_FORFEITS, error)) == NULL ||
      !output_open(&output, file, error))
    return false;

  if (page)
    report_print_html(report, output.file);
  else if (g_str_equal(format, "csv"))
    report_print_csv(report, output.file);
  else if (g_str_equal(format, "json"))
    put_json(output.file, report->all);
  else
    report_print_text(report);
  if (g_str_equal(format, "text") && holds(report->all, "error"))
    put(stdout, "Error: %s\n", text_of(report->all, "error"));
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
