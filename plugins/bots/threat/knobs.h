/* The numbers that steer the search, each with the range in which it makes sense to tune it. In
 * threat-tunable.so they are options too, for `oxoctl tune`. search.c has the words. */
#pragma once

/* clang-format off */
#define EACH_KNOB(KNOB)                                                                            \
  /* Margins of evaluation: for a node to be taken as good enough, and as hopeless. */             \
  KNOB(ample_per_depth,       22,    0,   60)                                                      \
  KNOB(improving_bonus,       11,    0,  120)                                                      \
  KNOB(hopeless_base,        126,    0,  400)                                                      \
  KNOB(hopeless_per_depth,    53,    0,  120)                                                      \
  /* How far outside the window the board's evaluation must be, to do without the network. */      \
  KNOB(lazy_margin,          399,   50,  900)                                                      \
  /* How far below the window a leaf may be, and still be searched for a win by fours. */          \
  KNOB(fours_margin,         462,    0, 1200)                                                      \
  /* Ordering scores. A move's doubt is how far its own falls short of the best one's. */          \
  KNOB(killer_bonus,         201,    0,  600)                                                      \
  KNOB(max_doubt_base,       400,   50,  900)                                                      \
  KNOB(max_doubt_per_depth,   34,    0,  100)                                                      \
  KNOB(root_doubt_per_place,  18,    0,   60)                                                      \
  /* Reductions, in hundredths of a unit of depth. */                                              \
  KNOB(per_lateness,          50,    0,  100)                                                      \
  KNOB(per_100_doubt,        129,    0,  300)                                                      \
  KNOB(per_100_defence_doubt, 56,    0,  250)                                                      \
  KNOB(for_a_delaying_four,  388,    0, 1200)                                                      \
  KNOB(if_not_improving,     138,    0,  600)                                                      \
  KNOB(less_if_principal,    314,    0, 1000)                                                      \
  KNOB(less_for_killer,       88,    0,  800)                                                      \
  /* How many moves are tried, in hundredths: at least, and for each ply of depth. */              \
  KNOB(least_tried,          247,  100,  800)                                                      \
  KNOB(tried_if_improving,   233,   50,  600)                                                      \
  KNOB(tried_otherwise,      205,   50,  500)                                                      \
  /* To each side of the last score, as a deep search starts. */                                   \
  KNOB(first_window,          34,   10,  150)
/* clang-format on */

#define KNOB_MEMBER(name, value, least, most) int name;
#define KNOB_DEFAULT(name, value, least, most) .name = (value),

typedef struct {
  EACH_KNOB(KNOB_MEMBER)
} Knobs;

static const Knobs default_knobs = {EACH_KNOB(KNOB_DEFAULT)};
