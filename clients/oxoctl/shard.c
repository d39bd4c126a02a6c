#include "shard.h"

#include "report.h"

#include <json-glib/json-glib.h>

#define VERSION 1
#define MAX_LINE (16 << 20)
#define MAX_BRACKETS 2000 /* json-glib recurses; a heading has one for each player, and a few */

/* These change neither the games nor the report. */
static const char *const local_options[] = {"shard",    "concurrency", "affinity", "isolation",
                                            "announce", "start-time",  NULL};

bool shard_open(const Ctl *ctl, Output *output, GError **error)
{
  const char *file = flag(ctl, "output");

  if (g_strv_contains((const char *[]){"csv", "html", "sgf", "psq", "svg", NULL},
                      format_named_by(file)))
    return FAIL(error, USAGE,
                "Here --output writes JSON lines for `oxoctl merge`: for %s, use `oxoctl report` "
                "or `oxoctl export` afterwards",
                file);
  return output_open(output, file, error);
}

static bool write_game(G_GNUC_UNUSED Ctl *ctl, GVariant *record, void *out,
                       G_GNUC_UNUSED GError **error)
{
  put_json(out, record);
  return true;
}

static GVariant *describe_players(const Report *report)
{
  g_auto(GVariantBuilder) players = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autoptr(GVariant) names = g_variant_lookup_value(report->all, "players", NULL);

  EACH (name, names) {
    g_autoptr(GVariant) player = find_named(report->standings, g_variant_get_string(name, NULL));

    if (player != NULL)
      g_variant_builder_add_parsed(&players, "{'name': <%s>, 'spec': <%s>, 'hash': <%s>}",
                                   text_of(player, "name"), text_of(player, "spec"),
                                   text_of(player, "hash"));
  }
  return g_variant_builder_end(&players);
}

static bool write_shard(Ctl *ctl, const char *path, FILE *out, GError **error)
{
  g_autoptr(Report) report = report_fetch(ctl, path, false, error);
  g_autoptr(GVariant) options =
      report != NULL ? call_one(ctl, path, "Match.GetOptions", NULL, error) : NULL;
  g_auto(GVariantDict) shared = G_VARIANT_DICT_INIT(options);
  g_autofree char *seed = NULL;

  if (options == NULL)
    return false;
  for (const char *const *key = local_options; *key != NULL; key++)
    g_variant_dict_remove(&shared, *key);
  g_variant_dict_insert(&shared, "seed", "s",
                        seed = g_strdup_printf(U64, count_of(report->all, "seed")));
  put_json(out, g_variant_new_parsed("{'oxod-shard': <%i>, 'shard': <%s>, 'games': <%t>, 'rules': "
                                     "<%s>, 'players': <%@aa{sv}>, 'options': <%@a{sv}>}",
                                     VERSION,
                                     holds(options, "shard") ? text_of(options, "shard") : "1/1",
                                     count_of(report->all, "played"), text_of(report->all, "rules"),
                                     describe_players(report), g_variant_dict_end(&shared)));
  return for_each(ctl, "Manager.ListGames", g_variant_new_parsed("{'match': <%t>}", id_of(path)),
                  write_game, out, error);
}

bool shard_close(Ctl *ctl, const char *path, Output *output, GError **error)
{
  if (flag(ctl, "output") == NULL)
    return true;
  if (ctl->interrupted)
    return FAIL(error, REFUSED,
                "Interrupted, so %s is not written: `oxoctl follow " U64
                " --output FILE` writes it",
                flag(ctl, "output"), id_of(path));
  return write_shard(ctl, path, output->file, error) && output_close(output, error);
}

void shard_clear(void *data)
{
  Shard *shard = data;

  g_clear_pointer(&shard->heading, g_variant_unref);
  g_clear_pointer(&shard->players, g_variant_unref);
  g_clear_pointer(&shard->options, g_variant_unref);
}

GDataInputStream *shard_lines(const char *path, GError **error)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInputStream) bytes = g_file_read(file, NULL, error);

  return bytes != NULL ? g_data_input_stream_new(G_INPUT_STREAM(bytes)) : NULL;
}

char *shard_next_line(GDataInputStream *lines)
{
  char *line;

  while ((line = g_data_input_stream_read_line_utf8(lines, NULL, NULL, NULL)) != NULL &&
         *g_strstrip(line) == '\0')
    g_free(line);
  return line;
}

/* JSON has lost the types, so each part is read with the one that it must have. */
static GVariant *read_part(JsonObject *object, const char *key, const char *type)
{
  JsonNode *node = json_object_get_member(object, key);
  GVariant *part = node != NULL ? json_gvariant_deserialize(node, type, NULL) : NULL;

  return part != NULL ? g_variant_ref_sink(part) : NULL;
}

static bool parse_heading(Shard *shard, const char *line)
{
  const char *start = line != NULL && strlen(line) < MAX_LINE ? strchr(line, '{') : NULL;
  g_autoptr(JsonNode) root = NULL;
  g_autoptr(GVariant) options = NULL;
  g_auto(GVariantDict) typed = G_VARIANT_DICT_INIT(NULL);
  unsigned brackets = 0;
  JsonObject *object;
  char *slash;

  for (const char *p = start; p != NULL && *p != '\0'; p++)
    brackets += *p == '{' || *p == '[';
  if (start == NULL || brackets > MAX_BRACKETS || (root = json_from_string(start, NULL)) == NULL)
    return false;
  object = json_node_get_object(root);
  shard->heading = g_variant_ref_sink(json_gvariant_deserialize(root, "a{sv}", NULL));
  if ((shard->players = read_part(object, "players", "aa{sv}")) == NULL ||
      (options = read_part(object, "options", "a{sv}")) == NULL)
    return false;
  g_variant_dict_init(&typed, options);
  if (holds(options, "openings")) {
    g_autoptr(GVariant) openings =
        read_part(json_object_get_object_member(object, "options"), "openings", "as");

    if (openings != NULL)
      g_variant_dict_insert_value(&typed, "openings", openings);
  }
  shard->options = g_variant_ref_sink(g_variant_dict_end(&typed));
  shard->index = g_ascii_strtoull(text_of(shard->heading, "shard"), &slash, 10);
  shard->count = *slash == '/' ? g_ascii_strtoull(slash + 1, NULL, 10) : 0;
  return count_of(shard->heading, "oxod-shard") == VERSION && shard->index >= 1 &&
         shard->index <= shard->count && shard->count <= 100000;
}

bool shard_read(Shard *shard, GError **error)
{
  g_autoptr(GDataInputStream) lines = shard_lines(shard->path, error);
  g_autofree char *heading = lines != NULL ? shard_next_line(lines) : NULL;
  uint64_t games = 0;
  bool whole = true;

  if (lines == NULL)
    return false;
  if (!parse_heading(shard, heading))
    return FAIL(error, REFUSED,
                "%s:1: This is not a shard from `oxoctl match --output`, or is from a newer oxod",
                shard->path);
  for (char *line; (line = shard_next_line(lines)) != NULL; games++) {
    whole = g_str_has_suffix(line, "}");
    g_free(line);
  }
  return (whole && games == count_of(shard->heading, "games")) ||
         FAIL(error, REFUSED, "%s holds " U64 " whole games of its " U64 ": play that shard again",
              shard->path, games - !whole, count_of(shard->heading, "games"));
}
