#include "oxoctl/report/report.h"
#include "oxoctl/shard.h"

#define CHUNK_BYTES (1 << 20)

static const char *difference(const Shard *a, const Shard *b)
{
  if (a->count != b->count)
    return "number of shards";
  if (!g_str_equal(dict_text(a->heading, "rules"), dict_text(b->heading, "rules")))
    return "rules";
  if (g_variant_n_children(a->players) != g_variant_n_children(b->players))
    return "players";
  EACH (player, a->players) {
    g_autoptr(GVariant) other = g_variant_get_child_value(b->players, player_index);

    if (!g_str_equal(dict_text(player, "name"), dict_text(other, "name")))
      return "players";
    if (!g_str_equal(dict_text(player, "hash"), dict_text(other, "hash")))
      return "build of a bot";
  }
  EACH (entry, a->options) {
    g_autoptr(GVariant) value = NULL;
    g_autoptr(GVariant) other = NULL;
    const char *key;

    g_variant_get(entry, "{&sv}", &key, &value);
    if ((other = g_variant_lookup_value(b->options, key, NULL)) == NULL ||
        !g_variant_equal(value, other))
      return g_intern_string(key);
  }
  return g_variant_n_children(a->options) != g_variant_n_children(b->options) ? "options" : NULL;
}

/* The shards in order, if they are one of each. Every problem is named at once. */
static const Shard **arrange(const GArray *shards, GError **error)
{
  const Shard *first = &g_array_index(shards, Shard, 0);
  g_autofree const Shard **order = g_new0(const Shard *, first->count + 1);
  g_autoptr(GString) problems = g_string_new(NULL);

  for (const Shard *shard = first; shard < first + shards->len; shard++) {
    const char *differs = difference(first, shard);

    if (differs != NULL)
      g_string_append_printf(problems, "\n  %s is foreign: it differs from %s in its %s",
                             shard->path, first->path, differs);
    else if (order[shard->index - 1] != NULL)
      g_string_append_printf(problems, "\n  shard " U64 "/" U64 " is repeated: %s and %s",
                             shard->index, shard->count, order[shard->index - 1]->path,
                             shard->path);
    else
      order[shard->index - 1] = shard;
  }
  for (uint64_t i = 0; i < first->count; i++)
    if (order[i] == NULL)
      g_string_append_printf(problems, "\n  shard " U64 "/" U64 " is missing", i + 1, first->count);
  return problems->len == 0
             ? g_steal_pointer(&order)
             : FAIL_NULL(error, REFUSED, "These do not make one match:%s", problems->str);
}

/* `numbers` has the line in the file of each line of the chunk. Both are emptied. */
static bool send_chunk(Ctl *ctl, const char *path, const Shard *shard, GString *chunk,
                       GArray *numbers, GError **error)
{
  if (chunk->len > 0 &&
      !bus_call_void(ctl, path, "Match.AddGames", g_variant_new("(s)", chunk->str), error)) {
    text_file_locate_error(*error, shard->path, "Line ", numbers);
    return false;
  }
  g_string_truncate(chunk, 0);
  g_array_set_size(numbers, 0);
  return true;
}

static bool hand_in(Ctl *ctl, const char *path, const Shard *shard, GError **error)
{
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  g_autoptr(GString) chunk = g_string_new(NULL);
  g_auto(ShardLines) lines = {0};

  if (!shard_lines_open(&lines, shard->path, error))
    return false;
  shard_lines_next(&lines, error); /* the heading */
  while (*error == NULL && shard_lines_next(&lines, error)) {
    g_string_append_c(g_string_append(chunk, lines.line->str), '\n');
    g_array_append_val(numbers, lines.number);
    if (chunk->len >= CHUNK_BYTES && numbers->len % 2 == 0)
      send_chunk(ctl, path, shard, chunk, numbers, error);
  }
  return *error == NULL && send_chunk(ctl, path, shard, chunk, numbers, error);
}

/* The match counts nothing until its last game has come. */
static GVariant *make_options(const Shard *const *shards)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(shards[0]->options);

  g_variant_dict_insert(&options, "atomic", "b", TRUE);
  return g_variant_dict_end(&options);
}

static void pass_on_warnings(const Shard *const *shards)
{
  g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (; *shards != NULL; shards++)
    EACH (warning, (*shards)->warnings)
      if (g_hash_table_add(shown, g_variant_dup_string(warning, NULL)))
        print_to(stderr, "Warning: %s: %s\n", (*shards)->path, g_variant_get_string(warning, NULL));
}

/* The daemon would delete the match anyway, once this process has left. Doing it here shows whether
 * it is too late: it refuses if it has all the games. */
static void withdraw(Ctl *ctl, const char *path, GError **error)
{
  bool interrupted = ctl->interrupted;
  g_autoptr(GError) refusal = NULL;
  g_autoptr(GVariant) match = NULL;

  ctl->interrupted = false;
  match = bus_get_properties(ctl, path, "Match", NULL);
  if (match != NULL && g_str_equal(dict_text(match, "State"), "paused"))
    bus_call_void(ctl, path, "Match.Delete", NULL, &refusal);
  if (match == NULL || !interrupted)
    return;
  g_clear_error(error);
  if (refusal == NULL && g_str_equal(dict_text(match, "State"), "paused"))
    g_set_error(error, CTL_ERROR, EXIT_REFUSED, "Interrupted: nothing was merged");
  else
    g_set_error(error, CTL_ERROR, EXIT_REFUSED,
                "Interrupted after the last game was handed in: they all count, as match " U64,
                object_path_id(path));
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GArray) shards = g_array_new(FALSE, TRUE, sizeof(Shard));
  g_autofree const Shard **order = NULL;
  g_autoptr(GVariant) match = NULL;
  const char *path;

  g_array_set_clear_func(shards, shard_clear);
  for (unsigned i = 0; i < ctl->n_args; i++)
    if (!shard_read(&g_array_index(g_array_append_vals(shards, &(Shard){.path = ctl->args[i]}, 1),
                                   Shard, i),
                    error))
      return false;
  if ((order = arrange(shards, error)) == NULL ||
      (match =
           bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ImportMatch",
                        g_variant_new("(@aa{sv}s@a{sv})", order[0]->players,
                                      dict_text(order[0]->heading, "rules"), make_options(order)),
                        error)) == NULL)
    return false;

  path = g_variant_get_string(match, NULL);
  for (const Shard **shard = order; *shard != NULL; shard++) {
    if (!hand_in(ctl, path, *shard, error)) {
      withdraw(ctl, path, error);
      return false;
    }
  }
  pass_on_warnings(order);
  return follower_run(ctl, path, false, error);
}

const Verb merge_verb = {"merge",  "FILE...", "Make one stored match of its shards",
                         run,      1,         ANY_NUMBER,
                         ARG_FILE, TAKES_JSON};
