/* A plugin's descriptor and options, checked and brought up to this host's struct sizes. */
#pragma once

#include <glib.h>
#include <oxo/listener.h>
#include <oxo/rules.h>
#include <oxo/strategy.h>

#define OXO_DESCRIPTOR_SYMBOL "oxo_plugin"

/* The members that the plugin's version lacks are zero. */
typedef union {
  OxoHeader header;
  OxoStrategy strategy;
  OxoListener listener;
  OxoGamePlugin game;
} OxoDescriptor;

/* `symbol` is what dlsym() found, or NULL. Errors do not name the file. */
bool oxo_descriptor_read(OxoDescriptor *descriptor, const void *symbol, GError **error);

/* "strategy", "listener" or "game"; or "" for a file that could not be read. */
const char *oxo_kind_name(OxoKind kind);

/* Its options, as in plugin-options.h. The result is not floating. */
GVariant *oxo_descriptor_options(const OxoDescriptor *descriptor);

/* What a callback that failed said, made printable, or a message in place of none. */
char *oxo_plugin_complaint(OxoError *error, const char *callback);
