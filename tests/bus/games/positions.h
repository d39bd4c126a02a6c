/* Games of tic-tac-toe that several files play. */
#pragma once

/* X takes the diagonal from the top left. */
#define X_ABOUT_TO_WIN "a1 b1 b2 c1"
#define X_WINS X_ABOUT_TO_WIN " c3"
