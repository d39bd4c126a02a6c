/* What a bot thought of a move, in short. */
#pragma once

#include <glib.h>

/* An evaluation's mate, as in "+M3"; or else its score, as in "-110"; or else "". */
char *score_text(GVariant *evaluation);
