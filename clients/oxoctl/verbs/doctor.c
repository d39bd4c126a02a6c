/* Checks the bus from here, and has `oxod --check` check the rest, so that it works with no bus. */
#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "config.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/manager.h"
#include "oxoctl/program.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/style.h"

/* A line from `oxod --check` is these, joined by ": ". */
enum {
  PART_VERDICT,
  PART_SUBJECT,
  PART_TEXT,
  N_PARTS
};

typedef struct {
  GVariantBuilder all;
  bool json;
  bool good; /* every check so far has passed */
} Findings;

static void tell(Findings *findings, bool good, const char *subject, const char *text)
{
  if (!good)
    findings->good = false;
  g_variant_builder_add_parsed(&findings->all, "{'check': <%s>, 'passed': <%b>, 'text': <%s>}",
                               subject, good, text);
  if (findings->json)
    return;
  style_set(stdout, good ? STYLE_GREEN : STYLE_BOLD_RED);
  print_to(stdout, "%-7s", good ? "ok" : "PROBLEM");
  style_set(stdout, STYLE_PLAIN);
  print_to(stdout, " %s: %s\n", subject, text);
}

static void check_activation(Ctl *ctl, Findings *findings)
{
  bool known = bus_can_start_daemon(ctl);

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

/* The daemon checks its trust in a caller before it looks at the engine. So asking for /dev/null
 * gives the answer, and runs nothing. */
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
  g_autoptr(GVariant) plugins = NULL;

  if (manager == NULL) {
    tell(findings, false, "daemon", error->message);
    return;
  }
  plugins = manager_list_plugins(ctl, NULL);
  if (g_str_equal(dict_text(manager, "Version"), OXO_VERSION))
    tell(findings, true, "daemon", "version " OXO_VERSION " answers");
  else
    tell(findings, false, "daemon", "it is not version " OXO_VERSION ": run `oxoctl restart`");
  check_store(ctl, findings);
  check_trust(ctl, findings);
  EACH (plugin, plugins) {
    g_autofree char *subject = g_strconcat("listener ", dict_text(plugin, "name"), NULL);
    bool is_listener = dict_has(plugin, "enabled");

    if (is_listener && dict_has(plugin, "error"))
      tell(findings, false, subject, dict_text(plugin, "error"));
  }
}

static void check_bus(Ctl *ctl, Findings *findings)
{
  g_autoptr(GError) error = NULL;

  if (!bus_connect(ctl, &error)) {
    g_strdelimit(error->message, "\n", ' ');
    tell(findings, false, "bus", error->message);
    return;
  }
  tell(findings, true, "bus", "connected");
  if (!ctl->is_private)
    check_activation(ctl, findings);
  check_daemon(ctl, findings);
}

static void check_installation(const Ctl *ctl, Findings *findings)
{
  g_autofree char *oxod = program_path("oxod");
  const char *argv[] = {oxod, "--check", ctl->private_folder != NULL ? "--state" : NULL,
                        ctl->private_folder, NULL};
  g_autoptr(GError) error = NULL;
  g_autofree char *output = NULL;
  g_autofree char *valid = NULL;
  g_auto(GStrv) lines = NULL;
  int status;

  if (!program_run(argv, &output, &status, &error)) {
    tell(findings, false, "installation", error->message);
    return;
  }
  if (status != 0)
    findings->good = false;
  valid = g_utf8_make_valid(output, -1);
  lines = g_strsplit(valid, "\n", -1);
  for (char **line = lines; *line != NULL; line++) {
    g_auto(GStrv) parts = g_strsplit(*line, ": ", N_PARTS);

    if (g_strv_length(parts) == N_PARTS)
      tell(findings, g_str_equal(parts[PART_VERDICT], "ok"), parts[PART_SUBJECT], parts[PART_TEXT]);
  }
}

static bool run(Ctl *ctl, GError **error)
{
  Findings findings = {
      .all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}")),
      .json = ctl->json,
      .good = true,
  };
  g_autoptr(GVariant) all = NULL;

  check_bus(ctl, &findings);
  check_installation(ctl, &findings);
  all = g_variant_ref_sink(g_variant_builder_end(&findings.all));
  if (ctl->json)
    print_json(stdout, all);
  if (!findings.good)
    return FAIL_QUIETLY(error, REFUSED);
  return true;
}

const Verb doctor_verb = {
    .name = "doctor",
    .usage = "",
    .summary = "Check the bus, activation, folders, settings, plugins and sandbox",
    .run = run,
    .takes = TAKES_JSON,
};
