/* The text is cut into objects here, and json-glib is given one at a time. That bounds its memory
 * and its recursion, and lets an error give the line on which its record starts. */
#include "records/json.h"

#include "base/error.h"
#include "base/text.h"
#include "records/evaluation-words.h"
#include "records/swap.h"
#include "rules/notation.h"

#include <json-glib/json-glib.h>

#define MAX_DEPTH 32 /* json-glib recurses, and has no limit of its own */
#define MAX_OBJECT (1 << 20)
#define MAX_DETAIL 8192
#define BETWEEN_RECORDS " \t\n[],"
#define PARSE_ERROR "Parse error: " /* in json-glib's messages, after the place */

static bool has_type(JsonNode *node, GType type)
{
  if (json_node_get_value_type(node) != type)
    return false;
  return type != G_TYPE_STRING || g_utf8_validate(json_node_get_string(node), -1, NULL);
}

static bool is_number(JsonNode *node)
{
  return has_type(node, G_TYPE_INT64) || has_type(node, G_TYPE_DOUBLE);
}

static const char *type_in_words(GType type)
{
  switch (type) {
  case G_TYPE_STRING:
    return "a string";
  case G_TYPE_INT64:
    return "a whole number";
  case G_TYPE_BOOLEAN:
    return "true or false";
  default:
    return "an array";
  }
}

/* NULL if it is missing or null, which mean the same. */
static JsonNode *get(JsonObject *object, const char *key)
{
  JsonNode *node = json_object_get_member(object, key);

  return node != NULL && !JSON_NODE_HOLDS_NULL(node) ? node : NULL;
}

/* Fails if the member is there, with another type. It must be asked before a member is read. */
static bool check_type(JsonObject *object, const char *key, GType type, GError **error)
{
  JsonNode *node = get(object, key);

  if (node != NULL && !has_type(node, type))
    return OXO_THROW(error, INVALID_ARGS, "'%s' must be %s", key, type_in_words(type));
  return true;
}

/* "" if it is missing. */
static const char *get_text(JsonObject *object, const char *key)
{
  JsonNode *node = get(object, key);

  return node != NULL ? json_node_get_string(node) : "";
}

/* A number that is out of range is taken as the nearest from 0 to `most`. */
static int64_t get_number(JsonObject *object, const char *key, int64_t fallback, int64_t most)
{
  JsonNode *node = get(object, key);

  return node != NULL ? CLAMP(json_node_get_int(node), 0, most) : fallback;
}

static bool read_times(OxoDraft *draft, JsonArray *times, GError **error)
{
  if (json_array_get_length(times) != oxo_game_n_moves(draft->game))
    return OXO_THROW(error, INVALID_ARGS, "'times' must have a number for each move");
  for (unsigned i = 0; i < oxo_game_n_moves(draft->game); i++) {
    JsonNode *node = json_array_get_element(times, i);

    if (!is_number(node))
      return OXO_THROW(error, INVALID_ARGS, "'times' must hold numbers of milliseconds");
    draft->times[i] = (uint32_t) CLAMP(json_node_get_double(node), 0, G_MAXUINT32);
  }
  return true;
}

static bool read_evaluation(OxoDraft *draft, JsonObject *object, unsigned index, GError **error)
{
  static const struct {
    const char *key;
    GType type;
  } parts[] = {{.key = "mate", .type = G_TYPE_INT64},
               {.key = "depth", .type = G_TYPE_INT64},
               {.key = "nodes", .type = G_TYPE_INT64},
               {.key = "pv", .type = G_TYPE_STRING},
               {.key = "comment", .type = G_TYPE_STRING}};
  JsonNode *score = get(object, "score"), *mate = get(object, "mate");
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;
  g_autofree char *line = NULL;

  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    if (!check_type(object, parts[i].key, parts[i].type, error))
      return false;
  if (score != NULL && !is_number(score))
    return OXO_THROW(error, INVALID_ARGS, "'score' must be a number");

  line = g_strconcat("pv ", get_text(object, "pv"), NULL);
  g_free(oxo_evaluation_words_read(&evaluation, line, oxo_game_rules(draft->game)));
  evaluation.has_score = score != NULL;
  evaluation.score = score != NULL ? json_node_get_double(score) : 0;
  evaluation.mate =
      mate != NULL ? (int32_t) CLAMP(json_node_get_int(mate), G_MININT32, G_MAXINT32) : 0;
  evaluation.depth = (uint32_t) get_number(object, "depth", 0, G_MAXINT32);
  evaluation.nodes = (uint64_t) get_number(object, "nodes", 0, G_MAXINT64);
  oxo_evaluation_set_comment(&evaluation, get_text(object, "comment"));
  oxo_draft_evaluate(draft, index, &evaluation);
  return true;
}

static bool read_evaluations(OxoDraft *draft, JsonObject *object, GError **error)
{
  JsonNode *node = get(object, "evaluations");
  unsigned n_moves = oxo_game_n_moves(draft->game);

  if (node == NULL)
    return true;
  if (!JSON_NODE_HOLDS_ARRAY(node) || json_array_get_length(json_node_get_array(node)) != n_moves)
    return OXO_THROW(error, INVALID_ARGS, "'evaluations' must have an object for each move");

  for (unsigned i = 0; i < n_moves; i++) {
    JsonNode *item = json_array_get_element(json_node_get_array(node), i);

    if (!JSON_NODE_HOLDS_OBJECT(item))
      return OXO_THROW(error, INVALID_ARGS, "'evaluations' must have an object for each move");
    if (!read_evaluation(draft, json_node_get_object(item), i, error)) {
      g_prefix_error(error, "In the evaluation of move %u, ", i + 1);
      return false;
    }
  }
  return true;
}

/* The rules say who made each move, so marks are only a claim. */
static bool check_marks(const OxoDraft *draft, const char *marks, GError **error)
{
  unsigned n_moves = oxo_game_n_moves(draft->game);
  bool are_true = strlen(marks) == n_moves;

  for (unsigned i = 0; are_true && i < n_moves; i++)
    are_true = marks[i] == *oxo_mark_name(oxo_game_mark_of(draft->game, i));
  if (!are_true && *marks != '\0')
    return OXO_THROW(error, INVALID_ARGS, "'marks' is not who makes those moves under %s",
                     draft->record.rules_name);
  return true;
}

static bool read_moves(OxoDraft *draft, JsonObject *object, GError **error)
{
  JsonNode *times = get(object, "times");

  if (!check_type(object, "times", JSON_TYPE_ARRAY, error))
    return false;
  if (!check_type(object, "moves", G_TYPE_STRING, error))
    return false;
  if (!oxo_moves_play(draft->game, get_text(object, "moves"), error))
    return false;
  if (!check_type(object, "marks", G_TYPE_STRING, error))
    return false;
  if (!check_marks(draft, get_text(object, "marks"), error))
    return false;
  if (times != NULL)
    return read_times(draft, json_node_get_array(times), error);
  memset(draft->times, 0, oxo_game_n_moves(draft->game) * sizeof *draft->times);
  return true;
}

/* The facts are all that is read but the rules, the moves and their evaluations. Other keys are
 * ignored. */
static bool check_fact_types(JsonObject *object, GError **error)
{
  static const struct {
    const char *key;
    GType type;
  } facts[] = {
      {.key = "status", .type = G_TYPE_STRING}, {.key = "winner", .type = G_TYPE_STRING},
      {.key = "reason", .type = G_TYPE_STRING}, {.key = "seed", .type = G_TYPE_STRING},
      {.key = "x", .type = G_TYPE_STRING},      {.key = "o", .type = G_TYPE_STRING},
      {.key = "detail", .type = G_TYPE_STRING}, {.key = "rated", .type = G_TYPE_BOOLEAN},
      {.key = "tag", .type = G_TYPE_STRING},    {.key = "started", .type = G_TYPE_INT64},
      {.key = "ended", .type = G_TYPE_INT64},   {.key = "opening", .type = G_TYPE_INT64},
      {.key = "undos", .type = G_TYPE_INT64},   {.key = "hints", .type = G_TYPE_INT64},
      {.key = "opener", .type = G_TYPE_STRING}, {.key = "choices", .type = G_TYPE_STRING},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
    if (!check_type(object, facts[i].key, facts[i].type, error))
      return false;
  return true;
}

static bool read_names(OxoDraft *draft, JsonObject *object, GError **error)
{
  if (!oxo_draft_set_name(draft, OXO_MARK_X, get_text(object, "x"), error))
    return false;
  if (!oxo_draft_set_name(draft, OXO_MARK_O, get_text(object, "o"), error))
    return false;
  draft->record.tag = oxo_draft_keep(draft, get_text(object, "tag"));
  return oxo_text_check_name("A tag", draft->record.tag, error);
}

static bool read_result(OxoRecord *record, JsonObject *object, GError **error)
{
  const char *status = get_text(object, "status");
  const char *winner = get_text(object, "winner");
  const char *reason = get_text(object, "reason");

  if (*status != '\0') {
    if (!oxo_status_parse(status, &record->status, error))
      return false;
  }
  if (*winner != '\0') {
    if (!oxo_mark_parse(winner, &record->winner, error))
      return false;
    if (*status == '\0')
      record->status = OXO_STATUS_WON;
  }
  if (*reason != '\0')
    return oxo_reason_parse(reason, &record->reason, error);
  return true;
}

static bool read_seed(OxoRecord *record, JsonObject *object, GError **error)
{
  const char *seed = get_text(object, "seed");

  if (*seed == '\0')
    return true;
  return oxo_text_parse_count("seed", NULL, seed, 0, G_MAXUINT64, &record->seed, error);
}

/* The choices say who opened, so `opener` is only a claim. */
static bool read_choices(OxoRecord *record, JsonObject *object, GError **error)
{
  const char *opener = get_text(object, "opener");
  OxoCourse course;

  if (get(object, "choices") == NULL)
    return true;
  if (!oxo_course_parse(get_text(object, "choices"), &course, error))
    return false;
  oxo_record_set_course(record, course);
  if (*opener != '\0' &&
      !g_str_equal(opener, get_text(object, record->opener == OXO_MARK_X ? "x" : "o")))
    return OXO_THROW(error, INVALID_ARGS, "After those 'choices' the 'opener' is %s, and not '%s'",
                     oxo_mark_name(record->opener), OXO_EXCERPT(opener));
  return true;
}

static bool read_facts(OxoDraft *draft, JsonObject *object, GError **error)
{
  OxoRecord *record = &draft->record;
  JsonNode *rated = get(object, "rated");
  g_autofree char *detail = NULL;

  if (!check_fact_types(object, error))
    return false;
  if (!read_names(draft, object, error))
    return false;
  if (!read_result(record, object, error))
    return false;
  if (!read_seed(record, object, error))
    return false;
  if (!read_choices(record, object, error))
    return false;

  record->rated = rated != NULL && json_node_get_boolean(rated);
  record->started = get_number(object, "started", record->started, G_MAXINT64);
  record->ended = get_number(object, "ended", 0, G_MAXINT64);
  record->opening = (uint32_t) get_number(object, "opening", 0, OXO_MAX_MOVES);
  record->undos = (uint32_t) get_number(object, "undos", 0, G_MAXINT32);
  record->hints = (uint32_t) get_number(object, "hints", 0, G_MAXINT32);
  detail = oxo_text_printable(get_text(object, "detail"), -1, MAX_DETAIL);
  oxo_draft_note(draft, "%s", detail);
  return true;
}

static bool read_record(OxoDraft *draft, JsonObject *object, GError **error)
{
  bool has_rules = json_object_has_member(object, "rules") || draft->given_rules != NULL;
  const char *rules;

  if (!has_rules || !json_object_has_member(object, "moves"))
    return OXO_THROW(error, INVALID_ARGS, "A record needs 'rules' and 'moves'");
  if (!check_type(object, "rules", G_TYPE_STRING, error))
    return false;
  rules = get_text(object, "rules");
  if (!oxo_draft_begin(draft, rules, *rules != '\0', error))
    return false;
  if (!read_moves(draft, object, error))
    return false;
  if (!read_evaluations(draft, object, error))
    return false;
  if (!read_facts(draft, object, error))
    return false;
  return oxo_draft_end(draft, error);
}

static bool read_object(OxoDraft *draft, const char *text, size_t length, GError **error)
{
  g_autoptr(JsonParser) parser = json_parser_new();
  g_autoptr(GError) cause = NULL;

  if (!json_parser_load_from_data(parser, text, (gssize) length, &cause)) {
    const char *words = strstr(cause->message, PARSE_ERROR);

    return OXO_THROW(error, INVALID_ARGS, "This is not valid JSON: %s",
                     words != NULL ? words + strlen(PARSE_ERROR) : cause->message);
  }
  return read_record(draft, json_node_get_object(json_parser_get_root(parser)), error);
}

/* Whether a new record starts after this line break, though the one before has not ended. */
static bool is_torn_at(const char *line_break, bool quoted)
{
  return line_break[1] == '{' && (quoted || g_str_has_prefix(line_break + 1, "{\"id\":") ||
                                  strchr("[,: \t\n", line_break[-1]) == NULL);
}

/* Finds where the object at `text` ends; or after a failure, how far it was good. */
static bool find_end(const char *text, const char **end, GError **error)
{
  bool quoted = false;
  unsigned depth = 0;

  *end = text;
  do {
    const char *p = *end;

    if (*p == '\0' || (*p == '\n' && is_torn_at(p, quoted)))
      return OXO_THROW(error, INVALID_ARGS, "The record that starts here is cut short");
    if (*p == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (*p == '\\' && p[1] != '\0')
        p++;
    } else if (*p == '{' || *p == '[') {
      depth++;
    } else if (*p == '}' || *p == ']') {
      depth--;
    } else if (*p == '\'' || *p == '/' || *p == '#') {
      /* To json-glib these start strings and comments, which could hide brackets from `depth`. */
      return OXO_THROW(error, INVALID_ARGS, "This is not valid JSON: %c is outside a string", *p);
    }

    *end = p + 1;
    if (depth > MAX_DEPTH || *end - text > MAX_OBJECT)
      return OXO_THROW(error, LIMIT_EXCEEDED, "A record may be at most 1 MiB, and nest %d deep",
                       MAX_DEPTH);
  } while (depth > 0);
  return true;
}

/* An array's punctuation is skipped like blanks. A bad record is taken to end with its line. */
static size_t measure(const char *text)
{
  const char *end = text;

  if (strchr(BETWEEN_RECORDS, *text) != NULL)
    return strspn(text, BETWEEN_RECORDS);
  if (*text != '{' || !find_end(text, &end, NULL))
    end = strchrnul(end, '\n');
  return (size_t) (end - text);
}

static bool read_piece(OxoDraft *draft, const char *text, GError **error)
{
  const char *end;

  if (*text == '{')
    return find_end(text, &end, error) && read_object(draft, text, (size_t) (end - text), error);
  /* A comment, or a title before the first record. */
  if (strchr(BETWEEN_RECORDS "#/", *text) != NULL || draft->n_begun == 0)
    return true;
  return OXO_THROW(error, INVALID_ARGS, "'%s' is not a record", OXO_EXCERPT(text));
}

const OxoReader oxo_json_reader = {.measure = measure, .read = read_piece};
