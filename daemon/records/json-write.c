#include "records/json.h"

#include "base/text.h"
#include "records/evaluations.h"
#include "records/swap.h"
#include "rules/notation.h"

static void add_string(GString *out, const char *text)
{
  g_string_append_c(out, '"');
  for (const char *p = text; *p != '\0'; p++) {
    if (*p == '\n' || *p == '\t')
      g_string_append(out, *p == '\n' ? "\\n" : "\\t");
    else if ((uint8_t) *p < ' ')
      g_string_append_printf(out, "\\u%04x", (unsigned) *p);
    else if (*p == '"' || *p == '\\')
      g_string_append(out, *p == '"' ? "\\\"" : "\\\\");
    else
      g_string_append_c(out, *p);
  }
  g_string_append_c(out, '"');
}

static void add_key(GString *out, const char *key)
{
  g_string_append(out, ",\"");
  g_string_append(out, key);
  g_string_append(out, "\":");
}

static void add_text(GString *out, const char *key, const char *text)
{
  add_key(out, key);
  add_string(out, text);
}

static void add_optional_text(GString *out, const char *key, const char *text)
{
  if (*text != '\0')
    add_text(out, key, text);
}

static void add_optional_count(GString *out, const char *key, uint64_t count)
{
  if (count == 0)
    return;
  add_key(out, key);
  oxo_text_append_count(out, count);
}

static void add_signed(GString *out, const char *key, int64_t number)
{
  add_key(out, key);
  if (number < 0)
    g_string_append_c(out, '-');
  oxo_text_append_count(out, number < 0 ? -(uint64_t) number : (uint64_t) number);
}

static void add_times(GString *out, const OxoRecord *record)
{
  g_string_append(out, ",\"times\":[");
  for (unsigned i = 0; i < record->n_moves; i++) {
    if (i > 0)
      g_string_append_c(out, ',');
    oxo_text_append_count(out, record->times[i]);
  }
  g_string_append_c(out, ']');
}

static void add_evaluation(GString *out, const OxoEvaluation *evaluation, const OxoRules *rules)
{
  char score[G_ASCII_DTOSTR_BUF_SIZE];
  size_t start = out->len;

  if (evaluation->has_score) {
    add_key(out, "score");
    g_string_append(out, oxo_score_format(evaluation->score, score));
  }
  if (evaluation->mate != 0)
    add_signed(out, "mate", evaluation->mate);
  add_optional_count(out, "depth", evaluation->depth);
  add_optional_count(out, "nodes", evaluation->nodes);
  if (evaluation->n_pv != 0) {
    g_autofree char *cells = oxo_moves_format(rules, evaluation->pv, evaluation->n_pv);

    add_text(out, "pv", cells);
  }
  add_optional_text(out, "comment", evaluation->comment);
  if (out->len > start)
    g_string_erase(out, (gssize) start, 1); /* the comma before its first key */
}

static void add_evaluations(GString *out, const OxoRecord *record)
{
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  bool has_more = oxo_record_next_evaluation(record, &evaluation);

  if (!has_more)
    return;
  add_key(out, "evaluations");
  for (unsigned i = 0; i < record->n_moves; i++) {
    g_string_append(out, i == 0 ? "[{" : ",{");
    if (has_more && evaluation.index == i) {
      add_evaluation(out, &evaluation, record->rules);
      has_more = oxo_record_next_evaluation(record, &evaluation);
    }
    g_string_append_c(out, '}');
  }
  g_string_append_c(out, ']');
}

/* The keys of oxo_record_variant(), in its order. Through that and json-glib a million games take
 * a minute and a half, so this is written by hand; a test holds the two together. */
bool oxo_json_write(GString *out, const OxoRecord *record, G_GNUC_UNUSED GError **error)
{
  g_autofree char *moves = oxo_moves_format(record->rules, record->moves, record->n_moves);

  g_string_append(out, "{\"id\":");
  oxo_text_append_count(out, record->id);
  add_optional_count(out, "sequence", record->sequence);
  add_text(out, "x", record->x);
  add_text(out, "o", record->o);
  add_text(out, "rules", record->rules_name);
  add_text(out, "status", oxo_status_name(record->status));
  add_text(out, "winner", oxo_mark_name(record->winner));
  add_text(out, "reason", oxo_reason_name(record->reason));
  g_string_append(out, ",\"moves\":\"");
  g_string_append(out, moves); /* nothing in them needs escaping */
  if (record->marks != NULL) {
    g_autofree char *marks = oxo_marks_format(record->marks, record->n_moves);

    g_string_append(out, "\",\"marks\":\"");
    g_string_append(out, marks);
  }
  g_string_append(out, record->rated ? "\",\"rated\":true" : "\",\"rated\":false");
  add_signed(out, "started", record->started);
  if (record->ended != 0)
    add_signed(out, "ended", record->ended);
  add_optional_count(out, "match", record->match);
  add_optional_count(out, "number", record->number);

  /* As a string, since many readers of JSON would round a number of 64 bits. */
  g_string_append(out, ",\"seed\":\"");
  oxo_text_append_count(out, record->seed);
  g_string_append_c(out, '"');

  add_optional_text(out, "tag", record->tag);
  add_optional_count(out, "opening", record->opening);
  if (record->opener != OXO_MARK_NONE) {
    add_text(out, "opener", oxo_record_opener(record));
    add_text(out, "choices", record->choices);
  }
  add_optional_count(out, "undos", record->undos);
  add_optional_count(out, "hints", record->hints);
  add_optional_text(out, "detail", record->detail);
  add_optional_text(out, "x-spec", record->x_spec);
  add_optional_text(out, "o-spec", record->o_spec);
  if (record->times != NULL)
    add_times(out, record);
  if (record->evaluations_size > 0)
    add_evaluations(out, record);
  g_string_append(out, "}\n");
  return true;
}
