#include "catalogue/entrant-copies.h"

#include "base/error.h"
#include "base/file.h"
#include "catalogue/entrant-files.h"

#include <fcntl.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib/gstdio.h>

#define COPIES "entrants.d"
#define DISCARDED "discarded"
#define OPEN_FOLDERS 16 /* while a tree is removed */

/* It changes whenever a file does. */
static char *name_copy(const GArray *files)
{
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);

  for (unsigned i = 0; i < files->len; i++) {
    const OxoEntrantFile *file = &g_array_index(files, OxoEntrantFile, i);
    g_autofree char *stamp = S_ISREG(file->info.st_mode) ? oxo_file_stamp(file->path) : NULL;
    g_autofree char *line = g_strconcat(file->path, "\t", stamp, NULL);

    g_checksum_update(checksum, (const guchar *) line, (gssize) strlen(line) + 1);
  }
  return g_strdup(g_checksum_get_string(checksum));
}

static bool fail_by_errno(GError **error)
{
  return OXO_THROW(error, FAILED, "%s", g_strerror(errno));
}

static bool copy_file(const OxoEntrantFile *file, const char *root, GError **error)
{
  g_autofree char *path = g_build_filename(root, file->path, NULL);
  bool is_folder = S_ISDIR(file->info.st_mode) && file->link == NULL;
  g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
  g_autofree char *real_folder = NULL, *real_root = realpath(root, NULL);
  g_autoptr(GFile) from = g_file_new_for_path(file->path);
  g_autoptr(GFile) to = g_file_new_for_path(path);

  if (g_mkdir_with_parents(folder, 0700) != 0)
    return fail_by_errno(error);
  /* Past a link to a folder, this would be the original itself. */
  real_folder = realpath(folder, NULL);
  if (is_folder || real_folder == NULL || real_root == NULL ||
      !g_str_has_prefix(real_folder, real_root))
    return true;

  if (file->link != NULL)
    return g_file_make_symbolic_link(to, file->link, NULL, error);
  if (!g_file_copy(from, to, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, error))
    return false;
  if (g_chmod(path, (file->info.st_mode & 0111) != 0 ? 0700 : 0600) != 0)
    return fail_by_errno(error);
  return true;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *info,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *where)
{
  (void) g_remove(path);
  return 0;
}

static void remove_tree(const char *path)
{
  (void) nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

/* The store will soon say that the copy is there, so it must outlast a loss of power. */
static bool fill(const char *root, const GArray *files, GError **error)
{
  int fd;

  for (unsigned i = 0; i < files->len; i++)
    if (!copy_file(&g_array_index(files, OxoEntrantFile, i), root, error))
      return false;
  fd = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0)
    return fail_by_errno(error);
  (void) syncfs(fd);
  close(fd);
  return true;
}

/* It is made under another name, so that it is there whole or not at all. */
static bool write_copy(const char *root, const GArray *files, GError **error)
{
  g_autofree char *copies = g_path_get_dirname(root);
  g_autofree char *draft = g_strconcat(root, "-XXXXXX", NULL);
  bool written;

  if (g_mkdir_with_parents(copies, 0700) != 0 || g_mkdtemp(draft) == NULL)
    return fail_by_errno(error);
  written = fill(draft, files, error);
  /* If another thread has just made the same copy, that will do. */
  if (written && g_rename(draft, root) != 0 && errno != ENOTEMPTY && errno != EEXIST)
    written = fail_by_errno(error);
  remove_tree(draft);
  return written;
}

char *oxo_entrant_copy_make(const char *state, const OxoSpec *spec, GError **error)
{
  g_autoptr(GArray) files = oxo_entrant_files_list(spec, state, error);
  g_autofree char *name = NULL, *root = NULL;
  g_autoptr(GError) cause = NULL;

  if (files == NULL)
    return NULL;
  if (files->len == 0)
    return g_strdup("");
  name = name_copy(files);
  root = g_build_filename(state, COPIES, name, NULL);
  if (!g_file_test(root, G_FILE_TEST_IS_DIR) && !write_copy(root, files, &cause))
    return OXO_THROW_NULL(error, FAILED, "its files cannot be copied into %s/" COPIES ": %s", state,
                          cause->message);
  return g_steal_pointer(&name);
}

/* An argument's folder is in the copy whenever some file under it is, so it is left alone unless
 * `folders_too`. */
static void append_redirected(GString *text, const char *word, const char *root, bool folders_too)
{
  const char *path = oxo_entrant_files_path_in(word);
  g_autofree char *plain = path != NULL ? g_canonicalize_filename(path, NULL) : NULL;
  g_autofree char *kept = path != NULL ? g_build_filename(root, plain, NULL) : NULL;
  g_autofree char *redirected = NULL;

  if (kept != NULL && g_file_test(kept, folders_too ? G_FILE_TEST_EXISTS : G_FILE_TEST_IS_REGULAR))
    redirected = g_strdup_printf("%.*s%s", (int) (path - word), word, kept);
  oxo_spec_append_part(text, redirected != NULL ? redirected : word);
}

OxoSpec *oxo_entrant_copy_redirect(const char *state, const char *name, const OxoSpec *spec,
                                   GError **error)
{
  g_autofree char *root = g_build_filename(state, COPIES, name, NULL);
  g_autoptr(GString) text = g_string_new(spec->kind == OXO_PLAYER_ENGINE ? "engine:" : "bot:");

  if (!g_file_test(root, G_FILE_TEST_IS_DIR))
    return OXO_THROW_NULL(
        error, BAD_BOT,
        "the league's copy of it, %s, has been deleted: retire it, or enter it again", root);
  append_redirected(text, spec->target, root, false);
  for (unsigned i = 0; i < spec->options->len; i++) {
    g_string_append_c(text, ',');
    append_redirected(text, spec->options->pdata[i], root, false);
  }
  for (unsigned i = 0; i < spec->keys->len; i++) {
    const char *key = spec->keys->pdata[i];

    g_string_append_c(text, ',');
    if (g_str_has_prefix(key, "@arg=") || g_str_has_prefix(key, "@dir="))
      append_redirected(text, key, root, g_str_has_prefix(key, "@dir="));
    else
      oxo_spec_append_part(text, key);
  }
  return oxo_spec_parse(text->str, error);
}

bool oxo_entrant_copies_discard(const char *state, GHashTable *needed)
{
  g_autofree char *copies = g_build_filename(state, COPIES, NULL);
  g_autofree char *discarded = g_build_filename(copies, DISCARDED, NULL);
  g_autoptr(GDir) dir = g_dir_open(copies, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *from = g_build_filename(copies, name, NULL);
    g_autofree char *to = g_build_filename(discarded, name, NULL);

    if (g_str_equal(name, DISCARDED) || g_hash_table_contains(needed, name))
      continue;
    (void) g_mkdir(discarded, 0700);
    (void) g_rename(from, to);
  }
  return g_file_test(discarded, G_FILE_TEST_IS_DIR);
}

void oxo_entrant_copies_remove_discarded(const char *state)
{
  g_autofree char *discarded = g_build_filename(state, COPIES, DISCARDED, NULL);

  remove_tree(discarded);
}
