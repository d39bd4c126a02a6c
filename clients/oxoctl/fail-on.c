#include "oxoctl/fail-on.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"

static char **words_of(const Ctl *ctl)
{
  g_autofree char *list = g_ascii_strdown(flags_get_or(ctl, "fail-on", ""), -1);
  char **words = g_strsplit(list, ",", -1);

  for (char **word = words; *word != NULL; word++)
    g_strstrip(*word);
  return words;
}

static bool names(const Ctl *ctl, const char *word)
{
  g_auto(GStrv) words = words_of(ctl);

  return g_strv_contains((const char *const *) words, word);
}

bool fail_on_check_list(const Ctl *ctl, GError **error)
{
  static const char *const known[] = {"forfeit", "h0", "h1", "undecided", NULL};
  g_auto(GStrv) words = words_of(ctl);

  for (char **word = words; *word != NULL; word++)
    if (!g_strv_contains(known, *word))
      return FAIL(error, USAGE,
                  "--fail-on takes forfeit, h0, h1 and undecided, joined by commas, not '%s'",
                  *word);
  return true;
}

bool fail_on_check_sprt(const Ctl *ctl, bool has_sprt, GError **error)
{
  if (!has_sprt && (names(ctl, "h0") || names(ctl, "h1") || names(ctl, "undecided")))
    return FAIL(error, USAGE,
                "--fail-on names a verdict, and only a match with --sprt-elo0 and --sprt-elo1 has "
                "one");
  return true;
}

bool fail_on_check_match(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(GVariant) options = NULL;

  if (!flags_has(ctl, "fail-on"))
    return true;
  options = bus_call_one(ctl, path, "Match.GetOptions", NULL, error);
  if (options == NULL)
    return false;
  return fail_on_check_sprt(ctl, dict_has(options, "sprt-elo0") || dict_has(options, "sprt-elo1"),
                            error);
}

bool fail_on_judge(const Ctl *ctl, const Report *report, GError **error)
{
  const char *state = dict_text(report->all, "state");
  const char *verdict;

  if (!fail_on_check_sprt(ctl, report->sprt != NULL, error))
    return false;
  if (flags_has(ctl, "fail-on") && !g_str_equal(state, "finished"))
    return FAIL(error, REFUSED, "--fail-on needs a finished match, and this one's state is '%s'",
                state);
  if (report->n_forfeits > 0 && names(ctl, "forfeit"))
    return FAIL(error, UNWANTED, "Failing on forfeit: the match has " U64, report->n_forfeits);
  if (report->sprt == NULL)
    return true;

  verdict = dict_text(report->sprt, "verdict");
  if (*verdict == '\0' && names(ctl, "undecided"))
    return FAIL(error, UNWANTED, "Failing on undecided: the SPRT has no verdict");
  if (*verdict != '\0' && names(ctl, verdict))
    return FAIL(error, UNWANTED, "Failing on %s: the SPRT has accepted it", verdict);
  return true;
}
