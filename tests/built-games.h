/* Rules for code that has no daemon, with the game plugins of this build. */
#pragma once

#include "host/game-code.h"
#include "host/rules-lookup.h"

/* A bundled game, or one of tests/plugins/. */
static inline bool open_built_rules(const char *text, OxoRules *rules, GError **error)
{
  g_autofree char *name = oxo_game_code_name_in(text);
  g_autofree char *file = g_strdup_printf(BUILD_FOLDER "/plugins/%s.so", name);

  if (!g_file_test(file, G_FILE_TEST_EXISTS)) {
    g_free(file);
    file = g_strdup_printf(BUILD_FOLDER "/tests/%s.so", name);
  }
  return oxo_rules_open(text, file, rules, error);
}

/* They must be good. */
static inline OxoRules built_rules(const char *text)
{
  g_autoptr(GError) error = NULL;
  OxoRules rules;

  if (!open_built_rules(text, &rules, &error))
    g_error("%s", error->message);
  return rules;
}
