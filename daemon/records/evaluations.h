/* A game's evaluations, packed. They are kept in this form everywhere, and read one at a time.
 *
 * There is an entry for each move, up to the last that has an evaluation. An entry is a byte of
 * flags, which is 0 for a move with none, and then varints for what the flags say that it has:
 *
 *   score    its digits, signed, times 16, plus how many of them are decimals
 *   mate     signed
 *   depth
 *   nodes
 *   line     its length, and each cell
 *   comment  its length, which is followed by that many bytes of UTF-8
 *
 * A signed number is doubled, and if negative has its bits inverted. Stores hold these bytes, so
 * their meaning cannot change. */
#pragma once

#include "records/evaluation.h"

/* A game's later moves keep no line or comment past the first size, and nothing past the second. */
#define OXO_EVALUATIONS_TEXT_LIMIT (48 << 10)
#define OXO_EVALUATIONS_LIMIT (64 << 10)

/* Those of a game that is being played or read. Zero it to start. */
typedef struct {
  GByteArray *bytes;
  unsigned n_entries;
  unsigned size; /* of those entries. The bytes may go on, after a rewind */
} OxoEvaluations;

void oxo_evaluations_clear(OxoEvaluations *evaluations);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OxoEvaluations, oxo_evaluations_clear)

static inline const uint8_t *oxo_evaluations_data(const OxoEvaluations *evaluations)
{
  return evaluations->size > 0 ? evaluations->bytes->data : NULL;
}

/* Adds a tidy one for the move at `index`, which must come after the others. False if there is no
 * room for it. */
bool oxo_evaluations_add(OxoEvaluations *evaluations, unsigned index,
                         const OxoEvaluation *evaluation);

/* Copies a record's into a list that is empty. */
void oxo_evaluations_load(OxoEvaluations *evaluations, const OxoRecord *record);

/* Keeps only those of the first `n_moves`. The rest can be had back by another rewind, until
 * something is added or they are forgotten. */
void oxo_evaluations_rewind(OxoEvaluations *evaluations, unsigned n_moves);
void oxo_evaluations_forget_rewound(OxoEvaluations *evaluations);

/* Goes on to the next move that has an evaluation. Start with OXO_EVALUATION_INIT. The data may be
 * anything: false at its end or where it is malformed. */
bool oxo_evaluations_next(const uint8_t *data, size_t size, OxoEvaluation *evaluation);

/* The same for a record's. It is the next_evaluation() that listeners get. */
bool oxo_record_next_evaluation(const OxoRecord *record, OxoEvaluation *evaluation);

/* A floating aa{sv}, with an item for each of the record's moves. */
GVariant *oxo_evaluations_variant(const OxoRecord *record);
