#include "catalogue/best.h"

#include "base/error.h"
#include "config/option-files.h"
#include "config/plugin-options.h"

#include <oxo/strategy.h>

typedef struct {
  OxoPlugin *best;
  int suits;

  /* Why some plugin will not do, in case none will. */
  GError *refusal;
  bool refusal_is_informed; /* it is by a plugin that knows all the options, and so says most */
} Contest;

/* Nobody chose this bot, so nobody should win a game because it is broken. */
static bool can_start(const OxoResolver *resolver, const OxoPlugin *plugin, const OxoBot *bot)
{
  g_autoptr(OxoBot) limited = NULL;
  OxoBot model = *bot;

  if (plugin->bundled)
    return true;
  model.name = plugin->path;
  if (model.start_time == 0)
    model.start_time = OXO_DEFAULT_START_TIME;
  limited = oxo_bot_new(&model, NULL);
  return oxo_resolver_can_start(resolver, limited);
}

static bool enter(Contest *contest, const OxoResolver *resolver, const OxoSpec *spec,
                  OxoPlugin *plugin, GError **error)
{
  g_autoptr(GArray) values = oxo_plugin_options_parse(plugin->options, spec->options, NULL, error);
  OxoBot model = oxo_resolver_model(resolver, spec, plugin->copy, plugin->bundled);
  g_autoptr(OxoBot) bot = NULL;
  g_auto(OxoOptionFiles) files = {0};
  OxoSpec with_files = *spec;
  int suits;

  if (values == NULL)
    return false;
  if (resolver->lineup->is_for_stranger &&
      oxo_option_files_reach_out(plugin->options, spec->options))
    return OXO_THROW(error, ACCESS_DENIED, "only a trusted caller may give a path");
  if (!oxo_option_files_find(&files, plugin->options, spec->options, plugin->path, spec->dir,
                             error))
    return false;
  with_files.options = files.options;
  model.files = (const char **) files.paths->pdata;
  bot = oxo_bot_new(&model, &with_files);
  if (!oxo_resolver_rate(resolver, bot, &suits, error))
    return false;
  if (suits > contest->suits && can_start(resolver, plugin, bot)) {
    contest->best = plugin;
    contest->suits = suits;
  }
  return true;
}

static void consider(Contest *contest, const OxoResolver *resolver, const OxoSpec *spec,
                     OxoPlugin *plugin)
{
  g_autoptr(GError) refusal = NULL;

  if (plugin->error != NULL || plugin->kind != OXO_KIND_STRATEGY)
    return;
  if (enter(contest, resolver, spec, plugin, &refusal))
    return;
  if (!contest->refusal_is_informed) {
    g_clear_error(&contest->refusal);
    contest->refusal = g_steal_pointer(&refusal);
    contest->refusal_is_informed = oxo_plugin_options_cover(plugin->options, spec->options);
  }
}

OxoPlugin *oxo_best_find(const OxoResolver *resolver, const OxoSpec *spec, GError **error)
{
  g_autoptr(GPtrArray) plugins =
      oxo_inspections_list(resolver->catalogue->inspections, false, NULL);
  Contest contest = {.suits = OXO_SUITS_NOT};
  g_autoptr(GError) refusal = NULL;

  for (unsigned i = 0; i < plugins->len; i++)
    consider(&contest, resolver, spec, plugins->pdata[i]);
  refusal = contest.refusal;

  if (g_cancellable_is_cancelled(resolver->lineup->abandoned)) /* so some have not been asked */
    return OXO_THROW_NULL(error, FAILED, "bot:best: the caller has left");
  if (contest.best != NULL)
    return oxo_plugin_ref(contest.best);
  if (refusal == NULL)
    return OXO_THROW_NULL(error, BAD_BOT, "bot:best: no bot is installed");
  g_propagate_prefixed_error(error, g_steal_pointer(&refusal), "bot:best: ");
  return NULL;
}
