/* Checks the bus from here, and has `oxod --check` check the rest, so that it works with no bus. */
#include "config.h"
#include "oxoctl/ui/print.h"

typedef struct {
  GVariantBuilder all;
  bool json, good;
} Findings;

static void tell(Findings *findings, bool good, const char *subject, const char *text)
{
  findings->good &= good;
  g_variant_builder_add_parsed(&findings->all, "{'check': <%s>, 'passed': <%b>, 'text': <%s>}",
                               subject, good, text);
  if (findings->json)
    return;
  style_set(stdout, good ? "32" : "1;31");
  print_to(stdout, "%-7s", good ? "ok" : "PROBLEM");
  style_set(stdout, "");
  print_to(stdout, " %s: %s\n", subject, text);
}

static void check_activation(Ctl *ctl, Findings *findings)
{
  g_autoptr(GVariant) reply = g_dbus_connection_call_sync(
      ctl->bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus",
      "ListActivatableNames", NULL, G_VARIANT_TYPE("(as)"), G_DBUS_CALL_FLAGS_NONE, -1, NULL, NULL);
  g_autofree const char **names = NULL;
  bool known;

  if (reply != NULL)
    g_variant_get(reply, "(^a&s)", &names);
  known = names != NULL && g_strv_contains(names, BUS_NAME);
  tell(findings, known, "activation",
       known ? "the bus starts oxod on demand"
             : "the bus cannot start oxod: install it under /usr, /usr/local or ~/.local, and log "
               "in again");
}

static void check_store(Ctl *ctl, Findings *findings)
{
  g_autoptr(GError) error = NULL;
  bool good = bus_call_void(ctl, OBJECT_PATH_ROOT, "Manager.ListMatches",
                            g_variant_new_parsed("({'limit': <1>},)"), &error);

  tell(findings, good, "store", good ? "the daemon can read it" : error->message);
}

/* Trust is checked before the file is looked for, and this one is never a program. */
static void check_trust(Ctl *ctl, Findings *findings)
{
  g_autoptr(GError) error = NULL;
  bool denied;

  bus_call_void(ctl, OBJECT_PATH_ROOT, "Manager.Analyze",
                g_variant_new_parsed("('gomoku', '', 'engine:/dev/null', @a{sv} {})"), &error);
  denied = g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_ACCESS_DENIED);
  tell(findings, !denied, "trust",
       denied ? "this terminal is in a Flatpak or a strict snap, so bots cannot be given by path: "
                "use another, or --private"
              : "bots may be given by path");
}

static void check_daemon(Ctl *ctl, Findings *findings)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GVariant) manager = bus_get_properties(ctl, OBJECT_PATH_ROOT, "Manager", &error);
  g_autoptr(GVariant) plugins = manager != NULL ? manager_list_plugins(ctl, NULL) : NULL;
  bool same = manager != NULL && g_str_equal(dict_text(manager, "Version"), OXO_VERSION);

  tell(findings, same, "daemon",
       manager == NULL ? error->message
       : same          ? "version " OXO_VERSION " answers"
                       : "it is not version " OXO_VERSION ": restart it");
  if (manager != NULL) {
    check_store(ctl, findings);
    check_trust(ctl, findings);
  }
  EACH (plugin, plugins) {
    g_autofree char *subject = g_strconcat("listener ", dict_text(plugin, "name"), NULL);

    if (dict_has(plugin, "enabled") && dict_has(plugin, "error"))
      tell(findings, false, subject, dict_text(plugin, "error"));
  }
}

static void check_installation(const Ctl *ctl, Findings *findings)
{
  g_autofree char *oxod = program_path("oxod");
  g_autoptr(GError) error = NULL;
  g_autofree char *output = NULL;
  g_autofree char *valid = NULL;
  g_auto(GStrv) lines = NULL;
  int status;

  if (!program_run((const char *[]){oxod, "--check", ctl->private_folder != NULL ? "--state" : NULL,
                                    ctl->private_folder, NULL},
                   &output, &status, &error)) {
    tell(findings, false, "installation", error->message);
    return;
  }
  findings->good &= status == 0;
  lines = g_strsplit(valid = g_utf8_make_valid(output, -1), "\n", -1);
  for (char **line = lines; *line != NULL; line++) {
    g_auto(GStrv) parts = g_strsplit(*line, ": ", 3);

    if (g_strv_length(parts) == 3)
      tell(findings, g_str_equal(parts[0], "ok"), parts[1], parts[2]);
  }
}

static bool run(Ctl *ctl, GError **error)
{
  Findings findings = {G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}")), ctl->json, true};
  g_autoptr(GVariant) all = NULL;
  g_autoptr(GError) cause = NULL;
  bool connected = bus_connect(ctl, &cause);

  tell(&findings, connected, "bus",
       connected ? "connected" : g_strdelimit(cause->message, "\n", ' '));
  if (connected && !ctl->is_private)
    check_activation(ctl, &findings);
  if (connected)
    check_daemon(ctl, &findings);
  check_installation(ctl, &findings);
  all = g_variant_ref_sink(g_variant_builder_end(&findings.all));
  if (ctl->json)
    print_json(stdout, all);
  return findings.good || FAIL_QUIETLY(error);
}

const Verb doctor_verb = {
    "doctor", "",        "Check the bus, activation, folders, settings, plugins and sandbox",
    run,      0,         0,
    ARG_NONE, TAKES_JSON};
