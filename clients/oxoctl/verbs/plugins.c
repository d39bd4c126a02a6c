#include "oxoctl/ui/print.h"

static void add_plugin(Table *table, GVariant *plugin)
{
  g_autoptr(GVariant) options = g_variant_lookup_value(plugin, "options", NULL);
  gboolean enabled = TRUE;

  g_variant_lookup(plugin, "enabled", "b", &enabled);
  table_cell(table, "%s", dict_text(plugin, "name"));
  table_cell(table, "%s%s", dict_text(plugin, "kind"),
             dict_has(plugin, "error") ? " (failing)"
             : enabled                 ? ""
                                       : " (off)");
  table_cell(table, "%s",
             dict_text(plugin, *dict_text(plugin, "summary") != '\0' ? "summary" : "path"));
  EACH (option, options) {
    table_heading(table, "|");
    table_cell(table, "  %s=%s: %s", dict_text(option, "name"), dict_text(option, "default"),
               dict_text(option, "help"));
  }
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GVariant) plugins = NULL;
  Table *table;

  if ((flags_get(ctl, "reload") != NULL &&
       !bus_call_void(ctl, OBJECT_PATH_ROOT, "Manager.ReloadPlugins", NULL, error)) ||
      (plugins = manager_list_plugins(ctl, error)) == NULL)
    return false;
  if (ctl->json) {
    print_json(stdout, plugins);
    return true;
  }
  table = table_new("lll");
  table_heading(table, "Name|Kind|Summary and options");
  EACH (plugin, plugins)
    add_plugin(table, plugin);
  table_print(table, stdout);
  EACH (plugin, plugins)
    if (dict_has(plugin, "error"))
      print_to(stdout, "\n%s: %s\n", dict_text(plugin, "name"), dict_text(plugin, "error"));
  return true;
}

static const Flag flags[] = {
    {"reload", 0, NULL, "First retry failed plugins, and start new listeners"}, {0}};

const Verb plugins_verb = {
    "plugins", "", "List the bots, listeners and engines", run, 0, 0, ARG_NONE, TAKES_JSON, flags};
