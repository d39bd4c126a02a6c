/* Each shard is read twice. The first pass checks that the files are whole, and are the shards of
 * one match. Then the daemon makes an empty, paused match, and the second pass hands it the games
 * in chunks. The daemon counts none of them until the last has come. */
#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/follower.h"
#include "oxoctl/shard-lines.h"
#include "oxoctl/shard.h"
#include "oxoctl/text-file.h"
#include "oxoctl/ui/print.h"

#define CHUNK_BYTES (1 << 20)

/* What two shards differ in; or NULL if they are of one match. */
static const char *difference(const Shard *a, const Shard *b)
{
  if (a->count != b->count)
    return "number of shards";
  if (!g_str_equal(dict_text(a->heading, "rules"), dict_text(b->heading, "rules")))
    return "rules";
  if (!g_str_equal(dict_text(a->heading, "rules-hash"), dict_text(b->heading, "rules-hash")))
    return "build of the game";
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
    other = g_variant_lookup_value(b->options, key, NULL);
    if (other == NULL || !g_variant_equal(value, other))
      return g_intern_string(key);
  }
  return g_variant_n_children(a->options) != g_variant_n_children(b->options) ? "options" : NULL;
}

/* The shards in order and then NULL, if there is one of each. Every problem is named at once. */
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
  if (problems->len > 0)
    return FAIL_NULL(error, REFUSED, "These do not make one match:%s", problems->str);
  return g_steal_pointer(&order);
}

/* `numbers` has the line in the file of each line of the chunk. Both are emptied. */
static bool send_chunk(Ctl *ctl, const char *path, const Shard *shard, GString *chunk,
                       GArray *numbers, GError **error)
{
  GError *cause = NULL;

  if (chunk->len == 0)
    return true;
  if (!bus_call_void(ctl, path, "Match.AddGames", g_variant_new("(s)", chunk->str), &cause)) {
    text_file_locate_error(cause, shard->path, "Line ", numbers);
    g_propagate_error(error, cause);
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
  if (!shard_lines_next(&lines, error)) /* the heading */
    return false;
  for (;;) {
    if (!shard_lines_next(&lines, error))
      return false;
    if (lines.ended)
      return send_chunk(ctl, path, shard, chunk, numbers, error);
    g_string_append(chunk, lines.line->str);
    g_string_append_c(chunk, '\n');
    g_array_append_val(numbers, lines.number);

    /* The daemon takes whole pairs of games. */
    if (chunk->len < CHUNK_BYTES || numbers->len % 2 != 0)
      continue;
    if (!send_chunk(ctl, path, shard, chunk, numbers, error))
      return false;
  }
}

/* Returns its path. */
static char *make_empty_match(Ctl *ctl, const Shard *shard, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(shard->options);
  g_autoptr(GVariant) path = NULL;

  g_variant_dict_insert(&options, "atomic", "b", TRUE);
  path =
      bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.ImportMatch",
                   g_variant_new("(@aa{sv}s@a{sv})", shard->players,
                                 dict_text(shard->heading, "rules"), g_variant_dict_end(&options)),
                   error);
  if (path == NULL)
    return NULL;
  return g_variant_dup_string(path, NULL);
}

static void pass_on_warnings(const Shard *const *shards)
{
  g_autoptr(GHashTable) shown = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (; *shards != NULL; shards++) {
    EACH (warning, (*shards)->warnings) {
      bool is_new = g_hash_table_add(shown, g_variant_dup_string(warning, NULL));

      if (is_new)
        print_to(stderr, "Warning: %s: %s\n", (*shards)->path, g_variant_get_string(warning, NULL));
    }
  }
}

/* Deletes the match after `cause` has stopped the merge, and sets the error to report.
 *
 * The daemon would delete it anyway, once this process has left. Doing it here shows whether a
 * Ctrl-C came too late: the daemon refuses if it has all the games. */
static void withdraw(Ctl *ctl, const char *path, const GError *cause, GError **error)
{
  bool interrupted = ctl->interrupted;
  g_autoptr(GVariant) match = NULL;
  bool deleted = false;

  ctl->interrupted = false;
  match = bus_get_properties(ctl, path, "Match", NULL);
  if (match != NULL && g_str_equal(dict_text(match, "State"), "paused"))
    deleted = bus_call_void(ctl, path, "Match.Delete", NULL, NULL);

  if (match == NULL || !interrupted)
    g_propagate_error(error, g_error_copy(cause));
  else if (deleted)
    g_set_error(error, FAIL_ERROR, EXIT_REFUSED, "Interrupted: nothing was merged");
  else
    g_set_error(error, FAIL_ERROR, EXIT_REFUSED,
                "Interrupted after the last game was handed in: they all count, as match " U64,
                object_path_id(path));
}

/* An array of Shard, with one for each argument. */
static GArray *read_shards(const Ctl *ctl, GError **error)
{
  g_autoptr(GArray) shards = g_array_new(FALSE, TRUE, sizeof(Shard));

  g_array_set_clear_func(shards, shard_clear);
  g_array_set_size(shards, ctl->n_args);
  for (unsigned i = 0; i < ctl->n_args; i++) {
    Shard *shard = &g_array_index(shards, Shard, i);

    shard->path = ctl->args[i];
    if (!shard_read(shard, error))
      return NULL;
  }
  return g_steal_pointer(&shards);
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GArray) shards = NULL;
  g_autofree const Shard **order = NULL;
  g_autofree char *path = NULL;

  if (!follower_check_flags(ctl, error))
    return false;
  shards = read_shards(ctl, error);
  if (shards == NULL)
    return false;
  order = arrange(shards, error);
  if (order == NULL)
    return false;
  path = make_empty_match(ctl, order[0], error);
  if (path == NULL)
    return false;

  for (const Shard **shard = order; *shard != NULL; shard++) {
    g_autoptr(GError) cause = NULL;

    if (!hand_in(ctl, path, *shard, &cause)) {
      withdraw(ctl, path, cause, error);
      return false;
    }
  }
  pass_on_warnings(order);
  return follower_run(ctl, path, FOLLOWER_LEAVES, NULL, error);
}

const Verb merge_verb = {
    .name = "merge",
    .usage = "FILE...",
    .summary = "Make one stored match of its shards",
    .run = run,
    .min_args = 1,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_FILE,
    .takes = TAKES_JSON | TAKES_FAIL_ON,
};
