#include "catalogue/entrant-files.h"

#include "base/error.h"

#include <unistd.h>

typedef struct {
  GArray *files;
  GHashTable *seen; /* their paths, which are borrowed */
  uint64_t bytes;
  GArray *left_out; /* struct stat: folders that are not entered */
} Listing;

const char *oxo_entrant_files_path_in(const char *word)
{
  const char *path = strchr(word, '/');

  return path != NULL && (path == word || path[-1] == '=') ? path : NULL;
}

static bool is_the_systems(const char *path)
{
  static const char *const starts[] = {"/usr/", "/bin/", "/sbin/", "/lib/", "/nix/store/"};
  g_autofree char *real = realpath(path, NULL);

  for (size_t i = 0; real != NULL && i < G_N_ELEMENTS(starts); i++)
    if (g_str_has_prefix(real, starts[i]))
      return true;
  return false;
}

static bool is_left_out(const Listing *listing, const struct stat *info)
{
  for (unsigned i = 0; i < listing->left_out->len; i++) {
    const struct stat *folder = &g_array_index(listing->left_out, struct stat, i);

    if (folder->st_dev == info->st_dev && folder->st_ino == info->st_ino)
      return true;
  }
  return false;
}

static void leave_out(Listing *listing, const char *folder)
{
  struct stat info;

  if (folder != NULL && stat(folder, &info) == 0)
    g_array_append_val(listing->left_out, info);
}

/* Passes over what is neither a file nor a folder, and what may not be read.
 *
 * A link to a file is copied as that file, which may be rebuilt too. But one into the system, as a
 * virtual environment has to its Python, stays a link. So does one to a folder, unless `is_top`. */
static void add_entry(Listing *listing, const char *path, bool is_top)
{
  OxoEntrantFile file = {0};

  if (g_hash_table_contains(listing->seen, path) || stat(path, &file.info) != 0 ||
      access(path, R_OK) != 0)
    return;
  if (!S_ISREG(file.info.st_mode) && !S_ISDIR(file.info.st_mode))
    return;
  if (!is_top && is_left_out(listing, &file.info))
    return;

  if (!is_top && g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
      (S_ISDIR(file.info.st_mode) || is_the_systems(path)))
    file.link = realpath(path, NULL);
  else if (S_ISREG(file.info.st_mode))
    listing->bytes += (uint64_t) file.info.st_size;
  file.path = g_strdup(path);
  g_array_append_val(listing->files, file);
  g_hash_table_add(listing->seen, file.path);
}

static bool is_too_much(const Listing *listing)
{
  return listing->files->len > OXO_MAX_COPY_FILES || listing->bytes >> 20 >= OXO_MAX_COPY_MIB;
}

static void add_entries_of(Listing *listing, const char *folder)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

  while (dir != NULL && !is_too_much(listing)) {
    const char *name = g_dir_read_name(dir);
    g_autofree char *path = NULL;

    if (name == NULL)
      break;
    path = g_build_filename(folder, name, NULL);
    if (!g_str_equal(name, ".git"))
      add_entry(listing, path, false);
  }
}

/* A file, or a folder with all that is under it. The list is its own queue of folders to read. */
static bool add_tree(Listing *listing, const char *top, GError **error)
{
  g_autofree char *path = g_canonicalize_filename(top, NULL);
  unsigned next = listing->files->len;

  for (add_entry(listing, path, true); next < listing->files->len; next++) {
    const OxoEntrantFile *file = &g_array_index(listing->files, OxoEntrantFile, next);

    if (S_ISDIR(file->info.st_mode) && file->link == NULL)
      add_entries_of(listing, file->path);
  }
  if (is_too_much(listing))
    return OXO_THROW(
        error, LIMIT_EXCEEDED,
        "a league keeps a copy of each entrant, and %s is over %d MiB or %d files: put "
        "the bot and what it needs in a folder of its own",
        path, OXO_MAX_COPY_MIB, OXO_MAX_COPY_FILES);
  return true;
}

/* The first of its arguments that is the path of a file; or NULL. */
static const char *find_script(const OxoSpec *spec)
{
  for (unsigned i = 0; i < spec->args->len; i++)
    if (g_path_is_absolute(spec->args->pdata[i]) &&
        g_file_test(spec->args->pdata[i], G_FILE_TEST_IS_REGULAR))
      return spec->args->pdata[i];
  return NULL;
}

/* A folder called "bin" is shared by many programs. One there that is given a script is taken for
 * an interpreter, which needs its whole installation, and is used where it is. */
static bool add_engine(Listing *listing, const OxoSpec *spec, GError **error)
{
  g_autofree char *folder = g_path_get_dirname(spec->target);
  const char *script = find_script(spec);
  g_autofree char *script_folder = script != NULL ? g_path_get_dirname(script) : NULL;
  bool is_in_bin = g_str_has_suffix(folder, "/bin");

  if (script != NULL && (is_in_bin || is_the_systems(spec->target)))
    return add_tree(listing, script_folder, error);
  if (is_in_bin && is_the_systems(folder))
    return spec->args->len > 0 || add_tree(listing, spec->target, error);
  return add_tree(listing, folder, error) && add_tree(listing, spec->target, error);
}

static bool add_named_files(Listing *listing, const GPtrArray *words, GError **error)
{
  for (unsigned i = 0; i < words->len; i++) {
    const char *path = oxo_entrant_files_path_in(words->pdata[i]);

    if (path != NULL && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        !add_tree(listing, path, error))
      return false;
  }
  return true;
}

static void clear_file(void *data)
{
  OxoEntrantFile *file = data;

  g_free(file->path);
  g_free(file->link);
}

static int compare_files(const void *a, const void *b)
{
  return strcmp(((const OxoEntrantFile *) a)->path, ((const OxoEntrantFile *) b)->path);
}

GArray *oxo_entrant_files_list(const OxoSpec *spec, const char *state, GError **error)
{
  g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(OxoEntrantFile));
  g_autoptr(GArray) left_out = g_array_new(FALSE, FALSE, sizeof(struct stat));
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  Listing listing = {.files = files, .seen = seen, .left_out = left_out};

  g_array_set_clear_func(files, clear_file);
  leave_out(&listing, state);
  leave_out(&listing, spec->data);
  if (spec->dir != NULL && !add_tree(&listing, spec->dir, error))
    return NULL;
  if (spec->kind == OXO_PLAYER_ENGINE && !add_engine(&listing, spec, error))
    return NULL;
  if (!add_named_files(&listing, spec->options, error) ||
      !add_named_files(&listing, spec->args, error))
    return NULL;
  g_array_sort(files, compare_files);
  return g_steal_pointer(&files);
}
