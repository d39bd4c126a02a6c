/* An import is a task: work/importer.c stores its games, and they are then announced, no faster
 * than the bus takes signals. */
#include "bus/manager-import.h"

#include "base/error.h"
#include "base/keys.h"
#include "base/spare-fds.h"
#include "base/text.h"
#include "bus/emit.h"
#include "bus/object-path.h"
#include "bus/reply.h"
#include "work/importer.h"

#include <gio/gunixfdlist.h>
#include <sys/stat.h>

#define SIGNALS_AT_ONCE 64
#define MAX_FILE_GIB 4
#define MAX_FILE_GAMES 10000000

#define SOURCE_ARGUMENT 0 /* the text, or the descriptor */
#define OPTIONS_ARGUMENT 1

/* The scopes of options. */
#define FOR_TEXT 1
#define FOR_FILE 2

#define AT(member) offsetof(OxoArchiveOptions, member)
static const OxoKey keys[] = {
    {.name = "format", .type = OXO_KEY_CHOICE, .offset = AT(format), .choices = oxo_formats},
    {.name = "rules", .type = OXO_KEY_TEXT, .offset = AT(rules), .max = OXO_MAX_RULES_TEXT},
    {.name = "tag", .type = OXO_KEY_TEXT, .offset = AT(tag), .max = 4 * OXO_MAX_NAME},
    {.name = "encoding",
     .type = OXO_KEY_TEXT,
     .offset = AT(encoding),
     .max = OXO_MAX_ENCODING_NAME},
    {.name = "skip-bad", .type = OXO_KEY_FLAG, .offset = AT(skip_bad), .scope = FOR_FILE},
    {0},
};

typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
  GDBusMessage *message; /* the call, which has the text or the descriptor */
  bool is_file;
  OxoSource source;
  char *bytes; /* that a text stands for; or NULL */
  OxoArchiveOptions options;
  OxoImporter *importer;

  uint64_t told;      /* the offset that the caller last heard of */
  GCancellable *gone; /* once it has heard of one; else NULL */

  /* The next game to announce. */
  unsigned range;
  uint64_t place;
} Import;

/* A pipe is refused, since it could keep a thread waiting for ever. */
static bool open_file(Import *import, GError **error)
{
  struct stat info;

  if (fstat(import->source.fd, &info) != 0 || !S_ISREG(info.st_mode))
    return OXO_THROW(error, INVALID_ARGS,
                     "The descriptor must be for an ordinary file, or a memfd");
  if (info.st_size > (off_t) MAX_FILE_GIB << 30)
    return OXO_THROW(error, LIMIT_EXCEEDED, "A file may be at most %d GiB: split it", MAX_FILE_GIB);
  import->source.size = (uint64_t) info.st_size;
  import->options.max_games = MAX_FILE_GAMES;
  return true;
}

/* The bus carries only UTF-8. So a text in another encoding comes with a character for each byte,
 * and one that has characters past 255 was decoded already. */
static bool open_text(Import *import, GError **error)
{
  OxoArchiveOptions *options = &import->options;
  const char *text;
  size_t size;

  g_variant_get_child(g_dbus_message_get_body(import->message), SOURCE_ARGUMENT, "&s", &text);
  if (strlen(text) > OXO_MAX_IMPORT)
    return OXO_THROW(error, LIMIT_EXCEEDED, "One import may be at most %d MiB",
                     OXO_MAX_IMPORT >> 20);
  if (options->encoding != NULL &&
      g_ascii_strncasecmp(options->encoding, "UTF", strlen("UTF")) != 0)
    import->bytes = g_convert(text, -1, "ISO-8859-1", "UTF-8", NULL, &size, NULL);
  if (import->bytes != NULL) {
    import->source = (OxoSource){.bytes = import->bytes, .size = size};
  } else {
    import->source = (OxoSource){.bytes = text, .size = strlen(text)};
    g_free(options->encoding);
    options->encoding = g_strdup("UTF-8");
  }
  options->max_games = OXO_MAX_COLLECTION;
  return true;
}

static void clear_if_empty(char **text)
{
  if (*text != NULL && **text == '\0')
    g_clear_pointer(text, g_free);
}

static bool prepare(void *data, G_GNUC_UNUSED OxoStore *reader, GError **error)
{
  Import *import = data;
  const OxoParts *parts = &import->bus->parts;
  g_autoptr(GVariant) options =
      g_variant_get_child_value(g_dbus_message_get_body(import->message), OPTIONS_ARGUMENT);
  OxoArchive *archive;

  if (!oxo_keys_parse(keys, import->is_file ? FOR_FILE : FOR_TEXT, options, &import->options, NULL,
                      error))
    return false;
  clear_if_empty(&import->options.rules);
  clear_if_empty(&import->options.encoding);
  if (!(import->is_file ? open_file(import, error) : open_text(import, error)))
    return false;

  archive = oxo_archive_open(&import->source, &import->options, error);
  if (archive == NULL)
    return false;
  import->importer = oxo_importer_new(archive, parts->work, parts->store, error);
  return import->importer != NULL;
}

/* Only a file of several parts takes long enough for this. Fails if the caller has left. */
static bool keep_caller_told(Import *import, GError **error)
{
  const OxoImported *progress = oxo_importer_progress(import->importer);

  if (import->gone != NULL && g_cancellable_is_cancelled(import->gone))
    return OXO_THROW(error, FAILED, "The caller has left the bus");
  if (progress->offset == import->told)
    return true;
  import->told = progress->offset;
  oxo_emit_manager_to(
      import->bus, g_dbus_message_get_sender(import->message), "Importing",
      g_variant_new("(ttt)", progress->offset, import->source.size, progress->n_games));
  if (import->gone == NULL)
    import->gone = oxo_callers_enter(import->bus->callers, import->invocation, error);
  return import->gone != NULL;
}

static void on_bus_caught_up(GObject *connection, GAsyncResult *result, void *task)
{
  g_autoptr(GVariant) reply =
      g_dbus_connection_call_finish(G_DBUS_CONNECTION(connection), result, NULL);

  oxo_task_go_on(task);
}

/* The bus takes messages in order, so its answer to any call shows that it has had the signals. */
static OxoStep announce_some(Import *import, OxoTask *task)
{
  const GArray *ranges = oxo_importer_progress(import->importer)->ranges;

  for (unsigned i = 0; i < SIGNALS_AT_ONCE && import->range < ranges->len; i++) {
    const OxoIdRange *range = &g_array_index(ranges, OxoIdRange, import->range);

    oxo_emit_manager(import->bus, "GameAdded", OXO_GAMES, range->first + import->place);
    import->place = (import->place + 1) % range->count;
    import->range += import->place == 0;
  }
  if (import->range == ranges->len)
    return OXO_STEP_DONE;
  g_dbus_connection_call(import->bus->connection, "org.freedesktop.DBus", "/org/freedesktop/DBus",
                         "org.freedesktop.DBus", "GetId", NULL, NULL, G_DBUS_CALL_FLAGS_NONE, -1,
                         NULL, on_bus_caught_up, task);
  return OXO_STEP_WAIT;
}

static OxoStep step(void *data, OxoTask *task, GError **error)
{
  Import *import = data;
  OxoStep result;

  if (oxo_importer_progress(import->importer)->is_whole)
    return announce_some(import, task);
  if (import->is_file && !keep_caller_told(import, error))
    return OXO_STEP_FAILED;
  result = oxo_importer_step(import->importer, task, error);
  return result == OXO_STEP_DONE ? OXO_STEP_AGAIN : result;
}

static void reply_with_paths(const Import *import)
{
  const GArray *ranges = oxo_importer_progress(import->importer)->ranges;
  g_auto(GVariantBuilder) paths = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_OBJECT_PATH_ARRAY);

  for (unsigned i = 0; i < ranges->len; i++) {
    const OxoIdRange *range = &g_array_index(ranges, OxoIdRange, i);

    for (uint64_t id = range->first; id < range->first + range->count; id++)
      g_variant_builder_add_value(&paths, oxo_object_path_new(OXO_GAMES, id));
  }
  oxo_reply(import->invocation, "(ao)", &paths);
}

static void reply_with_summary(const Import *import)
{
  const OxoImported *progress = oxo_importer_progress(import->importer);
  const OxoArchiveState *state = oxo_importer_archive_state(import->importer);
  const GArray *ranges = progress->ranges, *noted = progress->noted;
  g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);

  g_variant_dict_insert(&out, "games", "t", progress->n_games);
  g_variant_dict_insert_value(&out, "ids",
                              g_variant_new_fixed_array(G_VARIANT_TYPE("(tt)"), ranges->data,
                                                        ranges->len, sizeof(OxoIdRange)));
  g_variant_dict_insert(&out, "noted", "t", progress->n_noted);
  g_variant_dict_insert_value(
      &out, "noted-ids",
      g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, noted->data, noted->len, sizeof(uint64_t)));
  g_variant_dict_insert(&out, "skipped", "t", state->n_skipped);
  g_variant_dict_insert_value(
      &out, "errors",
      g_variant_new_strv((const char *const *) state->skipped->pdata, state->skipped->len));
  g_variant_dict_insert(&out, "format", "s", oxo_formats[state->format]);
  g_variant_dict_insert(&out, "encoding", "s", state->encoding.name);
  g_variant_dict_insert(&out, "encoding-guessed", "b", state->encoding.is_guess);
  oxo_reply(import->invocation, "(@a{sv})", g_variant_dict_end(&out));
}

static void import_free(void *data)
{
  Import *import = data;

  oxo_keys_clear(keys, &import->options);
  g_object_unref(import->message);
  g_free(import->bytes);
  g_free(import);
}

static void finish(void *data, const GError *error)
{
  Import *import = data;
  OxoSweeper *sweeper = import->bus->parts.sweeper;
  /* The games are then stored, even if the daemon is stopping before it has announced them all. */
  bool is_whole = import->importer != NULL && oxo_importer_progress(import->importer)->is_whole;

  if (import->gone != NULL)
    oxo_callers_leave(import->bus->callers, import->invocation);
  if (!is_whole)
    oxo_reply_error(import->invocation, error);
  else if (import->is_file)
    reply_with_summary(import);
  else
    reply_with_paths(import);

  if (import->importer != NULL)
    oxo_importer_free(import->importer, import_free, import);
  else
    import_free(import);
  if (!is_whole)
    oxo_sweeper_wake(sweeper);
}

/* Imports take turns, so that only one at a time has games in memory. */
static bool start(const OxoCall *call, int fd, GError **error)
{
  static const OxoTaskClass class = {
      .prepare = prepare, .step = step, .writes_much = true, .finish = finish};
  Import *import;

  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;
  import = g_new(Import, 1);
  *import = (Import){
      .bus = call->bus,
      .invocation = call->invocation,
      .message = g_object_ref(g_dbus_method_invocation_get_message(call->invocation)),
      .is_file = fd >= 0,
      .source = {.fd = fd},
      .options = {.format = OXO_FORMAT_ANY},
  };
  oxo_call_start_work(call, &class, import, &class);
  return true;
}

bool oxo_manager_import_text(OxoCall *call, GError **error)
{
  return start(call, -1, error);
}

bool oxo_manager_import_file(OxoCall *call, GError **error)
{
  GUnixFDList *list =
      g_dbus_message_get_unix_fd_list(g_dbus_method_invocation_get_message(call->invocation));
  int32_t index;

  g_variant_get_child(call->arguments, SOURCE_ARGUMENT, "h", &index);
  if (!oxo_spare_fds_check(error))
    return false;
  if (list == NULL || index < 0 || index >= g_unix_fd_list_get_length(list))
    return OXO_THROW(error, INVALID_ARGS, "No file descriptor came with the call");
  return start(call, g_unix_fd_list_peek_fds(list, NULL)[index], error);
}
