#include "oxoctl/ui/print.h"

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
  Table *table;

  if (players == NULL || ctl->json) {
    if (players != NULL)
      print_json(stdout, players);
    return players != NULL;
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
             "Ratings are fitted to all these games at once, around 0. A match's report gives "
             "Elo, from that match alone.\n");
  return true;
}

static bool print_one(Ctl *ctl, const char *rules, GError **error)
{
  g_autoptr(GVariant) score =
      ctl->n_args == 1 ? bus_call(ctl, OBJECT_PATH_SCOREBOARD, "Scoreboard.GetScore",
                                  g_variant_new("(ss)", ctl->args[0], rules), error)
                       : bus_call(ctl, OBJECT_PATH_SCOREBOARD, "Scoreboard.HeadToHead",
                                  g_variant_new("(sss)", ctl->args[0], ctl->args[1], rules), error);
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

static bool run(Ctl *ctl, GError **error)
{
  bool good;

  if (flags_get(ctl, "reset") != NULL && (ctl->n_args > 0 || flags_get(ctl, "rules") != NULL))
    return FAIL(error, USAGE, "--reset forgets every score, and takes no player or rules");
  if (flags_get(ctl, "reset") != NULL)
    good = bus_call_void(ctl, OBJECT_PATH_SCOREBOARD, "Scoreboard.Reset", NULL, error);
  else
    good = (ctl->n_args == 0 ? print_all : print_one)(ctl, flags_get_or(ctl, "rules", ""), error);
  if (!good && g_error_matches(*error, G_DBUS_ERROR, G_DBUS_ERROR_UNKNOWN_METHOD)) {
    g_clear_error(error);
    return FAIL(error, REFUSED, "The scoreboard is not running: `oxoctl plugins` says why");
  }
  return good;
}

static const Flag flags[] = {{"reset", 0, NULL, "Forget every score"}, {0}};

const Verb scores_verb = {"scores",
                          "[PLAYER [OPPONENT]]",
                          "Print the scoreboard",
                          run,
                          0,
                          2,
                          ARG_PLAYER,
                          TAKES_JSON | TAKES_RULES,
                          flags};
