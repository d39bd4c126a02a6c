#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/flags.h"
#include "oxoctl/listing.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

static void add_game(Table *table, GVariant *game)
{
  g_autofree char *result = describe_result(game);

  table_cell(table, "%s", dict_text(game, "x"));
  table_cell(table, "%s", dict_text(game, "o"));
  table_cell(table, "%s", result);
}

static void explain_no_games(Ctl *ctl)
{
  g_autofree char *match = NULL;

  if (flags_has(ctl, "match"))
    return;
  match = manager_find_match(ctl, "last", NULL);
  if (match != NULL)
    print_to(stderr, "The games of a match are listed only with --match, as in --match " U64 "\n",
             object_path_id(match));
}

static bool run(Ctl *ctl, GError **error)
{
  static const Listing listing = {
      .method = "Manager.ListGames",
      .heading = "X|O|Result",
      .add_cells = add_game,
      .explain_none = explain_no_games,
  };

  return listing_print(ctl, &listing, error);
}

static const Flag flags[] = {
    LISTING_LIMIT_FLAG,
    LISTING_PLAYER_FLAG,
    LISTING_TAG_FLAG,
    {.name = "rules", .letter = 'r', .value = "RULES", .help = "Only games of these rules"},
    {.name = "status", .value = "STATUS", .help = "waiting, in-progress, won, draw or aborted"},
    {.name = "reason", .value = "REASON", .help = "Such as line, time or crash"},
    {.name = "match",
     .value = "MATCH",
     .help = "The games of this match, in place of those outside matches"},
    {0},
};

const Verb games_verb = {
    .name = "games",
    .usage = "",
    .summary = "List games",
    .run = run,
    .takes = TAKES_JSON,
    .flags = flags,
};
