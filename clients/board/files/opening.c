#include "board/files/opening.h"

#include "board/files/file-job.h"
#include "board/parts/tell.h"
#include "common/dict.h"
#include "common/object-path.h"

#include <fcntl.h>
#include <glib/gi18n.h>

static void add_count(GString *lines, unsigned long long n_games)
{
  if (n_games > 1)
    g_string_append_printf(
        lines,
        ngettext("%llu game was opened", "%llu games were opened, and this is the first", n_games),
        n_games);
}

static void add_doubts(GString *lines, GVariant *summary)
{
  g_autoptr(GVariant) errors = g_variant_lookup_value(summary, "errors", NULL);
  unsigned long long n_skipped = dict_count(summary, "skipped");

  if (n_skipped > 0) {
    g_autoptr(GVariant) first = g_variant_get_child_value(errors, 0);

    g_string_append_c(lines, '\n');
    g_string_append_printf(
        lines, ngettext("%llu game was left out. %s", "%llu games were left out. %s", n_skipped),
        n_skipped, g_variant_get_string(first, NULL));
  }
  if (dict_boolean(summary, "encoding-guessed", false)) {
    g_string_append_c(lines, '\n');
    g_string_append_printf(lines, _("The text was read as %s, which is a guess"),
                           dict_text(summary, "encoding"));
  }
}

/* `summary` is that of ImportFile, or NULL. */
static void show_imported(FileJob *job, const char *first, uint64_t n_games, GVariant *summary)
{
  g_autoptr(GString) lines = g_string_new(NULL);

  add_count(lines, n_games);
  if (summary != NULL)
    add_doubts(lines, summary);
  tell_to_show_game(job->window, first);
  if (lines->len > 0)
    tell_message(job->window, g_strchug(lines->str));
  file_job_finish(job);
}

static void on_importing(void *data, GVariant *arguments)
{
  FileJob *job = data;
  guint64 offset, size;

  if (job->progress == NULL) {
    job->progress =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(job->window, _("Opening the File"), NULL));
    g_object_ref(job->progress);
    adw_message_dialog_set_extra_child(job->progress, gtk_progress_bar_new());
    adw_message_dialog_add_response(job->progress, "close", _("_Cancel"));
    g_signal_connect_swapped(job->progress, "response", G_CALLBACK(file_job_finish), job);
    gtk_window_present(GTK_WINDOW(job->progress));
  }
  g_variant_get(arguments, "(ttt)", &offset, &size, NULL);
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(adw_message_dialog_get_extra_child(job->progress)),
                                (double) offset / (double) MAX(size, 1));
}

static void on_file_imported(void *data, GVariant *summary)
{
  FileJob *job = data;
  bool is_empty = dict_count(summary, "games") == 0;
  g_autoptr(GVariant) list = g_variant_lookup_value(summary, is_empty ? "errors" : "ids", NULL);
  g_autoptr(GVariant) first = g_variant_get_child_value(list, 0);
  g_autofree char *game = NULL;
  uint64_t id;

  if (is_empty) {
    file_job_fail(job, g_variant_get_string(first, NULL));
    return;
  }
  g_variant_get(first, "(tt)", &id, NULL);
  game = object_path_of_game(id);
  show_imported(job, game, dict_count(summary, "games"), summary);
}

void opening_open_file(GtkWindow *window, GFile *file)
{
  FileJob *job = file_job_new(window, _("Could Not Open the File"));
  const char *path = g_file_peek_path(file);
  int fd = path != NULL ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

  if (fd < 0) {
    file_job_fail(job, path != NULL ? g_strerror(errno) : _("It is not on this computer."));
    return;
  }
  calls_listen(job->calls, OBJECT_PATH_ROOT, "Importing", on_importing);
  calls_call_with_fd(job->calls, OBJECT_PATH_ROOT, "Manager.ImportFile",
                     g_variant_new_parsed("(handle 0, {'skip-bad': <true>})"), fd,
                     on_file_imported);
  close(fd);
}

static void on_text_imported(void *data, GVariant *games)
{
  FileJob *job = data;
  const char *first;

  g_variant_get_child(games, 0, "&o", &first);
  show_imported(job, first, g_variant_n_children(games), NULL);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, void *data)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, &error);
  g_autofree char *valid = g_utf8_make_valid(text != NULL ? text : "", -1);
  FileJob *job = data;

  if (error != NULL)
    file_job_fail_unless_cancelled(job, error);
  else
    calls_call(job->calls, OBJECT_PATH_ROOT, "Manager.Import",
               g_variant_new("(sa{sv})", valid, NULL), on_text_imported);
}

void opening_paste(GtkWindow *window)
{
  FileJob *job = file_job_new(window, _("Could Not Paste a Game"));

  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(window)),
                                calls_cancellable(job->calls), on_pasted, job);
}

static void add_filter(GtkFileChooser *chooser, const char *name, const char *const *endings)
{
  g_autoptr(GtkFileFilter) filter = gtk_file_filter_new();

  gtk_file_filter_set_name(filter, name);
  if (*endings == NULL)
    gtk_file_filter_add_pattern(filter, "*");
  for (; *endings != NULL; endings++)
    gtk_file_filter_add_suffix(filter, *endings);
  gtk_file_chooser_add_filter(chooser, filter);
}

static void on_chosen_to_open(FileJob *job, int response)
{
  g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT
                              ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(job->chooser))
                              : NULL;

  if (file != NULL)
    opening_open_file(job->window, file);
  file_job_finish(job);
}

void opening_choose_file(GtkWindow *window)
{
  FileJob *job = file_job_new(window, NULL);
  GtkFileChooser *chooser = file_job_make_chooser(job, _("Open Game"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                                  G_CALLBACK(on_chosen_to_open));

  add_filter(chooser, _("Games"),
             (const char *[]){"sgf", "psq", "rif", "json", "jsonl", "pgn", "txt", NULL});
  add_filter(chooser, _("All Files"), (const char *[]){NULL});
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
