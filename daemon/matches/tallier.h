/* Counts a match's games as the ledger commits them, and runs its SPRT. */
#pragma once

#include "matches/schedules/schedule.h"
#include "records/packed.h"

/* What the tallies need of one game. Its arrays are by side. */
typedef struct {
  uint64_t hash;
  uint64_t time[2];
  uint32_t depth[2];
  uint16_t moves[2], searches[2];
  uint32_t size; /* of its packed form */
  uint8_t x, o, winner, reason;
  uint8_t opener; /* the place of whoever began it */
} OxoDigest;

/* The game must have been verified. */
OxoDigest oxo_digest_of(const OxoPacked *game, size_t size);

typedef struct OxoTallier OxoTallier;

/* It borrows all of these, and goes on from the match's stored games. */
OxoTallier *oxo_tallier_new(OxoStore *store, const OxoMatchRow *match, const OxoOptions *options,
                            OxoSchedule *schedule, GError **error);
void oxo_tallier_free(OxoTallier *tallier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoTallier, oxo_tallier_free)

/* Counts the games that follow the stored ones, as far as they are whole pairs and the SPRT has no
 * verdict. Returns how many that was. `*gain` is what they add to the stored tally, until the next
 * call. Only its sketch is of the whole match. */
unsigned oxo_tallier_count(OxoTallier *tallier, const OxoDigest *games, unsigned n_games,
                           const OxoTally **gain);

/* Whether the SPRT has its verdict. */
bool oxo_tallier_has_verdict(const OxoTallier *tallier);
