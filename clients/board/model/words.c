#include "board/model/words.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/rules.h"
#include "common/text.h"

#include <glib/gi18n.h>

#define TOP_LEVEL 5 /* which a bot's name leaves out */

const char *const words_usual_rules[] = {
    "3x3,k=3",         "7x6,k=4,gravity", "15x15,k=5", "15x15,k=5,exact",
    "15x15,k=5,renju", "15x15,k=5,caro",  NULL};

typedef struct {
  const char *rules, *name, *how;
} Known;

static const Known known_games[] = {
    {"3x3,k=3", N_("Tic-tac-toe"), N_("Get three of your marks in a row.")},
    {"7x6,k=4,gravity", N_("Connect four"), N_("Drop your discs to get four in a row.")},
    {"15x15,k=5", N_("Gomoku"), N_("Get five or more stones in a row.")},
    {"15x15,k=5,exact", N_("Standard gomoku"), N_("Get exactly five stones in a row.")},
    {"15x15,k=5,renju", N_("Renju"),
     N_("Get five in a row. Black may not make six, two fours or two open threes.")},
    {"15x15,k=5,caro", N_("Caro"), N_("Get five in a row that is not blocked at both ends.")},
    {"ultimate", N_("Ultimate tic-tac-toe"),
     N_("Win three small boards in a row. Where you play sends the other to that board.")},
    {"qubic", N_("Qubic"), N_("Get four in a row in a cube, whose layers lie side by side.")},
    {"vanishing", N_("Vanishing tic-tac-toe"),
     N_("Get three in a row. Your fourth mark takes away your oldest.")},
    {"connect6", N_("Connect6"),
     N_("Get six in a row. After the first stone, each side places two.")},
    {"reversi", N_("Reversi"), N_("Trap the other’s discs to turn them over. The most discs win.")},
};

static const Known modifiers[] = {
    {"gravity", N_("falling"), N_("Discs fall to the bottom.")},
    {"misere", N_("misère"), NULL},
    {"exact", N_("exact"), N_("A longer row does not count.")},
    {"renju", N_("renju"), N_("Black may not make six, two fours or two open threes.")},
    {"caro", N_("caro"), N_("A row that is blocked at both ends does not count.")},
};

static const Known *find_known(const char *rules)
{
  for (size_t i = 0; i < G_N_ELEMENTS(known_games); i++)
    if (g_str_equal(rules, known_games[i].rules))
      return &known_games[i];
  return NULL;
}

static char *name_plugin_game(const char *rules)
{
  g_auto(GStrv) parts = g_strsplit(rules, ",", 2);
  const Known *known = find_known(parts[0]);

  parts[0][0] = g_ascii_toupper(parts[0][0]);
  return g_strjoin(", ", known != NULL ? _(known->name) : parts[0], parts[1], NULL);
}

char *words_rules(const char *rules)
{
  const Known *known = find_known(rules);
  RulesShape shape = rules_shape(rules);
  GString *name;

  if (known != NULL || *rules == '\0')
    return g_strdup(known != NULL ? _(known->name) : "");
  if (!rules_are_built_in(rules))
    return name_plugin_game(rules);

  name = g_string_new(NULL);
  g_string_printf(name, _("%u in a row on %u×%u"), shape.k, shape.columns, shape.rows);
  for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
    if (strstr(rules, modifiers[i].rules) != NULL)
      g_string_append_printf(name, ", %s", _(modifiers[i].name));
  return g_string_free(name, FALSE);
}

char *words_how_to_play(const char *rules)
{
  const Known *known = find_known(rules);
  GString *how;

  if (known != NULL || !rules_are_built_in(rules))
    return known != NULL ? g_strdup(_(known->how)) : NULL;

  how = g_string_new(NULL);
  g_string_printf(how,
                  strstr(rules, "misere") != NULL ? _("Whoever gets %u in a row loses.")
                                                  : _("Get %u in a row."),
                  rules_shape(rules).k);
  for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
    if (modifiers[i].how != NULL && strstr(rules, modifiers[i].rules) != NULL)
      g_string_append_printf(how, " %s", _(modifiers[i].how));
  return g_string_free(how, FALSE);
}

/* The level of a bot that `bot:best` picks from, if it has no other option; else 0. `*bot` is then
 * its own name. */
static int level_of(const char *name, const char **bot)
{
  static const char *const graded[] = {"best", "mcts", "threat", "perfect"};

  for (size_t i = 0; i < G_N_ELEMENTS(graded); i++) {
    for (int level = 1; level <= TOP_LEVEL; level++) {
      g_autofree char *spelt = g_strdup_printf(BOT_PLUGIN_PREFIX "%s,level=%d", graded[i], level);

      if (level == TOP_LEVEL && !g_str_equal(name, spelt))
        *strchr(spelt, ',') = '\0';
      *bot = graded[i];
      if (g_str_equal(name, spelt))
        return level;
    }
  }
  return 0;
}

static char *plain_name(const char *name)
{
  const char *prefix = bot_prefix(name);

  if (*name == '\0')
    return g_strdup(_("Open seat"));
  return text_without_direction_marks(prefix != NULL ? name + strlen(prefix) : name);
}

char *words_player(const char *name)
{
  const char *bot;
  int level = level_of(name, &bot);

  return level > 0 ? g_strdup_printf(_("Computer, level %d"), level) : plain_name(name);
}

char *words_entrant(const char *name)
{
  const char *bot;
  int level = level_of(name, &bot);

  return level > 0 ? g_strdup_printf(_("Computer, level %d (%s)"), level, bot) : plain_name(name);
}

static char *say_how_it_was_won(const char *winner, const char *reason)
{
  if (g_str_equal(reason, "resigned"))
    return g_strdup_printf(_("%s wins by resignation"), winner);
  if (g_str_equal(reason, "time"))
    return g_strdup_printf(_("%s wins on time"), winner);
  if (g_str_equal(reason, "foul") || g_str_equal(reason, "illegal-move"))
    return g_strdup_printf(_("%s wins: the other made a forbidden move"), winner);
  if (g_str_equal(reason, "crash") || g_str_equal(reason, "memory"))
    return g_strdup_printf(_("%s wins: the other program failed"), winner);
  if (g_str_equal(reason, "adjudicated"))
    return g_strdup_printf(_("%s wins by adjudication"), winner);
  return g_strdup_printf(_("%s wins"), winner);
}

char *words_result(const char *status, const char *winner, const char *reason)
{
  if (winner != NULL)
    return say_how_it_was_won(winner, reason);
  return g_strdup(g_str_equal(status, "draw") ? _("A draw") : _("Stopped with no result"));
}

const char *words_match_state(const char *state)
{
  static const char *const states[][2] = {
      {"starting", N_("Starting")}, {"running", N_("Running")},     {"paused", N_("Paused")},
      {"finished", N_("Finished")}, {"cancelled", N_("Cancelled")}, {"failed", N_("Failed")},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(states); i++)
    if (g_str_equal(state, states[i][0]))
      return _(states[i][1]);
  return state;
}

char *words_score(GVariant *player)
{
  return g_strdup_printf(_("%llu won · %llu lost · %llu drawn"),
                         (unsigned long long) dict_count(player, "wins"),
                         (unsigned long long) dict_count(player, "losses"),
                         (unsigned long long) dict_count(player, "draws"));
}

char *words_match_title(GVariant *match)
{
  g_autofree const char **players = NULL;
  g_autofree char *first = NULL, *second = NULL;
  unsigned count;

  g_variant_lookup(match, "players", "^a&s", &players);
  count = players != NULL ? g_strv_length((char **) players) : 0;
  if (count != 2)
    return g_strdup_printf(ngettext("%u bot", "%u bots", count), count);
  first = words_entrant(players[0]);
  second = words_entrant(players[1]);
  return g_strdup_printf(_("%s against %s"), first, second);
}

char *words_match_progress(GVariant *match)
{
  unsigned long long played = dict_count(match, "played"), total = dict_count(match, "total");

  if (total == 0)
    return g_strdup_printf(ngettext("%llu game", "%llu games", played), played);
  return g_strdup_printf(ngettext("%llu of %llu game", "%llu of %llu games", total), played, total);
}
