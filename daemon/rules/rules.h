/* Rule strings, such as "connect4" or "6x6, k=4, misere". */
#pragma once

#include <glib.h>
#include <oxo/game.h>

#define OXO_MAX_SIDE 100
#define OXO_MAX_CELLS 10000
#define OXO_MAX_MOVES 10000

/* The text is parts with commas between them, in any order and any case: a size or a preset, k=N,
 * and modifiers. An empty text is tic-tac-toe. On failure `*rules` is left alone. */
bool oxo_rules_parse(const char *text, OxoRules *rules, GError **error);

/* Writes the canonical spelling, and returns `name`. */
char *oxo_rules_name(const OxoRules *rules, char name[OXO_RULES_NAME_SIZE]);

bool oxo_rules_equal(const OxoRules *a, const OxoRules *b);

static inline unsigned oxo_rules_cells(const OxoRules *rules)
{
  return rules->columns * rules->rows;
}

/* The most moves that a game can have. */
static inline unsigned oxo_rules_max_moves(const OxoRules *rules)
{
  return oxo_rules_cells(rules);
}
