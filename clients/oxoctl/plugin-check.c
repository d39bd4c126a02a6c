#include "oxoctl/plugin-check.h"

#include "common/dict.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/players.h"
#include "oxoctl/program.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/style.h"

/* What `oxod-runner check` prints for each check: "ok", "note" or "FAIL", a name, a colon and text.
 * More lines of the text are indented. */
#define VERDICT_PATTERN "^(ok|note|FAIL) +([^:\n]+): (.*(?:\n {6}.*)*)"
enum {
  GROUP_VERDICT = 1,
  GROUP_NAME,
  GROUP_TEXT
};

/* A floating aa{sv}. */
static GVariant *read_verdicts(const char *output)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autofree char *valid = g_utf8_make_valid(output, -1);
  g_autoptr(GRegex) verdict = g_regex_new(VERDICT_PATTERN, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;

  g_regex_match(verdict, valid, 0, &match);
  while (g_match_info_matches(match)) {
    g_auto(GStrv) groups = g_match_info_fetch_all(match);

    g_variant_builder_add_parsed(&all, "{'check': <%s>, 'passed': <%b>, 'text': <%s>}",
                                 groups[GROUP_NAME], !g_str_equal(groups[GROUP_VERDICT], "FAIL"),
                                 groups[GROUP_TEXT]);
    g_match_info_next(match, NULL);
  }
  return g_variant_builder_end(&all);
}

/* With no `output`, what the runner prints is shown as it comes. */
static bool run_checks(Ctl *ctl, const char *file, char **output, int *status, GError **error)
{
  g_autofree char *spec = players_trial_spec(ctl, file, error);
  g_autofree char *runner = program_path("oxod-runner");
  g_autofree char *rules =
      flags_has(ctl, "rules") ? g_strconcat("rules=", flags_get(ctl, "rules"), NULL) : g_strdup("");
  g_autofree char *seed = g_strconcat("seed=", flags_get_or(ctl, "seed", "1"), NULL);
  const char *sandbox = flags_has(ctl, "sandbox") ? "sandbox" : NULL;
  const char *argv[] = {runner, "check", spec, rules, seed, sandbox, NULL};

  if (spec == NULL)
    return false;
  return program_run(argv, output, status, error);
}

static bool check_one(Ctl *ctl, const char *file, GError **error)
{
  g_autofree char *output = NULL;
  int status;

  if (!run_checks(ctl, file, ctl->json ? &output : NULL, &status, error))
    return false;
  if (ctl->json)
    print_json(stdout, read_verdicts(output));
  if (status == EXIT_USAGE)
    return FAIL_QUIETLY(error, USAGE);
  if (status != 0)
    return FAIL(error, REFUSED, "%s has not passed", file);
  return true;
}

/* A dictionary of `file`, `passed` and `checks`. One that cannot even be tried has failed. */
static GVariant *check_among_many(Ctl *ctl, const char *file)
{
  g_autofree char *shown = g_filename_display_name(file);
  g_autoptr(GError) error = NULL;
  g_autofree char *output = NULL;
  int status = EXIT_FAILURE;

  if (!run_checks(ctl, file, &output, &status, &error))
    output = g_strconcat("FAIL loads: ", error->message, NULL);
  return g_variant_ref_sink(
      g_variant_new_parsed("{'file': <%s>, 'passed': <%b>, 'checks': <%@aa{sv}>}", shown,
                           status == 0, read_verdicts(output)));
}

/* One line, with the start of the first check that failed. */
static void print_result(GVariant *result, int width)
{
  g_autoptr(GVariant) checks = g_variant_lookup_value(result, "checks", NULL);
  const char *file = dict_text(result, "file");

  if (dict_boolean(result, "passed", false)) {
    print_to(stdout, "ok    %s\n", file);
    return;
  }
  print_to(stdout, "FAIL  %s", file);
  EACH (check, checks) {
    const char *text = dict_text(check, "text");

    if (dict_boolean(check, "passed", false))
      continue;
    print_to(stdout, "%*s  %s: %.*s", MAX(width - style_width_of(file), 0), "",
             dict_text(check, "check"), (int) strcspn(text, "\n"), text);
    break;
  }
  print_to(stdout, "\n");
}

static int widest_of(char **files)
{
  int widest = 0;

  for (; *files != NULL; files++) {
    g_autofree char *shown = g_filename_display_name(*files);

    widest = MAX(widest, style_width_of(shown));
  }
  return widest;
}

/* They go one at a time, since some checks are of how a bot keeps to its clock. */
static bool check_many(Ctl *ctl, char **files, GError **error)
{
  g_auto(GVariantBuilder) results = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  unsigned n_files = g_strv_length(files), n_passed = 0;
  int width = widest_of(files);

  for (unsigned i = 0; i < n_files; i++) {
    g_autoptr(GVariant) result = check_among_many(ctl, files[i]);

    ctl_pause(ctl, 0, NULL); /* to hear of Ctrl-C */
    if (ctl->interrupted)
      return FAIL(error, REFUSED, "Interrupted after %u of %u", i, n_files);
    n_passed += dict_boolean(result, "passed", false);
    g_variant_builder_add_value(&results, result);
    if (!ctl->json)
      print_result(result, width);
  }

  if (ctl->json)
    print_json(stdout, g_variant_builder_end(&results));
  else
    print_to(stdout, "%u of %u have passed%s\n", n_passed, n_files,
             n_passed < n_files ? ". For all that is wrong with one, check it alone" : "");
  return n_passed == n_files ? true : FAIL_QUIETLY(error, REFUSED);
}

bool plugin_check(Ctl *ctl, char **files, GError **error)
{
  return files[1] == NULL ? check_one(ctl, files[0], error) : check_many(ctl, files, error);
}
