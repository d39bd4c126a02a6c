#include "host/rules-lookup.h"

#include "base/error.h"
#include "host/game-code.h"

static OxoGameSource source;

void oxo_rules_set_source(const OxoGameSource *new_source)
{
  source = *new_source;
}

static bool is_too_long(const char *text)
{
  return strnlen(text, OXO_MAX_RULES_TEXT + 1) > OXO_MAX_RULES_TEXT;
}

bool oxo_rules_open(const char *text, const char *file, OxoRules *rules, GError **error)
{
  const OxoEdition *edition;

  if (!oxo_rules_name_a_plugin(text) || is_too_long(text))
    return oxo_rules_parse(text, rules, error);
  edition = oxo_game_code_load(file, text, error);
  if (edition == NULL)
    return false;
  *rules = edition->rules;
  return true;
}

/* The line games' own complaint, and then the names of the other games. */
static bool refuse_unknown(const char *text, const GPtrArray *known, GError **error)
{
  g_autoptr(GError) complaint = NULL;
  g_autofree char *names = NULL;
  OxoRules unused;

  oxo_rules_parse(text, &unused, &complaint);
  if (known->len == 0)
    return OXO_THROW(error, INVALID_ARGS, "%s", complaint->message);
  names = g_strjoinv(", ", (char **) known->pdata);
  return OXO_THROW(error, INVALID_ARGS, "%s. The other games are %s", complaint->message, names);
}

bool oxo_rules_look_up(const char *text, OxoRules *rules, GError **error)
{
  g_autoptr(GPtrArray) known = NULL;
  g_autofree char *name = NULL;
  g_autofree char *file = NULL;
  GError *cause = NULL;

  if (source.find == NULL || !oxo_rules_name_a_plugin(text) || is_too_long(text))
    return oxo_rules_parse(text, rules, error);

  name = oxo_game_code_name_in(text);
  known = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  file = source.find(name, known, source.data, &cause);
  if (file != NULL)
    return oxo_rules_open(text, file, rules, error);
  if (cause == NULL)
    return refuse_unknown(text, known, error);
  g_propagate_error(error, cause);
  return false;
}

char *oxo_rules_file(const OxoRules *rules, GError **error)
{
  const OxoEdition *edition = oxo_edition_of(rules);
  char *file;

  if (edition == NULL)
    return g_strdup("");
  if (source.restore == NULL)
    return OXO_THROW_NULL(error, FAILED, "The game '%s' cannot be found here", edition->name);
  file = source.restore(edition->build, source.data, error);
  if (file == NULL)
    g_prefix_error(error, "The game '%s': ", edition->name);
  return file;
}

bool oxo_rules_load(const OxoRules *rules, GError **error)
{
  const OxoEdition *edition = oxo_edition_of(rules);
  const OxoEdition *found;
  g_autofree char *file = NULL;

  if (edition == NULL || edition->code != NULL)
    return true;
  file = oxo_rules_file(rules, error);
  if (file == NULL)
    return false;
  found = oxo_game_code_load(file, edition->name, error);
  if (found == NULL)
    return false;
  if (found != edition)
    return OXO_THROW(error, STORAGE, "The game '%s': the plugin that was kept for it is damaged",
                     edition->name);
  return true;
}
