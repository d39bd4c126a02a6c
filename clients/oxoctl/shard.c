/* The file may hold anything at all, so nothing in it is trusted. */
#include "oxoctl/shard.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/fail.h"
#include "oxoctl/shard-lines.h"

#include <json-glib/json-glib.h>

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

/* JSON has lost the types, so each part is read with the one that it must have. NULL if `node` is
 * NULL, or is not of that type. */
static GVariant *read_part(JsonNode *node, const char *type)
{
  GVariant *part;

  if (node == NULL)
    return NULL;
  part = json_gvariant_deserialize(node, type, NULL);
  if (part == NULL)
    return NULL;
  return g_variant_ref_sink(part);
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
  others = read_part(node, "a{sv}");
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
    if (*p == '{' || *p == '[')
      brackets++;
    if (*p == ',' && !quoted)
      values++;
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
  g_autoptr(JsonNode) root = NULL;
  JsonObject *object;
  char *slash;

  if (start == NULL || !is_of_modest_size(start))
    return false;
  root = json_from_string(start, NULL);
  if (root == NULL)
    return false;

  /* The long arrays are taken out before the rest is converted. */
  object = json_node_get_object(root);
  shard->options = take_options(object);
  shard->warnings = take_strings(object, "warnings");
  shard->players = read_part(json_object_get_member(object, "players"), "aa{sv}");
  shard->heading = read_part(root, "a{sv}");
  if (shard->options == NULL || shard->players == NULL || shard->heading == NULL)
    return false;

  shard->index = g_ascii_strtoull(dict_text(shard->heading, "shard"), &slash, 10);
  shard->count = *slash == '/' ? g_ascii_strtoull(slash + 1, NULL, 10) : 0;
  return dict_count(shard->heading, "oxod-shard") == SHARD_VERSION && shard->index >= 1 &&
         shard->index <= shard->count && shard->count <= MAX_SHARDS;
}

static bool check_whole(const Shard *shard, ShardLines *lines, GError **error)
{
  uint64_t promised = dict_count(shard->heading, "games");
  uint64_t games = 0;
  bool last_is_cut = false;

  for (;;) {
    if (!shard_lines_next(lines, error))
      return false;
    if (lines->ended)
      break;
    games++;
    last_is_cut = !g_str_has_suffix(lines->line->str, "}");
  }
  if (last_is_cut || games != promised)
    return FAIL(error, REFUSED,
                "%s holds " U64 " whole games of its " U64 ": play that shard again", shard->path,
                last_is_cut ? games - 1 : games, promised);
  return true;
}

bool shard_read(Shard *shard, GError **error)
{
  g_auto(ShardLines) lines = {0};

  if (!shard_lines_open(&lines, shard->path, error))
    return false;
  if (!shard_lines_next(&lines, error))
    return false;
  if (!parse_heading(shard, lines.line->str))
    return FAIL(error, REFUSED,
                "%s:1: This is not a shard from `oxoctl match --output`, or is from a newer oxod",
                shard->path);
  return check_whole(shard, &lines, error);
}
