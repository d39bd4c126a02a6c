#include "records/samples.h"

#include "base/error.h"
#include "base/text.h"
#include "records/evaluations.h"
#include "rules/notation.h"

#include <math.h>

/* What the binary formats can hold, and their numbers for the rules. */
#define MIN_SIDE 5
#define MAX_SIDE 22
#define COORDINATE_BITS 5
#define IS_WHITE (1u << 10) /* in bin's move, as c-gomoku-cli writes it; readers mask it */
enum {
  NO_RULE = -1,
  RULE_FREE = 0,
  RULE_EXACT = 1,
  RULE_RENJU = 4,
};

/* A result, for the side that moved. */
enum {
  LOSS,
  DRAW,
  WIN
};

/* In binpack a mate is this less its plies, and any other score stays well below. */
#define MATE_SCORE 30000
#define MAX_MATE_PLIES 500
#define MAX_PLAIN_SCORE 20000

/* The flags of a move in binpack, which can list several candidates for one turn. */
enum {
  IS_FIRST_CANDIDATE = 1 << 0,
  IS_LAST_CANDIDATE = 1 << 1,
  HAS_NO_SCORE = 1 << 2,
};

static const char *const names[] = {
    [OXO_SAMPLES_CSV] = "csv", [OXO_SAMPLES_BIN] = "bin", [OXO_SAMPLES_BINPACK] = "binpack"};

bool oxo_sample_format_parse(const char *name, OxoSampleFormat *format, GError **error)
{
  for (*format = 0; *format < G_N_ELEMENTS(names); ++*format)
    if (g_ascii_strcasecmp(name, names[*format]) == 0)
      return true;
  return OXO_THROW(error, INVALID_ARGS, "'%s' is no format of samples: give csv, bin or binpack",
                   OXO_EXCERPT(name));
}

static OxoMark mover_of(const OxoRecord *record, unsigned ply)
{
  if (record->marks != NULL)
    return record->marks[ply];
  return ply % 2 == 0 ? OXO_MARK_X : OXO_MARK_O;
}

static unsigned result_for_mover(const OxoRecord *record, unsigned ply)
{
  if (record->status == OXO_STATUS_DRAW)
    return DRAW;
  return record->winner == mover_of(record, ply) ? WIN : LOSS;
}

/* The evaluations of one record, read as its moves go by. */
typedef struct {
  const OxoRecord *record;
  OxoEvaluation next;
  bool has_next;
} Thoughts;

static Thoughts thoughts_of(const OxoRecord *record)
{
  Thoughts thoughts = {.record = record, .next = OXO_EVALUATION_INIT};

  thoughts.has_next = oxo_record_next_evaluation(record, &thoughts.next);
  return thoughts;
}

/* An empty one if the move has none. `ply` must not fall from one call to the next. */
static const OxoEvaluation *thought_at(Thoughts *thoughts, unsigned ply)
{
  static const OxoEvaluation none = OXO_EVALUATION_INIT;

  while (thoughts->has_next && thoughts->next.index < ply)
    thoughts->has_next = oxo_record_next_evaluation(thoughts->record, &thoughts->next);
  return thoughts->has_next && thoughts->next.index == ply ? &thoughts->next : &none;
}

/* Only the rules need escaping: they have commas, and a game plugin's options may be any text. */
static bool append_csv(GString *out, const OxoRecord *record, GError **error)
{
  g_autoptr(GString) position = g_string_new(NULL);
  g_autoptr(GString) rules = g_string_new(record->rules_name);
  Thoughts thoughts = thoughts_of(record);

  g_string_replace(rules, "\"", "\"\"", 0);
  if (record->n_moves > OXO_MAX_SAMPLED_MOVES)
    return OXO_THROW(error, UNSUPPORTED,
                     "Game %" G_GUINT64_FORMAT " has %u moves, and samples are made of at most %d",
                     record->id, record->n_moves, OXO_MAX_SAMPLED_MOVES);
  for (unsigned ply = 0; ply < record->n_moves; ply++) {
    const OxoEvaluation *thought = thought_at(&thoughts, ply);
    char cell[OXO_CELL_NAME_SIZE], score[G_ASCII_DTOSTR_BUF_SIZE];

    oxo_cell_name(record->rules, record->moves[ply], cell);
    if (ply >= record->opening) {
      g_string_append_printf(out, "%" G_GUINT64_FORMAT ",\"%s\",%u,%s,%s,%s,%s,", record->id,
                             rules->str, ply, position->str, oxo_mark_name(mover_of(record, ply)),
                             cell,
                             thought->has_score ? oxo_score_format(thought->score, score) : "");
      if (thought->mate != 0)
        g_string_append_printf(out, "%d", thought->mate);
      g_string_append_printf(out, ",%u\n", result_for_mover(record, ply));
    }
    if (ply > 0)
      g_string_append_c(position, ' ');
    g_string_append(position, cell);
  }
  return true;
}

static int rule_number(const OxoRules *rules)
{
  if (rules->k != 5 || rules->columns != rules->rows || rules->columns < MIN_SIDE ||
      rules->columns > MAX_SIDE)
    return NO_RULE;
  switch (rules->flags) {
  case 0:
    return RULE_FREE;
  case OXO_RULE_EXACT:
    return RULE_EXACT;
  case OXO_RULE_RENJU:
    return RULE_RENJU;
  default:
    return NO_RULE;
  }
}

static void append_16(GString *out, unsigned value)
{
  g_string_append_c(out, (char) (value & 0xff));
  g_string_append_c(out, (char) ((value >> 8) & 0xff));
}

static void append_32(GString *out, uint32_t value)
{
  append_16(out, value);
  append_16(out, value >> 16);
}

static unsigned packed_cell(const OxoRecord *record, unsigned ply)
{
  unsigned move = record->moves[ply], columns = record->rules->columns;

  return move % columns << COORDINATE_BITS | move / columns;
}

static void append_first_cells(GString *out, const OxoRecord *record, unsigned n_moves)
{
  for (unsigned ply = 0; ply < n_moves; ply++)
    append_16(out, packed_cell(record, ply));
}

static void append_bin(GString *out, const OxoRecord *record, unsigned rule)
{
  for (unsigned ply = record->opening; ply < record->n_moves; ply++) {
    unsigned move = packed_cell(record, ply) | (mover_of(record, ply) == OXO_MARK_O ? IS_WHITE : 0);

    append_16(out, result_for_mover(record, ply) | ply << 2 | record->rules->columns << 11);
    append_16(out, rule | move << 3);
    append_first_cells(out, record, ply);
  }
}

static int packed_score(const OxoEvaluation *thought)
{
  if (thought->mate > 0)
    return MATE_SCORE - MIN(thought->mate, MAX_MATE_PLIES);
  if (thought->mate < 0)
    return -MATE_SCORE - MAX(thought->mate, -MAX_MATE_PLIES);
  return thought->has_score ? (int) round(CLAMP(thought->score, -MAX_PLAIN_SCORE, MAX_PLAIN_SCORE))
                            : 0;
}

/* The result is for the side that made the first move after the opening. */
static void append_binpack(GString *out, const OxoRecord *record, unsigned rule)
{
  Thoughts thoughts = thoughts_of(record);

  append_32(out, record->rules->columns | rule << 5 |
                     result_for_mover(record, record->opening) << 8 | record->n_moves << 12 |
                     record->opening << 22);
  append_32(out, (record->n_moves - record->opening) << 14);
  append_first_cells(out, record, record->opening);
  for (unsigned ply = record->opening; ply < record->n_moves; ply++) {
    const OxoEvaluation *thought = thought_at(&thoughts, ply);
    unsigned flags = IS_FIRST_CANDIDATE | IS_LAST_CANDIDATE;

    if (!thought->has_score && thought->mate == 0)
      flags |= HAS_NO_SCORE;
    append_16(out, flags | packed_cell(record, ply) << 6);
    append_16(out, (unsigned) packed_score(thought));
  }
}

static bool has_samples(const OxoRecord *record)
{
  bool has_result = record->status == OXO_STATUS_WON || record->status == OXO_STATUS_DRAW;

  return has_result && !oxo_reason_is_forfeit(record->reason) && record->opening < record->n_moves;
}

bool oxo_samples_append(GString *out, const OxoRecord *record, OxoSampleFormat format,
                        GError **error)
{
  int rule = rule_number(record->rules);

  if (format != OXO_SAMPLES_CSV && rule == NO_RULE)
    return OXO_THROW(error, UNSUPPORTED,
                     "%s holds free, exact or renju five in a row, on a square of up to %d, and "
                     "not %s: use CSV",
                     names[format], MAX_SIDE, record->rules_name);
  if (!has_samples(record))
    return true;
  if (format == OXO_SAMPLES_CSV)
    return append_csv(out, record, error);
  if (format == OXO_SAMPLES_BIN)
    append_bin(out, record, (unsigned) rule);
  else
    append_binpack(out, record, (unsigned) rule);
  return true;
}
