/* The daemon, end to end: a match counts as done when the scoreboard and the logger hold it. */
#include "bench.h"
#include "oxo-interfaces.h"

#include <math.h>

#define BARE_NAME "org.oxod.Bare"
#define MIB 1024.0

static void on_bare_call(GDBusConnection *bus, G_GNUC_UNUSED const char *sender, const char *path,
                         const char *interface, G_GNUC_UNUSED const char *method,
                         G_GNUC_UNUSED GVariant *arguments, GDBusMethodInvocation *invocation,
                         void *changes)
{
  g_dbus_connection_emit_signal(bus, NULL, path, "org.freedesktop.DBus.Properties",
                                "PropertiesChanged", changes, NULL);
  g_dbus_connection_emit_signal(bus, NULL, path, interface, "Moved",
                                g_variant_new("(usuu)", 1, "X", 0, 0), NULL);
  g_dbus_method_invocation_return_value(invocation, g_variant_new("(s)", "in-progress"));
}

int bare_service(void)
{
  static const GDBusInterfaceVTable vtable = {.method_call = on_bare_call};
  GDBusConnection *bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
  GVariant *changes = g_variant_new_parsed("('org.oxod.Oxo1.Game', {'Board': <['X..', '...', "
                                           "'...']>, 'MoveCount': <@u 1>, 'Turn': <'O'>}, @as [])");

  g_dbus_connection_register_object(bus, ROOT "/games/1",
                                    (GDBusInterfaceInfo *) &oxo_game_interface, &vtable,
                                    g_variant_ref_sink(changes), NULL, NULL);
  g_bus_own_name_on_connection(bus, BARE_NAME, 0, NULL, NULL, NULL, NULL);
  for (;;)
    g_main_context_iteration(NULL, TRUE);
}

/* Microseconds for one Play; negative if it fails. */
static double time_play(const char *name, const char *game, unsigned ply)
{
  static const unsigned cells[] = {0, 1, 2, 4, 3, 5, 7, 6};
  int64_t start = g_get_monotonic_time();
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      rig.connection, name, game, oxo_game_interface.name, "Play",
      g_variant_new("(uu)", cells[ply] / 3, cells[ply] % 3), NULL, 0, -1, NULL, NULL);

  return reply != NULL ? seconds_since(start) * 1e6 : -1;
}

static void add_time(GArray *times, double time)
{
  g_assert_cmpfloat(time, >, 0);
  g_array_append_val(times, time);
}

static void time_game(const char *name, const char *game, GArray *times)
{
  for (unsigned ply = 0; ply < 8; ply++)
    add_time(times, time_play(name, game, ply));
}

static GSubprocess *start_bare(void)
{
  GSubprocess *bare = spawn_shell("exec \"$BUILD/tests/benchmarks\" --bare");

  UNTIL(time_play(BARE_NAME, ROOT "/games/1", 0) > 0);
  return bare;
}

static void stop_bare(GSubprocess *bare)
{
  g_subprocess_force_exit(bare);
  g_subprocess_wait(bare, NULL, NULL);
  g_object_unref(bare);
}

#define NEW_TIMES g_array_new(FALSE, FALSE, sizeof(double))

void bench_play(G_GNUC_UNUSED const Peers *peers)
{
  g_autoptr(GArray) ours = NEW_TIMES;
  g_autoptr(GArray) theirs = NEW_TIMES;
  GSubprocess *bare = start_bare();

  rig_start();
  for (int round = 0; round < 1000; round++) {
    time_game("org.oxod.Oxo1", new_game("a", "b", "", ""), ours);
    time_game(BARE_NAME, ROOT "/games/1", theirs);
  }
  figure("Play, over a bare method with its two signals", "1.5 at most", "%.2f (%.0f and %.0f us)",
         percentile(ours, 0.5) / percentile(theirs, 0.5), percentile(ours, 0.5),
         percentile(theirs, 0.5));
  stop_bare(bare);
}

void await_listeners(void)
{
  uint64_t last = number(item(call(ROOT, "Manager.ListGames",
                                   "{'after-sequence': <0>, 'newest-first': <true>, 'limit': <1>}"),
                              0),
                         "sequence");

  call(SCORES, "Scoreboard.GetScore", "'', ''");
  UNTIL(number(plugin_named("logger"), "sequence") >= last);
}

static double match_seconds(const char *players, const char *rules, unsigned games,
                            const char *options)
{
  int64_t start = g_get_monotonic_time();
  GVariant *report = finish_match(
      new_match(players, rules, text("'games': <%u>, 'margin': <9000>%s", games, options)));

  g_assert_cmpuint(number(report, "played"), ==, games);
  await_listeners();
  return seconds_since(start);
}

#define RANDOMS "bot:random | bot:random"

void bench_matches(const Peers *peers)
{
  const char *program = built("tests/engine");
  const struct {
    const char *name, *aim, *players, *isolation;
    unsigned games;
  } ways[] = {{"shared", "50", RANDOMS, "shared", 200000},
              {"process", "1.5", RANDOMS, "process", 8000},
              {"sandbox", "", RANDOMS, "sandbox", 8000},
              {"engines", "1.2", text("engine:%s | engine:%s", program, program), "process", 4000}};
  double best[G_N_ELEMENTS(ways)] = {0}, peer = 0;

  rig_start();
  for (unsigned concurrency = 1; concurrency <= 2 * g_get_num_processors(); concurrency *= 2) {
    int64_t start = g_get_monotonic_time();

    if (peers->c_gomoku_cli != NULL) {
      shell(0, text("'%s' -each tc=0/10 -engine name=a cmd='%s' -engine name=b cmd='%s' -boardsize "
                    "15 -rule 0 -games 2000 -concurrency %u >/dev/null",
                    peers->c_gomoku_cli, program, program, concurrency));
      peer = fmax(peer, 2000 / seconds_since(start));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++)
      best[i] = fmax(best[i], ways[i].games /
                                  match_seconds(ways[i].players, "gomoku", ways[i].games,
                                                text(", 'concurrency': <%u>, 'isolation': <'%s'>",
                                                     concurrency, ways[i].isolation)));
  }
  if (peer > 0)
    figure("gomoku, c-gomoku-cli", "", "%.0f games/s", peer);
  for (size_t i = 0; i < G_N_ELEMENTS(ways); i++)
    figure(text("gomoku, %s", ways[i].name), peer > 0 ? ways[i].aim : "", "%.0f games/s%s", best[i],
           peer > 0 ? text(", %.1f times the peer", best[i] / peer) : "");
  figure("sandbox, over process", "0.8", "%.2f", best[2] / best[1]);
  figure("3x3, shared", "250000", "%.0f games/s", 1e6 / match_seconds(RANDOMS, "", 1000000, ""));
}

static const char *const filters[] = {"'match': <1>, 'after': <70000>",
                                      "'after-sequence': <70000>",
                                      "'newest-first': <true>",
                                      "'player': <'p3'>",
                                      "'status': <'aborted'>",
                                      "'reason': <'aborted'>",
                                      "'tag': <'t'>"};

static void time_pages(double *seconds)
{
  for (size_t i = 0; i < G_N_ELEMENTS(filters); i++) {
    g_autoptr(GArray) times = NEW_TIMES;

    for (int round = 0; round < 31; round++) {
      int64_t start = g_get_monotonic_time();

      g_assert_cmpuint(
          g_variant_n_children(call(ROOT, "Manager.ListGames", text("{%s}", filters[i]))), ==, 100);
      add_time(times, seconds_since(start));
    }
    seconds[i] = percentile(times, 0.2);
    rig_forget();
  }
}

static uint64_t count_wakeups(int pid)
{
  return g_ascii_strtoull(
      shell(0,
            text("cat /proc/%d/task/*/status | awk '/^voluntary_ctxt/ { n += $2 } END { print n }'",
                 pid)),
      NULL, 10);
}

static void measure_start(void)
{
  g_autoptr(GArray) times = NEW_TIMES;
  uint64_t wakeups;
  int pid = 0;

  rig_stop(SIGTERM);
  spit("services/org.oxod.Oxo1.service",
       text("[D-BUS Service]\nName=org.oxod.Oxo1\nExec=/bin/sh -c 'echo $$ >pid; exec \"%s\"'\n",
            built("oxod")));
  for (int round = 0; round < 5; round++) {
    int64_t start;

    shell(0, "busctl --user call org.freedesktop.DBus / org.freedesktop.DBus ReloadConfig");
    start = g_get_monotonic_time();
    call(ROOT, "Manager.ListGames", "{'limit': <1>}");
    add_time(times, seconds_since(start));
    pid = (int) g_ascii_strtoll(slurp("pid"), NULL, 10);
    if (round == 4) {
      g_usleep(17 * G_TIME_SPAN_SECOND); /* GLib keeps idle threads for 15 s */
      wakeups = count_wakeups(pid);
      g_usleep(3 * G_TIME_SPAN_SECOND);
      figure("idle daemon", "12 MiB, no wake-up", "%.1f MiB, " U64 " wake-ups in 3 s",
             (double) status_of(pid, "VmRSS") / MIB, count_wakeups(pid) - wakeups);
    }
    kill(pid, SIGTERM);
    UNTIL(status_while_alive(pid, "VmRSS") == 0);
  }
  figure("activation to first reply, a million stored", "100", "%.0f ms",
         1e3 * percentile(times, 0.5));
  rig_start();
}

void bench_scale(G_GNUC_UNUSED const Peers *peers)
{
  double few[G_N_ELEMENTS(filters)], many[G_N_ELEMENTS(filters)], one, ten, worst = 0;

  rig_start();
  match_seconds(RANDOMS, "", 99000, "");
  for (int i = 0; i < 1000; i++)
    call(new_game(text("p%d", i % 5), "q", "", "'tag': <'t'>"), "Game.Abort", "");
  time_pages(few);
  one = match_seconds(RANDOMS, "", 1000000, "");
  figure("a million 3x3 games", "64 MiB", "%.2f s, peak %.1f MiB", one,
         (double) status_of(rig_pid(), "VmHWM") / MIB);
  measure_start();
  ten = match_seconds(RANDOMS, "", 10000000, "");
  figure("ten million", "11 times, 64 MiB", "%.1f times as long, peak %.1f MiB", ten / one,
         (double) status_of(rig_pid(), "VmHWM") / MIB);

  time_pages(many);
  for (size_t i = 0; i < G_N_ELEMENTS(filters); i++)
    worst = MAX(worst, many[i] / few[i]);
  figure("a page, 11 million stored over 100,000", "2 at most", "%.2f for the worst filter", worst);
}

/* As a multiple of the bare service's time, which takes the machine's drift out of it. Games take
 * turns, so that with many open none is in the daemon's cache. */
static double time_among(unsigned first, unsigned open, unsigned rounds)
{
  g_autoptr(GArray) ours = NEW_TIMES;
  g_autoptr(GArray) theirs = NEW_TIMES;

  for (unsigned i = 0; i < rounds; i++) {
    const char *game = text(ROOT "/games/%u", first + i * 7919 % open);

    add_time(ours, time_play("org.oxod.Oxo1", game, 0));
    call(game, "Game.Undo", "");
    add_time(theirs, time_play(BARE_NAME, ROOT "/games/1", 0));
  }
  return percentile(ours, 0.5) / percentile(theirs, 0.5);
}

void bench_tables(G_GNUC_UNUSED const Peers *peers)
{
  GSubprocess *bare = start_bare();
  double few = 0;

  rig_start();
  for (unsigned i = 1; i <= 100000; i++) {
    new_game("a", "b", "", "");
    if (i == 10)
      few = time_among(1, 10, 5000);
    rig_forget();
  }
  figure("Play among 100,000 open games, over among 10", "1.2 at most", "%.2f",
         time_among(1, 100000, 5000) / few);
  figure("the daemon with 100,000 open games", "64", "%.1f MiB",
         (double) status_of(rig_pid(), "VmHWM") / MIB);
  stop_bare(bare);
}

void bench_latency(G_GNUC_UNUSED const Peers *peers)
{
  g_autoptr(GArray) plays = NEW_TIMES;
  const char *match;

  rig_start();
  match = new_match(RANDOMS, "", "'games': <10000000>");
  while (!g_str_equal(property(match, "State"), "finished")) {
    time_game("org.oxod.Oxo1", new_game("a", "b", "", ""), plays);
    g_usleep(G_TIME_SPAN_MILLISECOND);
  }
  figure("99% of Play calls during a match", "20", "%.1f ms (%u calls)",
         percentile(plays, 0.99) / 1e3, plays->len);
}
