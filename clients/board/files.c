/* Each request is a Job, which its window owns until it is done. */
#include "board/files.h"

#include "board/model/calls.h"
#include "board/parts/tell.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "common/rules.h"
#include "common/text.h"

#include <adwaita.h>
#include <fcntl.h>
#include <glib/gi18n.h>

#define LARGEST_SGF 52

typedef struct {
  GtkWindow *window;
  char key[sizeof "job-4294967295"]; /* under which the window has it */
  const char *failure;               /* the heading of its error */
  Calls *calls;
  GtkFileChooserNative *chooser;
  AdwMessageDialog *progress; /* of an import, once that is seen to be long */
  char *game;                 /* to save */
  GFile *file;                /* to save it as */
} Job;

static void job_free(void *data)
{
  Job *job = data;

  calls_free(job->calls);
  if (job->chooser != NULL)
    gtk_native_dialog_destroy(GTK_NATIVE_DIALOG(job->chooser));
  g_clear_object(&job->chooser);
  if (job->progress != NULL) {
    g_signal_handlers_disconnect_by_data(job->progress, job);
    gtk_window_destroy(GTK_WINDOW(job->progress));
  }
  g_clear_object(&job->progress);
  g_clear_object(&job->file);
  g_free(job->game);
  g_free(job);
}

static void finish(Job *job)
{
  g_object_set_data(G_OBJECT(job->window), job->key, NULL);
}

static void fail(void *data, const char *message)
{
  Job *job = data;
  g_autofree char *plain = text_printable(message);
  GtkWidget *dialog = adw_message_dialog_new(job->window, job->failure, plain);

  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
  finish(job);
}

/* If it was cancelled, the job is gone. */
static void fail_unless_cancelled(Job *job, const GError *error)
{
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    fail(job, error->message);
}

static Job *job_new(GtkWindow *window, const char *failure)
{
  static unsigned n_jobs;
  Job *job = g_new(Job, 1);

  *job = (Job){.window = window, .failure = failure, .calls = calls_new_apart(job, fail)};
  g_snprintf(job->key, sizeof job->key, "job-%u", n_jobs++);
  g_object_set_data_full(G_OBJECT(window), job->key, job, job_free);
  return job;
}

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
static void show_imported(Job *job, const char *first, uint64_t n_games, GVariant *summary)
{
  g_autoptr(GString) lines = g_string_new(NULL);

  add_count(lines, n_games);
  if (summary != NULL)
    add_doubts(lines, summary);
  tell_to_show_game(job->window, first);
  if (lines->len > 0)
    tell_message(job->window, g_strchug(lines->str));
  finish(job);
}

static void on_importing(void *data, GVariant *arguments)
{
  Job *job = data;
  guint64 offset, size;

  if (job->progress == NULL) {
    job->progress =
        ADW_MESSAGE_DIALOG(adw_message_dialog_new(job->window, _("Opening the File"), NULL));
    g_object_ref(job->progress);
    adw_message_dialog_set_extra_child(job->progress, gtk_progress_bar_new());
    adw_message_dialog_add_response(job->progress, "close", _("_Cancel"));
    g_signal_connect_swapped(job->progress, "response", G_CALLBACK(finish), job);
    gtk_window_present(GTK_WINDOW(job->progress));
  }
  g_variant_get(arguments, "(ttt)", &offset, &size, NULL);
  gtk_progress_bar_set_fraction(GTK_PROGRESS_BAR(adw_message_dialog_get_extra_child(job->progress)),
                                (double) offset / (double) MAX(size, 1));
}

static void on_file_imported(void *data, GVariant *summary)
{
  Job *job = data;
  bool is_empty = dict_count(summary, "games") == 0;
  g_autoptr(GVariant) list = g_variant_lookup_value(summary, is_empty ? "errors" : "ids", NULL);
  g_autoptr(GVariant) first = g_variant_get_child_value(list, 0);
  g_autofree char *game = NULL;
  uint64_t id;

  if (is_empty) {
    fail(job, g_variant_get_string(first, NULL));
    return;
  }
  g_variant_get(first, "(tt)", &id, NULL);
  game = object_path_of_game(id);
  show_imported(job, game, dict_count(summary, "games"), summary);
}

void files_open(GtkWindow *window, GFile *file)
{
  Job *job = job_new(window, _("Could Not Open the File"));
  const char *path = g_file_peek_path(file);
  int fd = path != NULL ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;

  if (fd < 0) {
    fail(job, path != NULL ? g_strerror(errno) : _("It is not on this computer."));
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
  Job *job = data;
  const char *first;

  g_variant_get_child(games, 0, "&o", &first);
  show_imported(job, first, g_variant_n_children(games), NULL);
}

static void on_pasted(GObject *clipboard, GAsyncResult *result, void *data)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, &error);
  g_autofree char *valid = g_utf8_make_valid(text != NULL ? text : "", -1);
  Job *job = data;

  if (error != NULL)
    fail_unless_cancelled(job, error);
  else
    calls_call(job->calls, OBJECT_PATH_ROOT, "Manager.Import",
               g_variant_new("(sa{sv})", valid, NULL), on_text_imported);
}

void files_paste(GtkWindow *window)
{
  Job *job = job_new(window, _("Could Not Paste a Game"));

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

static GtkFileChooser *make_chooser(Job *job, const char *title, GtkFileChooserAction action,
                                    GCallback on_response)
{
  job->chooser = gtk_file_chooser_native_new(title, job->window, action, NULL, NULL);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(job->chooser), TRUE);
  g_signal_connect_swapped(job->chooser, "response", on_response, job);
  return GTK_FILE_CHOOSER(job->chooser);
}

static void on_chosen_to_open(Job *job, int response)
{
  g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT
                              ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(job->chooser))
                              : NULL;

  if (file != NULL)
    files_open(job->window, file);
  finish(job);
}

void files_choose_and_open(GtkWindow *window)
{
  Job *job = job_new(window, NULL);
  GtkFileChooser *chooser = make_chooser(job, _("Open Game"), GTK_FILE_CHOOSER_ACTION_OPEN,
                                         G_CALLBACK(on_chosen_to_open));

  add_filter(chooser, _("Games"),
             (const char *[]){"sgf", "psq", "rif", "json", "jsonl", "pgn", "txt", NULL});
  add_filter(chooser, _("All Files"), (const char *[]){NULL});
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static void on_written(GObject *file, GAsyncResult *result, void *data)
{
  g_autoptr(GError) error = NULL;
  Job *job = data;

  if (!g_file_replace_contents_finish(G_FILE(file), result, NULL, &error)) {
    fail_unless_cancelled(job, error);
    return;
  }
  tell_message(job->window, _("Game saved"));
  finish(job);
}

static void on_exported(void *data, GVariant *text)
{
  Job *job = data;
  size_t size;
  const char *contents = g_variant_get_string(text, &size);
  g_autoptr(GBytes) bytes = g_bytes_new(contents, size);

  g_file_replace_contents_bytes_async(job->file, bytes, NULL, FALSE, G_FILE_CREATE_NONE,
                                      calls_cancellable(job->calls), on_written, job);
}

static void on_chosen_to_save(Job *job, int response)
{
  g_autofree char *name = NULL, *lower = NULL;
  const char *format = "json";

  job->file = response == GTK_RESPONSE_ACCEPT
                  ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(job->chooser))
                  : NULL;
  if (job->file == NULL) {
    finish(job);
    return;
  }
  name = g_file_get_basename(job->file);
  lower = g_ascii_strdown(name, -1);
  if (g_str_has_suffix(lower, ".sgf") || g_str_has_suffix(lower, ".psq"))
    format = strrchr(lower, '.') + 1;
  calls_call(job->calls, job->game, "Game.Export", g_variant_new("(s)", format), on_exported);
}

void files_save(GtkWindow *window, const char *game, const char *rules)
{
  Job *job = job_new(window, _("Could Not Save the Game"));
  GtkFileChooser *chooser = make_chooser(job, _("Save Game"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                         G_CALLBACK(on_chosen_to_save));
  RulesShape shape = rules_shape(rules);
  bool fits_sgf = shape.k > 0 && MAX(shape.rows, shape.columns) <= LARGEST_SGF;
  g_autofree char *name =
      g_strdup_printf("game-" U64 ".%s", object_path_id(game), fits_sgf ? "sgf" : "json");

  job->game = g_strdup(game);
  gtk_file_chooser_set_current_name(chooser, name);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
