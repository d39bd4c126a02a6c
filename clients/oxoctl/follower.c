#include "oxoctl/follower.h"

#include "common/dict.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/report/report-text.h"
#include "oxoctl/report/report.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/progress.h"

#define POLL_MS 200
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

static void show_progress(Ctl *ctl, const char *path, Progress *progress, GVariant *match)
{
  g_autoptr(GVariant) players = g_variant_lookup_value(match, "Players", NULL);
  g_autoptr(Report) report = NULL;

  progress_show_warnings(progress, match);
  if (!progress_advance(progress, match))
    return;
  if (g_variant_n_children(players) == 2)
    report = report_fetch(ctl, path, false, NULL);
  if (report != NULL)
    progress_draw(progress, match, report->pairs, report->sprt);
  else
    progress_draw(progress, match, NULL, NULL);
}

static bool is_under_way(GVariant *match)
{
  const char *state = dict_text(match, "State");

  return g_str_equal(state, "starting") || g_str_equal(state, "running");
}

/* Returns when the match has stopped, or at Ctrl-C, which is no error here. */
static bool await_stop(Ctl *ctl, const char *path, GError **error)
{
  bool has_news = false;
  guint subscription = bus_subscribe(ctl, path, "PropertiesChanged", on_changed, &has_news);
  g_autoptr(GError) cause = NULL;
  Progress progress;

  progress_init(&progress);
  while (!ctl->interrupted) {
    g_autoptr(GVariant) match = NULL;

    has_news = false;
    match = bus_get_properties(ctl, path, "Match", &cause);
    if (match == NULL || !is_under_way(match))
      break;
    show_progress(ctl, path, &progress, match);
    ctl_pause(ctl, POLL_MS, &has_news);
  }
  bus_unsubscribe(ctl, subscription);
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

bool follower_check_detach(const Ctl *ctl, GError **error)
{
  if (flags_has(ctl, "detach") && (ctl->is_private || flags_has(ctl, "output")))
    return FAIL(error, USAGE,
                "--detach goes with neither --private nor --output, which need oxoctl to stay");
  return true;
}

bool follower_run(Ctl *ctl, const char *path, FollowerInterrupt interrupt, GError **error)
{
  g_autoptr(Report) report = NULL;

  if (!bus_connect(ctl, error))
    return false;
  if (!await_stop(ctl, path, error))
    return false;
  if (ctl->interrupted && interrupt == FOLLOWER_LEAVES)
    return true;
  if (ctl->interrupted) {
    ctl->interrupted = false;
    bus_call_void(ctl, path, "Match.Pause", NULL, NULL); /* refused if it has just ended */
  }
  report = report_fetch(ctl, path, !ctl->json, error);
  if (report == NULL)
    return false;

  /* A listener that lags would be cut short when a private daemon stops. */
  if (ctl->private_folder != NULL)
    await_listeners(ctl);
  if (ctl->json)
    print_json(stdout, report->all);
  else if (dict_count(report->all, "played") > 0 || g_variant_n_children(report->excluded) > 0)
    report_text_print(report, stdout);
  (void) fflush(stdout);
  return check_finished(ctl, report->all, error);
}
