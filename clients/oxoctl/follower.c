#include "oxoctl/follower.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail-on.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/report/report-forfeits.h"
#include "oxoctl/report/report-text.h"
#include "oxoctl/report/report.h"
#include "oxoctl/shard-write.h"
#include "oxoctl/ui/live.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/progress.h"

#define POLL_MS 200
#define RESTART_US (5 * G_TIME_SPAN_SECOND)
#define FEW_PLAYERS 32
#define LISTENER_POLL_MS 10

/* Counts are polled. Only a change of state or a warning is worth waking for. */
static void on_changed(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                       G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                       G_GNUC_UNUSED const char *name, GVariant *arguments, void *has_news)
{
  g_autoptr(GVariant) changed = NULL;

  g_variant_get(arguments, "(s@a{sv}as)", NULL, &changed, NULL);
  if (dict_has(changed, "State") || dict_has(changed, "Warnings"))
    *(bool *) has_news = true;
}

/* NULL if it cannot be had, or would take too long to be had several times a second. */
static GVariant *fetch_summary(Ctl *ctl, const char *path, GVariant *match)
{
  g_autoptr(GVariant) players = g_variant_lookup_value(match, "Players", NULL);
  size_t n_players = g_variant_n_children(players);

  if (n_players > FEW_PLAYERS && !flags_has(ctl, "live"))
    return NULL;
  return bus_call_one(ctl, path, "Match.Summarize", NULL, NULL);
}

static void show_progress(Ctl *ctl, const char *path, Progress *progress, GVariant *match)
{
  bool is_live = flags_has(ctl, "live");
  g_autoptr(GVariant) summary = NULL;
  g_autoptr(GVariant) games = NULL;
  g_autofree char *line = NULL;

  if (!is_live || !progress->terminal) /* the report has them, once the screen is given back */
    progress_show_warnings(progress, match);
  if (!progress_advance(progress, match))
    return;
  summary = fetch_summary(ctl, path, match);
  line = progress_describe(progress, match, summary);

  if (is_live)
    games = bus_call_one(ctl, path, "Match.ListLive", NULL, NULL);
  if (games != NULL && summary != NULL)
    live_draw(line, summary, games);
  else if (!is_live)
    progress_draw(progress, line);
}

static bool is_under_way(GVariant *match)
{
  const char *state = dict_text(match, "State");

  return g_str_equal(state, "starting") || g_str_equal(state, "running");
}

/* What tells a restart of the daemon from a pause. */
typedef struct {
  char *daemon;     /* the unique name of the one that was last seen to play the match */
  int64_t deadline; /* for a new one to resume it; 0 until a restart is suspected */
} Restart;

/* A daemon that is stopping gives no `match`. The next has it paused for a moment, until `oxoctl
 * restart` resumes it. */
static bool looks_like_restart(const Ctl *ctl, const Restart *restart, GVariant *match)
{
  g_autofree char *daemon = NULL;

  if (restart->daemon == NULL)
    return false;
  if (match == NULL)
    return bus_can_start_daemon(ctl);
  daemon = bus_find_daemon(ctl);
  return g_str_equal(dict_text(match, "State"), "paused") &&
         g_strcmp0(daemon, restart->daemon) != 0;
}

/* `match` is NULL if it could not be fetched. */
static bool may_go_on(const Ctl *ctl, Restart *restart, GVariant *match)
{
  if (match != NULL && is_under_way(match)) {
    if (restart->daemon == NULL || restart->deadline != 0) {
      g_free(restart->daemon);
      *restart = (Restart){.daemon = bus_find_daemon(ctl)};
    }
    return true;
  }
  if (!looks_like_restart(ctl, restart, match))
    return false;
  if (restart->deadline == 0)
    restart->deadline = g_get_monotonic_time() + RESTART_US;
  return g_get_monotonic_time() < restart->deadline;
}

/* Returns when the match has stopped, or at Ctrl-C, which is no error here. */
static bool await_stop(Ctl *ctl, const char *path, GError **error)
{
  bool has_news = false;
  guint subscription = bus_subscribe(ctl, path, "PropertiesChanged", on_changed, &has_news);
  g_autoptr(GError) cause = NULL;
  Restart restart = {0};
  Progress progress;

  progress_init(&progress, flags_has(ctl, "live"));
  if (flags_has(ctl, "live"))
    live_begin();
  while (!ctl->interrupted) {
    g_autoptr(GVariant) match = NULL;

    has_news = false;
    g_clear_error(&cause);
    match = bus_get_properties(ctl, path, "Match", &cause);
    if (!may_go_on(ctl, &restart, match))
      break;
    if (match != NULL)
      show_progress(ctl, path, &progress, match);
    ctl_pause(ctl, POLL_MS, &has_news);
  }
  g_free(restart.daemon);
  bus_unsubscribe(ctl, subscription);
  if (flags_has(ctl, "live"))
    live_end();
  progress_wipe(&progress);

  if (cause == NULL || ctl->interrupted)
    return true;
  g_propagate_error(error, g_steal_pointer(&cause));
  return false;
}

/* The same --output, for a command that is to be typed later; or "". */
static char *repeat_output_flag(const Ctl *ctl)
{
  g_autofree char *quoted = NULL;

  if (!flags_has(ctl, "output"))
    return g_strdup("");
  quoted = g_shell_quote(flags_get(ctl, "output"));
  return g_strconcat(" --output ", quoted, NULL);
}

static bool check_finished(const Ctl *ctl, GVariant *report, GError **error)
{
  const char *state = dict_text(report, "state");
  const char *cause = dict_text(report, "error");
  const char *colon = *cause != '\0' ? ": " : "";
  g_autofree char *command = ctl_command_for_later(ctl);
  g_autofree char *output = repeat_output_flag(ctl);
  uint64_t id = dict_count(report, "id");

  if (g_str_equal(state, "finished"))
    return true;
  if (!g_str_equal(state, "paused"))
    return FAIL(error, REFUSED, "Match " U64 " %s%s%s", id,
                g_str_equal(state, "failed") ? "has failed" : "is cancelled", colon, cause);
  if (command == NULL)
    return FAIL(error, REFUSED,
                "The match has stopped%s%s.\nOnly with --private=DIR can one be resumed", colon,
                cause);
  return FAIL(error, REFUSED, "Match " U64 " is paused%s%s.\nTo go on: %s resume " U64 "%s", id,
              colon, cause, command, id, output);
}

static bool has_lagging_listener(GVariant *plugins, uint64_t last_sequence)
{
  EACH (plugin, plugins) {
    bool is_running = dict_boolean(plugin, "enabled", false) && !dict_has(plugin, "error");

    if (is_running && dict_count(plugin, "sequence") < last_sequence)
      return true;
  }
  return false;
}

static void await_listeners(Ctl *ctl)
{
  uint64_t last_sequence;

  if (!manager_last_sequence(ctl, &last_sequence, NULL))
    return;
  while (!ctl->interrupted) {
    g_autoptr(GVariant) plugins = manager_list_plugins(ctl, NULL);

    if (!has_lagging_listener(plugins, last_sequence))
      return;
    ctl_pause(ctl, LISTENER_POLL_MS, NULL);
  }
}

bool follower_check_flags(const Ctl *ctl, GError **error)
{
  if (flags_has(ctl, "detach") && (ctl->is_private || flags_has(ctl, "output")))
    return FAIL(error, USAGE,
                "--detach goes with neither --private nor --output, which need oxoctl to stay");
  if (flags_has(ctl, "detach") && (flags_has(ctl, "live") || flags_has(ctl, "fail-on")))
    return FAIL(error, USAGE,
                "--detach goes with neither --live nor --fail-on: give those to `oxoctl follow`");
  return fail_on_check_list(ctl, error);
}

char *follower_prepare(Ctl *ctl, Output *output, GError **error)
{
  g_autofree char *path = NULL;

  if (!follower_check_flags(ctl, error))
    return NULL;
  path = manager_find_match(ctl, ctl->args[0], error);
  if (path == NULL || !fail_on_check_match(ctl, path, error))
    return NULL;
  if (!shard_write_begin(ctl, path, output, error))
    return NULL;
  return g_steal_pointer(&path);
}

static Report *print_report(Ctl *ctl, const char *path, GError **error)
{
  g_autoptr(Report) report = report_fetch(ctl, path, NULL, error);

  if (report == NULL || !report_forfeits_fetch(ctl, report, error))
    return NULL;

  /* A listener that lags would be cut short when a private daemon stops. */
  if (ctl->private_folder != NULL)
    await_listeners(ctl);

  if (ctl->json)
    report_forfeits_print_json(report, stdout);
  else if (dict_count(report->all, "played") > 0 || g_variant_n_children(report->excluded) > 0)
    report_text_print(report, stdout);
  (void) fflush(stdout);
  return g_steal_pointer(&report);
}

bool follower_run(Ctl *ctl, const char *path, FollowerInterrupt interrupt, Output *output,
                  GError **error)
{
  g_autoptr(Report) report = NULL;

  if (!bus_connect(ctl, error) || !await_stop(ctl, path, error))
    return false;

  if (ctl->interrupted && interrupt == FOLLOWER_PAUSES_MATCH) {
    ctl->interrupted = false;
    bus_call_void(ctl, path, "Match.Pause", NULL, NULL); /* refused if it has just ended */
  }
  if (!ctl->interrupted) {
    report = print_report(ctl, path, error);
    if (report == NULL || !check_finished(ctl, report->all, error))
      return false;
  }
  if (output != NULL && !shard_write_finish(ctl, path, output, error))
    return false;
  if (report != NULL)
    return fail_on_judge(ctl, report, error);
  if (flags_has(ctl, "fail-on"))
    return FAIL(error, REFUSED, "Interrupted before the match had a result");
  return true;
}

bool follower_play_on(Ctl *ctl, const char *path, Output *output, GError **error)
{
  g_autoptr(GVariant) match = bus_get_properties(ctl, path, "Match", error);

  if (match == NULL)
    return false;
  if (g_str_equal(dict_text(match, "State"), "paused") &&
      !bus_call_void(ctl, path, "Match.Resume", NULL, error))
    return false;
  if (flags_has(ctl, "detach"))
    return true;
  return follower_run(ctl, path, FOLLOWER_PAUSES_MATCH, output, error);
}
