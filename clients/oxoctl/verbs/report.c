#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "oxoctl/fail-on.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/output.h"
#include "oxoctl/report/report-csv.h"
#include "oxoctl/report/report-forfeits.h"
#include "oxoctl/report/report-games.h"
#include "oxoctl/report/report-html.h"
#include "oxoctl/report/report-text.h"
#include "oxoctl/report/report.h"
#include "oxoctl/setup-file.h"
#include "oxoctl/ui/print.h"

typedef struct {
  const char *name;
  bool (*write)(Ctl *ctl, Report *report, FILE *out, GError **error);
} Format;

static bool write_text(Ctl *ctl, Report *report, FILE *out, GError **error)
{
  if (!report_forfeits_fetch(ctl, report, error))
    return false;
  report_text_print(report, out);
  if (dict_has(report->all, "error"))
    print_to(out, "Error: %s\n", dict_text(report->all, "error"));
  return true;
}

static bool write_json(Ctl *ctl, Report *report, FILE *out, GError **error)
{
  if (!report_forfeits_fetch(ctl, report, error))
    return false;
  report_forfeits_print_json(report, out);
  return true;
}

static bool write_csv(G_GNUC_UNUSED Ctl *ctl, Report *report, FILE *out,
                      G_GNUC_UNUSED GError **error)
{
  report_csv_print(report, out);
  return true;
}

static bool write_html(Ctl *ctl, Report *report, FILE *out, GError **error)
{
  if (!report_forfeits_fetch(ctl, report, error) || !report_games_fetch(ctl, report, error))
    return false;
  report_html_print(report, out);
  return true;
}

static bool write_setup(Ctl *ctl, Report *report, FILE *out, GError **error)
{
  if (report->player != NULL)
    return FAIL(error, USAGE, "A set-up file has every bot's path, so it takes no --player");
  if (report->tuning != NULL)
    return FAIL(error, REFUSED, "A set-up file is for `oxoctl match`, and this is a tune");
  return setup_file_write(ctl, report, out, error);
}

/* The first is the default. */
static const Format formats[] = {
    {.name = "text", .write = write_text},   {.name = "json", .write = write_json},
    {.name = "csv", .write = write_csv},     {.name = "html", .write = write_html},
    {.name = "setup", .write = write_setup},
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

static Report *fetch(Ctl *ctl, GError **error)
{
  g_autofree char *path = manager_find_match(ctl, ctl->args[0], error);
  g_autofree char *player = NULL;

  if (path == NULL)
    return NULL;
  if (flags_has(ctl, "player")) {
    player = manager_find_entrant(ctl, path, flags_get(ctl, "player"), error);
    if (player == NULL)
      return NULL;
  }
  return report_fetch(ctl, path, player, error);
}

static bool run(Ctl *ctl, GError **error)
{
  const Format *format = choose_format(ctl, error);
  g_autoptr(Report) report = NULL;
  g_auto(Output) output = {0};

  if (format == NULL || !fail_on_check_list(ctl, error))
    return false;
  report = fetch(ctl, error);
  if (report == NULL)
    return false;

  if (!output_open(&output, flags_get(ctl, "output"), error))
    return false;
  if (!format->write(ctl, report, output.file, error) || !output_close(&output, error))
    return false;
  return fail_on_judge(ctl, report, error);
}

static const Flag flags[] = {
    {.name = "format",
     .letter = 'f',
     .value = "FORMAT",
     .help = "text, json, csv, html or setup; by default, the file's extension"},
    {.name = "player",
     .value = "NAME",
     .help = "For this entrant, with nobody else's errors or paths"},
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
    .takes = TAKES_JSON | TAKES_FAIL_ON,
    .flags = flags,
};
