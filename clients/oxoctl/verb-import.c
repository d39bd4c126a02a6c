#include "files.h"
#include "print.h"

#include <sys/mman.h>
#include <unistd.h>

#define LARGE_TEXT (1 << 20)
#define MAX_DESCRIBED 20 /* games of one file; past that, only those with a note */

typedef struct {
  const char *file;
  size_t count;
  GVariantBuilder *records;
} Description;

static bool describe_game(Ctl *ctl, GVariant *record, void *data, G_GNUC_UNUSED GError **error)
{
  const Description *description = data;
  const char *note = text_of(record, "detail");

  if (ctl->json) {
    g_variant_builder_add_value(description->records, record);
  } else if (description->count <= MAX_DESCRIBED || *note != '\0') {
    g_autofree char *result = describe_result(record);

    put(stdout, "%s: game " U64 ", %s, %s%s%.*s\n", description->file, count_of(record, "id"),
        text_of(record, "rules"), result, *note != '\0' ? ". " : "", (int) strcspn(note, "\n"),
        note);
  }
  return true;
}

/* The games of one import have consecutive ids. */
static bool describe(Ctl *ctl, const char *file, GVariant *games, GVariantBuilder *records,
                     GError **error)
{
  Description description = {
      .file = file, .count = g_variant_n_children(games), .records = records};
  const char *first;
  GVariant *filter;

  if (description.count == 0)
    return true;
  g_variant_get_child(games, 0, "&o", &first);
  filter = g_variant_new_parsed("{'after': <%t>, 'before': <%t>}", id_of(first) - 1,
                                id_of(first) + description.count);
  if (!for_each(ctl, "Manager.ListGames", filter, describe_game, &description, error))
    return false;
  if (!ctl->json && description.count > MAX_DESCRIBED)
    put(stdout, "%s: %zu games\n", file, description.count);
  return true;
}

/* A descriptor for a copy of the text; or -1 if the text had better go in the message itself. */
static int put_in_memfd(const Ctl *ctl, const char *text)
{
  bool bus_takes_fds =
      (g_dbus_connection_get_capabilities(ctl->bus) & G_DBUS_CAPABILITY_FLAGS_UNIX_FD_PASSING) != 0;
  size_t size = strlen(text);
  int fd = size > LARGE_TEXT && bus_takes_fds ? memfd_create("import", MFD_CLOEXEC) : -1;

  if (fd >= 0 && write(fd, text, size) != (gssize) size) {
    close(fd);
    return -1;
  }
  return fd;
}

/* Returns the games' paths. */
static GVariant *send_text(Ctl *ctl, const char *text, GVariant *options, GError **error)
{
  g_autoptr(GVariant) reply = NULL;
  int fd = put_in_memfd(ctl, text);

  if (fd < 0)
    return call_one(ctl, ROOT, "Manager.Import", g_variant_new("(s@a{sv})", text, options), error);
  reply = call_with_fd(ctl, ROOT, "Manager.ImportFile", g_variant_new("(h@a{sv})", 0, options), fd,
                       error);
  close(fd);
  return reply != NULL ? g_variant_get_child_value(reply, 0) : NULL;
}

static bool import_file(Ctl *ctl, const char *file, GVariantBuilder *records, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_autofree char *text = read_text(file, error);
  g_autoptr(GVariant) games = NULL;

  if (text == NULL)
    return false;
  g_variant_dict_insert(&options, "rules", "s", flag_or(ctl, "rules", ""));
  if (flag(ctl, "format") != NULL)
    g_variant_dict_insert(&options, "format", "s", flag(ctl, "format"));
  games = send_text(ctl, text, g_variant_dict_end(&options), error);
  if (games == NULL)
    locate_error(*error, file, "Line ", NULL);
  return games != NULL && describe(ctl, file, games, records, error);
}

/* One bad file does not stop the others. */
static bool run(Ctl *ctl, GError **error)
{
  g_auto(GVariantBuilder) records = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  bool good = true;

  if (!call_void(ctl, ROOT, "org.freedesktop.DBus.Peer.Ping", NULL, error))
    return false;
  for (unsigned i = 0; i < ctl->n_args && !ctl->interrupted; i++) {
    g_autoptr(GError) cause = NULL;

    if (!import_file(ctl, ctl->args[i], &records, &cause)) {
      put(stderr, "oxoctl: %s\n", cause->message);
      good = false;
    }
  }
  if (ctl->json)
    put_json(stdout, g_variant_builder_end(&records));
  return good || FAIL_QUIETLY(error);
}

static const Flag flags[] = {
    {"format", 'f', "FORMAT", "json, sgf or psq; by default, what it looks like"}, {0}};

const Verb import_verb = {"import",
                          "FILE...",
                          "Store the games in SGF, PSQ or JSON files",
                          run,
                          1,
                          ANY_NUMBER,
                          ARG_FILE,
                          TAKES_JSON | TAKES_RULES,
                          flags};
