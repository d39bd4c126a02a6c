#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

/* What the daemon has built in. The other games are its plugins. */
static const struct {
  const char *name, *kind, *summary;
} built_in[] = {
    {"tictactoe", "game", "Three in a row on 3x3"},
    {"connect4", "game", "Four in a row on 7x6, where marks fall to the bottom"},
    {"gomoku", "game", "Five or more in a row on 15x15"},
    {"standard", "game", "Gomoku where only exactly five win"},
    {"renju", "game", "Gomoku where X may not make six, two fours or two open threes"},
    {"caro", "game", "Gomoku where a five that is blocked at both ends does not count"},
    {"WxH", "modifier", "The board, up to 100x100; one number for a square"},
    {"k=N", "modifier", "Marks in a row; by default, the board's shorter side"},
    {"exact", "modifier", "A run of more than k does not count"},
    {"gravity", "modifier", "A mark falls to the lowest empty cell of its column"},
    {"misere", "modifier", "Whoever makes a line loses"},
};

static void add_built_in(GVariantBuilder *all, const char *kind)
{
  for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++)
    if (g_str_equal(built_in[i].kind, kind))
      g_variant_builder_add_parsed(all, "{'name': <%s>, 'kind': <%s>, 'summary': <%s>}",
                                   built_in[i].name, kind, built_in[i].summary);
}

static GVariant *list_rules(GVariant *plugins)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));

  add_built_in(&all, "game");
  EACH (plugin, plugins)
    if (g_str_equal(dict_text(plugin, "kind"), "game") && !dict_has(plugin, "error"))
      g_variant_builder_add_value(&all, plugin);
  add_built_in(&all, "modifier");
  return g_variant_ref_sink(g_variant_builder_end(&all));
}

/* An option that is off unless it is given needs no value. */
static void add_option(Table *table, GVariant *option)
{
  const char *fallback = dict_text(option, "default");

  if (g_str_equal(dict_text(option, "type"), "boolean") && g_str_equal(fallback, "false"))
    table_cell(table, "  ,%s", dict_text(option, "name"));
  else
    table_cell(table, "  ,%s=%s", dict_text(option, "name"), fallback);
  table_cell(table, "%s", dict_text(option, "help"));
}

static void print_kind(GVariant *all, const char *kind, const char *heading)
{
  g_autoptr(Table) table = table_new("ll");

  table_heading(table, heading);
  EACH (rules, all) {
    g_autoptr(GVariant) options = g_variant_lookup_value(rules, "options", NULL);

    if (!g_str_equal(dict_text(rules, "kind"), kind))
      continue;
    table_cell(table, "%s", dict_text(rules, "name"));
    table_cell(table, "%s", dict_text(rules, "summary"));
    EACH (option, options)
      add_option(table, option);
  }
  table_print(table, stdout);
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GVariant) plugins = manager_list_plugins(ctl, error);
  g_autoptr(GVariant) all = NULL;

  if (plugins == NULL)
    return false;
  all = list_rules(plugins);
  if (ctl->json) {
    print_json(stdout, all);
    return true;
  }
  print_kind(all, "game", "Game|How it is played");
  print_to(stdout, "\n");
  print_kind(all, "modifier", "Modifier|For a game of k in a row, as in 6x6,k=4,misere");
  return true;
}

const Verb rules_verb = {
    .name = "rules",
    .usage = "",
    .summary = "List the games that --rules takes, and how each is played",
    .run = run,
    .takes = TAKES_JSON,
};
