#include "report.h"
#include "shard.h"

#define CHUNK_BYTES (1 << 20)

static const char *difference(const Shard *a, const Shard *b)
{
  if (a->count != b->count)
    return "number of shards";
  if (!g_str_equal(text_of(a->heading, "rules"), text_of(b->heading, "rules")))
    return "rules";
  if (g_variant_n_children(a->players) != g_variant_n_children(b->players))
    return "players";
  EACH (player, a->players) {
    g_autoptr(GVariant) other = g_variant_get_child_value(b->players, player_index);

    if (!g_str_equal(text_of(player, "name"), text_of(other, "name")))
      return "players";
    if (!g_str_equal(text_of(player, "hash"), text_of(other, "hash")))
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

static bool hand_in(Ctl *ctl, const char *path, const Shard *shard, GError **error)
{
  g_autoptr(GDataInputStream) lines = shard_lines(shard->path, error);
  g_autofree char *heading = lines != NULL ? shard_next_line(lines) : NULL;
  g_autoptr(GString) chunk = g_string_new(NULL);
  bool more = heading != NULL;

  for (uint64_t games = 1; more; games++) {
    g_autofree char *line = shard_next_line(lines);

    if ((more = line != NULL))
      g_string_append_printf(chunk, "%s\n", line);
    if (chunk->len == 0 || (more && (chunk->len < CHUNK_BYTES || games % 2 != 0)))
      continue;
    if (!call_void(ctl, path, "Match.AddGames", g_variant_new("(s)", chunk->str), error)) {
      g_prefix_error(error, "%s: ", shard->path);
      return false;
    }
    g_string_truncate(chunk, 0);
  }
  return lines != NULL;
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
      (match = call_one(ctl, ROOT, "Manager.ImportMatch",
                        g_variant_new("(@aa{sv}s@a{sv})", order[0]->players,
                                      text_of(order[0]->heading, "rules"), order[0]->options),
                        error)) == NULL)
    return false;

  path = g_variant_get_string(match, NULL);
  for (const Shard **shard = order; *shard != NULL; shard++) {
    if (!hand_in(ctl, path, *shard, error)) {
      ctl->interrupted = false;
      call_void(ctl, path, "Match.Cancel", NULL, NULL);
      call_void(ctl, path, "Match.Delete", NULL, NULL);
      return false;
    }
  }
  return follow_match(ctl, path, false, error);
}

const Verb merge_verb = {"merge",  "FILE...", "Make one stored match of its shards",
                         run,      1,         ANY_NUMBER,
                         ARG_FILE, TAKES_JSON};
