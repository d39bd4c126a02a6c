#include "board/files/file-job.h"

#include "common/text.h"

#include <glib/gi18n.h>

static void job_free(void *data)
{
  FileJob *job = data;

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

void file_job_finish(FileJob *job)
{
  g_object_set_data(G_OBJECT(job->window), job->key, NULL);
}

void file_job_fail(FileJob *job, const char *message)
{
  g_autofree char *plain = text_printable(message);
  GtkWidget *dialog = adw_message_dialog_new(job->window, job->failure, plain);

  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
  file_job_finish(job);
}

void file_job_fail_unless_cancelled(FileJob *job, const GError *error)
{
  if (!g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    file_job_fail(job, error->message);
}

static void on_call_failed(void *job, const char *message)
{
  file_job_fail(job, message);
}

FileJob *file_job_new(GtkWindow *window, const char *failure)
{
  static unsigned n_jobs;
  FileJob *job = g_new(FileJob, 1);

  *job = (FileJob){
      .window = window, .failure = failure, .calls = calls_new_apart(job, on_call_failed)};
  g_snprintf(job->key, sizeof job->key, "job-%u", n_jobs++);
  g_object_set_data_full(G_OBJECT(window), job->key, job, job_free);
  return job;
}

GtkFileChooser *file_job_make_chooser(FileJob *job, const char *title, GtkFileChooserAction action,
                                      GCallback on_response)
{
  job->chooser = gtk_file_chooser_native_new(title, job->window, action, NULL, NULL);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(job->chooser), TRUE);
  g_signal_connect_swapped(job->chooser, "response", on_response, job);
  return GTK_FILE_CHOOSER(job->chooser);
}
