/* Rule strings, such as "connect4" or "6x6, k=4, misere". */
#pragma once

#include <glib.h>
#include <oxo/game.h>

#define OXO_MAX_SIDE 100
#define OXO_MAX_CELLS 10000
#define OXO_MAX_RULES_TEXT 256 /* bytes */

/* Reads the rules of a line game; host/rules-lookup.h reads any.
 *
 * The text is parts with commas between them, in any order and any case: a size or a preset, k=N,
 * and modifiers. An empty text is tic-tac-toe. On failure `*rules` is left alone. */
bool oxo_rules_parse(const char *text, OxoRules *rules, GError **error);

/* Whether a text starts with a word that no line game has, and so can only name a game plugin. */
bool oxo_rules_name_a_plugin(const char *text);

/* Writes the canonical spelling, and returns `name`. */
char *oxo_rules_name(const OxoRules *rules, char name[OXO_RULES_NAME_SIZE]);

bool oxo_rules_equal(const OxoRules *a, const OxoRules *b);

static inline unsigned oxo_rules_cells(const OxoRules *rules)
{
  return rules->columns * rules->rows;
}

static inline bool oxo_rules_use_plugin(const OxoRules *rules)
{
  return (rules->flags & OXO_RULE_PLUGIN) != 0;
}

/* The most moves that a game can have. */
unsigned oxo_rules_max_moves(const OxoRules *rules);

/* The memory that a game may take, as the cells of a line game that takes about as much. */
unsigned oxo_rules_weight(const OxoRules *rules);
