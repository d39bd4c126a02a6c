/* From a rule string to rules that can be played, whether they are built in or a plugin's.
 *
 * Each process finds game plugins in its own way, and says how when it starts. That is not an
 * argument, because a plugin asks for rules by name too, with no context to give. Any thread may
 * call the rest. */
#pragma once

#include "rules/rules.h"

/* Each function returns the path of a file that will not change. */
typedef struct {
  /* The installed game of this name, in any case. It may block. If there is none, it returns NULL
   * with no error, and adds the names of those that there are to `known`. */
  char *(*find)(const char *name, GPtrArray *known, void *data, GError **error);
  /* The build with this hash. */
  char *(*restore)(const char *build, void *data, GError **error);
  void *data;
} OxoGameSource;

void oxo_rules_set_source(const OxoGameSource *source);

/* As oxo_rules_parse(), for any game. If oxo_rules_name_a_plugin(), it may block for as long as any
 * plugin takes to be inspected, so it is not for the daemon's main thread. */
bool oxo_rules_look_up(const char *text, OxoRules *rules, GError **error);

/* The same, where the plugin's file is known. For a line game, `file` is not read. */
bool oxo_rules_open(const char *text, const char *file, OxoRules *rules, GError **error);

/* Rules that come from the store need this before a game can be made of them. */
bool oxo_rules_load(const OxoRules *rules, GError **error);

/* The file that another process needs for these rules; "" for a line game. */
char *oxo_rules_file(const OxoRules *rules, GError **error);
