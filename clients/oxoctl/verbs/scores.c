#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

static GVariant *fetch_all(Ctl *ctl, const char *rules, GError **error)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autofree char *after = g_strdup("");

  for (;;) {
    g_autoptr(GVariant) page = bus_call_one(
        ctl, OBJECT_PATH_SCOREBOARD, "Scoreboard.List",
        g_variant_new_parsed("(%s, {'limit': <1000>, 'after': <%s>})", rules, after), error);

    if (page == NULL)
      return NULL;
    if (g_variant_n_children(page) == 0)
      return g_variant_ref_sink(g_variant_builder_end(&all));
    EACH (player, page) {
      g_variant_builder_add_value(&all, player);
      g_free(after);
      after = g_strdup(dict_text(player, "name"));
    }
  }
}

static bool print_all(Ctl *ctl, const char *rules, GError **error)
{
  g_autoptr(GVariant) players = fetch_all(ctl, rules, error);
  g_autoptr(Table) table = NULL;

  if (players == NULL)
    return false;
  if (ctl->json) {
    print_json(stdout, players);
    return true;
  }
  table = table_new("lrrrr");
  table_heading(table, "Player|Rating|Wins|Losses|Draws");
  EACH (player, players) {
    table_cell(table, "%s", dict_text(player, "name"));
    table_cell(table, "%+.0f", dict_figure(player, "rating"));
    table_cell(table, U64, dict_count(player, "wins"));
    table_cell(table, U64, dict_count(player, "losses"));
    table_cell(table, U64, dict_count(player, "draws"));
  }
  table_print(table, stdout);
  (void) fflush(stdout);
  if (g_variant_n_children(players) > 0)
    print_to(stderr,
             "These ratings are rough, and go by name. `oxoctl ratings` has error bars, and tells "
             "versions apart.\n");
  return true;
}

/* Against everyone; or against one opponent, if that is given too. */
static GVariant *fetch_one(Ctl *ctl, const char *rules, GError **error)
{
  if (ctl->n_args == 1)
    return bus_call(ctl, OBJECT_PATH_SCOREBOARD, "Scoreboard.GetScore",
                    g_variant_new("(ss)", ctl->args[0], rules), error);
  return bus_call(ctl, OBJECT_PATH_SCOREBOARD, "Scoreboard.HeadToHead",
                  g_variant_new("(sss)", ctl->args[0], ctl->args[1], rules), error);
}

static bool print_one(Ctl *ctl, const char *rules, GError **error)
{
  g_autoptr(GVariant) score = fetch_one(ctl, rules, error);
  uint64_t wins, losses, draws;

  if (score == NULL)
    return false;
  g_variant_get(score, "(ttt)", &wins, &losses, &draws);
  if (ctl->json)
    print_json(stdout,
               g_variant_new_parsed("{'name': <%s>, 'wins': <%t>, 'losses': <%t>, 'draws': <%t>}",
                                    ctl->args[0], wins, losses, draws));
  else
    print_to(stdout, "%s: " U64 " won, " U64 " lost, " U64 " drawn\n", ctl->args[0], wins, losses,
             draws);
  if (wins + losses + draws == 0 && !ctl->json)
    print_to(stderr, "Names are as `oxoctl scores` lists them, with a bot's options\n");
  return true;
}

static bool use_scoreboard(Ctl *ctl, GError **error)
{
  const char *rules = flags_get_or(ctl, "rules", "");

  if (flags_has(ctl, "reset"))
    return bus_call_void(ctl, OBJECT_PATH_SCOREBOARD, "Scoreboard.Reset", NULL, error);
  if (ctl->n_args == 0)
    return print_all(ctl, rules, error);
  return print_one(ctl, rules, error);
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (flags_has(ctl, "reset") && (ctl->n_args > 0 || flags_has(ctl, "rules")))
    return FAIL(error, USAGE, "--reset forgets every score, and takes no player or rules");
  if (use_scoreboard(ctl, &cause))
    return true;
  if (g_error_matches(cause, G_DBUS_ERROR, G_DBUS_ERROR_UNKNOWN_METHOD))
    return FAIL(error, REFUSED, "The scoreboard is not running: `oxoctl plugins` says why");
  g_propagate_error(error, g_steal_pointer(&cause));
  return false;
}

static const Flag flags[] = {
    {.name = "reset", .help = "Forget every score"},
    {0},
};

const Verb scores_verb = {
    .name = "scores",
    .usage = "[PLAYER [OPPONENT]]",
    .summary = "Print the scoreboard",
    .run = run,
    .max_args = 2,
    .args = ARG_PLAYER,
    .takes = TAKES_JSON | TAKES_RULES,
    .flags = flags,
};
