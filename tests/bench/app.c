/* How soon oxo-board shows a large game, and a move in it. It draws in software, on Xvfb. */
#include "bench.h"

#define SIDE 100
#define TIMED_MOVES 200

/* A line of timed-board.c. */
typedef struct {
  int64_t shown_at, work;
} Frame;

static Frame await_frame(GDataInputStream *lines, unsigned n_moves)
{
  for (;;) {
    g_autofree char *line = g_data_input_stream_read_line(lines, NULL, NULL, NULL);
    g_auto(GStrv) words = NULL;

    if (line == NULL)
      FAIL("wanted the app to draw move %u, and it ended:\n%s", n_moves, slurp("app.log"));
    words = g_strsplit(line, " ", -1);
    if (g_ascii_strtoull(words[0], NULL, 10) == n_moves)
      return (Frame){g_ascii_strtoll(words[1], NULL, 10), g_ascii_strtoll(words[2], NULL, 10)};
  }
}

/* The cells in a scattered order: 7,919 and their count have no common factor. */
static const char *nth_cell(unsigned n)
{
  unsigned index = n * 7919 % (SIDE * SIDE);

  return text("%u, %u", index / SIDE, index % SIDE);
}

static void end(GSubprocess *process)
{
  g_subprocess_send_signal(process, SIGTERM);
  g_subprocess_wait(process, NULL, NULL);
}

static void time_moves(GDataInputStream *lines, const char *game, unsigned n_before, Frame last)
{
  g_autoptr(GArray) waits = g_array_new(FALSE, FALSE, sizeof(double));
  g_autoptr(GArray) works = g_array_new(FALSE, FALSE, sizeof(double));

  for (unsigned n = n_before; n < n_before + TIMED_MOVES; n++) {
    int64_t start = g_get_monotonic_time();
    double wait, work;
    Frame frame;

    call(game, "Game.Play", nth_cell(n));
    frame = await_frame(lines, n + 1);
    wait = (double) (frame.shown_at - start) / 1000;
    work = (double) (frame.work - last.work) / 1000;
    g_array_append_val(waits, wait);
    g_array_append_val(works, work);
    last = frame;
  }
  figure("  the app's work for a move: median, 95%", "16.7 ms", "%.1f ms, %.1f ms",
         percentile(works, 0.5), percentile(works, 0.95));
  figure("  from Play until it is drawn: median, 95%", "", "%.1f ms, %.1f ms",
         percentile(waits, 0.5), percentile(waits, 0.95));
}

/* Twenty in a row, so that nobody wins. */
static void time_a_game(unsigned n_moves)
{
  const char *game = new_game("ann", "bo", G_STRINGIFY(SIDE) ",k=20", "");
  g_autoptr(GDataInputStream) lines = NULL;
  g_autoptr(GSubprocess) app = NULL;
  int64_t start;
  Frame first;

  for (unsigned n = 0; n < n_moves; n++)
    call(game, "Game.Play", nth_cell(n));
  spit("state/oxo-board.ini", text("[Board]\ngame=%s\n%s=own\n", game, game));
  start = g_get_monotonic_time();
  app = spawn_shell("DISPLAY=:$(cat display) GDK_BACKEND=x11 GSK_RENDERER=cairo GTK_A11Y=none "
                    "GSETTINGS_BACKEND=memory GSETTINGS_SCHEMA_DIR=$BUILD/data GIO_USE_VFS=local "
                    "exec \"$BUILD/tests/timed-board\" 2>app.log");
  lines = g_data_input_stream_new(g_subprocess_get_stdout_pipe(app));
  first = await_frame(lines, n_moves);
  figure(text("from its start until it shows %u moves", n_moves), "1 s", "%.2f s",
         (double) (first.shown_at - start) / G_USEC_PER_SEC);
  time_moves(lines, game, n_moves, first);
  end(app);
}

void bench_app(G_GNUC_UNUSED const Peers *peers)
{
  g_autoptr(GSubprocess) server = NULL;

  if (!g_file_test(built("tests/timed-board"), G_FILE_TEST_EXISTS))
    FAIL("wanted a build with the app: configure it with -Dboard=enabled");
  rig_start();
  server = spawn_shell(
      "exec Xvfb -displayfd 3 -nolisten tcp -noreset -screen 0 1000x800x24 3>display 2>/dev/null");
  UNTIL(g_str_has_suffix(slurp("display"), "\n"));
  time_a_game(0);
  time_a_game(5000);
  end(server);
}
