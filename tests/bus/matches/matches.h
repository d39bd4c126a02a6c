/* What the tests of matches share. */
#pragma once

#include "rig.h"

#define TWO_BOTS "bot:random | bot:greedy"

#define assert_length(array, wanted) g_assert_cmpuint(g_variant_n_children(array), ==, wanted)

/* Plays a match to its end, and returns its report. */
#define run_match(players, rules, options) finish_match(new_match(players, rules, options))

/* One key of each dictionary in turn. */
static inline const char *column(GVariant *dictionaries, const char *key)
{
  const char *all = field(item(dictionaries, 0), key);

  for (size_t i = 1; i < g_variant_n_children(dictionaries); i++)
    all = text("%s %s", all, field(item(dictionaries, i), key));
  return all;
}

static inline uint64_t played(const char *match)
{
  return g_ascii_strtoull(property(match, "Played"), NULL, 10);
}

/* As moves_of(), but fails unless it has that many games, since two empty lists are equal too. */
static inline const char *moves_of_all(const char *match, unsigned n_games)
{
  const char *moves = moves_of(match);
  unsigned n_lines = 0;

  for (const char *p = moves; *p != '\0'; p++)
    n_lines += *p == '\n';
  if (n_lines != n_games)
    FAIL("wanted %u games in %s, and got %u", n_games, match, n_lines);
  return moves;
}
