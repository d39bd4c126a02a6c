#include "host/game-code.h"

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "config/plugin-options.h"
#include "host/load.h"
#include "rules/game.h"

#define MAX_LOADED 4096 /* editions, since a caller can make one with each value of an option */
#define CHARGE "The game plugin '%s' %s: `oxoctl plugin check` may show why"

/* One file, once it is loaded. It is never freed. */
typedef struct {
  OxoDescriptor descriptor;
  GVariant *declared; /* its options */
  OxoSuspect suspect; /* whose id is the file's hash */
} Build;

static struct {
  GMutex mutex;       /* held for the whole of each load */
  GHashTable *builds; /* by path */
  GPtrArray *values;  /* of each edition's options, which its code points to */
} loaded;

char *oxo_game_code_name_in(const char *text)
{
  return g_strstrip(g_strndup(text, strcspn(text, ",")));
}

/* The guard may look at a suspect at any later time, so a build is kept even if it fails to load.
 */
static Build *find_build(const char *path, const char *name, GError **error)
{
  Build *build;
  char *hash;

  if (loaded.builds == NULL) {
    loaded.builds = g_hash_table_new(g_str_hash, g_str_equal);
    loaded.values = g_ptr_array_new();
  }
  build = g_hash_table_lookup(loaded.builds, path);
  if (build != NULL)
    return build;

  hash = oxo_file_hash(path, error);
  if (hash == NULL)
    return NULL;
  build = g_new0(Build, 1);
  build->suspect = (OxoSuspect){.id = hash,
                                .crashed = g_strdup_printf(CHARGE, name, "crashed"),
                                .hung = g_strdup_printf(CHARGE, name, "hung")};
  g_hash_table_insert(loaded.builds, g_strdup(path), build);
  return build;
}

static bool load_build(Build *build, const char *path, GError **error)
{
  if (build->declared != NULL)
    return true;
  if (!oxo_plugin_load_guarded(path, &build->suspect, &build->descriptor, error))
    return false;
  if (build->descriptor.header.kind != OXO_KIND_GAME)
    return OXO_THROW(error, BAD_GAME, "it is a %s, not a game",
                     oxo_kind_name(build->descriptor.header.kind));
  build->declared = oxo_descriptor_options(&build->descriptor);
  g_variant_get_data(build->declared); /* serialised, so that strings can be borrowed from it */
  return true;
}

/* "key=value", from one part of a rule string, which is cut up. A key alone stands for true. */
static char *read_option(char *part, GVariant *declared)
{
  char *sign = strchr(part, '=');
  const char *value = "true";

  if (sign != NULL) {
    *sign = '\0';
    value = g_strstrip(sign + 1);
  }
  return g_strconcat(oxo_plugin_options_spell_key(declared, g_strstrip(part)), "=", value, NULL);
}

static GPtrArray *read_options(const char *text, GVariant *declared, GError **error)
{
  g_autoptr(GPtrArray) given = g_ptr_array_new_with_free_func(g_free);
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);

  for (char **part = parts + 1; *part != NULL; part++) {
    char *option = read_option(*part, declared);
    size_t key_length = strcspn(option, "=");

    g_ptr_array_add(given, option);
    for (unsigned i = 0; i + 1 < given->len; i++)
      if (strncmp(given->pdata[i], option, key_length + 1) == 0)
        return OXO_THROW_NULL(error, INVALID_ARGS, "the option '%.*s' is given twice",
                              (int) key_length, option);
  }
  return g_steal_pointer(&given);
}

/* The plugin's name, and the options that are not at their defaults. */
static char *make_name(const Build *build, const GPtrArray *changed, GError **error)
{
  g_autoptr(GString) name = g_string_new(build->descriptor.game.name);
  g_autofree char *printable = NULL;

  for (unsigned i = 0; i < changed->len; i++) {
    const char *option = changed->pdata[i];
    const char *sign = strchr(option, '=');

    g_string_append_c(name, ',');
    g_string_append_len(name, option, g_str_equal(sign, "=true") ? sign - option : -1);
  }
  if (name->len >= OXO_RULES_NAME_SIZE)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED, "its name and options may be at most %d bytes",
                          OXO_RULES_NAME_SIZE - 1);
  printable = oxo_text_one_line(name->str, OXO_RULES_NAME_SIZE);
  if (!g_str_equal(printable, name->str))
    return OXO_THROW_NULL(error, INVALID_ARGS, "its options may not hold control characters");
  return g_steal_pointer(&printable);
}

static bool describe(OxoGameCode *code, GError **error)
{
  OxoError complaint = {0};
  bool described;

  oxo_call_guard_enter(code->suspect);
  described = code->plugin->describe(code->options, &code->shape, &complaint);
  oxo_call_guard_leave();
  code->shape.size = sizeof code->shape;
  if (!described)
    return OXO_THROW(error, INVALID_ARGS, "%.*s", (int) sizeof complaint.message,
                     complaint.message[0] != '\0' ? complaint.message : "it refuses these options");
  if (code->shape.state_size > OXO_MAX_STATE_SIZE)
    return OXO_THROW(error, BAD_GAME, "its state_size is %u, and may be at most %d",
                     code->shape.state_size, OXO_MAX_STATE_SIZE);
  if (code->shape.moves_on_marks && code->plugin->legal == NULL)
    return OXO_THROW(error, BAD_GAME, "it says moves_on_marks, and so needs a .legal callback");
  return true;
}

static OxoEdition *make_edition(const Build *build, const char *name, GArray *values,
                                GError **error)
{
  OxoGameCode code = {.plugin = &build->descriptor.game,
                      .suspect = &build->suspect,
                      .options = (const OxoValue *) (void *) values->data,
                      .shape.size = sizeof(OxoShape)};
  OxoEdition *edition;

  if (loaded.values->len == MAX_LOADED)
    return OXO_THROW_NULL(error, LIMIT_EXCEEDED,
                          "oxod has loaded %d different sets of rules: restart it", MAX_LOADED);
  if (!describe(&code, error))
    return NULL;
  edition = oxo_edition_intern(name, build->suspect.id, &code.shape, error);
  if (edition == NULL)
    return NULL;
  if (oxo_game_code_history_size(&code) > OXO_MAX_HISTORY_BYTES)
    return OXO_THROW_NULL(error, BAD_GAME,
                          "the positions of its longest game would take more than %d MiB: give it "
                          "a lower max_moves, or an .undo callback",
                          OXO_MAX_HISTORY_BYTES >> 20);

  g_ptr_array_add(loaded.values, g_array_ref(values));
  edition->code = g_memdup2(&code, sizeof code);
  return edition;
}

static OxoEdition *find_edition(const Build *build, const char *text, GError **error)
{
  g_autoptr(GPtrArray) given = read_options(text, build->declared, error);
  g_autoptr(GPtrArray) changed = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GArray) values = NULL;
  g_autofree char *name = NULL;
  OxoEdition *edition;

  if (given == NULL)
    return NULL;
  values = oxo_plugin_options_parse(build->declared, given, changed, error);
  if (values == NULL)
    return NULL;
  name = make_name(build, changed, error);
  if (name == NULL)
    return NULL;
  edition = oxo_edition_find(name, build->suspect.id);
  if (edition != NULL && edition->code != NULL)
    return edition;
  return make_edition(build, name, values, error);
}

static OxoEdition *load(const char *path, const char *name, const char *text, GError **error)
{
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&loaded.mutex);
  Build *build = find_build(path, name, error);

  if (build == NULL || !load_build(build, path, error))
    return NULL;
  return find_edition(build, text, error);
}

OxoEdition *oxo_game_code_load(const char *path, const char *text, GError **error)
{
  g_autofree char *name = oxo_game_code_name_in(text);
  OxoEdition *edition = load(path, name, text, error);
  g_autoptr(OxoGame) first = NULL;

  if (edition == NULL) {
    g_prefix_error(error, "The game '%s': ", name);
    return NULL;
  }
  first = oxo_game_new(&edition->rules);
  if (!oxo_game_check_sound(first, error))
    return NULL;
  if (oxo_game_is_over(first))
    return OXO_THROW_NULL(error, BAD_GAME, "The game '%s': it has no first move", name);
  return edition;
}
