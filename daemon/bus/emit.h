/* Sends signals. Floating arguments are consumed. */
#pragma once

#include "bus/context.h"

#define OXO_PROPERTIES_INTERFACE "org.freedesktop.DBus.Properties"

/* A signal of the Game, or the Match, with this id. */
void oxo_emit_game(OxoBus *bus, uint64_t id, const char *name, GVariant *arguments);
void oxo_emit_match(OxoBus *bus, uint64_t id, const char *name, GVariant *arguments);

/* A signal of the Manager whose one argument is the path of a game or a match. */
void oxo_emit_manager(OxoBus *bus, const char *name, const char *parent, uint64_t id);

/* Any signal of the Manager, to the connection of this name alone. */
void oxo_emit_manager_to(OxoBus *bus, const char *destination, const char *name,
                         GVariant *arguments);

/* PropertiesChanged, with the present values. `names` ends with NULL. */
void oxo_emit_game_properties(OxoBus *bus, OxoTable *table, const char *const *names);
void oxo_emit_match_properties(OxoBus *bus, OxoMatch *match, const char *const *names);
