#include "records/json.h"

#include "base/error.h"
#include "base/text.h"
#include "rules/notation.h"

#include <json-glib/json-glib.h>

#define MAX_DEPTH 32 /* json-glib recurses, and has no limit of its own */
#define MAX_OBJECT (1 << 20)
#define MAX_DETAIL 8192

/* The member, if it is there. If it has another type, `*error` is set. */
static JsonNode *get(JsonObject *object, const char *key, GType type, GError **error)
{
  JsonNode *node = json_object_get_member(object, key);

  if (node == NULL || JSON_NODE_HOLDS_NULL(node) || *error != NULL)
    return NULL;
  if (json_node_get_value_type(node) == type &&
      (type != G_TYPE_STRING || g_utf8_validate(json_node_get_string(node), -1, NULL)))
    return node;
  return OXO_THROW_NULL(error, INVALID_ARGS, "'%s' must be %s", key,
                        type == G_TYPE_STRING    ? "a string"
                        : type == G_TYPE_INT64   ? "a whole number"
                        : type == G_TYPE_BOOLEAN ? "true or false"
                                                 : "an array");
}

static const char *get_text(JsonObject *object, const char *key, GError **error)
{
  JsonNode *node = get(object, key, G_TYPE_STRING, error);

  return node != NULL ? json_node_get_string(node) : "";
}

static int64_t get_number(JsonObject *object, const char *key, int64_t fallback, int64_t most,
                          GError **error)
{
  JsonNode *node = get(object, key, G_TYPE_INT64, error);

  return node != NULL ? CLAMP(json_node_get_int(node), 0, most) : fallback;
}

static bool read_moves(OxoDraft *draft, JsonObject *object, GError **error)
{
  JsonNode *node = get(object, "times", JSON_TYPE_ARRAY, error);
  JsonArray *times = node != NULL ? json_node_get_array(node) : NULL;
  const char *moves = get_text(object, "moves", error);

  if (*error != NULL || !oxo_moves_play(draft->game, moves, error))
    return false;
  if (times != NULL && json_array_get_length(times) != draft->game->n_moves)
    return OXO_THROW(error, INVALID_ARGS, "'times' must have a number for each move");
  for (unsigned i = 0; i < draft->game->n_moves; i++) {
    node = times != NULL ? json_array_get_element(times, i) : NULL;
    if (node != NULL && json_node_get_value_type(node) != G_TYPE_INT64 &&
        json_node_get_value_type(node) != G_TYPE_DOUBLE)
      return OXO_THROW(error, INVALID_ARGS, "'times' must hold numbers of milliseconds");
    draft->times[i] =
        node != NULL ? (uint32_t) CLAMP(json_node_get_double(node), 0, G_MAXUINT32) : 0;
  }
  return true;
}

static bool read_facts(OxoDraft *draft, JsonObject *object, GError **error)
{
  const char *status = get_text(object, "status", error),
             *winner = get_text(object, "winner", error);
  const char *reason = get_text(object, "reason", error), *seed = get_text(object, "seed", error);
  const char *x = get_text(object, "x", error), *o = get_text(object, "o", error);
  g_autofree char *detail = oxo_text_printable(get_text(object, "detail", error), -1, MAX_DETAIL);
  JsonNode *rated = get(object, "rated", G_TYPE_BOOLEAN, error);
  OxoRecord *record = &draft->record;

  record->tag = oxo_draft_keep(draft, get_text(object, "tag", error));
  record->rated = rated != NULL && json_node_get_boolean(rated);
  record->started = get_number(object, "started", record->started, G_MAXINT64, error);
  record->ended = get_number(object, "ended", 0, G_MAXINT64, error);
  record->opening = (uint32_t) get_number(object, "opening", 0, OXO_MAX_CELLS, error);
  record->undos = (uint32_t) get_number(object, "undos", 0, G_MAXINT32, error);
  record->hints = (uint32_t) get_number(object, "hints", 0, G_MAXINT32, error);
  oxo_draft_note(draft, detail);

  return *error == NULL && oxo_draft_set_name(draft, OXO_MARK_X, x, error) &&
         oxo_draft_set_name(draft, OXO_MARK_O, o, error) &&
         oxo_text_check_name("A tag", record->tag, error) &&
         (*status == '\0' || oxo_status_parse(status, &record->status, error)) &&
         (*winner == '\0' || oxo_mark_parse(winner, &record->winner, error)) &&
         (*reason == '\0' || oxo_reason_parse(reason, &record->reason, error)) &&
         (*seed == '\0' ||
          oxo_text_parse_count("seed", NULL, seed, 0, G_MAXUINT64, &record->seed, error));
}

static bool read_object(OxoDraft *draft, const char *text, size_t length, GError **error)
{
  g_autoptr(JsonParser) parser = json_parser_new();
  g_autoptr(GError) cause = NULL;
  const char *rules;
  JsonObject *object;

  if (!json_parser_load_from_data(parser, text, (gssize) length, &cause)) {
    const char *words = strstr(cause->message, "Parse error: ");

    return OXO_THROW(error, INVALID_ARGS, "This is not valid JSON: %s",
                     words != NULL ? words + strlen("Parse error: ") : cause->message);
  }
  object = json_node_get_object(json_parser_get_root(parser));
  if (!json_object_has_member(object, "moves") ||
      (!json_object_has_member(object, "rules") && draft->given_rules == NULL))
    return OXO_THROW(error, INVALID_ARGS, "A record needs 'rules' and 'moves'");
  rules = get_text(object, "rules", error);
  return *error == NULL && oxo_draft_begin(draft, rules, *rules != '\0', error) &&
         read_moves(draft, object, error) && read_facts(draft, object, error) &&
         oxo_draft_end(draft, error);
}

/* Finds where the object at `text` ends, and counts its lines. */
static bool measure(const char *text, size_t *length, unsigned *lines, GError **error)
{
  const char *p = text;
  bool quoted = false;
  unsigned depth = 0;

  do {
    if (*p == '\0')
      return OXO_THROW(error, INVALID_ARGS, "The record that starts here is cut short");
    if (quoted && *p == '\\' && p[1] != '\0')
      p++;
    else if (*p == '"')
      quoted = !quoted;
    else if (!quoted &&
             strchr("'/#", *p) != NULL) /* json-glib would take these, and count otherwise */
      return OXO_THROW(error, INVALID_ARGS, "This is not valid JSON: %c is outside a string", *p);
    else if (!quoted)
      depth += (unsigned) ((*p == '{' || *p == '[') - (*p == '}' || *p == ']'));
    *lines += *p++ == '\n';
    if (depth > MAX_DEPTH || p - text > MAX_OBJECT)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A record may be at most 1 MiB, and nest %d deep",
                       MAX_DEPTH);
  } while (depth > 0);
  *length = (size_t) (p - text);
  return true;
}

bool oxo_json_read(OxoDraft *draft, const char *text, GError **error)
{
  for (const char *p = text; *p != '\0';) {
    unsigned lines = 0;
    size_t length = 1;

    if (*p == '{') {
      if (!measure(p, &length, &lines, error) || !read_object(draft, p, length, error))
        return false;
    } else if (strchr(" \t\n[],", *p) != NULL) {
      lines = *p == '\n';
    } else if (*p == '#' || *p == '/' || draft->collection->records->len == 0) {
      length = strcspn(p, "\n");
    } else {
      return OXO_THROW(error, INVALID_ARGS, "'%s' is not a record", OXO_EXCERPT(p));
    }
    p += length;
    draft->line += lines;
  }
  return true;
}
