#include "config/descriptor.h"

#include "base/error.h"
#include "base/text.h"
#include "config/plugin-options.h"
#include "rules/rules.h"

#define MAX_OPTIONS 256
#define MAX_HELP 400
#define DECLARING_MACROS "OXO_STRATEGY(), OXO_LISTENER() or OXO_GAME()"

/* The union lets `strategy` name these members for every kind. */
G_STATIC_ASSERT(offsetof(OxoStrategy, options) == offsetof(OxoListener, options));
G_STATIC_ASSERT(offsetof(OxoStrategy, options) == offsetof(OxoGamePlugin, options));

const char *oxo_kind_name(OxoKind kind)
{
  if (kind == OXO_KIND_STRATEGY)
    return "strategy";
  if (kind == OXO_KIND_LISTENER)
    return "listener";
  return kind == OXO_KIND_GAME ? "game" : "";
}

/* False after the last. The plugin's OxoOption may be shorter or longer than this host's. */
static bool get_option(const OxoDescriptor *descriptor, size_t index, OxoOption *option)
{
  const char *list = (const char *) descriptor->strategy.options;
  size_t size = descriptor->header.option_size;

  *option = (OxoOption){0};
  if (list != NULL)
    memcpy(option, list + index * size, MIN(size, sizeof *option));
  return option->name != NULL;
}

static bool check_options(const OxoDescriptor *descriptor, GError **error)
{
  g_autoptr(GVariant) declared = NULL;
  g_autoptr(GArray) defaults = NULL;
  g_autoptr(GError) cause = NULL;
  OxoOption option;

  for (size_t i = 0; get_option(descriptor, i, &option); i++)
    if (i == MAX_OPTIONS || !oxo_text_is_word(option.name) || option.type > OXO_OPTION_PATH)
      return OXO_THROW(error, BAD_BOT,
                       "its option %zu is not valid: give it a type and a name of letters, digits, "
                       "'-' and '_', and end the list, of at most %d, with {0}",
                       i + 1, MAX_OPTIONS);

  /* The store keeps a game's plugin so that its games open for ever, and could not keep its files.
   */
  for (size_t i = 0; descriptor->header.kind == OXO_KIND_GAME && get_option(descriptor, i, &option);
       i++)
    if (option.type == OXO_OPTION_PATH)
      return OXO_THROW(error, BAD_BOT, "a game cannot have a file, as %s is: build the data in",
                       option.name);

  declared = oxo_descriptor_options(descriptor);
  defaults = oxo_plugin_options_parse(declared, NULL, NULL, &cause);
  if (defaults == NULL)
    return OXO_THROW(error, BAD_BOT, "it has a bad default: %s", cause->message);
  return true;
}

static bool check_game(const OxoGamePlugin *game, GError **error)
{
  if (game->describe == NULL || game->play == NULL)
    return OXO_THROW(error, BAD_BOT, "it needs a .describe and a .play callback");
  if (!oxo_rules_name_a_plugin(game->name))
    return OXO_THROW(error, BAD_BOT,
                     "'%s' cannot name a game: start with a letter, and use no word that the "
                     "built-in rules have",
                     game->name);
  return true;
}

bool oxo_descriptor_read(OxoDescriptor *descriptor, const void *symbol, GError **error)
{
  const OxoHeader *header = symbol;

  if (header == NULL)
    return OXO_THROW(error, BAD_BOT,
                     "it exports no '" OXO_DESCRIPTOR_SYMBOL "': add " DECLARING_MACROS);
  if (header->abi_version != OXO_ABI_VERSION)
    return OXO_THROW(error, BAD_BOT,
                     "it was built for plugin ABI %u, and this is ABI %u: rebuild it with this "
                     "oxod's headers",
                     header->abi_version, OXO_ABI_VERSION);
  if (header->size < sizeof *header || header->option_size < offsetof(OxoOption, help) ||
      *oxo_kind_name(header->kind) == '\0')
    return OXO_THROW(error, BAD_BOT,
                     "its descriptor is malformed: declare it with " DECLARING_MACROS);

  memset(descriptor, 0, sizeof *descriptor);
  memcpy(descriptor, header, MIN(header->size, sizeof *descriptor));

  if (descriptor->strategy.name == NULL || !oxo_text_is_word(descriptor->strategy.name))
    return OXO_THROW(error, BAD_BOT, "it needs a .name of 1 to 64 letters, digits, '-' and '_'");
  if (header->kind == OXO_KIND_STRATEGY && descriptor->strategy.choose == NULL)
    return OXO_THROW(error, BAD_BOT, "it needs a .choose callback");
  if (header->kind == OXO_KIND_LISTENER && descriptor->listener.game_over == NULL &&
      descriptor->listener.match_over == NULL)
    return OXO_THROW(error, BAD_BOT, "it needs a .game_over or a .match_over callback");
  if (header->kind == OXO_KIND_GAME && !check_game(&descriptor->game, error))
    return false;
  return check_options(descriptor, error);
}

static const char *keep_printable(GStringChunk *strings, const char *text)
{
  g_autofree char *printable = oxo_text_printable(text, -1, MAX_HELP);

  return g_string_chunk_insert(strings, printable);
}

GVariant *oxo_descriptor_options(const OxoDescriptor *descriptor)
{
  static const char *const zeros[] = {[OXO_OPTION_INTEGER] = "0",
                                      [OXO_OPTION_NUMBER] = "0",
                                      [OXO_OPTION_BOOLEAN] = "false",
                                      [OXO_OPTION_TEXT] = "",
                                      [OXO_OPTION_PATH] = ""};
  g_autoptr(GArray) options = g_array_new(FALSE, FALSE, sizeof(OxoOption));
  g_autoptr(GStringChunk) strings = g_string_chunk_new(MAX_HELP);
  OxoOption option;

  for (size_t i = 0; get_option(descriptor, i, &option); i++) {
    option.help = keep_printable(strings, option.help != NULL ? option.help : "");
    option.fallback =
        keep_printable(strings, option.fallback != NULL ? option.fallback : zeros[option.type]);
    g_array_append_val(options, option);
  }
  return oxo_plugin_options_pack((const OxoOption *) (void *) options->data, options->len);
}

char *oxo_plugin_complaint(OxoError *error, const char *callback)
{
  g_autofree char *message = NULL;

  error->message[sizeof error->message - 1] = '\0';
  if (error->message[0] == '\0')
    return g_strdup_printf("%s() failed, and did not say why", callback);
  message = oxo_text_printable(error->message, -1, sizeof error->message);
  return g_strdup_printf("%s() failed: %s", callback, message);
}
