#include "catalogue/names.h"

#define MARK_DIGITS 6

/* Whether `path` ends with `tail`, which starts with a slash, and is another path than `own`. */
static bool is_rival(const char *path, const char *own, const char *tail)
{
  return g_str_has_suffix(path, tail) && !g_str_equal(path, own);
}

/* The fewest last parts of an absolute path that none of the other paths ends with. */
static const char *distinct_tail(const char *path, const GPtrArray *paths)
{
  for (const char *tail = strrchr(path, '/'); tail > path; tail--) {
    bool shared = *tail != '/';

    for (unsigned i = 0; i < paths->len && !shared; i++)
      shared = is_rival(paths->pdata[i], path, tail);
    if (!shared)
      return tail + 1;
  }
  return path;
}

/* A group is the players that share one name, as an array of OxoSpec. */
static bool have_one_target(const GPtrArray *group)
{
  const OxoSpec *first = group->pdata[0];

  for (unsigned i = 1; i < group->len; i++) {
    const OxoSpec *other = group->pdata[i];

    if ((oxo_spec_has_path(first) || oxo_spec_has_path(other)) &&
        !g_str_equal(first->target, other->target))
      return false;
  }
  return true;
}

/* A player's options and keys that have this key, which ends with its '=', joined in order. */
static char *values_of(const OxoSpec *spec, const char *key)
{
  const GPtrArray *list = key[0] == '@' ? spec->keys : spec->options;
  GString *values = g_string_new(NULL);

  for (unsigned i = 0; i < list->len; i++)
    if (g_str_has_prefix(list->pdata[i], key))
      g_string_append_printf(values, "%s\n", (const char *) list->pdata[i]);
  return g_string_free(values, FALSE);
}

static bool all_agree_on(const GPtrArray *group, const char *key)
{
  g_autofree char *first = values_of(group->pdata[0], key);

  for (unsigned i = 1; i < group->len; i++) {
    g_autofree char *other = values_of(group->pdata[i], key);

    if (!g_str_equal(first, other))
      return false;
  }
  return true;
}

/* A value that is a path is cut down to the part that differs. */
static const char *shorten(const GPtrArray *group, const char *key, const char *value)
{
  g_autoptr(GPtrArray) others = g_ptr_array_new();

  if (value[0] != '/')
    return value;
  for (unsigned i = 0; i < group->len; i++) {
    const OxoSpec *spec = group->pdata[i];
    const GPtrArray *list = key[0] == '@' ? spec->keys : spec->options;

    for (unsigned j = 0; j < list->len; j++)
      if (g_str_has_prefix(list->pdata[j], key))
        g_ptr_array_add(others, (char *) list->pdata[j] + strlen(key));
  }
  return distinct_tail(value, others);
}

static void add_differences(GString *name, const GPtrArray *group, const GPtrArray *list,
                            bool only_paths)
{
  for (unsigned i = 0; i < list->len; i++) {
    const char *value = strchr(list->pdata[i], '=') + 1;
    g_autofree char *key = g_strndup(list->pdata[i], (size_t) (value - (char *) list->pdata[i]));
    bool changes_play = !g_str_equal(key, "@name=") && !g_str_equal(key, "@transcript=");

    if (changes_play && (!only_paths || *value == '/') && !all_agree_on(group, key)) {
      g_string_append_printf(name, ",%s", key);
      oxo_spec_append_part(name, shorten(group, key, value));
    }
  }
}

/* Two files of one stem may differ in their folders, or else in their extensions. */
static void add_file(GString *name, const GPtrArray *group, const OxoSpec *spec, const char *stem)
{
  g_autoptr(GPtrArray) paths = g_ptr_array_new();
  g_autofree char *shown = NULL;
  const char *tail, *file;

  for (unsigned i = 0; i < group->len; i++) {
    const OxoSpec *other = group->pdata[i];

    /* One that is installed has no path here, and keeps its plain name. */
    g_ptr_array_add(paths, oxo_spec_has_path(other) ? other->target : strrchr(spec->target, '/'));
  }
  tail = distinct_tail(spec->target, paths);
  file = strrchr(tail, '/');
  shown = file != NULL ? g_strdup_printf("%.*s/", (int) (file - tail), tail) : g_strdup(tail);
  oxo_spec_append_part(name, shown);
  if (file != NULL)
    g_string_append(name, stem);
}

/* Where the options start in a name: at its first comma that is not doubled. */
static size_t stem_length(const char *text)
{
  size_t length = 0;

  while (text[length] != '\0' && (text[length] != ',' || text[length + 1] == ','))
    length += text[length] == ',' ? 2 : 1;
  return length;
}

static char *name_in_group(const OxoPlayer *player, const GPtrArray *group)
{
  const OxoSpec *spec = player->spec;
  const char *plain = strchr(player->name, ':') + 1;
  g_autofree char *stem = g_strndup(plain, stem_length(plain));
  GString *name = g_string_new_len(player->name, plain - player->name);

  if (oxo_spec_has_path(spec) && !have_one_target(group))
    add_file(name, group, spec, stem);
  else
    g_string_append(name, stem);
  g_string_append(name, plain + strlen(stem));
  /* A name has no options if it is an alias, and never a plugin's files. */
  add_differences(name, group, spec->options, spec->alias == NULL);
  add_differences(name, group, spec->keys, false);
  return g_string_free(name, FALSE);
}

char *oxo_names_find_free(const char *name, GHashTable *taken)
{
  char *free_name = g_strdup(name);

  for (unsigned n = 2; *name != '\0' && g_hash_table_contains(taken, free_name); n++) {
    g_free(free_name);
    free_name = g_strdup_printf("%s#%u", name, n);
  }
  return free_name;
}

static void number_repeats(char **names, size_t n_names)
{
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);

  for (size_t i = 0; i < n_names; i++) {
    g_autofree char *plain = names[i];

    names[i] = oxo_names_find_free(plain, taken);
    g_hash_table_add(taken, names[i]);
  }
}

void oxo_names_tell_apart(OxoPlayer *players, unsigned n_players)
{
  g_autofree char **names = g_new(char *, n_players);

  for (unsigned i = 0; i < n_players; i++) {
    g_autoptr(GPtrArray) group = g_ptr_array_new();

    for (unsigned j = 0; j < n_players; j++)
      if (g_str_equal(players[i].name, players[j].name))
        g_ptr_array_add(group, players[j].spec);
    if (group->len > 1 && oxo_spec_is_bot(players[i].spec))
      names[i] = name_in_group(&players[i], group);
    else
      names[i] = g_strdup(players[i].name);
  }
  number_repeats(names, n_players);
  for (unsigned i = 0; i < n_players; i++) {
    g_free(players[i].name);
    players[i].name = names[i];
  }
}

/* Whether two players would have had one name, before they were told apart. */
static bool are_namesakes(const OxoPlayer *earlier, const OxoPlayer *newcomer)
{
  size_t length = strlen(newcomer->name);

  if (strncmp(earlier->name, newcomer->name, length) != 0)
    return false;
  return earlier->name[length] == '\0' || earlier->name[length] == '#' ||
         g_str_has_prefix(earlier->name + length, ",@");
}

void oxo_names_tell_last_apart(OxoPlayer *players, unsigned n_players)
{
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) group = g_ptr_array_new();
  OxoPlayer *last = &players[n_players - 1];
  g_autofree char *name = NULL;

  g_ptr_array_add(group, last->spec);
  for (const OxoPlayer *earlier = players; earlier < last; earlier++) {
    g_hash_table_add(taken, earlier->name);
    if (are_namesakes(earlier, last))
      g_ptr_array_add(group, earlier->spec);
  }
  name = name_in_group(last, group);
  g_free(last->name);
  last->name = oxo_names_find_free(name, taken);
}

char *oxo_names_make_public(const char *name)
{
  g_autofree char *stem = NULL, *mark = NULL;
  const char *colon, *slash;
  int kind_length;

  if (strchr(name, '/') == NULL && strstr(name, ",@") == NULL)
    return g_strdup(name);

  stem = g_strndup(name, stem_length(name));
  colon = strchr(stem, ':');
  kind_length = colon != NULL ? (int) (colon + 1 - stem) : 0;
  slash = strrchr(stem + kind_length, '/');
  mark = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
  return g_strdup_printf("%.*s%s#%.*s", kind_length, stem,
                         slash != NULL ? slash + 1 : stem + kind_length, MARK_DIGITS, mark);
}
