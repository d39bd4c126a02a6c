/* What the tests of the clients share. */
#pragma once

#include "rig.h"

/* The rogue bot with these options, as one word of a shell command. */
#define ROGUE(options) "\"$BUILD/tests/rogue.so," options "\""

#define assert_absent(actual, words) check_absent(G_STRLOC, actual, words)

static inline void check_absent(const char *where, const char *actual, const char *words)
{
  rig_note_place(where);
  if (strstr(actual, words) != NULL)
    rig_fail("wanted no '%s' in\n%.4000s", words, actual);
}
