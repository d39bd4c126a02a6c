/* Reading a shard, which may be anything at all. */
#include "oxoctl/shard.h"
#include "oxoctl/ui/print.h"

#include <json-glib/json-glib.h>

#define MAX_LINE (16 << 20)
#define READ_SIZE (64 << 10)
#define MAX_BRACKETS 2000  /* json-glib recurses; a heading has one for each player, and a few */
#define MAX_VALUES 1500000 /* more openings than a match may have */
#define MAX_SHARDS 100000

void shard_clear(void *data)
{
  Shard *shard = data;

  g_clear_pointer(&shard->heading, g_variant_unref);
  g_clear_pointer(&shard->players, g_variant_unref);
  g_clear_pointer(&shard->options, g_variant_unref);
  g_clear_pointer(&shard->warnings, g_variant_unref);
}

bool shard_lines_open(ShardLines *lines, const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) bytes = NULL;

  if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return FAIL(error, REFUSED, "%s: A shard must be an ordinary file, since it is read twice",
                path);
  bytes = g_file_read(file, NULL, error);
  if (bytes == NULL)
    return false;
  *lines = (ShardLines){.path = path,
                        .input = G_BUFFERED_INPUT_STREAM(
                            g_buffered_input_stream_new_sized(G_INPUT_STREAM(bytes), READ_SIZE)),
                        .line = g_string_new(NULL)};
  return true;
}

void shard_lines_clear(ShardLines *lines)
{
  g_clear_object(&lines->input);
  if (lines->line != NULL)
    g_string_free(g_steal_pointer(&lines->line), TRUE);
}

/* GDataInputStream would take a line of any length into memory. */
static bool read_line(ShardLines *lines, GError **error)
{
  const char *newline = NULL;

  g_string_truncate(lines->line, 0);
  lines->number++;
  while (newline == NULL) {
    size_t size;
    const char *data;

    if (g_buffered_input_stream_get_available(lines->input) == 0 &&
        g_buffered_input_stream_fill(lines->input, -1, NULL, error) <= 0)
      return *error == NULL && lines->line->len > 0;
    data = g_buffered_input_stream_peek_buffer(lines->input, &size);
    newline = memchr(data, '\n', size);
    size = newline != NULL ? (size_t) (newline - data) + 1 : size;
    g_string_append_len(lines->line, data, (gssize) size);
    g_input_stream_skip(G_INPUT_STREAM(lines->input), size, NULL, NULL);
    if (lines->line->len > MAX_LINE)
      return FAIL(error, REFUSED, "%s:" U64 ": No line of a shard is over %d MiB", lines->path,
                  lines->number, MAX_LINE >> 20);
  }
  return true;
}

bool shard_lines_next(ShardLines *lines, GError **error)
{
  while (read_line(lines, error)) {
    if (!g_utf8_validate_len(lines->line->str, lines->line->len, NULL))
      return FAIL(error, REFUSED, "%s:" U64 ": This is not text in UTF-8", lines->path,
                  lines->number);
    g_string_truncate(lines->line, strlen(g_strstrip(lines->line->str)));
    if (lines->line->len > 0)
      return true;
  }
  return false;
}

/* JSON has lost the types, so each part is read with the one that it must have. */
static GVariant *read_part(JsonObject *object, const char *key, const char *type)
{
  JsonNode *node = json_object_get_member(object, key);
  GVariant *part = node != NULL ? json_gvariant_deserialize(node, type, NULL) : NULL;

  return part != NULL ? g_variant_ref_sink(part) : NULL;
}

/* Takes an array of strings out of an object; or returns NULL. json-glib's own conversion takes a
 * time that grows with the square of the length. */
static GVariant *take_strings(JsonObject *object, const char *key)
{
  g_auto(GVariantBuilder) strings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_STRING_ARRAY);
  JsonNode *node = json_object_get_member(object, key);
  JsonArray *array = node != NULL && JSON_NODE_HOLDS_ARRAY(node) ? json_node_get_array(node) : NULL;

  if (array == NULL)
    return NULL;
  for (unsigned i = 0; i < json_array_get_length(array); i++) {
    JsonNode *element = json_array_get_element(array, i);

    if (json_node_get_value_type(element) != G_TYPE_STRING ||
        !g_utf8_validate(json_node_get_string(element), -1, NULL))
      return NULL;
    g_variant_builder_add_value(&strings, g_variant_new_string(json_node_get_string(element)));
  }
  json_object_remove_member(object, key);
  return g_variant_ref_sink(g_variant_builder_end(&strings));
}

static GVariant *take_options(JsonObject *heading)
{
  JsonNode *node = json_object_get_member(heading, "options");
  g_autoptr(GVariant) openings = NULL;
  g_autoptr(GVariant) others = NULL;
  g_auto(GVariantDict) all = {0};

  if (node == NULL || !JSON_NODE_HOLDS_OBJECT(node))
    return NULL;
  openings = take_strings(json_node_get_object(node), "openings");
  others = read_part(heading, "options", "a{sv}");
  if (others == NULL)
    return NULL;
  g_variant_dict_init(&all, others);
  if (openings != NULL)
    g_variant_dict_insert_value(&all, "openings", openings);
  return g_variant_ref_sink(g_variant_dict_end(&all));
}

static bool is_of_modest_size(const char *json)
{
  unsigned brackets = 0, values = 0;
  bool quoted = false;

  for (const char *p = json; *p != '\0'; p++) {
    brackets += *p == '{' || *p == '[';
    values += !quoted && *p == ',';
    if (*p == '\\' && p[1] != '\0')
      p++;
    else if (*p == '"')
      quoted = !quoted;
  }
  return brackets <= MAX_BRACKETS && values <= MAX_VALUES;
}

static bool parse_heading(Shard *shard, const char *line)
{
  const char *start = strchr(line, '{');
  g_autoptr(JsonNode) root =
      start != NULL && is_of_modest_size(start) ? json_from_string(start, NULL) : NULL;
  JsonObject *object;
  GVariant *heading;
  char *slash;

  if (root == NULL)
    return false;
  object = json_node_get_object(root);
  shard->options = take_options(object);
  shard->warnings = take_strings(object, "warnings");
  shard->players = read_part(object, "players", "aa{sv}");
  heading = json_gvariant_deserialize(root, "a{sv}", NULL);
  shard->heading = heading != NULL ? g_variant_ref_sink(heading) : NULL;
  if (shard->options == NULL || shard->players == NULL || shard->heading == NULL)
    return false;

  shard->index = g_ascii_strtoull(dict_text(shard->heading, "shard"), &slash, 10);
  shard->count = *slash == '/' ? g_ascii_strtoull(slash + 1, NULL, 10) : 0;
  return dict_count(shard->heading, "oxod-shard") == SHARD_VERSION && shard->index >= 1 &&
         shard->index <= shard->count && shard->count <= MAX_SHARDS;
}

bool shard_read(Shard *shard, GError **error)
{
  g_auto(ShardLines) lines = {0};
  uint64_t games = 0;
  bool whole = true, has_heading;

  if (!shard_lines_open(&lines, shard->path, error))
    return false;
  has_heading = shard_lines_next(&lines, error) && parse_heading(shard, lines.line->str);
  if (!has_heading && *error == NULL)
    return FAIL(error, REFUSED,
                "%s:1: This is not a shard from `oxoctl match --output`, or is from a newer oxod",
                shard->path);
  for (; *error == NULL && shard_lines_next(&lines, error); games++)
    whole = g_str_has_suffix(lines.line->str, "}");
  if (*error != NULL)
    return false;
  if (!whole || games != dict_count(shard->heading, "games"))
    return FAIL(error, REFUSED,
                "%s holds " U64 " whole games of its " U64 ": play that shard again", shard->path,
                games - !whole, dict_count(shard->heading, "games"));
  return true;
}
