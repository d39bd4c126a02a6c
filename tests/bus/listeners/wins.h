/* The quickest way to give the listeners a result. */
#pragma once

#include "rig.h"

/* Plays a game of one cell, which X wins, and returns its path. */
#define win(x, o) win_with(x, o, "")
#define win_with(x, o, options) play_only_cell(new_game(x, o, "1x1", options))

static inline const char *play_only_cell(const char *game)
{
  play(game, "a1");
  return game;
}
