#include "line.h"

#define FIXED_ROOM 1024 /* for the keys and numbers of one record */
#define ESCAPED_BYTE 6

#define PUT(p, literal) ((char *) mempcpy(p, literal, sizeof(literal) - 1))

typedef struct {
  char text[OXO_CELL_NAME_SIZE - 1]; /* with a space after it */
  uint8_t length;
} Cell;

struct LineWriter {
  const OxoHost *host;
  uint32_t columns, rows;
  Cell *cells;
};

LineWriter *line_writer_new(const OxoHost *host)
{
  LineWriter *writer = g_new0(LineWriter, 1);

  writer->host = host;
  return writer;
}

void line_writer_free(LineWriter *writer)
{
  g_free(writer->cells);
  g_free(writer);
}

static char *put_number(char *p, uint64_t number)
{
  char digits[40] = {0}, *first = digits + 20;

  for (; number >= 100; number /= 100) {
    *--first = (char) ('0' + number % 100 % 10);
    *--first = (char) ('0' + number % 100 / 10);
  }
  *--first = (char) ('0' + number % 10);
  if (number >= 10)
    *--first = (char) ('0' + number / 10);
  memcpy(p, first, 20);
  return p + (digits + 20 - first);
}

static char *put_text(char *p, const char *text)
{
  *p++ = '"';
  for (const uint8_t *c = (const uint8_t *) text; *c != '\0'; c++) {
    if (*c >= ' ' && *c != '"' && *c != '\\') {
      *p++ = (char) *c;
    } else if (*c >= ' ' || *c == '\n' || *c == '\t') {
      *p++ = '\\';
      *p++ = (char) (*c == '\n' ? 'n' : *c == '\t' ? 't' : *c);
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

static char *put_moves(LineWriter *writer, char *p, const OxoRecord *record)
{
  const OxoMove *moves = record->moves, *end = moves + record->n_moves;
  const Cell *cells;

  if (writer->columns != record->rules->columns || writer->rows != record->rules->rows)
    name_cells(writer, record->rules);
  cells = writer->cells;
  for (; moves < end; moves++) {
    Cell cell = cells[*moves];

    memcpy(p, &cell, sizeof cell);
    p += cell.length;
  }
  return p - (record->n_moves > 0);
}

#define PUT_COUNT(p, key, count)                                                                   \
  ((count) != 0 ? put_number(PUT(p, ",\"" key "\":"), (uint64_t) (count)) : (p))
#define PUT_TEXT(p, key, text) put_text(PUT(p, ",\"" key "\":"), text)
#define PUT_ANY_TEXT(p, key, text) (*(text) != '\0' ? PUT_TEXT(p, key, text) : (p))

static char *put_rest(char *p, const OxoRecord *record)
{
  p = PUT_ANY_TEXT(p, "tag", record->tag);
  p = PUT_COUNT(p, "opening", record->opening);
  p = PUT_COUNT(p, "undos", record->undos);
  p = PUT_COUNT(p, "hints", record->hints);
  p = PUT_ANY_TEXT(p, "detail", record->detail);
  p = PUT_ANY_TEXT(p, "x-spec", record->x_spec);
  p = PUT_ANY_TEXT(p, "o-spec", record->o_spec);
  for (uint32_t i = 0; record->times != NULL && i < record->n_moves; i++)
    p = put_number(i == 0 ? PUT(p, ",\"times\":[") : PUT(p, ","), record->times[i]);
  return record->times != NULL && record->n_moves > 0 ? PUT(p, "]}\n") : PUT(p, "}\n");
}

void line_writer_append(LineWriter *writer, GString *out, const OxoRecord *record)
{
  const OxoHost *host = writer->host;
  size_t start = out->len;
  size_t texts = strlen(record->x) + strlen(record->o) + strlen(record->tag) +
                 strlen(record->detail) + strlen(record->x_spec) + strlen(record->o_spec);
  char *p;

  g_string_set_size(out, start + FIXED_ROOM + ESCAPED_BYTE * texts +
                             (sizeof(Cell) + sizeof ",4294967295") * record->n_moves);
  p = put_number(PUT(out->str + start, "{\"id\":"), record->id);
  p = PUT_COUNT(p, "sequence", record->sequence);
  p = PUT_TEXT(p, "x", record->x);
  p = PUT_TEXT(p, "o", record->o);
  p = PUT_TEXT(p, "rules", record->rules_name);
  p = PUT_TEXT(p, "status", host->status_name(record->status));
  p = PUT_TEXT(p, "winner", host->mark_name(record->winner));
  p = PUT_TEXT(p, "reason", host->reason_name(record->reason));
  p = put_moves(writer, PUT(p, ",\"moves\":\""), record);
  p = record->rated ? PUT(p, "\",\"rated\":true") : PUT(p, "\",\"rated\":false");
  p = PUT_COUNT(p, "started", record->started);
  p = PUT_COUNT(p, "ended", record->ended);
  p = PUT_COUNT(p, "match", record->match);
  p = PUT_COUNT(p, "number", record->number);
  p = put_number(PUT(p, ",\"seed\":\""), record->seed);
  p = put_rest(PUT(p, "\""), record);
  g_string_truncate(out, (size_t) (p - out->str));
}

uint64_t line_sequence(const char *line)
{
  const char *key = strchr(line, ',');

  if (!g_str_has_prefix(line, "{\"id\":") || key == NULL ||
      !g_str_has_prefix(key, ",\"sequence\":"))
    return 0;
  return g_ascii_strtoull(key + strlen(",\"sequence\":"), NULL, 10);
}
