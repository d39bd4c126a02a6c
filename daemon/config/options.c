#include "config/options.h"

#include "base/error.h"
#include "base/keys.h"
#include "base/text.h"
#include "config/tuning.h"
#include "rules/rules.h"

#define DEFAULT_GAMES 100
#define DEFAULT_PRECISION 25
#define DEFAULT_ERROR_RATE 0.05
#define MAX_RANDOM_PLIES 40
#define MAX_ELO 2000
#define MAX_EXTENSIONS_BYTES 8192
#define MAX_SCORE 1000000000
#define DEFAULT_RESIGN_MOVES 3
#define DEFAULT_DRAW_MOVES 8
#define MAX_OPENINGS_BYTES (8 << 20)

#define AT(member) offsetof(OxoOptions, member)
#define PLAY (OXO_FOR_GAME | OXO_FOR_MATCH)

const char *const oxo_match_formats[] = {"round-robin", "gauntlet", "swiss", "knockout",
                                         "league",      "tune",     NULL};
static const char *const openings_orders[] = {"sequential", "random", NULL};
const char *const oxo_opening_rules[] = {"none", "swap2", "swap1", NULL};
const char *const oxo_sprt_models[] = {"normalized", "logistic", NULL};

/* A row has the name, the type and the member, and then any bounds, and where it applies. */
static const OxoKey keys[] = {
    {"move-time", OXO_KEY_COUNT, AT(control.move_time), .max = OXO_MAX_TIME, .unit = "ms"},
    {"game-time", OXO_KEY_COUNT, AT(control.game_time), .max = OXO_MAX_TIME, .unit = "ms",
     .scope = PLAY},
    {"increment", OXO_KEY_COUNT, AT(control.increment), .max = OXO_MAX_TIME, .unit = "ms",
     .scope = PLAY},
    {"margin", OXO_KEY_COUNT, AT(control.margin), .max = OXO_MAX_TIME, .unit = "ms"},
    {"start-time", OXO_KEY_COUNT, AT(start_time), .max = OXO_MAX_TIME, .unit = "ms"},
    {"isolation", OXO_KEY_CHOICE, AT(isolation), .choices = oxo_isolations},
    {"memory", OXO_KEY_COUNT, AT(memory), .max = OXO_MAX_MEMORY, .unit = "MiB"},
    {"seed", OXO_KEY_COUNT, AT(seed), .max = G_MAXUINT64},
    {"rated", OXO_KEY_FLAG, AT(rated), .scope = PLAY},
    {"tag", OXO_KEY_TEXT, AT(tag), .max = 4 * OXO_MAX_NAME, .scope = PLAY},
    {"moves", OXO_KEY_TEXT, AT(moves), .max = 16 * OXO_MAX_MOVES, .scope = OXO_FOR_GAME},
    {"time-persons", OXO_KEY_FLAG, AT(time_persons), .scope = OXO_FOR_GAME},
    {"games", OXO_KEY_COUNT, AT(games), .max = OXO_MAX_GAMES, .scope = OXO_FOR_MATCH},
    {"format", OXO_KEY_CHOICE, AT(format), .choices = oxo_match_formats, .scope = OXO_FOR_MATCH},
    {"concurrency", OXO_KEY_COUNT, AT(concurrency), .max = OXO_MAX_CONCURRENCY,
     .scope = OXO_FOR_MATCH},
    {"affinity", OXO_KEY_FLAG, AT(affinity), .scope = OXO_FOR_MATCH},
    {"openings", OXO_KEY_LIST, AT(openings), .max = MAX_OPENINGS_BYTES, .scope = OXO_FOR_MATCH},
    {"random-plies", OXO_KEY_COUNT, AT(random_plies), .max = MAX_RANDOM_PLIES,
     .scope = OXO_FOR_MATCH},
    {"sprt-elo0", OXO_KEY_FIGURE, AT(sprt.elo0), .min = -MAX_ELO, .max = MAX_ELO,
     .scope = OXO_FOR_MATCH},
    {"sprt-elo1", OXO_KEY_FIGURE, AT(sprt.elo1), .min = -MAX_ELO, .max = MAX_ELO,
     .scope = OXO_FOR_MATCH},
    {"sprt-alpha", OXO_KEY_FIGURE, AT(sprt.alpha), .min = 0, .max = 1, .scope = OXO_FOR_MATCH},
    {"sprt-beta", OXO_KEY_FIGURE, AT(sprt.beta), .min = 0, .max = 1, .scope = OXO_FOR_MATCH},
    {"sprt-model", OXO_KEY_CHOICE, AT(sprt.model), .choices = oxo_sprt_models,
     .scope = OXO_FOR_MATCH},
    {"exclude-bad-bots", OXO_KEY_FLAG, AT(exclude_bad_bots), .scope = OXO_FOR_MATCH},
    {"announce", OXO_KEY_FLAG, AT(announce), .scope = OXO_FOR_MATCH},
    {"shard", OXO_KEY_TEXT, AT(shard), .max = 32, .scope = OXO_FOR_MATCH},
    {"resign-score", OXO_KEY_FIGURE, AT(adjudication.resign_score), .max = MAX_SCORE,
     .scope = OXO_FOR_MATCH},
    {"resign-moves", OXO_KEY_COUNT, AT(adjudication.resign_moves), .max = OXO_MAX_MOVES,
     .scope = OXO_FOR_MATCH},
    {"draw-score", OXO_KEY_FIGURE, AT(adjudication.draw_score), .max = MAX_SCORE,
     .scope = OXO_FOR_MATCH},
    {"draw-moves", OXO_KEY_COUNT, AT(adjudication.draw_moves), .max = OXO_MAX_MOVES,
     .scope = OXO_FOR_MATCH},
    {"draw-after", OXO_KEY_COUNT, AT(adjudication.draw_after), .max = OXO_MAX_MOVES,
     .scope = OXO_FOR_MATCH},
    {"max-moves", OXO_KEY_COUNT, AT(adjudication.max_moves), .max = OXO_MAX_MOVES,
     .scope = OXO_FOR_MATCH},
    {"restart", OXO_KEY_FLAG, AT(restart), .scope = OXO_FOR_MATCH},
    {"extended-from", OXO_KEY_TEXT, AT(extended_from), .max = MAX_EXTENSIONS_BYTES,
     .scope = OXO_FOR_MATCH},
    {"rounds", OXO_KEY_COUNT, AT(rounds), .min = 1, .max = OXO_MAX_ROUNDS, .scope = OXO_FOR_MATCH},
    {"precision", OXO_KEY_FIGURE, AT(precision), .min = 1, .max = MAX_ELO, .scope = OXO_FOR_MATCH},
    {"opening-rule", OXO_KEY_CHOICE, AT(opening_rule), .choices = oxo_opening_rules,
     .scope = OXO_FOR_MATCH},
    {"openings-order", OXO_KEY_CHOICE, AT(openings_order), .choices = openings_orders,
     .scope = OXO_FOR_MATCH},
    {"openings-transform", OXO_KEY_FLAG, AT(openings_transform), .scope = OXO_FOR_MATCH},
    {"param", OXO_KEY_TEXT, AT(param), .max = OXO_MAX_PARAMETER_TEXT, .scope = OXO_FOR_MATCH},
    {"batch", OXO_KEY_COUNT, AT(batch), .min = 1, .max = OXO_MAX_GAMES, .scope = OXO_FOR_MATCH},
    {"rate", OXO_KEY_FIGURE, AT(rate), .max = 1, .scope = OXO_FOR_MATCH},
    {"openings-from", OXO_KEY_TEXT, AT(openings_from), .max = PATH_MAX, .scope = OXO_FOR_MATCH},
    {0},
};

static OxoOptions *options_new(void)
{
  OxoOptions *options = g_atomic_rc_box_new(OxoOptions);

  *options = (OxoOptions){
      .control.margin = OXO_DEFAULT_MARGIN,
      .start_time = OXO_DEFAULT_START_TIME,
      .memory = OXO_DEFAULT_MEMORY,
      .rated = true,
      .affinity = true,
      .precision = DEFAULT_PRECISION,
      .sprt = {.alpha = DEFAULT_ERROR_RATE, .beta = DEFAULT_ERROR_RATE},
  };
  return options;
}

bool oxo_options_has(const OxoOptions *options, const char *key)
{
  return (options->given & oxo_keys_bit(keys, key)) != 0;
}

static bool has_any_sprt_option(const OxoOptions *options)
{
  static const char *const names[] = {"sprt-elo0", "sprt-elo1", "sprt-alpha", "sprt-beta",
                                      "sprt-model"};

  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (oxo_options_has(options, names[i]))
      return true;
  return false;
}

static bool check_sprt(const OxoSprt *sprt, GError **error)
{
  if (sprt->elo0 >= sprt->elo1)
    return OXO_THROW(error, INVALID_ARGS,
                     "An SPRT needs sprt-elo0 below sprt-elo1, such as 0 and 5");
  if (sprt->alpha <= 0 || sprt->beta <= 0 || sprt->alpha + sprt->beta >= 1)
    return OXO_THROW(
        error, INVALID_ARGS,
        "sprt-alpha and sprt-beta must be above 0, and together below 1, such as 0.05");
  return true;
}

static bool check_needs(const OxoOptions *options, const char *key, const char *needed,
                        GError **error)
{
  if (oxo_options_has(options, key) && !oxo_options_has(options, needed))
    return OXO_THROW(error, INVALID_ARGS, "%s needs %s too, in the unit of the bots' scores", key,
                     needed);
  return true;
}

static bool complete_adjudication(OxoOptions *options, GError **error)
{
  OxoAdjudication *rules = &options->adjudication;

  if (!check_needs(options, "resign-moves", "resign-score", error) ||
      !check_needs(options, "draw-moves", "draw-score", error) ||
      !check_needs(options, "draw-after", "draw-score", error))
    return false;
  if (oxo_options_has(options, "resign-score") && rules->resign_score == 0)
    return OXO_THROW(error, INVALID_ARGS, "resign-score must be above 0");

  if (oxo_options_has(options, "resign-score") && !oxo_options_has(options, "resign-moves"))
    rules->resign_moves = DEFAULT_RESIGN_MOVES;
  if (oxo_options_has(options, "draw-score") && !oxo_options_has(options, "draw-moves"))
    rules->draw_moves = DEFAULT_DRAW_MOVES;
  return true;
}

/* Works out what follows from a match's options, and checks those that depend on each other. */
static bool complete_match_options(OxoOptions *options, GError **error)
{
  options->has_sprt = has_any_sprt_option(options);
  if (!oxo_options_has(options, "games"))
    options->games = options->has_sprt ? 0 : DEFAULT_GAMES;
  if (options->format == OXO_FORMAT_TUNE && !oxo_options_has(options, "rated"))
    options->rated = false;
  if (!complete_adjudication(options, error))
    return false;
  if (options->has_sprt)
    return check_sprt(&options->sprt, error);
  return true;
}

OxoOptions *oxo_options_parse(GVariant *dictionary, OxoPurpose purpose, GError **error)
{
  g_autoptr(OxoOptions) options = options_new();

  options->seed = (uint64_t) g_random_int() << 32 | g_random_int();
  if (dictionary != NULL &&
      !oxo_keys_parse(keys, purpose, dictionary, options, &options->given, error))
    return NULL;
  if (options->tag != NULL && !oxo_text_check_name("A tag", options->tag, error))
    return NULL;
  if (purpose == OXO_FOR_MATCH && !complete_match_options(options, error))
    return NULL;
  return g_steal_pointer(&options);
}

GVariant *oxo_options_describe(const OxoOptions *options, uint64_t seed, bool rated,
                               const char *tag)
{
  g_auto(GVariantDict) out = G_VARIANT_DICT_INIT(NULL);

  oxo_keys_describe(keys, options, options->given, &out);
  g_variant_dict_remove(&out, "moves"); /* which a game that is loaded again does not have */
  g_variant_dict_insert(&out, "seed", "t", seed);
  g_variant_dict_insert(&out, "rated", "b", rated);
  if (*tag != '\0')
    g_variant_dict_insert(&out, "tag", "s", tag);
  return g_variant_dict_end(&out);
}

void oxo_options_describe_defaults(const OxoOptions *options, GVariantDict *out)
{
  static const char *const always[] = {"format", "margin", "start-time", "memory"};
  uint64_t wanted = 0;

  for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
    wanted |= oxo_keys_bit(keys, always[i]);
  wanted |= oxo_keys_bit(keys, options->format == OXO_FORMAT_LEAGUE ? "precision" : "games");
  if (options->adjudication.resign_moves != 0)
    wanted |= oxo_keys_bit(keys, "resign-moves");
  if (options->adjudication.draw_moves != 0)
    wanted |= oxo_keys_bit(keys, "draw-moves");
  if (options->has_sprt)
    wanted |= oxo_keys_bit(keys, "sprt-alpha") | oxo_keys_bit(keys, "sprt-beta") |
              oxo_keys_bit(keys, "sprt-model");
  oxo_keys_describe(keys, options, wanted, out);

  if (!oxo_options_has(options, "move-time") && options->control.game_time == 0)
    g_variant_dict_insert(out, "move-time", "t", (uint64_t) OXO_DEFAULT_MOVE_TIME);
}

char *oxo_options_write(const OxoOptions *options)
{
  static const char *const in_records[] = {"seed", "rated", "tag", "moves"};
  uint64_t given = options->given;

  for (size_t i = 0; i < G_N_ELEMENTS(in_records); i++)
    given &= ~oxo_keys_bit(keys, in_records[i]);
  return oxo_keys_write(keys, options, given);
}

char *oxo_options_write_extended(const OxoOptions *options, uint64_t games,
                                 const char *extended_from)
{
  OxoOptions changed = *options; /* it only borrows, and is not counted */

  changed.games = games;
  changed.given |= oxo_keys_bit(keys, "games");
  if (extended_from != NULL) {
    changed.extended_from = (char *) extended_from;
    changed.given |= oxo_keys_bit(keys, "extended-from");
  }
  return oxo_options_write(&changed);
}

OxoOptions *oxo_options_read(const char *text, GError **error)
{
  g_autoptr(OxoOptions) options = options_new();

  options->games = DEFAULT_GAMES;
  if (*text == '\0') /* as for most games, and quicker */
    return g_steal_pointer(&options);
  if (!oxo_keys_read(keys, text, options, &options->given, error))
    return NULL;
  if (!complete_match_options(options, error))
    return NULL;
  return g_steal_pointer(&options);
}

/* Where the list starts, in options as they are stored; or NULL. Tabs part its items. */
static const char *find_openings(const char *text)
{
  const char *line = g_str_has_prefix(text, "openings=") ? text : strstr(text, "\nopenings=");

  return line != NULL ? strchr(line, '=') + 1 : NULL;
}

uint64_t oxo_options_count_openings(const char *text)
{
  const char *list = find_openings(text);
  size_t length = list != NULL ? strcspn(list, "\n") : 0;
  uint64_t count = length > 0 ? 1 : 0;

  for (size_t i = 0; i < length; i++)
    count += list[i] == '\t';
  return count;
}

OxoOptions *oxo_options_read_briefly(const char *text, GError **error)
{
  const char *list = find_openings(text);
  g_autoptr(GString) brief = NULL;

  if (list == NULL)
    return oxo_options_read(text, error);

  /* This keeps the first, and then the lines after theirs. */
  brief = g_string_new_len(text, list + strcspn(list, "\t\n") - text);
  g_string_append(brief, strchrnul(list, '\n'));
  return oxo_options_read(brief->str, error);
}

OxoOptions *oxo_options_ref(OxoOptions *options)
{
  return g_atomic_rc_box_acquire(options);
}

static void clear_options(void *options)
{
  oxo_keys_clear(keys, options);
}

void oxo_options_unref(OxoOptions *options)
{
  g_atomic_rc_box_release_full(options, clear_options);
}

OxoTimeControl oxo_options_control(const OxoOptions *options, const OxoSpec *spec)
{
  OxoTimeControl control = oxo_spec_control(spec, options->control);
  bool has_move_time =
      oxo_options_has(options, "move-time") || spec->limits[OXO_LIMIT_MOVE_TIME] != OXO_UNSET;

  if (!has_move_time && control.game_time == 0)
    control.move_time = OXO_DEFAULT_MOVE_TIME;
  return control;
}
