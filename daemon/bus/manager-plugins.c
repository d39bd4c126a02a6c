#include "bus/manager-plugins.h"

#include "bus/reply.h"
#include "catalogue/game-files.h"
#include "config/descriptor.h"
#include "config/plugin-options.h"
#include "config/settings.h"

typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
} Listing;

static GVariant *describe_options(GVariant *declared)
{
  g_auto(GVariantBuilder) options = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));

  for (size_t i = 0; declared != NULL && i < g_variant_n_children(declared); i++) {
    g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);
    OxoOption option = oxo_plugin_options_get(declared, i);

    g_variant_dict_insert(&out, "name", "s", option.name);
    g_variant_dict_insert(&out, "type", "s", oxo_option_type_name(option.type));
    g_variant_dict_insert(&out, "default", "s", option.fallback);
    g_variant_dict_insert(&out, "help", "s", option.help);
    if (option.min != 0 || option.max != 0) {
      g_variant_dict_insert(&out, "min", "d", option.min);
      g_variant_dict_insert(&out, "max", "d", option.max);
    }
    g_variant_builder_add_value(&options, g_variant_dict_end(&out));
  }
  return g_variant_builder_end(&options);
}

static void put_text(GVariantDict *out, const char *key, const char *text)
{
  g_variant_dict_insert_value(
      out, key, g_variant_new_take_string(g_utf8_make_valid(text != NULL ? text : "", -1)));
}

static void describe(GVariantDict *out, const OxoPlugin *plugin, const char *kind)
{
  put_text(out, "name", plugin->name);
  put_text(out, "kind", kind);
  put_text(out, "path", plugin->path);
  put_text(out, "summary", plugin->summary);
  g_variant_dict_insert_value(out, "options", describe_options(plugin->options));
  if (plugin->error != NULL)
    put_text(out, "error", plugin->error->message);
}

static GVariant *describe_plugin(OxoBus *bus, const OxoPlugin *plugin)
{
  g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);

  describe(&out, plugin, oxo_kind_name(plugin->kind));
  if (plugin->kind == OXO_KIND_LISTENER && plugin->error == NULL) {
    OxoListenerState state = oxo_listener_registry_state(bus->parts.listeners, plugin);
    g_autofree char *problem = state.problem;

    g_variant_dict_insert(&out, "enabled", "b", state.running);
    g_variant_dict_insert(&out, "sequence", "t", state.sequence);
    if (problem != NULL)
      put_text(&out, "error", problem);
  }
  if (plugin->kind == OXO_KIND_GAME && plugin->error == NULL) {
    g_autoptr(GError) bar = NULL;

    if (!oxo_game_files_check(bus->parts.catalogue, plugin->hash, &bar))
      put_text(&out, "error", bar->message);
  }
  return g_variant_dict_end(&out);
}

static GVariant *describe_engine(const OxoSettings *settings, const OxoGroup *group)
{
  g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoSpec) engine = oxo_settings_engine_named(settings, group->name, &error);
  const OxoPlugin as_plugin = {
      .path = engine != NULL ? engine->target : NULL, .name = group->name, .error = error};

  describe(&out, &as_plugin, "engine");
  return g_variant_dict_end(&out);
}

static void on_listed(const GPtrArray *plugins, G_GNUC_UNUSED bool complete, void *data)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autoptr(OxoSettings) settings = oxo_settings_load();
  g_autofree Listing *listing = data;

  for (unsigned i = 0; i < plugins->len; i++)
    g_variant_builder_add_value(&all, describe_plugin(listing->bus, plugins->pdata[i]));
  for (unsigned i = 0; i < settings->groups->len; i++) {
    const OxoGroup *group = settings->groups->pdata[i];

    if (group->engine)
      g_variant_builder_add_value(&all, describe_engine(settings, group));
  }
  oxo_reply(listing->invocation, "(aa{sv})", &all);
}

bool oxo_manager_plugins_list(OxoCall *call, GError **error)
{
  Listing *listing;

  if (!oxo_catalogue_has_room(call->bus->parts.catalogue, error))
    return false;
  listing = g_new(Listing, 1);
  *listing = (Listing){.bus = call->bus, .invocation = call->invocation};
  oxo_catalogue_list(call->bus->parts.catalogue, false, on_listed, listing);
  return true;
}

static void on_refreshed(void *invocation)
{
  oxo_reply(invocation, NULL);
}

bool oxo_manager_plugins_reload(OxoCall *call, GError **error)
{
  if (!oxo_catalogue_has_room(call->bus->parts.catalogue, error))
    return false;
  oxo_catalogue_forget(call->bus->parts.catalogue);
  oxo_listener_registry_refresh(call->bus->parts.listeners, on_refreshed, call->invocation);
  return true;
}
