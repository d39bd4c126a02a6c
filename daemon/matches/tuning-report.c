#include "matches/tuning-report.h"

#include "matches/figures.h"
#include "matches/schedules/tune.h"

#define PATH_POINTS 100 /* after the start */

/* Where the walk was, now and then. */
typedef struct {
  uint64_t played;
  double values[OXO_MAX_PARAMETERS];
} Stop;

static void add_stop(GArray *stops, const OxoTuneWalk *walk)
{
  Stop stop = {.played = walk->played};

  memcpy(stop.values, walk->values, sizeof stop.values);
  g_array_append_val(stops, stop);
}

/* The first is at the start, and the last where the walk ends. */
static GArray *walk_to_end(OxoTuneWalk *walk)
{
  GArray *stops = g_array_new(FALSE, FALSE, sizeof(Stop));
  unsigned spacing = walk->history->encounters->len / PATH_POINTS + 1;

  add_stop(stops, walk);
  while (oxo_tune_walk_on(walk))
    if (walk->n_steps % spacing == 0)
      add_stop(stops, walk);
  if (walk->n_steps % spacing != 0)
    add_stop(stops, walk);
  return stops;
}

static GVariant *describe_values(const OxoTuneWalk *walk)
{
  g_auto(GVariantBuilder) values = DICTIONARY;

  for (unsigned i = 0; i < walk->parameters->len; i++) {
    const OxoParameter *parameter = &g_array_index(walk->parameters, OxoParameter, i);
    double value = oxo_parameter_round(parameter, walk->values[i]);

    if (parameter->is_whole)
      PUT(&values, parameter->name, "x", (int64_t) value);
    else
      PUT(&values, parameter->name, "d", value);
  }
  return g_variant_builder_end(&values);
}

static GVariant *describe_paths(const GArray *parameters, const GArray *stops)
{
  g_auto(GVariantBuilder) paths = DICTIONARIES;

  for (unsigned i = 0; i < parameters->len; i++) {
    const OxoParameter *parameter = &g_array_index(parameters, OxoParameter, i);
    g_auto(GVariantBuilder) path = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(td)"));

    for (const Stop *stop = &g_array_index(stops, Stop, 0);
         stop < &g_array_index(stops, Stop, stops->len); stop++)
      g_variant_builder_add(&path, "(td)", stop->played, stop->values[i]);
    g_variant_builder_add_parsed(
        &paths,
        "{'name': <%s>, 'start': <%d>, 'min': <%d>, 'max': <%d>, 'step': <%d>, 'path': <%*>}",
        parameter->name, parameter->start, parameter->min, parameter->max, parameter->step,
        g_variant_builder_end(&path));
  }
  return g_variant_builder_end(&paths);
}

static void put_spec(GVariantBuilder *out, const char *key, const OxoSpec *spec,
                     const GArray *parameters, const double *values)
{
  g_auto(GStrv) options =
      oxo_parameters_lay_over(parameters, values, (const char *const *) spec->options->pdata);

  PUT_VALUE(out, key, g_variant_new_take_string(oxo_spec_format_unnamed(spec, options)));
}

/* Those that were given, and that shape a game. */
static GVariant *describe_game_options(const OxoOptions *options)
{
  static const char *const others[] = {"format", "games", "param", "batch",    "rate",
                                       "seed",   "rated", "tag",   "openings", "announce"};
  g_autoptr(GVariant) given = g_variant_ref_sink(oxo_options_describe(options, 0, false, ""));
  g_auto(GVariantDict) kept = G_VARIANT_DICT_INIT(given);

  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    g_variant_dict_remove(&kept, others[i]);
  return g_variant_dict_end(&kept);
}

bool oxo_tuning_report_put(GVariantBuilder *out, const OxoHistory *history, GError **error)
{
  g_autoptr(OxoSpec) spec = oxo_spec_parse(history->match->players[0].spec, NULL);
  g_auto(GVariantBuilder) tuning = DICTIONARY;
  g_auto(OxoTuneWalk) walk = {0};
  g_autoptr(GArray) stops = NULL;

  if (!oxo_tune_walk_init(&walk, history, error))
    return false;
  stops = walk_to_end(&walk);
  PUT_VALUE(&tuning, "paths", describe_paths(walk.parameters, stops));
  if (spec != NULL && oxo_spec_is_bot(spec)) { /* which another entrant's feedback lacks */
    put_spec(&tuning, "tuned", spec, walk.parameters, walk.values);
    put_spec(&tuning, "untuned", spec, walk.parameters, g_array_index(stops, Stop, 0).values);
  }
  PUT_VALUE(&tuning, "options", describe_game_options(history->options));
  PUT_VALUE(out, "parameters", describe_values(&walk));
  PUT_VALUE(out, "tuning", g_variant_builder_end(&tuning));
  return true;
}
