/* oxo-board with a stopwatch, for app.c. It prints a line each time that a frame shows a new
 * position: how many moves that has, the monotonic clock, and the processor time of the main
 * thread, both in microseconds. */
#include "board/application.h"
#include "board/drawing/board-view.h"

#include <stdio.h>
#include <time.h>

static BoardView *find_board(GtkWidget *widget)
{
  BoardView *found = BOARD_IS_VIEW(widget) ? BOARD_VIEW(widget) : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling(child))
    if (gtk_widget_get_mapped(child))
      found = find_board(child);
  return found;
}

static void on_painted(GtkWidget *window)
{
  static unsigned last_shown = G_MAXUINT;
  BoardView *board = find_board(window);
  const Scene *scene = board != NULL ? board_view_get_scene(board) : NULL;
  struct timespec used;

  if (scene == NULL || scene->n_moves == last_shown)
    return;
  last_shown = scene->n_moves;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  printf("%u %" G_GINT64_FORMAT " %" G_GINT64_FORMAT "\n", last_shown, g_get_monotonic_time(),
         (gint64) used.tv_sec * G_USEC_PER_SEC + used.tv_nsec / 1000);
  (void) fflush(stdout);
}

static void on_realized(GtkWidget *window)
{
  g_signal_connect_swapped(gtk_widget_get_frame_clock(window), "after-paint",
                           G_CALLBACK(on_painted), window);
}

static void on_window_added(G_GNUC_UNUSED GtkApplication *application, GtkWindow *window)
{
  g_signal_connect(window, "realize", G_CALLBACK(on_realized), NULL);
}

int main(int argc, char **argv)
{
  g_autoptr(GApplication) application = application_new();

  if (application == NULL)
    return EXIT_FAILURE;
  g_signal_connect(application, "window-added", G_CALLBACK(on_window_added), NULL);
  return g_application_run(application, argc, argv);
}
