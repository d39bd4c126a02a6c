/* oxoctl: finds the verb, runs it, and turns its error into a message and an exit status. */
#include "config.h"
#include "oxoctl/bus.h"
#include "oxoctl/complete.h"
#include "oxoctl/ctl.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/path.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/verb.h"
#include "oxoctl/verbs/verbs.h"

#include <glib-unix.h>
#include <locale.h>

#define REPEAT_US (500 * G_TIME_SPAN_MILLISECOND)
#define PRIVATE_WITH_FOLDER "--private="

static void print_help(FILE *out)
{
  print_to(
      out,
      "Usage: oxoctl [--private[=DIR]] VERB [ARGUMENT...]\n\n"
      "Plays tic-tac-toe and its family, and runs matches between bots, through oxod.\n\nVerbs:\n");
  for (const Verb *const *verb = verbs_all; *verb != NULL; verb++)
    print_to(out, "  %-9s %s\n", (*verb)->name, (*verb)->summary);
  print_to(
      out,
      "\nOptions:\n"
      "  --private[=DIR]  Use a bus and a daemon of its own, with their state in DIR or nowhere\n"
      "  --version        Print the version\n"
      "  --help           Print this; after a verb, its flags\n");
}

/* timeout(1) signals a command and then its whole group, so one interruption can arrive twice. The
 * second is ignored, or it would cancel the calls that tidy up after the first. */
static gboolean on_interrupt(void *data)
{
  static int64_t ignore_until;
  int64_t now = g_get_monotonic_time();
  Ctl *ctl = data;

  if (now >= ignore_until) {
    ignore_until = now + REPEAT_US;
    ctl->interrupted = true;
  }
  return G_SOURCE_CONTINUE;
}

/* Takes --private out of the words, wherever it stands before a "--". */
static void take_private(Ctl *ctl, char **words)
{
  const char *folder = NULL;
  bool in_flags = true;
  char **kept = words;

  for (; *words != NULL; words++) {
    bool has_folder =
        g_str_has_prefix(*words, PRIVATE_WITH_FOLDER) && !g_str_equal(*words, PRIVATE_WITH_FOLDER);

    if (g_str_equal(*words, "--"))
      in_flags = false;
    if (in_flags && has_folder) {
      ctl->is_private = true;
      folder = *words + strlen(PRIVATE_WITH_FOLDER);
    } else if (in_flags && g_str_equal(*words, "--private")) {
      ctl->is_private = true;
    } else {
      *kept++ = *words;
    }
  }
  *kept = NULL;
  if (folder != NULL)
    ctl->private_folder = path_expand_home(folder);
}

static bool run_verb(Ctl *ctl, char **words, GError **error)
{
  /* --json is a verb's flag, but may come before the verb. */
  if (g_str_equal(words[0], "--json") && words[1] != NULL) {
    char *json = words[0];

    words[0] = words[1];
    words[1] = json;
  }

  ctl->verb = verbs_find(words[0]);
  if (ctl->verb == NULL)
    return FAIL(error, USAGE, "'%s' is no verb: oxoctl --help lists them", words[0]);
  if (!flags_parse(ctl, words, error))
    return false;
  return ctl->verb->run(ctl, error);
}

static bool run(Ctl *ctl, char **words, GError **error)
{
  if (g_strcmp0(words[0], "--complete") == 0) {
    complete_print(ctl, words + 1);
    return print_flush(stdout, error);
  }
  take_private(ctl, words);
  if (words[0] == NULL) {
    print_help(stderr);
    return FAIL_QUIETLY(error, USAGE);
  }

  if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, words[0]))
    print_help(stdout);
  else if (g_str_equal(words[0], "--version"))
    print_to(stdout, "oxoctl " OXO_VERSION "\n");
  else if (!run_verb(ctl, words, error))
    return false;
  return print_flush(stdout, error);
}

static void print_error(const GError *error)
{
  if (error->message[0] != '\0')
    print_to(stderr, "oxoctl: %s\n", error->message);
  if (fail_exit_status(error) == EXIT_NO_DAEMON && error->domain != FAIL_ERROR)
    print_to(
        stderr,
        "oxod is not answering: `oxoctl doctor` checks the set-up, and --private needs none\n");
  if (g_error_matches(error, G_DBUS_ERROR, G_DBUS_ERROR_UNKNOWN_METHOD))
    print_to(stderr, "The daemon may be from before an upgrade: run `oxoctl restart`\n");
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
  g_autoptr(GHashTable) flags = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  g_autoptr(GError) error = NULL;
  Ctl ctl = {.flags = flags};
  int status = EXIT_SUCCESS;
  const char *locale = setlocale(LC_CTYPE, "");

  /* Text is UTF-8 whatever the locale says. Numbers keep the C locale, since programs read them. */
  if (locale == NULL || !g_get_charset(NULL))
    (void) setlocale(LC_CTYPE, "C.UTF-8");
  (void) signal(SIGPIPE, SIG_IGN);
  g_unix_signal_add(SIGINT, on_interrupt, &ctl);
  g_unix_signal_add(SIGTERM, on_interrupt, &ctl);

  if (!run(&ctl, argv + 1, &error)) {
    g_assert(error != NULL);
    flags_claim_error(&ctl, error);
    print_error(error);
    status = fail_exit_status(error);
  }
  bus_disconnect(&ctl);
  g_strfreev(ctl.args);
  g_free(ctl.private_folder);
  return status;
}
