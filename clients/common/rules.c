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

static unsigned number_after(const char *text, const char *mark)
{
  const char *found = strstr(text, mark);

  return found != NULL ? (unsigned) g_ascii_strtoull(found + strlen(mark), NULL, 10) : 0;
}

RulesShape rules_shape(const char *rules)
{
  if (!rules_are_built_in(rules))
    return (RulesShape){0};
  return (RulesShape){.columns = number_after(rules, ""),
                      .rows = number_after(rules, "x"),
                      .k = number_after(rules, "k=")};
}
