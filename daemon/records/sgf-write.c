#include "records/sgf.h"

#include "base/error.h"
#include "base/text.h"
#include "records/evaluation-words.h"
#include "records/variants.h"
#include "rules/notation.h"

#define MAX_SIDE (2 * OXO_SGF_LETTERS)
#define MOVES_ON_A_LINE 8

static char letter(unsigned index)
{
  return (char) (index < OXO_SGF_LETTERS ? 'a' + index : 'A' + index - OXO_SGF_LETTERS);
}

static void add_property(GString *out, const char *name, const char *value)
{
  bool has_closed = false;

  g_string_append(out, name);
  g_string_append_c(out, '[');
  for (const char *p = value; *p != '\0'; p++) {
    /* A [ after a ] would look like a property that a stray backslash has swallowed. */
    has_closed |= *p == ']';
    if (*p == ']' || *p == '\\' || (*p == '[' && has_closed))
      g_string_append_c(out, '\\');
    g_string_append_c(out, *p);
  }
  g_string_append_c(out, ']');
}

/* What follows the plus sign in a win's result. */
static const char *way_of_winning(OxoReason reason)
{
  if (reason == OXO_REASON_RESIGNED)
    return "R";
  if (reason == OXO_REASON_TIME)
    return "T";
  return oxo_reason_is_forfeit(reason) ? "F" : "";
}

static void add_result(GString *out, const OxoRecord *record)
{
  const char *how = way_of_winning(record->reason);

  if (record->status == OXO_STATUS_WON)
    g_string_append_printf(out, "RE[%c+%s]", record->winner == OXO_MARK_X ? 'B' : 'W', how);
  else if (record->status > OXO_STATUS_WON)
    add_property(out, "RE", record->status == OXO_STATUS_DRAW ? "0" : "Void");

  /* RE cannot say which forfeit it was, or that it was adjudicated. */
  if (*how == 'F' || record->reason == OXO_REASON_ADJUDICATED)
    add_property(out, "XR", oxo_reason_name(record->reason));
}

/* Not with GDateTime, which looks at /etc/localtime for each date. That would be a third of a large
 * export's work. */
static void add_date(GString *out, int64_t instant)
{
  time_t seconds = instant / G_USEC_PER_SEC;
  char day[sizeof "9999-12-31"];
  struct tm date;

  if (localtime_r(&seconds, &date) == NULL)
    return;
  if (strftime(day, sizeof day, "%Y-%m-%d", &date) > 0)
    add_property(out, "DT", day);
}

/* A line of figures, which starts with the time; and then a line for the bot's own comment. */
static void add_evaluation(GString *out, const OxoRecord *record, const OxoEvaluation *evaluation)
{
  g_autoptr(GString) text = g_string_new(NULL);

  g_string_printf(text, "%ums", record->times != NULL ? record->times[evaluation->index] : 0);
  oxo_evaluation_words_write(text, evaluation, record->rules);
  if (evaluation->comment[0] != '\0')
    g_string_append_printf(text, "\n%s", evaluation->comment);
  add_property(out, "C", text->str);
}

/* `evaluation` may be NULL. */
static void add_move(GString *out, const OxoRecord *record, unsigned ply,
                     const OxoEvaluation *evaluation)
{
  unsigned columns = record->rules->columns;
  const char node[] = {';',
                       ply % 2 == 0 ? 'B' : 'W',
                       '[',
                       letter(record->moves[ply] % columns),
                       letter(record->moves[ply] / columns),
                       ']'};

  if (ply % MOVES_ON_A_LINE == 0)
    g_string_append_c(out, '\n');
  g_string_append_len(out, node, sizeof node);
  if (ply < record->opening) {
    add_property(out, "C", OXO_SGF_OPENING_COMMENT);
  } else if (evaluation != NULL) {
    add_evaluation(out, record, evaluation);
  } else if (record->times != NULL) {
    g_string_append(out, "C[");
    oxo_text_append_count(out, record->times[ply]);
    g_string_append(out, "ms]");
  }
}

static void add_moves(GString *out, const OxoRecord *record)
{
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  bool has_more = oxo_record_next_evaluation(record, &evaluation);

  for (unsigned ply = 0; ply < record->n_moves; ply++) {
    bool is_evaluated = has_more && evaluation.index == ply;

    add_move(out, record, ply, is_evaluated ? &evaluation : NULL);
    if (is_evaluated)
      has_more = oxo_record_next_evaluation(record, &evaluation);
  }
}

bool oxo_sgf_write(GString *out, const OxoRecord *record, GError **error)
{
  const OxoRules *rules = record->rules;
  const char *variant = oxo_variant_name(rules);

  if (oxo_rules_use_plugin(rules))
    return OXO_THROW(error, UNSUPPORTED, "SGF holds only line games, not %s: export it as json",
                     record->rules_name);
  if (MAX(rules->columns, rules->rows) > MAX_SIDE)
    return OXO_THROW(error, UNSUPPORTED, "SGF holds boards up to %dx%d, not %s: export it as json",
                     MAX_SIDE, MAX_SIDE, record->rules_name);
  g_string_append(out, "(;FF[4]GM[4]CA[UTF-8]SZ[");
  oxo_text_append_count(out, rules->columns);
  if (rules->rows != rules->columns) {
    g_string_append_c(out, ':');
    oxo_text_append_count(out, rules->rows);
  }
  g_string_append_c(out, ']');
  add_property(out, "RU", variant != NULL ? variant : record->rules_name);
  add_property(out, "PB", record->x);
  add_property(out, "PW", record->o);
  add_date(out, record->started);
  add_result(out, record);
  add_moves(out, record);
  g_string_append(out, ")\n");
  return true;
}
