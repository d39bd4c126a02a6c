#include "catalogue/data-files.h"

#include "base/file.h"
#include "catalogue/entrant-files.h"

#include <sys/stat.h>

#define MAX_FILES 64         /* of one bot */
#define MAX_LISTED 10000     /* names that are read from one folder and those under it */
#define MAX_DEPTH 3          /* of the folders under an engine's */
#define MAX_HASHED (1 << 20) /* a larger file is known by its size and its time */

static const char *const settings_endings[] = {".toml", ".ini", ".cfg",  ".conf",
                                               ".yaml", ".yml", ".json", NULL};

/* What engines, matches and builds write, and no engine reads. */
static const char *const output_endings[] = {".log",   ".out",     ".tmp", ".sgf", ".psq", ".jsonl",
                                             ".csv",   ".html",    ".svg", ".o",   ".d",   ".pgn",
                                             ".setup", ".binpack", ".rif", "~",    NULL};

/* What counts in the folders under an engine's. Those may well hold sources, builds and results, so
 * it is only what an engine is known to load; and for a script, code too. */
static const char *const weights_endings[] = {".bin", ".nnue", ".lz4", ".onnx",        ".pt",
                                              ".pth", ".npy",  ".npz", ".safetensors", NULL};
static const char *const code_endings[] = {".py", ".js",  ".mjs",   ".rb", ".lua",
                                           ".pl", ".jar", ".class", ".so", NULL};

static bool has_ending(const char *path, const char *const *endings)
{
  for (; *endings != NULL; endings++)
    if (g_str_has_suffix(path, *endings))
      return true;
  return false;
}

OxoSurvey *oxo_survey_new(void)
{
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

const char *oxo_survey_digest(OxoSurvey *survey, const char *path)
{
  char *digest = g_hash_table_lookup(survey, path);
  struct stat info;

  if (digest != NULL || stat(path, &info) != 0)
    return digest;
  if (info.st_size <= MAX_HASHED)
    digest = oxo_file_hash(path, NULL);
  else
    digest = g_strdup_printf("%jd:%jd", (intmax_t) info.st_size, (intmax_t) info.st_mtime);
  g_hash_table_insert(survey, g_strdup(path), digest);
  return digest;
}

static bool is_its_own_to_write(const OxoSpec *spec, const char *path)
{
  g_autofree char *folder = spec->data != NULL ? g_canonicalize_filename(spec->data, NULL) : NULL;

  return folder != NULL && oxo_entrant_files_below(path, folder) != NULL;
}

static void add_file(GPtrArray *paths, const OxoSpec *spec, const char *folder, const char *name)
{
  g_autofree char *path = g_canonicalize_filename(name, folder);
  bool is_data = !is_its_own_to_write(spec, path) && g_strcmp0(path, spec->target) != 0 &&
                 g_strcmp0(path, spec->transcript) != 0 && !has_ending(path, output_endings);
  bool fits_a_note = g_utf8_validate(path, -1, NULL) && strpbrk(path, "\t\n") == NULL;

  if (is_data && fits_a_note && paths->len < MAX_FILES &&
      g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
      !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
    g_ptr_array_add(paths, g_steal_pointer(&path));
}

/* An argument may be the file, or end with it as in --weights=FILE. */
static void add_named_files(GPtrArray *paths, const OxoSpec *spec, const char *folder,
                            const GPtrArray *words)
{
  for (unsigned i = 0; i < words->len; i++) {
    const char *word = words->pdata[i], *sign = strchr(word, '=');
    const char *name = sign != NULL ? sign + 1 : word;

    if (folder != NULL || g_path_is_absolute(name))
      add_file(paths, spec, folder, name);
  }
}

/* Settings come first, in case there is no room for all. */
static int compare_names(const void *a, const void *b)
{
  const char *first = *(char *const *) a, *second = *(char *const *) b;
  int order = has_ending(second, settings_endings) - has_ending(first, settings_endings);

  return order != 0 ? order : strcmp(first, second);
}

/* Sorted, and without those that are hidden. `*room` is how many may still be read. */
static GPtrArray *list_folder(const char *folder, unsigned *room)
{
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  bool is_system_folder = g_str_has_prefix(folder, "/usr/") && g_str_has_suffix(folder, "/bin");
  g_autoptr(GDir) dir = is_system_folder ? NULL : g_dir_open(folder, 0, NULL);
  const char *name;

  for (; dir != NULL && *room > 0 && (name = g_dir_read_name(dir)) != NULL; --*room)
    if (name[0] != '.')
      g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
  return names;
}

/* Another program there is another engine, or a tool; unless this is a script, which may run it. */
static bool is_data_beside(const char *path, bool for_script)
{
  if (has_ending(path, settings_endings) || !g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
    return true;
  return for_script && !oxo_entrant_files_is_script(path);
}

/* Links are not followed, and a store's folder has copies of other bots. */
static bool is_worth_entering(const char *path)
{
  g_autofree char *store = g_build_filename(path, "oxod.db", NULL);

  return g_file_test(path, G_FILE_TEST_IS_DIR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
         !g_file_test(store, G_FILE_TEST_EXISTS);
}

/* Adds the files of some folders that are equally deep, and returns the folders in those. */
static GPtrArray *add_level(GPtrArray *paths, const OxoSpec *spec, const GPtrArray *folders,
                            bool is_top, unsigned *room)
{
  bool is_script =
      oxo_entrant_files_is_script(spec->target) || oxo_entrant_files_is_interpreter(spec);
  GPtrArray *below = g_ptr_array_new_with_free_func(g_free);

  for (unsigned i = 0; i < folders->len; i++) {
    g_autoptr(GPtrArray) names = list_folder(folders->pdata[i], room);

    for (unsigned j = 0; j < names->len && paths->len < MAX_FILES; j++) {
      g_autofree char *path = g_build_filename(folders->pdata[i], names->pdata[j], NULL);
      bool is_loaded =
          has_ending(path, weights_endings) || (is_script && has_ending(path, code_endings));

      if (is_worth_entering(path))
        g_ptr_array_add(below, g_steal_pointer(&path));
      else if (is_top ? is_data_beside(path, is_script) : is_loaded)
        add_file(paths, spec, NULL, path);
    }
  }
  return below;
}

static void add_folder(GPtrArray *paths, const OxoSpec *spec, const char *folder)
{
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  unsigned room = MAX_LISTED;

  g_ptr_array_add(folders, g_strdup(folder));
  for (unsigned depth = 0; depth <= MAX_DEPTH; depth++) {
    g_autoptr(GPtrArray) above = folders;

    folders = add_level(paths, spec, above, depth == 0, &room);
  }
}

char *oxo_survey_data_files(OxoSurvey *survey, const OxoSpec *spec, const char **declared,
                            unsigned place)
{
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *beside =
      spec->kind == OXO_PLAYER_ENGINE ? g_path_get_dirname(spec->target) : NULL;
  const char *folder = spec->dir != NULL ? spec->dir : beside;
  GString *note = g_string_new(NULL);

  for (; *declared != NULL; declared++)
    if (strpbrk(*declared, "\t\n") == NULL)
      g_ptr_array_add(paths, g_strdup(*declared));
  add_named_files(paths, spec, folder, spec->options);
  add_named_files(paths, spec, folder, spec->args);
  if (beside != NULL)
    add_folder(paths, spec, folder);
  if (beside != NULL && folder != beside)
    add_folder(paths, spec, beside);

  for (unsigned i = 0; i < paths->len; i++) {
    const char *digest = oxo_survey_digest(survey, paths->pdata[i]);

    if (digest != NULL)
      g_string_append_printf(note, "%u\t%s\t%s\n", place, digest, (const char *) paths->pdata[i]);
  }
  return g_string_free(note, FALSE);
}

/* The digests of one bot's files, by path. */
static GHashTable *read_note(const char *note, unsigned place)
{
  GHashTable *digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autofree char *start = g_strdup_printf("%u\t", place);

  for (const char *line = note; strchr(line, '\n') != NULL; line = strchr(line, '\n') + 1) {
    const char *end = strchr(line, '\n'), *digest = line + strlen(start), *tab;

    if (strncmp(line, start, strlen(start)) != 0)
      continue;
    tab = memchr(digest, '\t', (size_t) (end - digest));
    if (tab != NULL)
      g_hash_table_insert(digests, g_strndup(tab + 1, (size_t) (end - tab - 1)),
                          g_strndup(digest, (size_t) (tab - digest)));
  }
  return digests;
}

GPtrArray *oxo_data_files_compare(const char *before, const char *now, unsigned place)
{
  g_autoptr(GHashTable) old_digests = read_note(before, place);
  g_autoptr(GHashTable) new_digests = read_note(now, place);
  GPtrArray *changed = g_ptr_array_new_with_free_func(g_free);
  GHashTableIter iter;
  void *path, *digest;

  g_hash_table_iter_init(&iter, old_digests);
  while (g_hash_table_iter_next(&iter, &path, &digest)) {
    const char *new_digest = g_hash_table_lookup(new_digests, path);

    /* One that is missing from a full list may only have been crowded out. */
    if (new_digest != NULL ? !g_str_equal(digest, new_digest)
                           : g_hash_table_size(new_digests) < MAX_FILES)
      g_ptr_array_add(changed, g_strdup(path));
  }
  g_hash_table_iter_init(&iter, new_digests);
  while (g_hash_table_iter_next(&iter, &path, NULL))
    if (!g_hash_table_contains(old_digests, path) && has_ending(path, settings_endings) &&
        !g_str_has_suffix(path, ".json")) /* which is more often a report */
      g_ptr_array_add(changed, g_strdup(path));
  g_ptr_array_sort(changed, compare_names);
  return changed;
}

GPtrArray *oxo_data_files_list_digests(const char *note, unsigned place)
{
  g_autoptr(GHashTable) by_path = read_note(note, place);
  GPtrArray *digests = g_ptr_array_new_with_free_func(g_free);
  GHashTableIter iter;
  void *digest;

  g_hash_table_iter_init(&iter, by_path);
  while (g_hash_table_iter_next(&iter, NULL, &digest))
    g_ptr_array_add(digests, g_strdup(digest));
  return digests;
}
