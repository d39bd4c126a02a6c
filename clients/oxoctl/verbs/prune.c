/* Deleting hides at once, and the daemon then frees the space a little at a time. */
#include "oxoctl/ui/print.h"

typedef struct {
  int64_t before;
  bool dry_run;
  uint64_t games, matches;
} Pruning;

static bool prune_one(Ctl *ctl, GVariant *item, void *data, GError **error)
{
  Pruning *pruning = data;
  bool match = dict_has(item, "state");
  g_autofree char *path = path_of(match ? "matches" : "games", dict_count(item, "id"));

  if (!dict_has(item, "ended") || (int64_t) dict_count(item, "ended") > pruning->before)
    return true;
  if (!pruning->dry_run &&
      !bus_call_void(ctl, path, match ? "Match.Delete" : "Game.Delete", NULL, error))
    return false;
  pruning->matches += match;
  pruning->games += match ? dict_count(item, "played") : 1;
  return true;
}

static bool run(Ctl *ctl, GError **error)
{
  Pruning pruning = {.dry_run = flags_get(ctl, "dry-run") != NULL};
  g_autoptr(GVariant) filter = g_variant_ref_sink(
      flags_get(ctl, "tag") != NULL ? g_variant_new_parsed("{'tag': <%s>}", flags_get(ctl, "tag"))
                                    : g_variant_new("a{sv}", NULL));
  const char *text = flags_get(ctl, "older-than");
  uint64_t age;

  /* A bare 30 would be milliseconds, and that mistake cannot be undone. */
  if (text == NULL || (text[strspn(text, G_CSET_DIGITS ".")] == '\0' && !g_str_equal(text, "0")))
    return FAIL(error, USAGE, "Say what is old, with its unit: oxoctl prune --older-than 30d");
  if (!duration_parse("older-than", text, &age, error))
    return false;
  pruning.before = g_get_real_time() - (int64_t) MIN(age, G_MAXINT64 / 2000) * 1000;
  if (!manager_for_each(ctl, "Manager.ListMatches", filter, prune_one, &pruning, error) ||
      !manager_for_each(ctl, "Manager.ListGames", filter, prune_one, &pruning, error))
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
    {"older-than", 0, "TIME", "What ended longer ago than this, such as 30d"},
    {"tag", 0, "TEXT", "Only with this tag"},
    {"dry-run", 0, NULL, "Count, and delete nothing"},
    {0},
};

const Verb prune_verb = {"prune",
                         "--older-than TIME",
                         "Delete old games and matches, and free their space",
                         run,
                         0,
                         0,
                         ARG_NONE,
                         TAKES_JSON,
                         flags};
