#include "oxoctl/ui/print.h"

static void add_plugin(Table *table, GVariant *plugin)
{
  g_autoptr(GVariant) options = g_variant_lookup_value(plugin, "options", NULL);
  gboolean enabled = TRUE;

  g_variant_lookup(plugin, "enabled", "b", &enabled);
  table_cell(table, "%s", text_of(plugin, "name"));
  table_cell(table, "%s%s", text_of(plugin, "kind"),
             holds(plugin, "error") ? " (failing)"
             : enabled              ? ""
                                    : " (off)");
  table_cell(table, "%s",
             text_of(plugin, *text_of(plugin, "summary") != '\0' ? "summary" : "path"));
  EACH (option, options) {
    table_heading(table, "|");
    table_cell(table, "  %s=%s: %s", text_of(option, "name"), text_of(option, "default"),
               text_of(option, "help"));
  }
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GVariant) plugins = NULL;
  Table *table;

  if ((flag(ctl, "reload") != NULL &&
       !call_void(ctl, ROOT, "Manager.ReloadPlugins", NULL, error)) ||
      (plugins = list_plugins(ctl, error)) == NULL)
    return false;
  if (ctl->json) {
    put_json(stdout, plugins);
    return true;
  }
  table = table_new("lll");
  table_heading(table, "Name|Kind|Summary and options");
  EACH (plugin, plugins)
    add_plugin(table, plugin);
  table_print(table, stdout);
  EACH (plugin, plugins)
    if (holds(plugin, "error"))
      put(stdout, "\n%s: %s\n", text_of(plugin, "name"), text_of(plugin, "error"));
  return true;
}

static const Flag flags[] = {
    {"reload", 0, NULL, "First retry failed plugins, and start new listeners"}, {0}};

const Verb plugins_verb = {
    "plugins", "", "List the bots, listeners and engines", run, 0, 0, ARG_NONE, TAKES_JSON, flags};
