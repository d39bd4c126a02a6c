/* An import's text is parsed on a thread. Its steps then set aside ids for its games, write them a
 * few at a time while they are hidden, and show them all at once. Last they are announced, no
 * faster than the bus takes signals. */
#include "bus/manager-import.h"

#include "base/error.h"
#include "base/keys.h"
#include "base/spare-fds.h"
#include "base/text.h"
#include "bus/emit.h"
#include "bus/object-path.h"
#include "bus/reply.h"
#include "records/formats.h"

#include <gio/gunixfdlist.h>
#include <sys/stat.h>

#define GAMES_AT_ONCE 128
#define SIGNALS_AT_ONCE 32
#define MOVES_AT_ONCE 50000
#define MAX_RULES_TEXT 256

#define SOURCE_ARGUMENT 0 /* the text, or the descriptor */
#define OPTIONS_ARGUMENT 1

typedef struct {
  OxoBus *bus;
  GDBusMethodInvocation *invocation;
  int fd; /* ImportFile's, which the invocation owns; else -1 */
  OxoCollection *collection;
  uint64_t first; /* the first game's id, once that is set aside */
  unsigned written, announced;
  bool shown;
} Import;

/* Reads it from its start, whatever its offset. A pipe is refused, since it could keep a thread
 * waiting for ever. */
static char *read_file(int fd, GError **error)
{
  g_autofree char *text = NULL;
  struct stat info;
  size_t size = 0;
  gssize got = 1;

  if (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode))
    return OXO_THROW_NULL(error, INVALID_ARGS,
                          "The descriptor must be for an ordinary file, or a memfd");
  if (info.st_size > OXO_MAX_IMPORT)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED, "One import may be at most %d MiB",
                          OXO_MAX_IMPORT >> 20);
  text = g_malloc((size_t) info.st_size + 1);
  while (size < (size_t) info.st_size && got > 0) {
    got = pread(fd, text + size, (size_t) info.st_size - size, (off_t) size);
    size += (size_t) MAX(got, 0);
  }
  if (got < 0)
    return OXO_THROW_NULL(error, INVALID_ARGS, "The file cannot be read: %s", g_strerror(errno));
  text[size] = '\0';
  if (!g_utf8_validate_len(text, size, NULL))
    return OXO_THROW_NULL(error, INVALID_ARGS, "The file must be text in UTF-8");
  return g_steal_pointer(&text);
}

/* Takes the tag. */
static void give_tag(OxoCollection *collection, char *tag)
{
  g_ptr_array_add(collection->memory, tag);
  for (unsigned i = 0; i < collection->records->len; i++)
    g_array_index(collection->records, OxoRecord, i).tag = tag;
}

static OxoCollection *read_collection(const char *text, GVariant *options, GError **error)
{
  struct Choices {
    OxoFormat format;
    char *rules, *tag;
  } choices = {.format = OXO_FORMAT_ANY};
  static const OxoKey keys[] = {
      {.name = "format",
       .type = OXO_KEY_CHOICE,
       .offset = offsetof(struct Choices, format),
       .choices = oxo_formats},
      {.name = "rules",
       .type = OXO_KEY_TEXT,
       .offset = offsetof(struct Choices, rules),
       .max = MAX_RULES_TEXT},
      {.name = "tag",
       .type = OXO_KEY_TEXT,
       .offset = offsetof(struct Choices, tag),
       .max = 4 * OXO_MAX_NAME},
      {0},
  };
  OxoCollection *collection = NULL;

  if (oxo_keys_parse(keys, 0, options, &choices, NULL, error) &&
      (choices.tag == NULL || oxo_text_check_name("A tag", choices.tag, error)))
    collection = oxo_collection_read(
        text, choices.format, g_strcmp0(choices.rules, "") != 0 ? choices.rules : NULL, error);
  if (collection != NULL && choices.tag != NULL)
    give_tag(collection, g_steal_pointer(&choices.tag));
  oxo_keys_clear(keys, &choices);
  return collection;
}

static bool prepare(void *data, G_GNUC_UNUSED OxoStore *reader, GError **error)
{
  Import *import = data;
  GVariant *arguments = g_dbus_method_invocation_get_parameters(import->invocation);
  g_autoptr(GVariant) options = g_variant_get_child_value(arguments, OPTIONS_ARGUMENT);
  g_autofree char *contents = NULL;
  const char *text;

  if (import->fd >= 0) {
    contents = read_file(import->fd, error);
    if (contents == NULL)
      return false;
    text = contents;
  } else {
    g_variant_get_child(arguments, SOURCE_ARGUMENT, "&s", &text);
  }
  import->collection = read_collection(text, options, error);
  return import->collection != NULL;
}

static bool write_some(Import *import, GError **error)
{
  const GArray *records = import->collection->records;
  unsigned start = import->written, moves = 0;

  while (import->written < MIN(records->len, start + GAMES_AT_ONCE) && moves < MOVES_AT_ONCE) {
    OxoRecord *record = &g_array_index(records, OxoRecord, import->written);

    record->id = import->first + import->written;
    import->written++;
    moves += record->n_moves;
  }
  return oxo_store_add_imported(import->bus->parts.store, &g_array_index(records, OxoRecord, start),
                                import->written - start, error);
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
  unsigned end = MIN(import->written, import->announced + SIGNALS_AT_ONCE);

  for (; import->announced < end; import->announced++)
    oxo_emit_manager(import->bus, "GameAdded", OXO_GAMES, import->first + import->announced);
  if (import->announced == import->written)
    return OXO_STEP_DONE;
  g_dbus_connection_call(import->bus->connection, "org.freedesktop.DBus", "/org/freedesktop/DBus",
                         "org.freedesktop.DBus", "GetId", NULL, NULL, G_DBUS_CALL_FLAGS_NONE, -1,
                         NULL, on_bus_caught_up, task);
  return OXO_STEP_WAIT;
}

static bool advance_storing(Import *import, GError **error)
{
  OxoStore *store = import->bus->parts.store;
  unsigned count = import->collection->records->len;

  if (import->first == 0)
    return oxo_store_begin_import(store, count, &import->first, error);
  if (import->written < count)
    return write_some(import, error);
  import->shown = oxo_store_finish_import(store, import->first, error);
  return import->shown;
}

static OxoStep step(void *data, OxoTask *task, GError **error)
{
  Import *import = data;

  if (import->shown)
    return announce_some(import, task);
  if (!advance_storing(import, error))
    return OXO_STEP_FAILED;
  return OXO_STEP_AGAIN;
}

static void reply(const Import *import)
{
  g_auto(GVariantBuilder) paths = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_OBJECT_PATH_ARRAY);

  if (import->fd >= 0) {
    oxo_reply(import->invocation, "(tt)", import->first, (uint64_t) import->written);
    return;
  }
  for (unsigned i = 0; i < import->written; i++)
    g_variant_builder_add_value(&paths, oxo_object_path_new(OXO_GAMES, import->first + i));
  oxo_reply(import->invocation, "(ao)", &paths);
}

static void finish(void *data, const GError *error)
{
  g_autofree Import *import = data;
  const OxoParts *parts = &import->bus->parts;

  if (import->shown) {
    /* The games are stored, even if the daemon is stopping before it has announced them all. */
    reply(import);
  } else {
    oxo_store_abandon_import(parts->store, import->first);
    oxo_sweeper_wake(parts->sweeper);
    oxo_reply_error(import->invocation, error);
  }
  if (import->collection != NULL)
    oxo_work_dispose(parts->work, import->collection, (GDestroyNotify) oxo_collection_free);
}

/* Imports take turns, so that only one text at a time is spread out in memory. */
static bool start(const OxoCall *call, int fd, GError **error)
{
  static const OxoTaskClass class = {
      .prepare = prepare, .step = step, .writes_much = true, .finish = finish};
  Import *import;

  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;
  import = g_new(Import, 1);
  *import = (Import){.bus = call->bus, .invocation = call->invocation, .fd = fd};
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
