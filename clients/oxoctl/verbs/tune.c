#include "oxoctl/verbs/verbs.h"

#include "oxoctl/fail-on.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/follower.h"
#include "oxoctl/new-match.h"
#include "oxoctl/openings.h"
#include "oxoctl/path.h"
#include "oxoctl/players.h"

#define DEFAULT_PAIRS 1000
#define MAX_PAIRS UINT64_C(1000000000)

static char **list_bot_twice(Ctl *ctl, G_GNUC_UNUSED const void *data, G_GNUC_UNUSED GError **error)
{
  g_autofree char *spec = players_spec(ctl, ctl->args[0], true);

  return g_strdupv((char *[]){spec, spec, NULL});
}

/* For the command that confirms the tune, which may be run in another folder. */
static void note_openings(const Ctl *ctl, GVariantDict *options)
{
  const char *file = flags_get(ctl, "openings");
  g_autofree char *path = NULL;

  if (file != NULL && openings_are_shipped(file))
    path = g_strdup(file);
  else if (file != NULL && g_file_test(file, G_FILE_TEST_IS_REGULAR))
    path = path_make_absolute(file);
  else
    return;
  g_variant_dict_insert_value(options, "openings-from",
                              g_variant_new_take_string(g_utf8_make_valid(path, -1)));
}

static bool run(Ctl *ctl, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  uint64_t pairs = DEFAULT_PAIRS;

  if (!flags_has(ctl, "param"))
    return FAIL(error, USAGE, "Say what to tune, as in --param NAME=START:MIN:MAX");
  if (!flags_read_count(ctl, "pairs", 1, MAX_PAIRS, &pairs, error))
    return false;
  if (!follower_check_flags(ctl, error) || !fail_on_check_sprt(ctl, false, error))
    return false;

  g_variant_dict_insert(&options, "format", "s", "tune");
  g_variant_dict_insert(&options, "games", "t", 2 * pairs);
  note_openings(ctl, &options);
  return new_match_run(ctl, &options, list_bot_twice, NULL, error);
}

static const Flag flags[] = {
    {.name = "pairs", .value = "N", .help = "Pairs of games in all (1000)"},
    NEW_MATCH_OPENINGS_FLAG,
    NEW_MATCH_DETACH_FLAG,
    {0},
};

const Verb tune_verb = {
    .name = "tune",
    .usage = "BOT",
    .summary = "Find better values for a bot's options, by playing it against itself",
    .run = run,
    .min_args = 1,
    .max_args = 1,
    .args = ARG_BOT,
    .takes = TAKES_JSON | TAKES_RULES | TAKES_TUNE_OPTIONS | TAKES_LIVE | TAKES_FAIL_ON,
    .flags = flags,
};
