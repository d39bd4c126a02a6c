/* One request to open or save a game, from the choice of a file to the daemon's answer. Its window
 * owns it until it is done, so closing the window ends it. */
#pragma once

#include "board/model/calls.h"

#include <adwaita.h>

typedef struct {
  GtkWindow *window;
  char key[sizeof "job-4294967295"]; /* under which the window has it */
  const char *failure;               /* the heading of its error */
  Calls *calls;
  GtkFileChooserNative *chooser;
  AdwMessageDialog *progress; /* of an import, once that is seen to be long */
  char *game;                 /* to save */
  GFile *file;                /* to save it as */
} FileJob;

FileJob *file_job_new(GtkWindow *window, const char *failure);

/* `on_response` is given the job and a GtkResponseType. */
GtkFileChooser *file_job_make_chooser(FileJob *job, const char *title, GtkFileChooserAction action,
                                      GCallback on_response);

/* Each of these frees the job. A failure is shown in a dialog. */
void file_job_finish(FileJob *job);
void file_job_fail(FileJob *job, const char *message);

/* For the end of an asynchronous call. If that was cancelled, the job is gone, and is not touched.
 */
void file_job_fail_unless_cancelled(FileJob *job, const GError *error);
