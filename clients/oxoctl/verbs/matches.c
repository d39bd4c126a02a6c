#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/listing.h"
#include "oxoctl/ui/table.h"

static void add_match(Table *table, GVariant *match)
{
  g_autofree const char **players = NULL;

  g_variant_lookup(match, "players", "^a&s", &players);
  table_cell(table, "%s", dict_text(match, "state"));
  if (dict_count(match, "total") != 0)
    table_cell(table, U64 "/" U64, dict_count(match, "played"), dict_count(match, "total"));
  else
    table_cell(table, U64, dict_count(match, "played"));
  if (g_strv_length((char **) players) == 2)
    table_cell(table, "%s, %s", players[0], players[1]);
  else
    table_cell(table, "%s and %u more", players[0], g_strv_length((char **) players) - 1);
}

static bool run(Ctl *ctl, GError **error)
{
  static const Listing listing = {
      .method = "Manager.ListMatches",
      .heading = "State|Games|Players",
      .add_cells = add_match,
  };

  return listing_print(ctl, &listing, error);
}

static const Flag flags[] = {
    LISTING_LIMIT_FLAG,
    LISTING_PLAYER_FLAG,
    LISTING_TAG_FLAG,
    {.name = "state", .value = "STATE", .help = "Such as running, paused or finished"},
    {0},
};

const Verb matches_verb = {
    .name = "matches",
    .usage = "",
    .summary = "List matches",
    .run = run,
    .takes = TAKES_JSON,
    .flags = flags,
};
