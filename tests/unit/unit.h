/* What the unit tests share.
 *
 * A failed assertion fails its test and carries on, so that the tests after it still run. A test
 * must therefore return before it follows a pointer that a failure has left NULL, and a long loop
 * must end at its first failure. */
#pragma once

#include "base/error.h"
#include "config/options.h"
#include "rules/notation.h"

static inline void unit_init(int *argc, char ***argv)
{
  g_test_init(argc, argv, NULL);
  g_test_set_nonfatal_assertions();
}

/* Adds a test under `path` for each row of an array. A row starts with its name. */
#define ADD_ROWS(path, rows, func) add_rows(path, rows, G_N_ELEMENTS(rows), sizeof(rows)[0], func)

static inline void add_rows(const char *path, const void *rows, size_t n_rows, size_t row_size,
                            GTestDataFunc func)
{
  for (size_t i = 0; i < n_rows; i++) {
    const void *row = (const char *) rows + i * row_size;
    g_autofree char *name = g_strconcat(path, "/", *(const char *const *) row, NULL);

    g_test_add_data_func(name, row, func);
  }
}

#define assert_refusal(error, code, words)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_error(error, OXO_ERROR, code);                                                        \
    if ((error) != NULL)                                                                           \
      g_assert_cmpstr((error)->message, ==, words);                                                \
  }                                                                                                \
  G_STMT_END

/* GLib's own assertion with an epsilon does not print the values. */
#define assert_near(value, wanted, epsilon)                                                        \
  G_STMT_START                                                                                     \
  {                                                                                                \
    double found = (value);                                                                        \
                                                                                                   \
    g_assert_cmpfloat(found, >, (wanted) - (epsilon));                                             \
    g_assert_cmpfloat(found, <, (wanted) + (epsilon));                                             \
  }                                                                                                \
  G_STMT_END

/* The moves of an OxoGame, as text. */
#define assert_moves(game, wanted)                                                                 \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const OxoGame *position = (game);                                                              \
    g_autofree char *played = oxo_moves_format(oxo_game_rules(position), oxo_game_moves(position), \
                                               oxo_game_n_moves(position));                        \
                                                                                                   \
    g_assert_cmpstr(played, ==, wanted);                                                           \
  }                                                                                                \
  G_STMT_END

/* If the text is refused, these fail the test and return something that is safe to use. */

static inline OxoRules rules_of(const char *text)
{
  g_autoptr(GError) error = NULL;
  OxoRules rules;

  if (oxo_rules_parse(text, &rules, &error))
    return rules;
  g_test_fail_printf("the rules '%s' are refused: %s", text, error->message);
  return (OxoRules){.size = sizeof rules, .columns = 3, .rows = 3, .k = 3};
}

static inline OxoGame *game_after(const char *rules_text, const char *moves)
{
  const OxoRules rules = rules_of(rules_text);
  OxoGame *game = oxo_game_new(&rules);
  g_autoptr(GError) error = NULL;

  if (!oxo_moves_play(game, moves, &error))
    g_test_fail_printf("the moves '%s' are refused: %s", moves, error->message);
  return game;
}

/* A match's options, from a dictionary in GVariant's text form. */
static inline OxoOptions *options_of(const char *text)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) given = g_variant_parse(G_VARIANT_TYPE_VARDICT, text, NULL, NULL, &error);
  OxoOptions *options = NULL;

  if (given != NULL)
    options = oxo_options_parse(given, OXO_FOR_MATCH, &error);
  if (options != NULL)
    return options;
  g_test_fail_printf("the options %s are refused: %s", text, error->message);
  return oxo_options_parse(NULL, OXO_FOR_MATCH, NULL);
}
