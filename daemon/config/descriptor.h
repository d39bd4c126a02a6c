/* A plugin's descriptor and options, checked and brought up to this host's struct sizes. */
#pragma once

#include <glib.h>
#include <oxo/listener.h>
#include <oxo/strategy.h>

#define OXO_DESCRIPTOR_SYMBOL "oxo_plugin"

/* Options travel as an array of name, type, default, minimum, maximum and help. */
#define OXO_OPTIONS_TYPE "a(susdds)"

/* The members that the plugin's version lacks are zero. */
typedef union {
  OxoHeader header;
  OxoStrategy strategy;
  OxoListener listener;
} OxoDescriptor;

/* `symbol` is what dlsym() found, or NULL. Errors do not name the file. */
bool oxo_descriptor_read(OxoDescriptor *descriptor, const void *symbol, GError **error);

/* A floating OXO_OPTIONS_TYPE. */
GVariant *oxo_descriptor_options(const OxoDescriptor *descriptor);

const char *oxo_option_type_name(OxoOptionType type);

/* Gives an OxoValue for each declared option, from a list of "key=value" and the defaults.
 * `changed`, if not NULL, gains each that is not at its default, in the declared order. */
GArray *oxo_values_parse(GVariant *declared, const GPtrArray *given, GPtrArray *changed,
                         GError **error);

/* What a callback that failed said, made printable, or a message in place of none. */
char *oxo_plugin_complaint(OxoError *error, const char *callback);
