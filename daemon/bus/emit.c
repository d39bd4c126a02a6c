#include "bus/emit.h"

#include "bus/game-properties.h"
#include "bus/match-properties.h"
#include "bus/object-path.h"
#include "bus/object.h"
#include "oxo-interfaces.h"

static void emit(OxoBus *bus, const char *path, const char *interface, const char *name,
                 GVariant *arguments)
{
  /* It fails only if the bus has gone, and then the daemon is stopping. */
  g_dbus_connection_emit_signal(bus->connection, NULL, path, interface, name, arguments, NULL);
}

void oxo_emit_game(OxoBus *bus, uint64_t id, const char *name, GVariant *arguments)
{
  g_autofree char *path = oxo_object_path_format(OXO_GAMES, id);

  emit(bus, path, oxo_game_interface.name, name, arguments);
}

void oxo_emit_match(OxoBus *bus, uint64_t id, const char *name, GVariant *arguments)
{
  g_autofree char *path = oxo_object_path_format(OXO_MATCHES, id);

  emit(bus, path, oxo_match_interface.name, name, arguments);
}

void oxo_emit_manager(OxoBus *bus, const char *name, const char *parent, uint64_t id)
{
  GVariant *path = oxo_object_path_new(parent, id);

  emit(bus, OXO_ROOT, oxo_manager_interface.name, name, g_variant_new_tuple(&path, 1));
}

void oxo_emit_manager_to(OxoBus *bus, const char *destination, const char *name,
                         GVariant *arguments)
{
  g_dbus_connection_emit_signal(bus->connection, destination, OXO_ROOT, oxo_manager_interface.name,
                                name, arguments, NULL);
}

/* Every move comes here, so values are put together without the parsing of a format string. */
static void emit_properties(const OxoCall *object, const char *path, const char *interface,
                            OxoPropertyFunc get, const char *const *names)
{
  g_auto(GVariantBuilder) changed = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  GVariant *arguments[3];

  for (const char *const *name = names; *name != NULL; name++) {
    GVariant *value = g_variant_new_variant(get(object, *name));

    g_variant_builder_add_value(&changed,
                                g_variant_new_dict_entry(g_variant_new_string(*name), value));
  }
  arguments[0] = g_variant_new_string(interface);
  arguments[1] = g_variant_builder_end(&changed);
  arguments[2] = g_variant_new_strv(NULL, 0); /* none is only invalidated */
  emit(object->bus, path, OXO_PROPERTIES_INTERFACE, "PropertiesChanged",
       g_variant_new_tuple(arguments, G_N_ELEMENTS(arguments)));
}

void oxo_emit_game_properties(OxoBus *bus, OxoTable *table, const char *const *names)
{
  g_autofree char *path = oxo_object_path_format(OXO_GAMES, table->id);
  const OxoCall object = {.bus = bus, .table = table};

  emit_properties(&object, path, oxo_game_interface.name, oxo_game_properties_get, names);
}

void oxo_emit_match_properties(OxoBus *bus, OxoMatch *match, const char *const *names)
{
  g_autofree char *path = oxo_object_path_format(OXO_MATCHES, match->row->id);
  const OxoCall object = {.bus = bus, .match = match};

  emit_properties(&object, path, oxo_match_interface.name, oxo_match_properties_get, names);
}
