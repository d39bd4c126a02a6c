/* SGF's syntax, without its meaning.
 *
 * A game is a tree in ( ), of nodes that each start with a semicolon. A node has properties, each
 * of them a name and one or more values in [ ]. Only the main line is kept, which takes the first
 * branch each time, and it is kept as a flat list of properties. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define OXO_SGF_MAX_NAME 7

/* One value of a property. A property with several comes once for each. */
typedef struct {
  char name[OXO_SGF_MAX_NAME + 1]; /* in capitals, and cut to fit */
  unsigned line;
  char *value; /* without its escapes */
} OxoSgfProperty;

typedef struct {
  GArray *main_line; /* OxoSgfProperty */
  char *values;      /* what they point into */
  bool branched;     /* it had other lines too */
  bool mended;       /* a backslash was taken as part of a character, and not as an escape */
} OxoSgfTree;

bool oxo_sgf_starts_tree(const char *text);

/* The length of the tree at the start of a text; or else of all that comes before the next. */
size_t oxo_sgf_measure(const char *text);

/* Reads a text that starts a tree. `*line` goes along with it, and so ends at any fault. Clear the
 * tree afterwards, whatever the result. */
bool oxo_sgf_tree_read(OxoSgfTree *tree, const char *text, unsigned *line, GError **error);
void oxo_sgf_tree_clear(OxoSgfTree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoSgfTree, oxo_sgf_tree_clear)
