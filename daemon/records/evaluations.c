#include "records/evaluations.h"

#include "records/varint.h"

enum {
  HAS_SCORE = 1 << 0,
  HAS_MATE = 1 << 1,
  HAS_DEPTH = 1 << 2,
  HAS_NODES = 1 << 3,
  HAS_LINE = 1 << 4,
  HAS_COMMENT = 1 << 5,
  KNOWN_FLAGS = (1 << 6) - 1,
};

#define DECIMALS_RANGE (OXO_MAX_DECIMALS + 1)
#define MAX_ENTRY (1 + (6 + OXO_MAX_PV) * OXO_MAX_VARINT + OXO_COMMENT_SIZE)

static uint64_t from_signed(int64_t value)
{
  return value < 0 ? ~((uint64_t) value << 1) : (uint64_t) value << 1;
}

static int64_t to_signed(uint64_t value)
{
  return (int64_t) (value % 2 != 0 ? ~(value >> 1) : value >> 1);
}

void oxo_evaluations_clear(OxoEvaluations *evaluations)
{
  g_clear_pointer(&evaluations->bytes, g_byte_array_unref);
  *evaluations = (OxoEvaluations){0};
}

static uint8_t flags_of(const OxoEvaluation *evaluation)
{
  return (evaluation->has_score ? HAS_SCORE : 0) | (evaluation->mate != 0 ? HAS_MATE : 0) |
         (evaluation->depth != 0 ? HAS_DEPTH : 0) | (evaluation->nodes != 0 ? HAS_NODES : 0) |
         (evaluation->n_pv != 0 ? HAS_LINE : 0) |
         (evaluation->comment[0] != '\0' ? HAS_COMMENT : 0);
}

/* Returns the end of what it wrote. */
static uint8_t *put_entry(uint8_t *p, uint8_t flags, const OxoEvaluation *evaluation)
{
  *p++ = flags;
  if ((flags & HAS_SCORE) != 0) {
    OxoDecimal score = oxo_decimal_from_score(evaluation->score);

    p = oxo_varint_put(p, from_signed(score.digits) * DECIMALS_RANGE + score.decimals);
  }
  if ((flags & HAS_MATE) != 0)
    p = oxo_varint_put(p, from_signed(evaluation->mate));
  if ((flags & HAS_DEPTH) != 0)
    p = oxo_varint_put(p, evaluation->depth);
  if ((flags & HAS_NODES) != 0)
    p = oxo_varint_put(p, evaluation->nodes);
  if ((flags & HAS_LINE) != 0) {
    p = oxo_varint_put(p, evaluation->n_pv);
    for (unsigned i = 0; i < evaluation->n_pv; i++)
      p = oxo_varint_put(p, evaluation->pv[i]);
  }
  if ((flags & HAS_COMMENT) != 0) {
    size_t length = strlen(evaluation->comment);

    p = oxo_varint_put(p, length);
    p = mempcpy(p, evaluation->comment, length);
  }
  return p;
}

bool oxo_evaluations_add(OxoEvaluations *evaluations, unsigned index,
                         const OxoEvaluation *evaluation)
{
  unsigned n_skipped = index - evaluations->n_entries;
  unsigned start = evaluations->size + n_skipped;
  uint8_t flags = flags_of(evaluation), entry[MAX_ENTRY];
  unsigned size;

  g_assert(index >= evaluations->n_entries && evaluation->n_pv <= OXO_MAX_PV);
  if (start >= OXO_EVALUATIONS_TEXT_LIMIT)
    flags &= (uint8_t) ~(HAS_LINE | HAS_COMMENT);
  size = (unsigned) (put_entry(entry, flags, evaluation) - entry);
  if (flags == 0 || start + size > OXO_EVALUATIONS_LIMIT)
    return false;

  if (evaluations->bytes == NULL)
    evaluations->bytes = g_byte_array_new();
  g_byte_array_set_size(evaluations->bytes, start + size);
  memset(evaluations->bytes->data + evaluations->size, 0, n_skipped);
  memcpy(evaluations->bytes->data + start, entry, size);
  evaluations->n_entries = index + 1;
  evaluations->size = start + size;
  return true;
}

void oxo_evaluations_load(OxoEvaluations *evaluations, const OxoRecord *record)
{
  g_assert(evaluations->bytes == NULL);
  if (record->evaluations_size == 0)
    return;
  evaluations->bytes = g_byte_array_new();
  g_byte_array_append(evaluations->bytes, record->evaluations, record->evaluations_size);
  oxo_evaluations_rewind(evaluations, record->n_moves);
}

void oxo_evaluations_rewind(OxoEvaluations *evaluations, unsigned n_moves)
{
  const GByteArray *bytes = evaluations->bytes;
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;

  if (bytes == NULL)
    return;
  evaluations->n_entries = 0;
  evaluations->size = 0;
  while (oxo_evaluations_next(bytes->data, bytes->len, &evaluation) && evaluation.index < n_moves) {
    evaluations->n_entries = evaluation.index + 1;
    evaluations->size = evaluation.cursor;
  }
}

void oxo_evaluations_forget_rewound(OxoEvaluations *evaluations)
{
  if (evaluations->bytes != NULL)
    g_byte_array_set_size(evaluations->bytes, evaluations->size);
}

/* What an entry does not have is 0. */
static bool get_if(OxoBytes *rest, unsigned flag, uint64_t max, uint64_t *value)
{
  *value = 0;
  return flag == 0 || oxo_varint_get(rest, max, value);
}

static bool get_figures(OxoBytes *rest, uint8_t flags, OxoEvaluation *evaluation)
{
  uint64_t score, mate, depth;

  if (!get_if(rest, flags & HAS_SCORE, G_MAXUINT64, &score))
    return false;
  if (!get_if(rest, flags & HAS_MATE, from_signed(OXO_MAX_MOVES), &mate))
    return false;
  if (!get_if(rest, flags & HAS_DEPTH, OXO_MAX_MOVES, &depth))
    return false;

  evaluation->has_score = (flags & HAS_SCORE) != 0;
  evaluation->score =
      oxo_decimal_to_score((OxoDecimal){.digits = to_signed(score / DECIMALS_RANGE),
                                        .decimals = (unsigned) (score % DECIMALS_RANGE)});
  evaluation->mate = (int32_t) to_signed(mate);
  evaluation->depth = (uint32_t) depth;
  return get_if(rest, flags & HAS_NODES, G_MAXINT64, &evaluation->nodes);
}

static bool get_line(OxoBytes *rest, uint8_t flags, OxoEvaluation *evaluation)
{
  uint64_t length, cell;

  if (!get_if(rest, flags & HAS_LINE, OXO_MAX_PV, &length))
    return false;
  for (unsigned i = 0; i < length; i++) {
    if (!oxo_varint_get(rest, OXO_NO_MOVE - 1, &cell))
      return false;
    evaluation->pv[i] = (OxoMove) cell;
  }
  evaluation->n_pv = (uint32_t) length;
  return true;
}

static bool get_comment(OxoBytes *rest, uint8_t flags, OxoEvaluation *evaluation)
{
  const char *text;
  uint64_t length;

  if (!get_if(rest, flags & HAS_COMMENT, OXO_COMMENT_SIZE - 1, &length))
    return false;
  text = (const char *) oxo_bytes_get(rest, length);
  if (text == NULL || !g_utf8_validate_len(text, length, NULL))
    return false;
  memcpy(evaluation->comment, text, length);
  evaluation->comment[length] = '\0';
  return true;
}

bool oxo_evaluations_next(const uint8_t *data, size_t size, OxoEvaluation *evaluation)
{
  unsigned index = evaluation->cursor == 0 ? 0 : evaluation->index + 1;
  size_t at = evaluation->cursor;
  OxoBytes rest;
  uint8_t flags;

  for (; at < size && data[at] == 0; at++)
    index++;
  if (at >= size)
    return false;

  flags = data[at];
  rest = (OxoBytes){.next = data + at + 1, .end = data + size};
  if (flags > KNOWN_FLAGS || !get_figures(&rest, flags, evaluation))
    return false;
  if (!get_line(&rest, flags, evaluation) || !get_comment(&rest, flags, evaluation))
    return false;
  evaluation->index = index;
  evaluation->cursor = (uint32_t) (rest.next - data);
  return true;
}

bool oxo_record_next_evaluation(const OxoRecord *record, OxoEvaluation *evaluation)
{
  if (!oxo_evaluations_next(record->evaluations, record->evaluations_size, evaluation))
    return false;
  return evaluation->index < record->n_moves;
}

GVariant *oxo_evaluations_variant(const OxoRecord *record)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  bool has_more = oxo_record_next_evaluation(record, &evaluation);

  for (unsigned i = 0; i < record->n_moves; i++) {
    g_variant_builder_open(&all, G_VARIANT_TYPE_VARDICT);
    if (has_more && evaluation.index == i) {
      oxo_evaluation_describe(&evaluation, record->rules, &all);
      has_more = oxo_record_next_evaluation(record, &evaluation);
    }
    g_variant_builder_close(&all);
  }
  return g_variant_builder_end(&all);
}
