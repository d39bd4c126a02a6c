#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/game-files.h"
#include "oxoctl/manager.h"
#include "oxoctl/text-file.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/ui/progress.h"

#define MAX_DESCRIBED 20 /* games of one file; past that, only so many of those with a note */

typedef struct {
  const char *file; /* the one in hand */
  bool is_brief;    /* a folder was given, so its files are summed up as one */
  Progress progress;
  uint64_t bytes_done, bytes_in_all; /* of the files before this one, and of all */
  uint64_t n_games, n_skipped, n_noted, n_notes_shown;
  bool has_printed_json;
} Import;

static bool describe_game(Ctl *ctl, GVariant *record, void *data, G_GNUC_UNUSED GError **error)
{
  Import *import = data;
  const char *note = dict_text(record, "detail");
  g_autofree char *text = ctl->json ? print_json_text(record) : describe_result(record);

  progress_wipe(&import->progress);
  if (ctl->json) {
    (void) fprintf(stdout, "%s%s", import->has_printed_json ? "," : "", text);
    import->has_printed_json = true;
  } else {
    print_to(stdout, "%s: game " U64 ", %s, %s%s%.*s\n", import->file, dict_count(record, "id"),
             dict_text(record, "rules"), text, *note != '\0' ? ". " : "", (int) strcspn(note, "\n"),
             note);
  }
  return true;
}

static bool describe_range(Ctl *ctl, Import *import, uint64_t first, uint64_t count, GError **error)
{
  GVariant *filter =
      g_variant_new_parsed("{'after': <%t>, 'before': <%t>}", first - 1, first + count);

  return manager_for_each(ctl, "Manager.ListGames", filter, describe_game, import, error);
}

static bool describe_all(Ctl *ctl, Import *import, GVariant *summary, GError **error)
{
  g_autoptr(GVariant) ranges = g_variant_lookup_value(summary, "ids", NULL);

  EACH (range, ranges) {
    uint64_t first, count;

    g_variant_get(range, "(tt)", &first, &count);
    if (!describe_range(ctl, import, first, count, error))
      return false;
  }
  return true;
}

static bool describe_noted(Ctl *ctl, Import *import, GVariant *summary, GError **error)
{
  g_autoptr(GVariant) ids = g_variant_lookup_value(summary, "noted-ids", NULL);

  import->n_noted += dict_count(summary, "noted");
  EACH (id, ids) {
    if (import->n_notes_shown == MAX_DESCRIBED)
      break;
    if (!describe_range(ctl, import, g_variant_get_uint64(id), 1, error))
      return false;
    import->n_notes_shown++;
  }
  return true;
}

/* Prints the counts so far, and starts them again. */
static void sum_up(Import *import, const char *what)
{
  progress_wipe(&import->progress);
  if (import->n_noted > import->n_notes_shown)
    print_to(stdout, "%s: " U64 " more have a note, which `oxoctl show` gives\n", what,
             import->n_noted - import->n_notes_shown);
  print_to(stdout, "%s: " U64 " game%s", what, import->n_games, import->n_games == 1 ? "" : "s");
  if (import->n_skipped > 0)
    print_to(stdout, ", and " U64 " skipped", import->n_skipped);
  print_to(stdout, "\n");
  import->n_games = import->n_skipped = import->n_noted = import->n_notes_shown = 0;
}

static void warn(const Import *import, GVariant *summary)
{
  g_autoptr(GVariant) errors = g_variant_lookup_value(summary, "errors", NULL);
  uint64_t n_unlisted = dict_count(summary, "skipped");

  EACH (message, errors) {
    g_autoptr(GError) error =
        g_error_new_literal(FAIL_ERROR, EXIT_REFUSED, g_variant_get_string(message, NULL));

    text_file_locate_error(error, import->file, "Line ", NULL);
    progress_wipe(&import->progress);
    print_to(stderr, "Skipped %s\n", error->message);
    n_unlisted--;
  }
  if (n_unlisted > 0)
    print_to(stderr, "Skipped " U64 " more of %s\n", n_unlisted, import->file);
  if (dict_boolean(summary, "encoding-guessed", false)) {
    progress_wipe(&import->progress);
    print_to(
        stderr,
        "Warning: %s was read as %s, which is a guess. If its names look wrong, import it with "
        "--encoding\n",
        import->file, dict_text(summary, "encoding"));
  }
}

static bool describe(Ctl *ctl, Import *import, GVariant *summary, GError **error)
{
  uint64_t n_games = dict_count(summary, "games"), n_skipped = dict_count(summary, "skipped");
  bool is_few = !import->is_brief && n_games <= MAX_DESCRIBED;

  warn(import, summary);
  if (!(ctl->json || is_few ? describe_all : describe_noted)(ctl, import, summary, error))
    return false;
  if (ctl->json || (is_few && n_skipped == 0))
    return true;
  import->n_games += n_games;
  import->n_skipped += n_skipped;
  if (!import->is_brief)
    sum_up(import, import->file);
  return true;
}

static GVariant *options_of(const Ctl *ctl)
{
  static const char *const texts[] = {"rules", "tag", "format", "encoding"};
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);

  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
    if (flags_has(ctl, texts[i]))
      g_variant_dict_insert(&options, texts[i], "s", flags_get(ctl, texts[i]));
  if (flags_has(ctl, "skip-bad"))
    g_variant_dict_insert(&options, "skip-bad", "b", TRUE);
  return g_variant_dict_end(&options);
}

/* Returns whether it is worth going on to the next file. */
static bool complain(Import *import, GError *error)
{
  text_file_locate_error(error, import->file, "Line ", NULL);
  progress_wipe(&import->progress);
  print_to(stderr, "oxoctl: %s\n", error->message);
  return fail_exit_status(error) != EXIT_NO_DAEMON;
}

static void show_progress(Import *import, uint64_t offset, uint64_t size)
{
  /* A pipe or a compressed file is larger than it seemed. */
  uint64_t unforeseen = size - MIN(size, game_files_size(import->file));

  progress_count(&import->progress, (import->bytes_done + offset) >> 10,
                 (import->bytes_in_all + unforeseen) >> 10, "KiB");
}

static void on_importing(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                         G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                         G_GNUC_UNUSED const char *name, GVariant *arguments, void *import)
{
  uint64_t offset, size;

  g_variant_get(arguments, "(ttt)", &offset, &size, NULL);
  show_progress(import, offset, size);
}

/* One bad file does not stop the others. */
static bool import_files(Ctl *ctl, Import *import, const GPtrArray *files)
{
  bool all_good = true;

  for (unsigned i = 0; i < files->len; i++)
    import->bytes_in_all += game_files_size(files->pdata[i]);
  for (unsigned i = 0; i < files->len && !ctl->interrupted; i++) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) summary = NULL;

    import->file = files->pdata[i];
    show_progress(import, 0, 0);
    summary = game_files_send(ctl, import->file, options_of(ctl), &error);
    if (summary == NULL || !describe(ctl, import, summary, &error)) {
      all_good = false;
      if (!complain(import, error))
        break;
    }
    import->bytes_done += game_files_size(import->file);
  }
  progress_wipe(&import->progress);
  return all_good && !ctl->interrupted;
}

static bool run(Ctl *ctl, GError **error)
{
  g_autoptr(GPtrArray) files = game_files_list(ctl, error);
  Import import = {0};
  guint subscription;
  bool all_good;

  if (files == NULL)
    return false;
  /* A missing daemon is one error, and not one for each file. */
  if (!bus_call_void(ctl, OBJECT_PATH_ROOT, "org.freedesktop.DBus.Peer.Ping", NULL, error))
    return false;
  for (unsigned i = 0; i < ctl->n_args; i++)
    import.is_brief |= g_file_test(ctl->args[i], G_FILE_TEST_IS_DIR);
  progress_init(&import.progress, false);

  subscription = bus_subscribe(ctl, OBJECT_PATH_ROOT, "Importing", on_importing, &import);
  if (ctl->json)
    print_to(stdout, "[");
  all_good = import_files(ctl, &import, files);
  bus_unsubscribe(ctl, subscription);

  if (ctl->json)
    print_to(stdout, "]\n");
  else if (import.is_brief)
    sum_up(&import, ctl->n_args == 1 ? ctl->args[0] : "In all");
  if (!all_good)
    return FAIL_QUIETLY(error, REFUSED);
  return true;
}

static const Flag flags[] = {
    {.name = "format",
     .letter = 'f',
     .value = "FORMAT",
     .help = "json, sgf, psq, rif, playok or moves; by default, what it looks like"},
    {.name = "encoding",
     .value = "NAME",
     .help = "Such as GBK or WINDOWS-1251; by default, what it looks like"},
    {.name = "skip-bad", .help = "Keep a file's good games, and list the rest"},
    {.name = "tag", .value = "TEXT", .help = "Give the games this label, to list or rate them by"},
    {0},
};

const Verb import_verb = {
    .name = "import",
    .usage = "FILE...",
    .summary = "Store the games in files or folders",
    .run = run,
    .min_args = 1,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_FILE,
    .takes = TAKES_JSON | TAKES_RULES,
    .flags = flags,
};
