/* Games as data to train a bot on. There is a sample for each move that was chosen, and not given
 * as an opening. A game that is not over, or that a forfeit ended, has none: its result says
 * nothing of its moves. docs/improving.md has the formats. */
#pragma once

#include <glib.h>
#include <oxo/listener.h>

/* Each line of CSV has all the moves before it, so a game's text grows as its length squared. */
#define OXO_MAX_SAMPLED_MOVES 2000

typedef enum {
  OXO_SAMPLES_CSV, /* without a line of headings */
  OXO_SAMPLES_BIN,
  OXO_SAMPLES_BINPACK,
} OxoSampleFormat;

bool oxo_sample_format_parse(const char *name, OxoSampleFormat *format, GError **error);

/* An UNSUPPORTED error says what the format cannot hold. */
bool oxo_samples_append(GString *out, const OxoRecord *record, OxoSampleFormat format,
                        GError **error);
