/* SGF's syntax, without its meaning.
 *
 * A game is a tree in ( ), of nodes that each start with a semicolon. A node has properties, each
 * of them a name and one or more values in [ ]. Only the main line is kept, which takes the first
 * branch each time, and it is kept as a flat list of properties. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* One value of a property. A property with several comes once for each. */
typedef struct {
  char name[3]; /* in capitals; empty if it has more than two letters */
  char *value;  /* without its escapes */
  unsigned line;
} OxoSgfProperty;

typedef struct {
  const char *next;
  unsigned line; /* of `next`; after a failure, of the fault */

  /* The last tree that was read. */
  GArray *main_line; /* OxoSgfProperty */
  bool branched;     /* it had other lines too */
} OxoSgfParser;

/* It borrows the text. */
OxoSgfParser oxo_sgf_parser_for(const char *text);
void oxo_sgf_parser_clear(OxoSgfParser *parser);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoSgfParser, oxo_sgf_parser_clear)

/* Skips to the start of the next tree, past any other text. False if there is none. */
bool oxo_sgf_parser_find_tree(OxoSgfParser *parser);

/* Reads the tree that has just been found. */
bool oxo_sgf_parser_read_tree(OxoSgfParser *parser, GError **error);
