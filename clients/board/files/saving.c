#include "board/files/saving.h"

#include "board/files/file-job.h"
#include "board/parts/tell.h"
#include "common/object-path.h"
#include "common/rules.h"
#include "common/text.h"

#include <glib/gi18n.h>

#define LARGEST_SGF 52

static void on_written(GObject *file, GAsyncResult *result, void *data)
{
  g_autoptr(GError) error = NULL;
  FileJob *job = data;

  if (!g_file_replace_contents_finish(G_FILE(file), result, NULL, &error)) {
    file_job_fail_unless_cancelled(job, error);
    return;
  }
  tell_message(job->window, _("Game saved"));
  file_job_finish(job);
}

static void on_exported(void *data, GVariant *text)
{
  FileJob *job = data;
  size_t size;
  const char *contents = g_variant_get_string(text, &size);
  g_autoptr(GBytes) bytes = g_bytes_new(contents, size);

  g_file_replace_contents_bytes_async(job->file, bytes, NULL, FALSE, G_FILE_CREATE_NONE,
                                      calls_cancellable(job->calls), on_written, job);
}

static void on_chosen_to_save(FileJob *job, int response)
{
  g_autofree char *name = NULL, *lower = NULL;
  const char *format = "json";

  job->file = response == GTK_RESPONSE_ACCEPT
                  ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(job->chooser))
                  : NULL;
  if (job->file == NULL) {
    file_job_finish(job);
    return;
  }
  name = g_file_get_basename(job->file);
  lower = g_ascii_strdown(name, -1);
  if (g_str_has_suffix(lower, ".sgf") || g_str_has_suffix(lower, ".psq"))
    format = strrchr(lower, '.') + 1;
  calls_call(job->calls, job->game, "Game.Export", g_variant_new("(s)", format), on_exported);
}

void saving_choose_file(GtkWindow *window, const char *game, const char *rules)
{
  FileJob *job = file_job_new(window, _("Could Not Save the Game"));
  GtkFileChooser *chooser = file_job_make_chooser(job, _("Save Game"), GTK_FILE_CHOOSER_ACTION_SAVE,
                                                  G_CALLBACK(on_chosen_to_save));
  RulesShape shape = rules_shape(rules);
  bool fits_sgf = shape.k > 0 && MAX(shape.rows, shape.columns) <= LARGEST_SGF;
  g_autofree char *name =
      g_strdup_printf("game-" U64 ".%s", object_path_id(game), fits_sgf ? "sgf" : "json");

  job->game = g_strdup(game);
  gtk_file_chooser_set_current_name(chooser, name);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}
