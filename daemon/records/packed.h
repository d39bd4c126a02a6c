/* A match's game in a few bytes, as a runner sends it and as the store keeps it.
 *
 *   4 bytes   the players X and O, by their places in the match; the reason; the winner and flags
 *   varints   the number of moves; how many of them are the opening; the start; the duration
 *   moves     a byte each, or two (little-endian) with the flag for wide moves
 *   varints   each move's milliseconds, only with the flag for times
 *   detail    a varint length, then UTF-8 text with its NUL, only with the flag for a detail
 *   extension a varint length, then entries, only with the flag for an extension
 *
 * An entry is a varint for its kind, a varint length, and that many bytes. A reader skips kinds
 * that it does not know. Kind 1 says who made each move, where the sides did not simply alternate:
 * a bit for each, lowest first, which is set for O. Kind 2 is its evaluations, as in evaluations.h.
 * Kind 3 is one byte, the OxoCourse of a game under an opening rule.
 *
 * A game does not give its own length, so a run of them can only be read from the start. Stores
 * hold these bytes, so their meaning cannot change. */
#pragma once

#include "records/adjudication.h"
#include "records/swap.h"
#include "records/varint.h"

typedef struct {
  uint8_t x, o;
  OxoOutcome outcome;
  uint32_t opening;
  OxoCourse course;
  int64_t started, ended; /* Unix microseconds */
  const OxoMove *moves;
  const uint32_t *times; /* or NULL */
  const uint8_t *marks;  /* as in OxoRecord */
  uint32_t n_moves;
  const char *detail; /* or NULL */
  const uint8_t *evaluations;
  uint32_t evaluations_size;
} OxoPacked;

void oxo_packed_append(GByteArray *bytes, const OxoRules *rules, const OxoPacked *game);

/* It has room for the longest game, so that reading one allocates nothing. */
typedef struct {
  OxoBytes rest;
  OxoMove moves[OXO_MAX_MOVES];
  uint32_t times[OXO_MAX_MOVES];
  uint8_t marks[OXO_MAX_MOVES];
} OxoUnpacker;

static inline void oxo_unpacker_init(OxoUnpacker *unpacker, const uint8_t *data, size_t size)
{
  unpacker->rest = (OxoBytes){.next = data, .end = data + size};
}

/* Reads the next game, which borrows from the unpacker and the data. The data may be anything:
 * false at its end or if it is malformed. Whether the moves are legal is not checked. */
bool oxo_unpacker_next(OxoUnpacker *unpacker, OxoPacked *game);

/* Replays it on `game`, and says whether the moves are legal and lead to that outcome.
 * `adjudication` is its match's, or NULL for none. */
bool oxo_packed_verify(const OxoPacked *packed, const OxoAdjudication *adjudication, OxoGame *game);
