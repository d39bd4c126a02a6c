/* The options that a plugin declares, and the values that they are given. */
#pragma once

#include <glib.h>
#include <oxo/plugin.h>

/* The declarations are kept as a GVariant, since they come from another process. */
#define OXO_OPTIONS_TYPE "a(susdds)"

/* Each option must have all its strings. The result is not floating. */
GVariant *oxo_plugin_options_pack(const OxoOption *options, size_t n_options);
/* It borrows its strings from `declared`. */
OxoOption oxo_plugin_options_get(GVariant *declared, size_t index);

const char *oxo_option_type_name(OxoOptionType type);

/* A key as it is declared, in whatever case it is given; or `key` itself, if it is not. */
const char *oxo_plugin_options_spell_key(GVariant *declared, const char *key);

/* The value of a key in `given`; or NULL. */
const char *oxo_plugin_options_given(const GPtrArray *given, const char *key);

/* `given` is an array of "key=value", or NULL. Whether each of its keys is declared. */
bool oxo_plugin_options_cover(GVariant *declared, const GPtrArray *given);

/* Gives an OxoValue for each declared option, from `given` and the defaults.
 * `changed`, if not NULL, gains each that is not at its default, in the declared order. A file is
 * left out of that, since where it lies is no part of a name. */
GArray *oxo_plugin_options_parse(GVariant *declared, const GPtrArray *given, GPtrArray *changed,
                                 GError **error);
