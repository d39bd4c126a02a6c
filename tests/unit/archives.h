/* What the tests of reading and writing games share. */
#pragma once

#include "records/archive.h"
#include "unit.h"

/* NULL, and the test has failed, unless the text holds just so many games. */
static inline OxoCollection *read_games(const char *text, const char *rules, unsigned n_games)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoCollection) games = oxo_collection_read(text, OXO_FORMAT_ANY, rules, &error);

  g_assert_no_error(error);
  if (games == NULL)
    return NULL;
  g_assert_cmpuint(games->records->len, ==, n_games);
  if (games->records->len != n_games)
    return NULL;
  return g_steal_pointer(&games);
}
