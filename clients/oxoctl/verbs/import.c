#include "oxoctl/verbs/verbs.h"

#include "common/dict.h"
#include "common/object-path.h"
#include "common/text.h"
#include "oxoctl/bus.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/text-file.h"
#include "oxoctl/ui/describe.h"
#include "oxoctl/ui/print.h"

#include <sys/mman.h>
#include <unistd.h>

#define LARGE_TEXT (1 << 20)
#define MAX_DESCRIBED 20 /* games of one file; past that, only those with a note */

typedef struct {
  const char *file;
  uint64_t first, count;    /* its games have consecutive ids */
  GVariantBuilder *records; /* of all the files, for --json */
} Import;

static bool describe_game(Ctl *ctl, GVariant *record, void *data, G_GNUC_UNUSED GError **error)
{
  const Import *import = data;
  const char *note = dict_text(record, "detail");

  if (ctl->json) {
    g_variant_builder_add_value(import->records, record);
  } else if (import->count <= MAX_DESCRIBED || *note != '\0') {
    g_autofree char *result = describe_result(record);

    print_to(stdout, "%s: game " U64 ", %s, %s%s%.*s\n", import->file, dict_count(record, "id"),
             dict_text(record, "rules"), result, *note != '\0' ? ". " : "",
             (int) strcspn(note, "\n"), note);
  }
  return true;
}

static bool describe(Ctl *ctl, Import *import, GError **error)
{
  GVariant *filter = g_variant_new_parsed("{'after': <%t>, 'before': <%t>}", import->first - 1,
                                          import->first + import->count);

  if (!manager_for_each(ctl, "Manager.ListGames", filter, describe_game, import, error))
    return false;
  if (!ctl->json && import->count > MAX_DESCRIBED)
    print_to(stdout, "%s: " U64 " games\n", import->file, import->count);
  return true;
}

/* A descriptor for a copy of the text; or -1 if the text had better go in the message itself. */
static int put_in_memfd(const Ctl *ctl, const char *text)
{
  bool bus_takes_fds =
      (g_dbus_connection_get_capabilities(ctl->bus) & G_DBUS_CAPABILITY_FLAGS_UNIX_FD_PASSING) != 0;
  size_t size = strlen(text);
  int fd;

  if (size <= LARGE_TEXT || !bus_takes_fds)
    return -1;
  fd = memfd_create("import", MFD_CLOEXEC);
  if (fd < 0)
    return -1;
  if (write(fd, text, size) != (gssize) size) {
    close(fd);
    return -1;
  }
  return fd;
}

static bool send_in_message(Ctl *ctl, const char *text, GVariant *options, Import *import,
                            GError **error)
{
  g_autoptr(GVariant) games = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.Import",
                                           g_variant_new("(s@a{sv})", text, options), error);
  const char *first;

  if (games == NULL)
    return false;
  import->count = g_variant_n_children(games);
  if (import->count > 0) {
    g_variant_get_child(games, 0, "&o", &first);
    import->first = object_path_id(first);
  }
  return true;
}

static bool send_text(Ctl *ctl, const char *text, GVariant *options, Import *import, GError **error)
{
  g_autoptr(GVariant) reply = NULL;
  int fd = put_in_memfd(ctl, text);

  if (fd < 0)
    return send_in_message(ctl, text, options, import, error);
  reply = bus_call_with_fd(ctl, OBJECT_PATH_ROOT, "Manager.ImportFile",
                           g_variant_new("(h@a{sv})", 0, options), fd, error);
  close(fd);
  if (reply == NULL)
    return false;
  g_variant_get(reply, "(tt)", &import->first, &import->count);
  return true;
}

static bool import_file(Ctl *ctl, const char *file, GVariantBuilder *records, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_autofree char *text = text_file_read(file, error);
  Import import = {.file = file, .records = records};
  GError *cause = NULL;

  if (text == NULL)
    return false;
  g_variant_dict_insert(&options, "rules", "s", flags_get_or(ctl, "rules", ""));
  if (flags_has(ctl, "tag"))
    g_variant_dict_insert(&options, "tag", "s", flags_get(ctl, "tag"));
  if (flags_has(ctl, "format"))
    g_variant_dict_insert(&options, "format", "s", flags_get(ctl, "format"));
  if (!send_text(ctl, text, g_variant_dict_end(&options), &import, &cause)) {
    text_file_locate_error(cause, file, "Line ", NULL);
    g_propagate_error(error, cause);
    return false;
  }
  if (import.count == 0)
    return true;
  return describe(ctl, &import, error);
}

/* One bad file does not stop the others. */
static bool run(Ctl *ctl, GError **error)
{
  g_auto(GVariantBuilder) records = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  bool any_failed = false;

  /* A missing daemon is one error, and not one for each file. */
  if (!bus_call_void(ctl, OBJECT_PATH_ROOT, "org.freedesktop.DBus.Peer.Ping", NULL, error))
    return false;
  for (unsigned i = 0; i < ctl->n_args && !ctl->interrupted; i++) {
    g_autoptr(GError) cause = NULL;

    if (!import_file(ctl, ctl->args[i], &records, &cause)) {
      print_to(stderr, "oxoctl: %s\n", cause->message);
      any_failed = true;
    }
  }
  if (ctl->json)
    print_json(stdout, g_variant_builder_end(&records));
  if (any_failed)
    return FAIL_QUIETLY(error, REFUSED);
  return true;
}

static const Flag flags[] = {
    {.name = "format",
     .letter = 'f',
     .value = "FORMAT",
     .help = "json, sgf or psq; by default, what it looks like"},
    {.name = "tag", .value = "TEXT", .help = "Give the games this label, to list or rate them by"},
    {0},
};

const Verb import_verb = {
    .name = "import",
    .usage = "FILE...",
    .summary = "Store the games in SGF, PSQ or JSON files",
    .run = run,
    .min_args = 1,
    .max_args = VERB_ANY_NUMBER,
    .args = ARG_FILE,
    .takes = TAKES_JSON | TAKES_RULES,
    .flags = flags,
};
