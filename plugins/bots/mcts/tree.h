/* Monte Carlo tree search, with proved results backed up the tree. */
#pragma once

#include <oxo/strategy.h>

/* All is from the side of whoever made `move`. */
typedef struct {
  uint32_t first_child; /* 0 until it is expanded */
  uint32_t visits;
  uint32_t half_points;
  uint16_t n_children;
  OxoMove move;
  uint8_t proof; /* an OxoProof */
  uint8_t plies; /* to the proved end, this move included; it stops at 255 */
  bool complete; /* no move that could matter was left out of its children */
} Node;

typedef struct {
  Node *nodes;
  uint32_t n_nodes, room;
  const OxoTurn *turn;
  OxoGame *game;
  uint32_t *path;
} Tree;

Tree *tree_new(const OxoRules *rules, uint32_t room);
void tree_free(Tree *tree);

/* Starts anew, with the root expanded. */
void tree_plant(Tree *tree, const OxoTurn *turn);

/* Goes down to a leaf, plays out one game from there, and backs up its result. */
void tree_grow(Tree *tree);

/* The quickest win; else the most visited move that is not lost; else the slowest loss. */
const Node *tree_best(const Tree *tree);

/* Plays to the end, and back again. Returns the winner. */
OxoMark play_out(const OxoTurn *turn, OxoGame *game);

/* Whether a stone is within `reach` of this cell. */
bool is_near_a_stone(const OxoRules *rules, const uint8_t *cells, OxoMove move, int reach);
