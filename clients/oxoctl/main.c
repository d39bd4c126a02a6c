/* oxoctl: finds the verb, runs it, and turns its error into a message and an exit status. */
#include "config.h"
#include "oxoctl/ui/print.h"

#include <glib-unix.h>
#include <locale.h>

#define ECHO_US (500 * G_TIME_SPAN_MILLISECOND)

G_DEFINE_QUARK(ctl_error, ctl_error)

extern const Verb play_verb, new_verb, move_verb, show_verb, undo_verb, hint_verb, resign_verb,
    abort_verb, games_verb, replay_verb, watch_verb, scores_verb, match_verb, matches_verb,
    follow_verb, pause_verb, resume_verb, cancel_verb, report_verb, merge_verb, delete_verb,
    prune_verb, import_verb, export_verb, solve_verb, analyze_verb, plugins_verb, plugin_verb,
    debug_verb, doctor_verb;

const Verb *const verbs[] = {
    &play_verb,   &new_verb,     &move_verb,    &show_verb,   &undo_verb,   &hint_verb,
    &resign_verb, &abort_verb,   &games_verb,   &replay_verb, &watch_verb,  &scores_verb,
    &match_verb,  &matches_verb, &follow_verb,  &pause_verb,  &resume_verb, &cancel_verb,
    &report_verb, &merge_verb,   &delete_verb,  &prune_verb,  &import_verb, &export_verb,
    &solve_verb,  &analyze_verb, &plugins_verb, &plugin_verb, &debug_verb,  &doctor_verb,
    NULL,
};

static void print_help(FILE *out)
{
  print_to(
      out,
      "Usage: oxoctl [--private[=DIR]] VERB [ARGUMENT...]\n\n"
      "Plays tic-tac-toe and its family, and runs matches between bots, through oxod.\n\nVerbs:\n");
  for (const Verb *const *verb = verbs; *verb != NULL; verb++)
    print_to(out, "  %-9s %s\n", (*verb)->name, (*verb)->summary);
  print_to(
      out,
      "\nOptions:\n"
      "  --private[=DIR]  Use a bus and a daemon of its own, with their state in DIR or nowhere\n"
      "  --version        Print the version\n"
      "  --help           Print this; after a verb, its flags\n");
}

/* timeout(1) signals a command and then its group. The echo must not cut short the tidy end. */
static gboolean on_interrupt(void *ctl)
{
  static int64_t deaf_until;

  if (g_get_monotonic_time() < deaf_until)
    return G_SOURCE_CONTINUE;
  deaf_until = g_get_monotonic_time() + ECHO_US;
  ((Ctl *) ctl)->interrupted = true;
  return G_SOURCE_CONTINUE;
}

/* Takes --private out of the words, wherever it stands. */
static void take_private(Ctl *ctl, char **words)
{
  const char *folder = NULL;
  char **kept = words;

  for (bool ended = false; *words != NULL; words++) {
    ended |= g_str_equal(*words, "--");
    if (!ended && g_str_has_prefix(*words, "--private=") && (*words)[strlen("--private=")] != '\0')
      folder = *words + strlen("--private=");
    else if (ended || !g_str_equal(*words, "--private"))
      *kept++ = *words;
  }
  ctl->private_folder = folder != NULL ? path_expand_home(folder) : NULL;
  ctl->is_private = kept != words;
  *kept = NULL;
}

static bool run(Ctl *ctl, char **words, GError **error)
{
  if (words[0] != NULL && g_str_equal(words[0], "--complete")) {
    complete_print(ctl, words + 1);
    return true;
  }
  take_private(ctl, words);
  if (words[0] == NULL) {
    print_help(stderr);
    return FAIL(error, USAGE, "%s", "");
  }
  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[0])) {
    print_help(stdout);
    return true;
  }
  if (g_str_equal(words[0], "--version")) {
    print_to(stdout, "oxoctl " OXO_VERSION "\n");
    return true;
  }
  if (g_str_equal(words[0], "--json") && words[1] != NULL) {
    char *json = words[0];

    words[0] = words[1];
    words[1] = json;
  }

  for (const Verb *const *verb = verbs; *verb != NULL; verb++)
    if (g_str_equal((*verb)->name, words[0]))
      ctl->verb = *verb;
  if (ctl->verb == NULL)
    return FAIL(error, USAGE, "'%s' is no verb: oxoctl --help lists them", words[0]);
  return flags_parse(ctl, words, error) && ctl->verb->run(ctl, error);
}

static int exit_status(const GError *error)
{
  static const GDBusError absences[] = {
      G_DBUS_ERROR_SERVICE_UNKNOWN, G_DBUS_ERROR_NAME_HAS_NO_OWNER, G_DBUS_ERROR_NO_REPLY,
      G_DBUS_ERROR_SPAWN_CHILD_EXITED, G_DBUS_ERROR_SPAWN_EXEC_FAILED};

  for (size_t i = 0; i < G_N_ELEMENTS(absences); i++)
    if (g_error_matches(error, G_DBUS_ERROR, (int) absences[i]))
      return EXIT_NO_DAEMON;
  if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CLOSED))
    return EXIT_NO_DAEMON;
  return error->domain == CTL_ERROR ? error->code : EXIT_REFUSED;
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
  g_autoptr(GHashTable) flags = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(GError) error = NULL;
  Ctl ctl = {.flags = flags};
  int status = EXIT_SUCCESS;

  /* Text is UTF-8 whatever the locale says, and numbers are written for programs too. */
  if (setlocale(LC_CTYPE, "") == NULL || !g_get_charset(NULL))
    (void) setlocale(LC_CTYPE, "C.UTF-8");
  (void) signal(SIGPIPE, SIG_IGN);
  g_unix_signal_add(SIGINT, on_interrupt, &ctl);
  g_unix_signal_add(SIGTERM, on_interrupt, &ctl);

  if (!run(&ctl, argv + 1, &error) || !print_flush(stdout, &error)) {
    flags_claim_error(&ctl, error);
    status = exit_status(error);
    if (error->message[0] != '\0')
      print_to(stderr, "oxoctl: %s\n", error->message);
    if (status == EXIT_NO_DAEMON && error->domain != CTL_ERROR)
      print_to(
          stderr,
          "oxod is not answering: `oxoctl doctor` checks the set-up, and --private needs none\n");
    if (g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_UNKNOWN_METHOD))
      print_to(stderr, "The daemon may be from before an upgrade: restart it, as man oxod says\n");
  }
  bus_disconnect(&ctl);
  g_strfreev(ctl.args);
  g_free(ctl.private_folder);
  return status;
}
