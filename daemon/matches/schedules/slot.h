/* What a schedule says of one game.
 *
 * A pairing is two players who meet. They play their games in pairs, one from each side of an
 * opening. Openings come in turn, and which one a pair has is called its round. */
#pragma once

#include <stdint.h>

#define OXO_MAX_PLAYERS 256

typedef struct {
  uint8_t x, o;   /* places in the match; under an opening rule, X is the one who opens */
  uint64_t round; /* from 0; games of one round have one opening */
} OxoSlot;

/* How a game stands to the other of its pair. */
typedef enum {
  OXO_PART_IN_PAIR, /* one follows the other */
  OXO_PART_SINGLE,  /* the other comes much later, if at all */
  OXO_PART_SEQUEL,  /* the other was a single game */
} OxoPart;

static inline OxoSlot oxo_slot_swap_sides(OxoSlot slot)
{
  return (OxoSlot){.x = slot.o, .o = slot.x, .round = slot.round};
}
