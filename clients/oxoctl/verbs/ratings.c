#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/report/report-words.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

static bool add_matches(Ctl *ctl, GVariantDict *request, GError **error)
{
  g_auto(GVariantBuilder) ids = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("at"));

  for (unsigned i = 0; i < ctl->n_args; i++) {
    g_autofree char *path = manager_find_match(ctl, ctl->args[i], error);

    if (path == NULL)
      return false;
    g_variant_builder_add(&ids, "t", object_path_id(path));
  }
  g_variant_dict_insert_value(request, "matches", g_variant_builder_end(&ids));
  return true;
}

/* If nothing says what to rate, it is all that has the rules of the last match. */
static void add_latest_rules(Ctl *ctl, GVariantDict *request)
{
  g_autofree char *path = manager_find_match(ctl, "last", NULL);
  g_autoptr(GVariant) match = path != NULL ? bus_get_properties(ctl, path, "Match", NULL) : NULL;

  if (match != NULL)
    g_variant_dict_insert(request, "rules", "s", dict_text(match, "Rules"));
}

/* A bot's name can end with an option, as in "mcts,playouts=20", and that is no rating. */
static void add_anchor(GVariantDict *request, const char *text)
{
  const char *sign = strrchr(text, '='), *comma = strrchr(text, ',');
  bool is_option = comma != NULL && comma[1] != ' ' && strchr(comma, '=') == sign;
  bool has_rating = sign != NULL && !is_option;
  g_autofree char *name = has_rating ? g_strndup(text, (size_t) (sign - text)) : g_strdup(text);

  g_variant_dict_insert(request, "anchor", "s", name);
  if (has_rating)
    g_variant_dict_insert(request, "anchor-rating", "s", sign + 1);
}

static bool make_request(Ctl *ctl, GVariantDict *request, GError **error)
{
  if (ctl->n_args > 0 && !add_matches(ctl, request, error))
    return false;
  if (flags_has(ctl, "tag"))
    g_variant_dict_insert(request, "tag", "s", flags_get(ctl, "tag"));
  if (flags_has(ctl, "rules"))
    g_variant_dict_insert(request, "rules", "s", flags_get(ctl, "rules"));
  else if (ctl->n_args == 0 && !flags_has(ctl, "tag"))
    add_latest_rules(ctl, request);
  if (flags_has(ctl, "anchor"))
    add_anchor(request, flags_get(ctl, "anchor"));
  return true;
}

static void print_group(GVariant *ratings, uint64_t group, bool with_matches)
{
  g_autoptr(Table) table = table_new(with_matches ? "rlrrrr" : "rlrrr");
  unsigned rank = 0;

  table_heading(table,
                with_matches ? "#|Player|Rating|±|Games|Since match" : "#|Player|Rating|±|Games");
  EACH (player, ratings) {
    g_autofree char *rating = NULL;

    if (dict_count(player, "group") != group)
      continue;
    rating = report_words_figure(dict_figure(player, "rating"), true);
    rank++;
    table_cell(table, "%u", rank);
    table_cell(table, "%s", dict_text(player, "name"));
    table_cell(table, "%s", rating);
    table_cell(table, "%.1f", dict_figure(player, "rating-error"));
    table_cell(table, U64, dict_count(player, "games"));
    if (with_matches && dict_has(player, "match"))
      table_cell(table, U64, dict_count(player, "match"));
    else if (with_matches)
      table_cell(table, "-");
  }
  table_print(table, stdout);
}

static void print_list(const Ctl *ctl, GVariant *list)
{
  g_autoptr(GVariant) ratings = g_variant_lookup_value(list, "ratings", NULL);
  g_autofree char *first_move = report_words_figure(dict_figure(list, "first-move"), true);
  uint64_t n_groups = 0, n_sides = 0;
  bool with_matches = false;

  EACH (player, ratings) {
    n_groups = dict_count(player, "group");
    n_sides += dict_count(player, "games");
    with_matches = with_matches || (ctl->n_args != 1 && dict_has(player, "match"));
  }
  if (n_groups == 0) {
    print_to(stdout, "There are no such games to rate. Imported ones need a --tag.\n");
    return;
  }

  print_to(stdout, "Ratings from " U64 " games of %s\n", n_sides / 2, dict_text(list, "rules"));
  for (uint64_t group = 1; group <= n_groups; group++) {
    print_to(stdout, "\n");
    if (n_groups > 1)
      print_to(stdout, "Group " U64 "\n", group);
    print_group(ratings, group, with_matches);
  }
  print_to(stdout, "\nRatings are in Elo, and ± is 95%% sure. The first move is worth %s.\n",
           first_move);
  if (n_groups > 1)
    print_to(stdout, "No game joins one group to another, so each has a scale of its own.\n");
}

static bool run(Ctl *ctl, GError **error)
{
  g_auto(GVariantDict) request = G_VARIANT_DICT_INIT(NULL);
  g_autoptr(GVariant) list = NULL;

  if (!make_request(ctl, &request, error))
    return false;
  list = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.Rate",
                      g_variant_new("(@a{sv})", g_variant_dict_end(&request)), error);
  if (list == NULL)
    return false;
  if (ctl->json)
    print_json(stdout, list);
  else
    print_list(ctl, list);
  return true;
}

static const Flag flags[] = {
    {.name = "anchor",
     .value = "NAME=ELO",
     .help = "Give this player that rating, and measure from it"},
    {.name = "tag", .value = "TEXT", .help = "Rate the matches and games that have this tag"},
    {0},
};

const Verb ratings_verb = {
    .name = "ratings",
    .usage = "[MATCH...]",
    .summary = "Rate the players of many matches or games, with error bars",
    .run = run,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_MATCH,
    .takes = TAKES_JSON | TAKES_RULES,
    .flags = flags,
};
