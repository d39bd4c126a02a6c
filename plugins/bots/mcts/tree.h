/* Monte Carlo tree search, with proved results backed up the tree; tree.c has the model. */
#pragma once

#include <oxo/strategy.h>

/* A move, and the position after it. All is from the view of the side that made the move. */
typedef struct {
  uint32_t first_child; /* an index into Tree.nodes; 0 until it is expanded */
  uint32_t visits;
  uint32_t half_points; /* 2 for each visit that it won, and 1 for each draw */
  uint16_t n_children;
  OxoMove move;
  uint8_t mover; /* an OxoMark */
  uint8_t proof; /* an OxoProof */
  uint8_t plies; /* to a proved win or loss, this move included; it stops at 255 */
  bool complete; /* no move that could matter was left out of its children */
} Node;

typedef struct {
  Node *nodes; /* the first is the root */
  uint32_t n_nodes, room;
  const OxoTurn *turn;
  OxoGame *game;            /* at the root's position, between calls */
  OxoMark mover;            /* of the children that are being added */
  uint32_t *path;           /* by depth: the nodes of the visit in hand */
  OxoMove line[OXO_MAX_PV]; /* from tree_trace() */
} Tree;

/* With room for the root, its children, and `room` more nodes. Returns NULL if memory is short. */
Tree *tree_new(const OxoSetup *setup, uint32_t room);
void tree_free(Tree *tree);

/* Starts anew, with the root expanded. The tree borrows `turn` until it is next planted. */
void tree_plant(Tree *tree, const OxoTurn *turn);

/* Goes down to a leaf, plays out one game from there, and backs up its result. */
void tree_grow(Tree *tree);

/* The root's child to play: the quickest win; else a proved draw, if nothing can be better; else
 * the move with most visits and points that is not lost; else the slowest loss. */
const Node *tree_best(const Tree *tree);

/* Sets `line` to the best move, the best answer to that and so on, as far as they have been
 * visited. Returns how many those are. */
uint32_t tree_trace(Tree *tree);
