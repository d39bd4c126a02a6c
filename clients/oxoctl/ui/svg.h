/* A game as an SVG picture, with a numbered stone for each move. */
#pragma once

#include "oxoctl/view.h"

void svg_print_game(const View *view, FILE *out);
