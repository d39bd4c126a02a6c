#include "oxoctl/verbs/verbs.h"

#include "oxoctl/fail-on.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/follower.h"
#include "oxoctl/new-match.h"
#include "oxoctl/players.h"
#include "oxoctl/setup-file.h"
#include "oxoctl/shard-write.h"

static char **list_players(Ctl *ctl, const void *setup, GError **error)
{
  return ctl->n_args > 0 ? players_bot_specs(ctl, ctl->args) : setup_file_specs(ctl, setup, error);
}

/* Takes in any --file, and checks what can be checked without a daemon. */
static bool read_request(Ctl *ctl, SetupFile *setup, GError **error)
{
  bool has_players;

  if (flags_has(ctl, "file") && !setup_file_read(ctl, setup, flags_get(ctl, "file"), error))
    return false;
  has_players = ctl->n_args > 0 ? ctl->n_args >= 2 : setup->players != NULL;
  if (!has_players)
    return FAIL(error, USAGE,
                "Usage: oxoctl match BOT BOT..., or --file with players (--help lists the flags)");
  if (!follower_check_flags(ctl, error))
    return false;
  return fail_on_check_sprt(ctl, flags_has(ctl, "sprt-elo0") || flags_has(ctl, "sprt-elo1"), error);
}

static bool run(Ctl *ctl, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_auto(SetupFile) setup = {0};

  if (!read_request(ctl, &setup, error))
    return false;
  if (setup.openings != NULL) /* which --openings replaces */
    g_variant_dict_insert(&options, "openings", "^as", setup.openings);
  return new_match_run(ctl, &options, list_players, &setup, error);
}

static const Flag flags[] = {
    {.name = "file",
     .value = "FILE",
     .help = "Take the bots and flags that are not given from a set-up file"},
    NEW_MATCH_OPENINGS_FLAG,
    NEW_MATCH_DETACH_FLAG,
    SHARD_WRITE_FLAG,
    {0},
};

const Verb match_verb = {
    .name = "match",
    .usage = "BOT BOT...",
    .summary = "Run a match; a BOT is a name, a .so or an engine's path",
    .run = run,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_BOT,
    .takes = TAKES_JSON | TAKES_RULES | TAKES_MATCH_OPTIONS | TAKES_LIVE | TAKES_FAIL_ON,
    .flags = flags,
};
