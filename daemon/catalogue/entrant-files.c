#include "catalogue/entrant-files.h"

#include "base/error.h"

#include <fcntl.h>
#include <unistd.h>

typedef struct {
  GArray *files;
  GPtrArray *tops;
  GHashTable *seen; /* their paths, which are borrowed */
  uint64_t bytes;
  GArray *left_out; /* struct stat: folders that are not entered */
} Listing;

const char *oxo_entrant_files_path_in(const char *word)
{
  const char *path = strchr(word, '/');

  return path != NULL && (path == word || path[-1] == '=') ? path : NULL;
}

const char *oxo_entrant_files_below(const char *path, const char *top)
{
  if (!g_str_has_prefix(path, top))
    return NULL;
  path += strlen(top);
  return *path == '\0' || *path == '/' ? path : NULL;
}

bool oxo_entrant_files_is_script(const char *path)
{
  int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  char start[2] = {0};
  bool is_script;

  if (fd < 0)
    return false;
  is_script =
      pread(fd, start, sizeof start, 0) == sizeof start && start[0] == '#' && start[1] == '!';
  close(fd);
  return is_script;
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

/* It is one that is often installed in a home; or is the distribution's, and is given arguments. */
bool oxo_entrant_files_is_interpreter(const OxoSpec *spec)
{
  static const char *const known[] = {"bun",  "deno", "dotnet", "java", "julia", "node",
                                      "perl", "pypy", "python", "ruby", "uv",    NULL};
  g_autofree char *name = g_path_get_basename(spec->target);

  name[strcspn(name, G_CSET_DIGITS)] = '\0';
  if (spec->kind != OXO_PLAYER_ENGINE || spec->args->len == 0)
    return false;
  return g_strv_contains(known, name) ||
         (is_the_systems(spec->target) && !g_str_has_prefix(spec->target, "/usr/local/"));
}

/* These change while an entrant stays the same, and it does not read them. */
static bool is_by_product(const char *name)
{
  static const char *const endings[] = {".log", ".tmp", ".html", ".svg", ".pgn", "~"};

  for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
    if (g_str_has_suffix(name, endings[i]))
      return true;
  return g_str_equal(name, ".git") || g_str_equal(name, "__pycache__");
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

/* Passes over what is neither a file nor a folder, and what may not be read. A link is followed
 * only if it `is_top`. */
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

  if (!is_top && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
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

static bool check_size(const Listing *listing, const char *path, GError **error)
{
  if (is_too_much(listing))
    return OXO_THROW(
        error, LIMIT_EXCEEDED,
        "a league keeps a copy of each entrant, and %s is over %d MiB or %d files: put "
        "the bot and what it needs in a folder of its own",
        path, OXO_MAX_COPY_MIB, OXO_MAX_COPY_FILES);
  return true;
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
    if (!is_by_product(name))
      add_entry(listing, path, false);
  }
}

/* A file, or a folder with all that is under it. The list is its own queue of folders to read. */
static bool add_tree(Listing *listing, const char *top, GError **error)
{
  g_autofree char *path = g_canonicalize_filename(top, NULL);
  unsigned next = listing->files->len;

  g_ptr_array_add(listing->tops, g_strdup(path));
  for (add_entry(listing, path, true); next < listing->files->len; next++) {
    const OxoEntrantFile *file = &g_array_index(listing->files, OxoEntrantFile, next);

    if (S_ISDIR(file->info.st_mode) && file->link == NULL)
      add_entries_of(listing, file->path);
  }
  return check_size(listing, path, error);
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

/* A folder such as /usr/bin is shared by many programs, so from there only the one is taken. */
static bool add_program(Listing *listing, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname(path);
  bool is_shared = g_str_has_suffix(folder, "/.local/bin") ||
                   (g_str_has_suffix(folder, "bin") && is_the_systems(folder));

  if (!is_shared && !add_tree(listing, folder, error))
    return false;
  return add_tree(listing, path, error);
}

/* An interpreter needs its whole installation, and is used where it is. A program that is reached
 * by a link may look for its files beside either. */
static bool add_engine(Listing *listing, const OxoSpec *spec, GError **error)
{
  const char *program = oxo_entrant_files_is_interpreter(spec) ? find_script(spec) : spec->target;
  g_autofree char *real = NULL;

  if (program == NULL)
    return true;
  if (!add_program(listing, program, error))
    return false;
  if (g_file_test(program, G_FILE_TEST_IS_SYMLINK))
    real = realpath(program, NULL);
  return real == NULL || add_program(listing, real, error);
}

/* The path under which the list has the file whose real path this is; or NULL. */
static char *find_inside(const Listing *listing, const char *real)
{
  for (unsigned i = 0; i < listing->tops->len; i++) {
    const char *top = listing->tops->pdata[i];
    g_autofree char *real_top = realpath(top, NULL);
    const char *rest = real_top != NULL ? oxo_entrant_files_below(real, real_top) : NULL;
    g_autofree char *path = rest != NULL ? g_strconcat(top, rest, NULL) : NULL;

    if (path != NULL && g_hash_table_contains(listing->seen, path) &&
        (*rest != '\0' || g_file_test(top, G_FILE_TEST_IS_DIR) || g_str_equal(top, real)))
      return g_steal_pointer(&path);
  }
  return NULL;
}

/* A link to one of the entrant's own files will lead into the copy. One to another file is copied
 * as that file, which may be rebuilt too. One to another folder, or into the system, stays as it
 * is. */
static bool settle_links(Listing *listing, GError **error)
{
  for (unsigned i = 0; i < listing->files->len; i++) {
    OxoEntrantFile *file = &g_array_index(listing->files, OxoEntrantFile, i);
    char *inside = file->link != NULL ? find_inside(listing, file->link) : NULL;

    if (inside != NULL) {
      g_free(file->link);
      file->link = inside;
      file->link_is_inside = true;
    } else if (file->link != NULL && S_ISREG(file->info.st_mode) && !is_the_systems(file->link)) {
      g_clear_pointer(&file->link, g_free);
      listing->bytes += (uint64_t) file->info.st_size;
    }
    if (!check_size(listing, file->path, error))
      return false;
  }
  return true;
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

bool oxo_entrant_files_list(OxoEntrantFiles *list, const OxoSpec *spec, const char *state,
                            GError **error)
{
  g_autoptr(GArray) left_out = g_array_new(FALSE, FALSE, sizeof(struct stat));
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
  Listing listing = {.files = g_array_new(FALSE, FALSE, sizeof(OxoEntrantFile)),
                     .tops = g_ptr_array_new_null_terminated(0, g_free, TRUE),
                     .seen = seen,
                     .left_out = left_out};

  *list = (OxoEntrantFiles){.files = listing.files, .tops = listing.tops};
  g_array_set_clear_func(list->files, clear_file);
  leave_out(&listing, state);
  leave_out(&listing, spec->data);
  if (spec->dir != NULL && !add_tree(&listing, spec->dir, error))
    return false;
  if (spec->kind == OXO_PLAYER_ENGINE && !add_engine(&listing, spec, error))
    return false;
  if (!add_named_files(&listing, spec->options, error) ||
      !add_named_files(&listing, spec->args, error))
    return false;
  if (!settle_links(&listing, error))
    return false;
  g_array_sort(list->files, compare_files);
  return true;
}

void oxo_entrant_files_clear(OxoEntrantFiles *list)
{
  g_clear_pointer(&list->files, g_array_unref);
  g_clear_pointer(&list->tops, g_ptr_array_unref);
}
