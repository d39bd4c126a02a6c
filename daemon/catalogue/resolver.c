#include "catalogue/resolver.h"

#include "protocol/fault.h"

#include <oxo/strategy.h>

/* An engine is a program, and a folder and variables are a whole process's. */
static bool needs_own_process(const OxoSpec *spec)
{
  return spec->kind == OXO_PLAYER_ENGINE || spec->dir != NULL || spec->data != NULL ||
         spec->variables->len > 0;
}

static OxoIsolation choose_isolation(const OxoOptions *options, const OxoSpec *spec, bool bundled)
{
  OxoIsolation isolation = bundled ? OXO_ISOLATION_SHARED : OXO_ISOLATION_PROCESS;

  if (oxo_options_has(options, "isolation"))
    isolation = options->isolation;
  if (spec->has_isolation)
    isolation = spec->isolation;
  return needs_own_process(spec) || options->restart ? MAX(isolation, OXO_ISOLATION_PROCESS)
                                                     : isolation;
}

OxoBot oxo_resolver_model(const OxoResolver *resolver, const OxoSpec *spec, const char *path,
                          bool bundled)
{
  const OxoLineup *lineup = resolver->lineup;
  const OxoOptions *options = lineup->options;
  bool is_callers_program = spec->kind == OXO_PLAYER_ENGINE || oxo_spec_has_path(spec);
  OxoBot model = {
      .kind = spec->kind,
      .isolation = choose_isolation(options, spec, bundled),
      .path = path,
      .game = resolver->game,
      .control = oxo_options_control(options, spec),
      .start_time = options->start_time,
      .memory = options->memory,
      .threads = 1,
      .analysis = lineup->purpose == OXO_FOR_ANALYSIS,
      .in_match = lineup->purpose == OXO_FOR_MATCH,
  };

  if (is_callers_program && model.isolation != OXO_ISOLATION_SANDBOX)
    model.environment = (const char **) lineup->environment;
  return model;
}

static int ask(const OxoResolver *resolver, const OxoBot *bot, OxoDepth depth, GError **error)
{
  const OxoWanted wanted = {.stopping = resolver->catalogue->stopping,
                            .abandoned = resolver->lineup->abandoned};

  return oxo_suitability_ask(resolver->catalogue->suitability, bot, &resolver->lineup->rules, depth,
                             wanted, error);
}

bool oxo_resolver_rate(const OxoResolver *resolver, const OxoBot *bot, int *suits, GError **error)
{
  g_autoptr(GError) cause = NULL;
  int answer = ask(resolver, bot, OXO_DEPTH_RATE, &cause);

  if (cause != NULL && cause->domain != OXO_FAULT) {
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
  }
  if (suits != NULL)
    *suits = answer;
  return true;
}

bool oxo_resolver_can_start(const OxoResolver *resolver, const OxoBot *bot)
{
  return ask(resolver, bot, OXO_DEPTH_OPEN, NULL) > OXO_SUITS_NOT;
}
