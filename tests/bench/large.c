/* Large requests: how long they take, and how long another caller has to wait meanwhile. */
#include "bench.h"
#include "oxo-interfaces.h"

#define RANDOMS "bot:random | bot:random"
#define STORE "state/oxod/oxod.db"
#define AIM "50 ms"

/* Someone who plays a move and takes it back, all the time, on a connection of their own. */
typedef struct {
  GThread *thread;
  GDBusConnection *connection;
  char *game;
  int stopping; /* atomic */
  int64_t started;
  double longest; /* seconds */
} Bystander;

static void time_call(Bystander *self, const char *method, GVariant *arguments)
{
  int64_t start = g_get_monotonic_time();
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      self->connection, "org.oxod.Oxo1", self->game, oxo_game_interface.name, method, arguments,
      NULL, G_DBUS_CALL_FLAGS_NONE, G_MAXINT, NULL, &error);

  g_assert_no_error(error);
  self->longest = MAX(self->longest, seconds_since(start));
}

static void *keep_playing(void *data)
{
  Bystander *self = data;

  while (!g_atomic_int_get(&self->stopping)) {
    time_call(self, "Play", g_variant_new("(uu)", 0, 0));
    time_call(self, "Undo", NULL);
    g_usleep(G_TIME_SPAN_MILLISECOND);
  }
  return NULL;
}

static Bystander *bystander_start(void)
{
  Bystander *self = g_new0(Bystander, 1);

  self->game = g_strdup(new_game("ann", "bo", "", ""));
  self->connection = rig_connect();
  self->started = g_get_monotonic_time();
  self->thread = g_thread_new("bystander", keep_playing, self);
  return self;
}

static void bystander_finish(Bystander *self, const char *name, const char *aim)
{
  double seconds = seconds_since(self->started);

  g_atomic_int_set(&self->stopping, TRUE);
  g_thread_join(self->thread);
  figure(name, aim, "%.0f ms at most, in %.1f s", 1e3 * self->longest, seconds);
  g_dbus_connection_close_sync(self->connection, NULL, NULL);
  g_object_unref(self->connection);
  g_free(self->game);
  g_free(self);
}

static void measure_command(const char *name, const char *aim, const char *command)
{
  Bystander *bystander = bystander_start();

  shell(0, command);
  bystander_finish(bystander, name, aim);
}

static void measure_call(const char *name, const char *path, const char *method,
                         GVariant *arguments)
{
  Bystander *bystander = bystander_start();

  end_call(begin_call_with(path, method, arguments));
  bystander_finish(bystander, name, "");
}

static void start_without_logger(void)
{
  settings("[listener logger]\nenabled = false\n");
  rig_start();
}

/* Returns once the scoreboard has every game, so that the machine is at rest. */
static const char *play_match(const char *players, const char *rules, unsigned games)
{
  const char *match = new_match(
      players, rules, text("'games': <%u>, 'margin': <9000>, 'isolation': <'shared'>", games));

  assert_like(field(finish_match(match), "state"), "finished");
  call(SCORES, "Scoreboard.GetScore", "'', ''");
  return match;
}

/* Leaves the file `games`: 32 MiB of those that it pruned. */
static void measure_prune(void)
{
  Bystander *bystander;
  uint64_t before;

  play_match(RANDOMS, "gomoku", 1000000);
  shell(0, "oxoctl export --match 1 | head -c 32M | sed '$d' > games || true");
  before = store_kibibytes();
  bystander = bystander_start();
  shell(0, "oxoctl prune --older-than 0");
  UNTIL(store_kibibytes() < before / 10);
  bystander_finish(bystander, "prune of a million gomoku games", AIM);
}

static void measure_import(void)
{
  measure_command("oxoctl import of 32 MiB", AIM, "oxoctl import games");
  measure_call("the same as one message, to Import", ROOT, "Manager.Import",
               g_variant_new("(sa{sv})", slurp("games"), NULL));
}

static void measure_report(void)
{
  const char *match = play_match(many_bots(256), "", 2);

  measure_command("oxoctl report on 256 bots", AIM,
                  text("oxoctl report %s --json > /dev/null", property(match, "Id")));
  measure_call("the same as one message, from Report", match, "Match.Report", NULL);
}

/* The rogue only ever resigns, so every game is looked at, and none is found. */
static void measure_sparse_list(void)
{
  const char *match = play_match(text(RANDOMS " | %s", rogue("do=resign")), "", 3333334);
  Bystander *bystander = bystander_start();

  assert_reply(
      ROOT, "Manager.ListGames",
      text("{'match': <%s>, 'player': <'bot:rogue'>, 'reason': <'line'>}", property(match, "Id")),
      "[]");
  bystander_finish(bystander, "ListGames that finds none of ten million", AIM);
}

void bench_waits(G_GNUC_UNUSED const Peers *peers)
{
  fill_scoreboard(100000);
  start_without_logger();
  measure_command("another caller's wait, with nothing going on", "", "sleep 3");
  measure_command("oxoctl scores with 100,000 players", AIM, "oxoctl scores > /dev/null");
  measure_prune();
  measure_import();
  measure_report();
  measure_sparse_list();
}

typedef struct {
  double seconds;
  uint64_t peak; /* KiB, of oxoctl and the daemon together */
} Export;

static Export export_match(unsigned match, const char *format)
{
  g_autoptr(GSubprocess) oxoctl = NULL;
  uint64_t peak = 0;
  int64_t start;
  int pid;

  rig_stop(SIGTERM); /* forgets the daemon's peak so far */
  rig_start();
  start = g_get_monotonic_time();
  oxoctl = spawn_shell(text("exec oxoctl export --match %u -f %s > /dev/null", match, format));
  pid = (int) g_ascii_strtoll(g_subprocess_get_identifier(oxoctl), NULL, 10);
  for (;;) {
    uint64_t latest = status_while_alive(pid, "VmHWM");

    if (latest == 0)
      break;
    peak = latest;
    g_usleep(10 * G_TIME_SPAN_MILLISECOND);
  }
  g_assert_true(g_subprocess_wait_check(oxoctl, NULL, NULL));
  return (Export){.seconds = seconds_since(start), .peak = peak + status_of(rig_pid(), "VmHWM")};
}

void bench_export(G_GNUC_UNUSED const Peers *peers)
{
  static const char *const formats[] = {"json", "sgf"};

  start_without_logger();
  play_match(RANDOMS, "gomoku", 100000);
  play_match(RANDOMS, "gomoku", 1000000);
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    Export few = export_match(1, formats[i]), many = export_match(2, formats[i]);

    figure(text("a million gomoku games as %s", formats[i]), "15 s",
           "%.1f s, peak %.1f MiB; %.1f MiB for a tenth of them", many.seconds,
           (double) many.peak / 1024, (double) few.peak / 1024);
  }
}
