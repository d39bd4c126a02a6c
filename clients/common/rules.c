#include "common/rules.h"

#include <glib.h>

/* Those start with the board's size, and a plugin's name starts with a letter. */
bool rules_are_built_in(const char *rules)
{
  return g_ascii_isdigit(rules[0]);
}

bool rules_have_gravity(const char *rules)
{
  return rules_are_built_in(rules) && strstr(rules, "gravity") != NULL;
}
