#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail-on.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/follower.h"
#include "oxoctl/openings.h"
#include "oxoctl/output.h"
#include "oxoctl/players.h"
#include "oxoctl/setup-file.h"
#include "oxoctl/shard-write.h"
#include "oxoctl/text-file.h"
#include "oxoctl/ui/print.h"

/* --openings comes before a set-up file's list. */
static bool add_openings(GVariantDict *options, Openings *openings, const char *file,
                         const SetupFile *setup, GError **error)
{
  if (file == NULL && setup->openings != NULL)
    g_variant_dict_insert(options, "openings", "^as", setup->openings);
  if (file == NULL)
    return true;

  if (!openings_read(openings, file, error))
    return false;
  g_variant_dict_insert_value(
      options, "openings",
      g_variant_new_strv((const char **) openings->texts->pdata, openings->texts->len));
  return true;
}

/* Returns the match's path. */
static char *start(Ctl *ctl, GVariantDict *options, const Openings *openings,
                   const SetupFile *setup, GError **error)
{
  g_auto(GStrv) players = NULL;
  g_autoptr(GVariant) path = NULL;
  GError *cause = NULL;

  if (!bus_connect(ctl, error))
    return NULL;
  players =
      ctl->n_args > 0 ? players_bot_specs(ctl, ctl->args) : setup_file_specs(ctl, setup, error);
  if (players == NULL)
    return NULL;

  path = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.NewMatch",
                      g_variant_new("(^ass@a{sv})", players, flags_get_or(ctl, "rules", ""),
                                    g_variant_dict_end(options)),
                      &cause);
  if (path == NULL) {
    if (openings->lines != NULL && g_str_has_prefix(cause->message, "Opening "))
      text_file_locate_error(cause, flags_get(ctl, "openings"), "Opening ", openings->lines);
    g_propagate_error(error, cause);
    return NULL;
  }
  return g_variant_dup_string(path, NULL);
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

static void print_id(const Ctl *ctl, uint64_t id)
{
  if (ctl->json)
    print_json(stdout, g_variant_new_parsed("{'id': <%t>}", id));
  else
    print_to(stdout, U64 "\n", id);
}

static bool run(Ctl *ctl, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_auto(SetupFile) setup = {0};
  g_auto(Openings) openings = {0};
  g_auto(Output) output = {0};
  g_autoptr(GVariant) properties = NULL;
  g_autofree char *path = NULL;

  if (!read_request(ctl, &setup, error))
    return false;
  if (!flags_to_options(ctl, &options, error))
    return false;
  if (!add_openings(&options, &openings, flags_get(ctl, "openings"), &setup, error))
    return false;
  if (!shard_write_begin(ctl, NULL, &output, error))
    return false;

  path = start(ctl, &options, &openings, &setup, error);
  if (path == NULL)
    return false;
  properties = bus_get_properties(ctl, path, "Match", NULL);
  if (properties != NULL)
    flags_warn_of_long_line(ctl, dict_text(properties, "Rules"));

  if (flags_has(ctl, "detach")) {
    print_id(ctl, object_path_id(path));
    return true;
  }
  return follower_run(ctl, path, FOLLOWER_PAUSES_MATCH, &output, error);
}

static const Flag flags[] = {
    {.name = "file",
     .value = "FILE",
     .help = "Take the bots and flags that are not given from a set-up file"},
    {.name = "openings",
     .value = "FILE",
     .help = "One opening a line, as cells or as offsets from the centre"},
    {.name = "detach", .letter = 'd', .help = "Print the match's id, and leave it running"},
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
