/* Room for the longest line that a record could make is reserved first. Each put_*() and PUT*()
 * then writes at `p` without a check, and returns the new end. Some copy a fixed number of bytes,
 * which is quicker than counting them, and leave the surplus to be overwritten or cut off. */
#include "line.h"

#define FIXED_ROOM 1024 /* for the keys, numbers and rules of one record, and any surplus */
#define ESCAPED_BYTE 6  /* the longest that a byte of text becomes, as in \u001f */
#define MAX_DIGITS 20   /* of a uint64_t */
#define ROOM_PER_MOVE (sizeof(Cell) + sizeof "X,4294967295,{}") /* its cell, mark and time */
#define EVALUATION_BYTE 16 /* the longest that a byte of packed evaluations becomes */

#define PUT(p, literal) ((char *) mempcpy(p, literal, sizeof(literal) - 1))

/* A cell's name, in one word so that it is copied in one step. */
typedef struct {
  char text[OXO_CELL_NAME_SIZE - 1]; /* with a space after it */
  uint8_t length;
} Cell;

struct LineWriter {
  const OxoContext *context;
  const OxoHost *host;
  uint32_t columns, rows; /* of the last record's board */
  Cell *cells;            /* the names on that board */
};

LineWriter *line_writer_new(const OxoContext *context)
{
  LineWriter *writer = g_new0(LineWriter, 1);

  writer->context = context;
  writer->host = context->host;
  return writer;
}

void line_writer_free(LineWriter *writer)
{
  g_free(writer->cells);
  g_free(writer);
}

/* The digits are made from the last to the first, two at a time, ending in the middle of a buffer.
 * So MAX_DIGITS can be copied from wherever they start. */
static char *put_number(char *p, uint64_t number)
{
  char digits[2 * MAX_DIGITS] = {0};
  char *end = digits + MAX_DIGITS, *first = end;

  for (; number >= 100; number /= 100) {
    *--first = (char) ('0' + number % 100 % 10);
    *--first = (char) ('0' + number % 100 / 10);
  }
  *--first = (char) ('0' + number % 10);
  if (number >= 10)
    *--first = (char) ('0' + number / 10);
  memcpy(p, first, MAX_DIGITS);
  return p + (end - first);
}

/* As a JSON string. */
static char *put_text(char *p, const char *text)
{
  *p++ = '"';
  for (const uint8_t *c = (const uint8_t *) text; *c != '\0'; c++) {
    if (*c >= ' ' && *c != '"' && *c != '\\') {
      *p++ = (char) *c;
    } else if (*c == '"' || *c == '\\') {
      *p++ = '\\';
      *p++ = (char) *c;
    } else if (*c == '\n') {
      p = PUT(p, "\\n");
    } else if (*c == '\t') {
      p = PUT(p, "\\t");
    } else {
      p += g_snprintf(p, ESCAPED_BYTE + 1, "\\u%04x", *c);
    }
  }
  *p++ = '"';
  return p;
}

static void name_cells(LineWriter *writer, const OxoRules *rules)
{
  writer->columns = rules->columns;
  writer->rows = rules->rows;
  writer->cells = g_renew(Cell, writer->cells, (size_t) rules->columns * rules->rows);
  for (uint32_t move = 0; move < rules->columns * rules->rows; move++) {
    char name[OXO_CELL_NAME_SIZE] = {0};
    size_t length = writer->host->cell_name(rules, (OxoMove) move, name);

    name[length] = ' ';
    memcpy(writer->cells[move].text, name, sizeof writer->cells->text);
    writer->cells[move].length = (uint8_t) (length + 1);
  }
}

static char *put_moves(const LineWriter *writer, char *p, const OxoMove *moves, uint32_t n_moves)
{
  const OxoMove *end = moves + n_moves;
  const Cell *cells = writer->cells;

  for (; moves < end; moves++) {
    Cell cell = cells[*moves];

    memcpy(p, &cell, sizeof cell);
    p += cell.length;
  }
  return n_moves > 0 ? p - 1 : p; /* without the last space */
}

static char *put_marks(char *p, const OxoRecord *record)
{
  for (uint32_t i = 0; i < record->n_moves; i++)
    *p++ = record->marks[i] == OXO_MARK_X ? 'X' : 'O';
  return p;
}

/* Each of these puts a comma, a key and a value. A count of 0 is left out, and so is an optional
 * text that is empty. */
#define PUT_KEY(p, key) PUT(p, ",\"" key "\":")
#define PUT_COUNT(p, key, count)                                                                   \
  ((count) != 0 ? put_number(PUT_KEY(p, key), (uint64_t) (count)) : (p))
#define PUT_TEXT(p, key, text) put_text(PUT_KEY(p, key), text)
#define PUT_OPTIONAL_TEXT(p, key, text) (*(text) != '\0' ? PUT_TEXT(p, key, text) : (p))

static char *put_times(char *p, const OxoRecord *record)
{
  if (record->times == NULL || record->n_moves == 0)
    return p;
  p = PUT_KEY(p, "times");
  for (uint32_t i = 0; i < record->n_moves; i++) {
    *p++ = i == 0 ? '[' : ',';
    p = put_number(p, record->times[i]);
  }
  return PUT(p, "]");
}

static char *put_signed(char *p, int64_t number)
{
  if (number < 0)
    *p++ = '-';
  return put_number(p, number < 0 ? -(uint64_t) number : (uint64_t) number);
}

/* A score that is not whole has six significant digits at most. */
static char *put_score(char *p, double score)
{
  if (score == (double) (int64_t) score)
    return put_signed(p, (int64_t) score);
  return p + strlen(g_ascii_formatd(p, G_ASCII_DTOSTR_BUF_SIZE, "%g", score));
}

/* Only a damaged store has a line with a cell that is off the board. */
static uint32_t count_cells_on_board(const LineWriter *writer, const OxoEvaluation *evaluation)
{
  uint32_t count = 0;

  while (count < evaluation->n_pv && evaluation->pv[count] < writer->columns * writer->rows)
    count++;
  return count;
}

/* The object but for its closing brace. */
static char *put_evaluation(const LineWriter *writer, char *p, const OxoEvaluation *evaluation)
{
  char *start = p;

  if (evaluation->has_score)
    p = put_score(PUT_KEY(p, "score"), evaluation->score);
  if (evaluation->mate != 0)
    p = put_signed(PUT_KEY(p, "mate"), evaluation->mate);
  p = PUT_COUNT(p, "depth", evaluation->depth);
  p = PUT_COUNT(p, "nodes", evaluation->nodes);
  if (evaluation->n_pv != 0) {
    p = PUT(p, ",\"pv\":\"");
    p = PUT(put_moves(writer, p, evaluation->pv, count_cells_on_board(writer, evaluation)), "\"");
  }
  p = PUT_OPTIONAL_TEXT(p, "comment", evaluation->comment);
  *start = '{'; /* over the comma before its first key */
  return MAX(p, start + 1);
}

static char *put_evaluations(const LineWriter *writer, char *p, const OxoRecord *record)
{
  OxoEvaluation evaluation = {.size = sizeof evaluation};
  bool has_more = writer->context->next_evaluation(record, &evaluation);

  if (!has_more)
    return p;
  p = PUT_KEY(p, "evaluations");
  for (uint32_t i = 0; i < record->n_moves; i++) {
    *p++ = i == 0 ? '[' : ',';
    if (has_more && evaluation.index == i) {
      p = put_evaluation(writer, p, &evaluation);
      has_more = writer->context->next_evaluation(record, &evaluation);
    } else {
      *p++ = '{';
    }
    *p++ = '}';
  }
  return PUT(p, "]");
}

static const char *opener_of(const OxoRecord *record)
{
  return record->opener == OXO_MARK_X ? record->x : record->o;
}

static char *put_record(const LineWriter *writer, char *p, const OxoRecord *record)
{
  const OxoHost *host = writer->host;

  p = PUT(p, "{\"id\":");
  p = put_number(p, record->id);
  p = PUT_COUNT(p, "sequence", record->sequence); /* line_sequence() needs it second */
  p = PUT_TEXT(p, "x", record->x);
  p = PUT_TEXT(p, "o", record->o);
  p = PUT_TEXT(p, "rules", record->rules_name);
  p = PUT_TEXT(p, "status", host->status_name(record->status));
  p = PUT_TEXT(p, "winner", host->mark_name(record->winner));
  p = PUT_TEXT(p, "reason", host->reason_name(record->reason));
  p = PUT(p, ",\"moves\":\"");
  p = put_moves(writer, p, record->moves, record->n_moves);
  if (record->marks != NULL)
    p = put_marks(PUT(p, "\",\"marks\":\""), record);
  if (record->rated)
    p = PUT(p, "\",\"rated\":true");
  else
    p = PUT(p, "\",\"rated\":false");
  p = PUT_COUNT(p, "started", record->started);
  p = PUT_COUNT(p, "ended", record->ended);
  p = PUT_COUNT(p, "match", record->match);
  p = PUT_COUNT(p, "number", record->number);
  /* A string, since many readers of JSON keep only 53 bits of a number. */
  p = PUT(p, ",\"seed\":\"");
  p = put_number(p, record->seed);
  p = PUT(p, "\"");
  p = PUT_OPTIONAL_TEXT(p, "tag", record->tag);
  p = PUT_COUNT(p, "opening", record->opening);
  if (record->opener != OXO_MARK_NONE) {
    p = PUT_TEXT(p, "opener", opener_of(record));
    p = PUT_TEXT(p, "choices", record->choices);
  }
  p = PUT_COUNT(p, "undos", record->undos);
  p = PUT_COUNT(p, "hints", record->hints);
  p = PUT_OPTIONAL_TEXT(p, "detail", record->detail);
  p = PUT_OPTIONAL_TEXT(p, "x-spec", record->x_spec);
  p = PUT_OPTIONAL_TEXT(p, "o-spec", record->o_spec);
  p = put_times(p, record);
  if (record->evaluations_size > 0)
    p = put_evaluations(writer, p, record);
  return PUT(p, "}\n");
}

static size_t room_for(const OxoRecord *record)
{
  size_t texts = strlen(record->x) + strlen(record->o) + strlen(record->tag) +
                 strlen(record->detail) + strlen(record->x_spec) + strlen(record->o_spec);

  if (record->opener != OXO_MARK_NONE)
    texts += strlen("opener choices") + strlen(opener_of(record)) + strlen(record->choices);
  return FIXED_ROOM + ESCAPED_BYTE * texts + ROOM_PER_MOVE * record->n_moves +
         (size_t) EVALUATION_BYTE * record->evaluations_size;
}

void line_writer_append(LineWriter *writer, GString *out, const OxoRecord *record)
{
  size_t start = out->len;
  const char *end;

  if (writer->columns != record->rules->columns || writer->rows != record->rules->rows)
    name_cells(writer, record->rules);
  g_string_set_size(out, start + room_for(record));
  end = put_record(writer, out->str + start, record);
  g_string_truncate(out, (size_t) (end - out->str));
}

uint64_t line_sequence(const char *line)
{
  const char *key = strchr(line, ',');

  if (!g_str_has_prefix(line, "{\"id\":") || key == NULL ||
      !g_str_has_prefix(key, ",\"sequence\":"))
    return 0;
  return g_ascii_strtoull(key + strlen(",\"sequence\":"), NULL, 10);
}
