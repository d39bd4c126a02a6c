/* A match while it runs: a bar on a terminal, and else a plain line now and then, on stderr. */
#include "oxoctl/report/report.h"

#include <sys/ioctl.h>
#include <unistd.h>

#define BAR_MS 200
#define PLAIN_US (2 * G_TIME_SPAN_SECOND)
#define BAR_WIDTH 20

typedef struct {
  Ctl *ctl;
  const char *path;
  bool terminal, stirred;
  int64_t since, printed;
  uint64_t played_before, played_printed;
  size_t warnings_shown;
} Progress;

static void on_changed(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                       G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                       G_GNUC_UNUSED const char *name, GVariant *arguments, void *data)
{
  g_autoptr(GVariant) changed = g_variant_get_child_value(arguments, 1);

  ((Progress *) data)->stirred |= dict_has(changed, "State") || dict_has(changed, "Warnings");
}

static void add_score(Progress *progress, GString *line)
{
  g_autoptr(Report) report = report_fetch(progress->ctl, progress->path, false, NULL);

  EACH (pair, report != NULL ? report->pairs : NULL)
    g_string_append_printf(line, "  +" U64 " -" U64 " =" U64, dict_count(pair, "wins"),
                           dict_count(pair, "losses"), dict_count(pair, "draws"));
  if (report != NULL && report->sprt != NULL)
    g_string_append_printf(line, "  LLR %.2f (%.2f, %.2f)", dict_figure(report->sprt, "llr"),
                           dict_figure(report->sprt, "lower"), dict_figure(report->sprt, "upper"));
}

static GString *describe(Progress *progress, GVariant *match)
{
  g_autoptr(GVariant) players = g_variant_lookup_value(match, "Players", NULL);
  uint64_t played = dict_count(match, "Played"), total = dict_count(match, "Total");
  double rate = (double) (played - progress->played_before) * G_USEC_PER_SEC /
                (double) (g_get_monotonic_time() - progress->since + 1);
  GString *line = g_string_new(NULL);

  for (uint64_t i = 0; progress->terminal && total > 0 && i < BAR_WIDTH; i++)
    g_string_append(line, i < played * BAR_WIDTH / total ? "█" : "░");
  g_string_append_printf(line, "%s" U64, line->len > 0 ? " " : "", played);
  if (total > 0)
    g_string_append_printf(line, "/" U64, total);
  g_string_append_printf(line, "  %.*f games/s", rate < 10 ? 2 : 0, rate);
  if (total > 0 && rate > 0) {
    uint64_t left = (uint64_t) MIN((double) (total - played) / rate, 1e9);

    g_string_append_printf(line, "  " U64 ":%02u:%02u left", left / 3600,
                           (unsigned) (left / 60 % 60), (unsigned) (left % 60));
  }
  if (g_variant_n_children(players) == 2)
    add_score(progress, line);
  return line;
}

static void wipe(const Progress *progress)
{
  if (progress->terminal)
    (void) fputs("\r\033[K", stderr);
}

static void show_new_warnings(Progress *progress, GVariant *match)
{
  g_autoptr(GVariant) warnings = g_variant_lookup_value(match, "Warnings", NULL);

  EACH (warning, warnings) {
    if (warning_index < progress->warnings_shown)
      continue;
    wipe(progress);
    print_to(stderr, "Warning: %s\n", g_variant_get_string(warning, NULL));
    progress->warnings_shown++;
  }
}

static void show(Progress *progress, GVariant *match)
{
  struct winsize size = {.ws_col = 80};
  int64_t now = g_get_monotonic_time();
  g_autoptr(GString) line = NULL;

  if (progress->since == 0 || g_str_equal(dict_text(match, "State"), "starting")) {
    progress->since = progress->printed = now;
    progress->played_before = progress->played_printed = dict_count(match, "Played");
  }
  if (!progress->terminal && (now - progress->printed < PLAIN_US ||
                              dict_count(match, "Played") == progress->played_printed))
    return;
  progress->printed = now;
  progress->played_printed = dict_count(match, "Played");
  line = describe(progress, match);
  if (progress->terminal && ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 1 &&
      g_utf8_strlen(line->str, -1) >= size.ws_col)
    *g_utf8_offset_to_pointer(line->str, size.ws_col - 1) = '\0';
  wipe(progress);
  print_to(stderr, "%s%s", line->str, progress->terminal ? "" : "\n");
}

static bool await_stop(Progress *progress, GError **error)
{
  Ctl *ctl = progress->ctl;

  while (!ctl->interrupted) {
    g_autoptr(GVariant) match = NULL;

    progress->stirred = false;
    if ((match = bus_get_properties(ctl, progress->path, "Match", error)) == NULL)
      break;
    if (!g_strv_contains((const char *[]){"starting", "running", NULL}, dict_text(match, "State")))
      return true;
    show_new_warnings(progress, match);
    show(progress, match);
    ctl_pause(ctl, BAR_MS, &progress->stirred);
  }
  if (ctl->interrupted)
    g_clear_error(error);
  return ctl->interrupted;
}

static char *spell_flag(const char *start, const char *value)
{
  g_autofree char *quoted = value != NULL ? g_shell_quote(value) : NULL;

  return g_strconcat(value != NULL ? start : "", quoted, NULL);
}

static bool explain_stop(const Ctl *ctl, GVariant *report, GError **error)
{
  const char *state = dict_text(report, "state"), *cause = dict_text(report, "error");
  g_autofree char *command = ctl_command_for_later(ctl);
  g_autofree char *output = spell_flag(" --output ", flags_get(ctl, "output"));
  uint64_t id = dict_count(report, "id");

  if (g_str_equal(state, "finished"))
    return true;
  if (!g_str_equal(state, "paused"))
    return FAIL(error, REFUSED, "Match " U64 " %s%s%s", id,
                g_str_equal(state, "failed") ? "has failed" : "is cancelled",
                *cause != '\0' ? ": " : "", cause);
  if (command == NULL)
    return FAIL(error, REFUSED,
                "The match has stopped%s%s.\nOnly with --private=DIR can one be resumed",
                *cause != '\0' ? ": " : "", cause);
  return FAIL(error, REFUSED, "Match " U64 " is paused%s%s.\nTo go on: %s resume " U64 "%s", id,
              *cause != '\0' ? ": " : "", cause, command, id, output);
}

static void await_listeners(Ctl *ctl)
{
  uint64_t last = 0;

  for (bool behind = manager_last_sequence(ctl, &last, NULL); behind && !ctl->interrupted;) {
    g_autoptr(GVariant) plugins = manager_list_plugins(ctl, NULL);

    behind = false;
    EACH (plugin, plugins) {
      gboolean enabled = FALSE;

      g_variant_lookup(plugin, "enabled", "b", &enabled);
      behind |= enabled && !dict_has(plugin, "error") && dict_count(plugin, "sequence") < last;
    }
    ctl_pause(ctl, behind ? 10 : 0, NULL);
  }
}

bool follower_check_detach(const Ctl *ctl, GError **error)
{
  return flags_get(ctl, "detach") == NULL ||
         (!ctl->is_private && flags_get(ctl, "output") == NULL) ||
         FAIL(error, USAGE,
              "--detach goes with neither --private nor --output, which need oxoctl to stay");
}

bool follower_run(Ctl *ctl, const char *path, bool own, GError **error)
{
  Progress progress = {ctl, path, .terminal = style_is_smart_terminal(stderr)};
  g_autoptr(Report) report = NULL;
  guint subscription;
  bool good;

  if (!bus_connect(ctl, error))
    return false;
  subscription =
      g_dbus_connection_signal_subscribe(ctl->bus, BUS_NAME, NULL, "PropertiesChanged", path, NULL,
                                         G_DBUS_SIGNAL_FLAGS_NONE, on_changed, &progress, NULL);
  good = await_stop(&progress, error);
  g_dbus_connection_signal_unsubscribe(ctl->bus, subscription);
  wipe(&progress);
  if (ctl->interrupted && !own)
    return true;
  if (ctl->interrupted) {
    ctl->interrupted = false;
    bus_call_void(ctl, path, "Match.Pause", NULL, NULL); /* it may have just ended */
  }
  if (!good || (report = report_fetch(ctl, path, !ctl->json, error)) == NULL)
    return false;

  /* A listener that lags would be cut short when a private daemon stops. */
  if (ctl->private_folder != NULL)
    await_listeners(ctl);
  if (ctl->json)
    print_json(stdout, report->all);
  else if (dict_count(report->all, "played") > 0 || g_variant_n_children(report->excluded) > 0)
    report_text_print(report, stdout);
  (void) fflush(stdout);
  return explain_stop(ctl, report->all, error);
}
