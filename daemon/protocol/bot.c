#include "protocol/bot.h"

#include "base/error.h"

#define PACKED_TYPE G_VARIANT_TYPE("av") /* a value for each of `fields`, in that order */

typedef enum {
  FIELD_UINT32, /* or an enum */
  FIELD_UINT64,
  FIELD_BOOL,
  FIELD_TEXT,
  FIELD_TEXTS,
  FIELD_BYTE_STRINGS, /* texts that need not be UTF-8 */
} FieldType;

static const char *const variant_types[] = {
    [FIELD_UINT32] = "u", [FIELD_UINT64] = "t", [FIELD_BOOL] = "b",
    [FIELD_TEXT] = "s",   [FIELD_TEXTS] = "as", [FIELD_BYTE_STRINGS] = "aay",
};

typedef struct {
  size_t offset;
  FieldType type;
} Field;

#define FIELD(member, kind)                                                                        \
  {                                                                                                \
    .offset = offsetof(OxoBot, member), .type = FIELD_##kind                                       \
  }
#define MEMBER(Type, bot, field) G_STRUCT_MEMBER(Type, bot, (field)->offset)

static const Field fields[] = {
    FIELD(kind, UINT32),
    FIELD(isolation, UINT32),
    FIELD(name, TEXT),
    FIELD(path, TEXT),
    FIELD(stamp, TEXT),
    FIELD(game, TEXT),
    FIELD(dir, TEXT),
    FIELD(data, TEXT),
    FIELD(transcript, TEXT),
    FIELD(options, TEXTS),
    FIELD(files, TEXTS),
    FIELD(args, TEXTS),
    FIELD(variables, TEXTS),
    FIELD(environment, BYTE_STRINGS),
    FIELD(control.move_time, UINT64),
    FIELD(control.game_time, UINT64),
    FIELD(control.increment, UINT64),
    FIELD(control.margin, UINT64),
    FIELD(start_time, UINT64),
    FIELD(memory, UINT64),
    FIELD(nodes, UINT64),
    FIELD(threads, UINT32),
    FIELD(protocol, UINT32),
    FIELD(oxo, BOOL),
    FIELD(analysis, BOOL),
    FIELD(in_match, BOOL),
    FIELD(is_tuned, BOOL),
};

G_STATIC_ASSERT(sizeof(OxoPlayerKind) == sizeof(uint32_t));
G_STATIC_ASSERT(sizeof(OxoProtocol) == sizeof(uint32_t));
G_STATIC_ASSERT(sizeof(OxoIsolation) == sizeof(uint32_t));

static const char *text_or_empty(const char *text)
{
  return text != NULL ? text : "";
}

static const char *const *list_or_empty(const char *const *list)
{
  static const char *const empty[] = {NULL};

  return list != NULL ? list : empty;
}

static GVariant *pack_field(const OxoBot *bot, const Field *field)
{
  switch (field->type) {
  case FIELD_UINT32:
    return g_variant_new_uint32(MEMBER(uint32_t, bot, field));
  case FIELD_UINT64:
    return g_variant_new_uint64(MEMBER(uint64_t, bot, field));
  case FIELD_BOOL:
    return g_variant_new_boolean(MEMBER(bool, bot, field));
  case FIELD_TEXT:
    return g_variant_new_string(text_or_empty(MEMBER(const char *, bot, field)));
  case FIELD_TEXTS:
    return g_variant_new_strv(list_or_empty(MEMBER(const char **, bot, field)), -1);
  case FIELD_BYTE_STRINGS:
    return g_variant_new_bytestring_array(list_or_empty(MEMBER(const char **, bot, field)), -1);
  }
  g_assert_not_reached();
}

static void unpack_field(OxoBot *bot, const Field *field, GVariant *value)
{
  switch (field->type) {
  case FIELD_UINT32:
    MEMBER(uint32_t, bot, field) = g_variant_get_uint32(value);
    break;
  case FIELD_UINT64:
    MEMBER(uint64_t, bot, field) = g_variant_get_uint64(value);
    break;
  case FIELD_BOOL:
    MEMBER(bool, bot, field) = g_variant_get_boolean(value);
    break;
  case FIELD_TEXT:
    MEMBER(const char *, bot, field) = g_variant_get_string(value, NULL);
    break;
  case FIELD_TEXTS:
    MEMBER(const char **, bot, field) = g_variant_get_strv(value, NULL);
    break;
  case FIELD_BYTE_STRINGS:
    MEMBER(const char **, bot, field) = g_variant_get_bytestring_array(value, NULL);
    break;
  }
}

static void lay_spec_over(OxoBot *bot, const OxoSpec *spec)
{
  bot->kind = spec->kind;
  bot->control = oxo_spec_control(spec, bot->control);
  bot->memory = oxo_spec_limit(spec, OXO_LIMIT_MEMORY, bot->memory);
  bot->nodes = oxo_spec_limit(spec, OXO_LIMIT_NODES, bot->nodes);
  bot->threads = (uint32_t) oxo_spec_limit(spec, OXO_LIMIT_THREADS, bot->threads);
  bot->dir = spec->dir;
  bot->data = spec->data;
  bot->transcript = spec->transcript;
  bot->protocol = spec->protocol;
  bot->oxo = spec->oxo;
  bot->options = (const char **) spec->options->pdata;
  bot->args = (const char **) spec->args->pdata;
  bot->variables = (const char **) spec->variables->pdata;
}

OxoBot *oxo_bot_new(const OxoBot *model, const OxoSpec *spec)
{
  GVariant *values[G_N_ELEMENTS(fields)];
  g_autoptr(GVariant) packed = NULL;
  OxoBot draft = *model;

  if (spec != NULL)
    lay_spec_over(&draft, spec);
  draft.threads = MAX(draft.threads, 1);

  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
    values[i] = g_variant_new_variant(pack_field(&draft, &fields[i]));
  packed = g_variant_ref_sink(g_variant_new_array(NULL, values, G_N_ELEMENTS(values)));
  return oxo_bot_unpack(packed, NULL);
}

static bool unpack_fields(OxoBot *bot)
{
  if (!g_variant_is_of_type(bot->packed, PACKED_TYPE) ||
      g_variant_n_children(bot->packed) != G_N_ELEMENTS(fields))
    return false;

  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
    g_autoptr(GVariant) box = g_variant_get_child_value(bot->packed, i);
    g_autoptr(GVariant) value = g_variant_get_variant(box);

    if (!g_str_equal(g_variant_get_type_string(value), variant_types[fields[i].type]))
      return false;
    unpack_field(bot, &fields[i], value);
  }
  return true;
}

OxoBot *oxo_bot_unpack(GVariant *packed, GError **error)
{
  g_autoptr(OxoBot) bot = g_atomic_rc_box_new0(OxoBot);

  /* Once it is serialised, the strings that are borrowed from it cannot move. */
  g_variant_get_data(packed);
  bot->packed = g_variant_ref(packed);
  if (!unpack_fields(bot))
    return OXO_THROW_NULL(error, FAILED,
                          "The runner cannot read what the daemon sent: restart oxod");
  return g_steal_pointer(&bot);
}

OxoBot *oxo_bot_ref(OxoBot *bot)
{
  return g_atomic_rc_box_acquire(bot);
}

static void clear_bot(void *data)
{
  OxoBot *bot = data;

  for (const Field *field = fields; field < fields + G_N_ELEMENTS(fields); field++)
    if (field->type == FIELD_TEXTS || field->type == FIELD_BYTE_STRINGS)
      g_free(MEMBER(const char **, bot, field));
  g_variant_unref(bot->packed);
}

void oxo_bot_unref(OxoBot *bot)
{
  g_atomic_rc_box_release_full(bot, clear_bot);
}

/* g_variant_equal() would print both, since they have come from another process. */
bool oxo_bot_equal(const OxoBot *a, const OxoBot *b)
{
  size_t size = g_variant_get_size(a->packed);

  return size == g_variant_get_size(b->packed) &&
         memcmp(g_variant_get_data(a->packed), g_variant_get_data(b->packed), size) == 0;
}
