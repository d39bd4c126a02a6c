/* Deleting hides at once, and the daemon then frees the space a little at a time. */
#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/duration.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/print.h"

#define MAX_AGE_MS (G_MAXINT64 / 2000) /* so that the sums in microseconds cannot overflow */

typedef struct {
  int64_t before; /* microseconds since the epoch */
  bool dry_run;
  uint64_t games, matches;
} Pruning;

static bool is_old(const Pruning *pruning, GVariant *item)
{
  return dict_has(item, "ended") && (int64_t) dict_count(item, "ended") <= pruning->before;
}

static bool prune_match(Ctl *ctl, GVariant *match, void *data, GError **error)
{
  g_autofree char *path = object_path_of_match(dict_count(match, "id"));
  Pruning *pruning = data;

  if (!is_old(pruning, match))
    return true;
  pruning->matches++;
  pruning->games += dict_count(match, "played");
  if (pruning->dry_run)
    return true;
  return bus_call_void(ctl, path, "Match.Delete", NULL, error);
}

static bool prune_game(Ctl *ctl, GVariant *game, void *data, GError **error)
{
  g_autofree char *path = object_path_of_game(dict_count(game, "id"));
  Pruning *pruning = data;

  if (!is_old(pruning, game))
    return true;
  pruning->games++;
  if (pruning->dry_run)
    return true;
  return bus_call_void(ctl, path, "Game.Delete", NULL, error);
}

static GVariant *make_filter(const Ctl *ctl)
{
  if (!flags_has(ctl, "tag"))
    return g_variant_new("a{sv}", NULL);
  return g_variant_new_parsed("{'tag': <%s>}", flags_get(ctl, "tag"));
}

/* A bare 30 would be milliseconds, and that mistake cannot be undone. */
static bool lacks_unit(const char *text)
{
  return text[strspn(text, G_CSET_DIGITS ".")] == '\0' && !g_str_equal(text, "0");
}

static bool run(Ctl *ctl, GError **error)
{
  Pruning pruning = {.dry_run = flags_has(ctl, "dry-run")};
  const char *text = flags_get(ctl, "older-than");
  uint64_t age_ms;

  if (text == NULL || lacks_unit(text))
    return FAIL(error, USAGE, "Say what is old, with its unit: oxoctl prune --older-than 30d");
  if (!duration_parse("older-than", text, &age_ms, error))
    return false;
  pruning.before = g_get_real_time() - (int64_t) MIN(age_ms, MAX_AGE_MS) * G_TIME_SPAN_MILLISECOND;
  if (!manager_for_each(ctl, "Manager.ListMatches", make_filter(ctl), prune_match, &pruning, error))
    return false;
  if (!manager_for_each(ctl, "Manager.ListGames", make_filter(ctl), prune_game, &pruning, error))
    return false;

  if (ctl->json)
    print_json(stdout, g_variant_new_parsed("{'games': <%t>, 'matches': <%t>}", pruning.games,
                                            pruning.matches));
  else
    print_to(stdout, "%s " U64 " games and " U64 " matches; the scoreboard keeps their results\n",
             pruning.dry_run ? "Would delete" : "Deleted", pruning.games, pruning.matches);
  return true;
}

static const Flag flags[] = {
    {.name = "older-than", .value = "TIME", .help = "What ended longer ago than this, such as 30d"},
    {.name = "tag", .value = "TEXT", .help = "Only with this tag"},
    {.name = "dry-run", .help = "Count, and delete nothing"},
    {0},
};

const Verb prune_verb = {
    .name = "prune",
    .usage = "--older-than TIME",
    .summary = "Delete old games and matches, and free their space",
    .run = run,
    .takes = TAKES_JSON,
    .flags = flags,
};
