#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/table.h"

static const char *describe_state(GVariant *plugin)
{
  if (dict_has(plugin, "error"))
    return " (failing)";
  return dict_boolean(plugin, "enabled", true) ? "" : " (off)";
}

static void add_plugin(Table *table, GVariant *plugin)
{
  g_autoptr(GVariant) options = g_variant_lookup_value(plugin, "options", NULL);
  const char *summary = dict_text(plugin, "summary");

  table_cell(table, "%s", dict_text(plugin, "name"));
  table_cell(table, "%s%s", dict_text(plugin, "kind"), describe_state(plugin));
  table_cell(table, "%s", *summary != '\0' ? summary : dict_text(plugin, "path"));
  EACH (option, options) {
    table_cell(table, "%s", "");
    table_cell(table, "%s", "");
    table_cell(table, "  %s=%s: %s", dict_text(option, "name"), dict_text(option, "default"),
               dict_text(option, "help"));
  }
}

static void print_plugins(GVariant *plugins)
{
  g_autoptr(Table) table = table_new("lll");

  table_heading(table, "Name|Kind|Summary and options");
  EACH (plugin, plugins)
    add_plugin(table, plugin);
  table_print(table, stdout);
  EACH (plugin, plugins)
    if (dict_has(plugin, "error"))
      print_to(stdout, "\n%s: %s\n", dict_text(plugin, "name"), dict_text(plugin, "error"));
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GVariant) plugins = NULL;

  if (flags_has(ctl, "reload")) {
    if (!bus_call_void(ctl, OBJECT_PATH_ROOT, "Manager.ReloadPlugins", NULL, error))
      return false;
  }
  plugins = manager_list_plugins(ctl, error);
  if (plugins == NULL)
    return false;
  if (ctl->json)
    print_json(stdout, plugins);
  else
    print_plugins(plugins);
  return true;
}

static const Flag flags[] = {
    {.name = "reload", .help = "First retry failed plugins, and start new listeners"},
    {0},
};

const Verb plugins_verb = {
    .name = "plugins",
    .usage = "",
    .summary = "List the bots, listeners, games and engines",
    .run = run,
    .takes = TAKES_JSON,
    .flags = flags,
};
