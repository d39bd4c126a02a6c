#include "catalogue/entrant-copies.h"

#include "base/error.h"
#include "base/file.h"
#include "catalogue/entrant-files.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <glib/gstdio.h>

#define COPIES "entrants.d"
#define TOPS ".oxod-tops" /* in a copy: the paths of what was taken whole, one a line */
#define DISCARDED "discarded"

static bool may_be_run(const OxoEntrantFile *file)
{
  return (file->info.st_mode & 0111) != 0;
}

/* It changes whenever a file's contents do. */
static char *name_copy(const OxoEntrantFiles *list, const char *tops, OxoSurvey *survey)
{
  g_autoptr(GString) text = g_string_new(tops);

  for (unsigned i = 0; i < list->files->len; i++) {
    const OxoEntrantFile *file = &g_array_index(list->files, OxoEntrantFile, i);
    const char *contents = file->link;

    if (contents == NULL && S_ISREG(file->info.st_mode))
      contents = oxo_survey_digest(survey, file->path);
    g_string_append_printf(text, "\n%s\t%d\t%s", file->path, may_be_run(file),
                           contents != NULL ? contents : "");
  }
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize) text->len);
}

static bool fail_by_errno(GError **error)
{
  return OXO_THROW(error, FAILED, "%s", g_strerror(errno));
}

/* One that leads into the copy is relative, so that it holds wherever the copy is. */
static char *write_link(const OxoEntrantFile *file)
{
  GString *link = g_string_new(file->link_is_inside ? "." : "");

  for (const char *p = file->path + 1; file->link_is_inside && *p != '\0'; p++)
    if (*p == '/')
      g_string_append(link, "/..");
  g_string_append(link, file->link);
  return g_string_free(link, FALSE);
}

static bool copy_file(const OxoEntrantFile *file, const char *root, GError **error)
{
  g_autofree char *path = g_build_filename(root, file->path, NULL);
  bool is_folder = S_ISDIR(file->info.st_mode) && file->link == NULL;
  g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
  g_autoptr(GFile) from = g_file_new_for_path(file->path);
  g_autoptr(GFile) to = g_file_new_for_path(path);

  if (g_mkdir_with_parents(folder, 0700) != 0)
    return fail_by_errno(error);
  if (is_folder)
    return true;

  if (file->link != NULL) {
    g_autofree char *link = write_link(file);

    return g_file_make_symbolic_link(to, link, NULL, error);
  }
  if (!g_file_copy(from, to, G_FILE_COPY_TARGET_DEFAULT_PERMS, NULL, NULL, NULL, error))
    return false;
  if (g_chmod(path, may_be_run(file) ? 0700 : 0600) != 0)
    return fail_by_errno(error);
  return true;
}

/* A spec may name a file by way of a link to a folder. The link, which has been made by now, leads
 * to that file already; and if it leads out of the copy, nothing may be written there. */
static bool is_past_a_link(const OxoEntrantFile *file, const char *root)
{
  g_autofree char *path = g_build_filename(root, file->path, NULL);

  while (strlen(path) > strlen(root)) {
    if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
      return true;
    *strrchr(path, '/') = '\0';
  }
  return false;
}

/* The store will soon say that the copy is there, so it must outlast a loss of power. */
static bool fill(const char *root, const GArray *files, const char *tops, GError **error)
{
  g_autofree char *tops_path = g_build_filename(root, TOPS, NULL);
  int fd;

  for (unsigned i = 0; i < files->len; i++) {
    const OxoEntrantFile *file = &g_array_index(files, OxoEntrantFile, i);

    if (!is_past_a_link(file, root) && !copy_file(file, root, error))
      return false;
  }
  if (!g_file_set_contents_full(tops_path, tops, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
    return false;
  fd = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0)
    return fail_by_errno(error);
  (void) syncfs(fd);
  close(fd);
  return true;
}

/* It is made under another name, so that it is there whole or not at all. */
static bool write_copy(const char *root, const GArray *files, const char *tops, GError **error)
{
  g_autofree char *copies = g_path_get_dirname(root);
  g_autofree char *draft = g_strconcat(root, "-XXXXXX", NULL);
  bool written;

  if (g_mkdir_with_parents(copies, 0700) != 0 || g_mkdtemp(draft) == NULL)
    return fail_by_errno(error);
  written = fill(draft, files, tops, error);
  /* If another thread has just made the same copy, that will do. */
  if (written && g_rename(draft, root) != 0 && errno != ENOTEMPTY && errno != EEXIST)
    written = fail_by_errno(error);
  oxo_file_remove_tree(draft);
  return written;
}

char *oxo_entrant_copy_make(const char *state, const OxoSpec *spec, OxoSurvey *survey,
                            GError **error)
{
  g_autofree char *name = NULL, *root = NULL, *tops = NULL;
  g_auto(OxoEntrantFiles) list = {0};
  g_autoptr(GError) cause = NULL;

  if (!oxo_entrant_files_list(&list, spec, state, error))
    return NULL;
  if (list.files->len == 0)
    return g_strdup("");
  tops = g_strjoinv("\n", (char **) list.tops->pdata);
  name = name_copy(&list, tops, survey);
  root = g_build_filename(state, COPIES, name, NULL);
  if (!g_file_test(root, G_FILE_TEST_IS_DIR) && !write_copy(root, list.files, tops, &cause))
    return OXO_THROW_NULL(error, FAILED, "its files cannot be copied into %s/" COPIES ": %s", state,
                          cause->message);
  return g_steal_pointer(&name);
}

/* Adds a part of a spec, with its path led into the copy if that has it. The folders above what was
 * taken whole are there too, but empty. */
static void append_redirected(GString *text, const char *part, const char *root, char **tops)
{
  const char *path = oxo_entrant_files_path_in(part);
  g_autofree char *plain = g_canonicalize_filename(path != NULL ? path : "/", NULL);
  g_autofree char *kept = g_build_filename(root, plain, NULL);
  g_autofree char *redirected = NULL;

  for (char **top = tops; path != NULL && *top != NULL && redirected == NULL; top++)
    if (oxo_entrant_files_below(plain, *top) != NULL && g_file_test(kept, G_FILE_TEST_EXISTS))
      redirected = g_strdup_printf("%.*s%s", (int) (path - part), part, kept);
  oxo_spec_append_part(text, redirected != NULL ? redirected : part);
}

OxoSpec *oxo_entrant_copy_redirect(const char *state, const char *name, const OxoSpec *spec,
                                   GError **error)
{
  g_autofree char *root = g_build_filename(state, COPIES, name, NULL);
  g_autofree char *tops_path = g_build_filename(root, TOPS, NULL);
  g_autoptr(GString) text = g_string_new(spec->kind == OXO_PLAYER_ENGINE ? "engine:" : "bot:");
  g_autofree char *lines = NULL;
  g_auto(GStrv) tops = NULL;

  if (!g_file_get_contents(tops_path, &lines, NULL, NULL))
    return OXO_THROW_NULL(
        error, BAD_BOT,
        "the league's copy of it, %s, has been deleted: retire it, and then enter it again", root);
  tops = g_strsplit(lines, "\n", -1);

  append_redirected(text, spec->target, root, tops);
  for (unsigned i = 0; i < spec->options->len; i++)
    append_redirected(g_string_append_c(text, ','), spec->options->pdata[i], root, tops);
  for (unsigned i = 0; i < spec->keys->len; i++) {
    const char *key = spec->keys->pdata[i];

    g_string_append_c(text, ',');
    if (g_str_has_prefix(key, "@arg=") || g_str_has_prefix(key, "@dir=") ||
        g_str_has_prefix(key, "@env="))
      append_redirected(text, key, root, tops);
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

  oxo_file_remove_tree(discarded);
}
