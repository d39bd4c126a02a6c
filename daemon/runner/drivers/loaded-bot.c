#include "runner/drivers/loaded-bot.h"

#include "base/error.h"
#include "base/seed.h"
#include "base/text.h"
#include "config/plugin-options.h"
#include "host/load.h"
#include "host/services.h"

#define MAX_SUMMARY 200

struct OxoLoadedBot {
  OxoTurn turn;
  /* Copied for each move. From a constant, GCC fills an answer with stores that split `plies`, and
   * to read that back stalls the core. */
  OxoAnswer no_answer;
  OxoBot *bot;
  OxoDescriptor descriptor;
  OxoRules rules;
  char rules_name[OXO_RULES_NAME_SIZE];
  OxoSetup setup;
  GArray *values;
  int suits;
  bool opened;
  void *self;
  OxoRandom random;
  const OxoGame *position;
  OxoGame *scratch;
  OxoError complaint;
};

static bool complain(OxoLoadedBot *loaded, const char *callback, GError **error)
{
  g_autofree char *complaint = oxo_plugin_complaint(&loaded->complaint, callback);

  return OXO_BLAME(error, CRASH, "%s", complaint);
}

static OxoGame *scratch(const OxoTurn *turn)
{
  OxoLoadedBot *loaded = turn->host_data;

  if (loaded->scratch == NULL)
    loaded->scratch = oxo_game_new(&loaded->rules);
  oxo_game_copy(loaded->scratch, loaded->position);
  return loaded->scratch;
}

/* What a bot can count on for a move in the thick of a game. */
static int64_t ordinary_move_time(const OxoTimeControl *control, const OxoRules *rules)
{
  if (control->game_time == 0)
    return (int64_t) control->move_time;
  return oxo_clock_budget(control, (int64_t) control->game_time * 1000,
                          oxo_rules_max_moves(rules) / 2) /
         1000;
}

static bool set_up(OxoLoadedBot *loaded, const OxoRules *rules, GError **error)
{
  g_autoptr(GVariant) declared = oxo_descriptor_options(&loaded->descriptor);
  g_autoptr(GPtrArray) given = g_ptr_array_new();
  const OxoBot *bot = loaded->bot;

  if (loaded->descriptor.header.kind != OXO_KIND_STRATEGY)
    return OXO_THROW(error, BAD_BOT, "it is a %s, and cannot play",
                     oxo_kind_name(loaded->descriptor.header.kind));
  for (const char **option = bot->options; *option != NULL; option++)
    g_ptr_array_add(given, (char *) *option);
  loaded->values = oxo_plugin_options_parse(declared, given, NULL, error);
  if (loaded->values == NULL)
    return false;

  loaded->rules = *rules;
  loaded->setup = (OxoSetup){
      .size = sizeof(OxoSetup),
      .threads = bot->threads,
      .host = &oxo_services,
      .rules = &loaded->rules,
      .options = (const OxoValue *) (void *) loaded->values->data,
      .move_time = ordinary_move_time(&bot->control, rules),
      .memory = bot->memory << 20,
      .nodes = bot->nodes,
      .analysis = bot->analysis,
      .rules_name = oxo_rules_name(rules, loaded->rules_name),
      .max_moves = oxo_rules_max_moves(rules),
  };
  loaded->turn = (OxoTurn){
      .size = sizeof(OxoTurn),
      .host = &oxo_services,
      .setup = &loaded->setup,
      .rules = &loaded->rules,
      .random = &loaded->random,
      .increment = (int64_t) bot->control.increment,
      .scratch = scratch,
      .host_data = loaded,
  };
  loaded->no_answer = (OxoAnswer){.size = sizeof(OxoAnswer), .move = OXO_NO_MOVE};
  return true;
}

static bool rate(OxoLoadedBot *loaded, GError **error)
{
  const OxoStrategy *strategy = &loaded->descriptor.strategy;
  OxoError why = {0};

  if (oxo_rules_use_plugin(&loaded->rules) && (strategy->flags & OXO_STRATEGY_GAME_PLUGINS) == 0)
    return OXO_THROW(error, UNSUPPORTED,
                     "it does not play %s: it was written only for games of k in a row (it "
                     "lacks the flag OXO_STRATEGY_GAME_PLUGINS)",
                     loaded->rules_name);
  loaded->suits = OXO_SUITS_LEGAL;
  if (strategy->suits != NULL)
    loaded->suits = strategy->suits(&loaded->setup, &why);
  loaded->suits = MIN(loaded->suits, OXO_SUITS_PERFECT);
  if (loaded->suits <= OXO_SUITS_NOT)
    return OXO_THROW(error, UNSUPPORTED, "it does not play %s%s%.*s", loaded->rules_name,
                     why.message[0] != '\0' ? ": " : "", (int) sizeof why.message, why.message);
  return true;
}

static bool open_bot(OxoLoadedBot *loaded, GError **error)
{
  const OxoStrategy *strategy = &loaded->descriptor.strategy;

  if (strategy->open != NULL && !strategy->open(&loaded->setup, &loaded->self, &loaded->complaint))
    return complain(loaded, "open", error);
  loaded->opened = true;
  return true;
}

OxoLoadedBot *oxo_loaded_bot_new(OxoBot *bot, const OxoRules *rules, OxoDepth depth, GError **error)
{
  g_autoptr(OxoLoadedBot) loaded = g_new0(OxoLoadedBot, 1);

  loaded->bot = oxo_bot_ref(bot);
  if (!oxo_plugin_load(bot->path, &loaded->descriptor, error))
    return NULL;
  if (depth == OXO_DEPTH_DESCRIBE)
    return g_steal_pointer(&loaded);

  if (!set_up(loaded, rules, error))
    return NULL;
  if (!rate(loaded, error))
    return NULL;
  if (depth == OXO_DEPTH_RATE)
    return g_steal_pointer(&loaded);

  if (!open_bot(loaded, error))
    return NULL;
  return g_steal_pointer(&loaded);
}

void oxo_loaded_bot_free(OxoLoadedBot *loaded)
{
  if (loaded->opened && loaded->descriptor.strategy.close != NULL)
    loaded->descriptor.strategy.close(loaded->self);
  g_clear_pointer(&loaded->values, g_array_unref);
  oxo_game_free(loaded->scratch);
  oxo_bot_unref(loaded->bot);
  g_free(loaded);
}

static uint64_t flags_of(const OxoDescriptor *descriptor)
{
  if (descriptor->header.kind == OXO_KIND_STRATEGY)
    return descriptor->strategy.flags;
  return descriptor->header.kind == OXO_KIND_LISTENER ? descriptor->listener.flags : 0;
}

OxoProfile *oxo_loaded_bot_profile(const OxoLoadedBot *loaded)
{
  const OxoDescriptor *descriptor = &loaded->descriptor;
  const char *summary = descriptor->strategy.summary;
  OxoProfile *profile = g_new(OxoProfile, 1);

  *profile = (OxoProfile){
      .kind = descriptor->header.kind,
      .name = g_strdup(descriptor->strategy.name),
      .summary = oxo_text_one_line(summary != NULL ? summary : "", MAX_SUMMARY),
      .flags = flags_of(descriptor),
      .options = oxo_descriptor_options(descriptor),
      .suits = loaded->suits,
  };
  return profile;
}

bool oxo_loaded_bot_wants_new_game(const OxoLoadedBot *loaded)
{
  return loaded->descriptor.strategy.new_game != NULL;
}

bool oxo_loaded_bot_new_game(OxoLoadedBot *loaded, GError **error)
{
  const OxoStrategy *strategy = &loaded->descriptor.strategy;

  loaded->complaint.message[0] = '\0';
  if (strategy->new_game != NULL && !strategy->new_game(loaded->self, &loaded->complaint))
    return complain(loaded, "new_game", error);
  return true;
}

static int32_t mate_of(const OxoAnswer *answer)
{
  int32_t plies = (int32_t) MIN(answer->plies, G_MAXINT32);

  if (answer->proof == OXO_PROOF_WIN)
    return plies;
  return answer->proof == OXO_PROOF_LOSS ? -plies : answer->mate;
}

static void fill_evaluation(OxoEvaluation *evaluation, const OxoAnswer *answer)
{
  memset(evaluation, 0, sizeof *evaluation); /* its padding too, since it may be sent */
  evaluation->size = sizeof *evaluation;
  evaluation->has_score = answer->has_score;
  evaluation->score = answer->score;
  evaluation->mate = mate_of(answer);
  evaluation->depth = answer->depth;
  evaluation->nodes = answer->nodes;
  if (answer->pv != NULL) {
    evaluation->n_pv = MIN(answer->n_pv, OXO_MAX_PV);
    memcpy(evaluation->pv, answer->pv, evaluation->n_pv * sizeof *answer->pv);
  }
  if (answer->comment != NULL)
    oxo_evaluation_set_comment(evaluation, answer->comment);
}

static void fill_reply(OxoReply *reply, const OxoAnswer *answer)
{
  memset(reply, 0, OXO_REPLY_HEAD_SIZE);
  reply->plies = answer->plies;
  reply->move = answer->move;
  reply->proof = (uint8_t) answer->proof;
  reply->reason = answer->resign ? OXO_REASON_RESIGNED : OXO_REASON_NONE;
  reply->evaluated = answer->has_score || answer->plies != 0 || answer->nodes != 0 ||
                     answer->depth != 0 || answer->mate != 0 || answer->pv != NULL ||
                     answer->comment != NULL;
  if (reply->evaluated)
    fill_evaluation(&reply->evaluation, answer);
}

static inline const OxoTurn *show_turn(OxoLoadedBot *loaded, OxoGame *game, uint64_t seed,
                                       int64_t left)
{
  const OxoTimeControl *control = &loaded->bot->control;
  OxoTurn *turn = &loaded->turn;

  loaded->position = game;
  loaded->random.state = oxo_seed_derive(seed, oxo_game_n_moves(game));
  loaded->complaint.message[0] = '\0';
  turn->mark = oxo_game_turn(game);
  turn->cells = oxo_game_cells(game);
  turn->history = oxo_game_moves(game);
  turn->marks = oxo_game_marks(game);
  turn->n_history = oxo_game_n_moves(game);
  turn->legal = oxo_game_legal(game, &turn->n_legal);
  /* With no clock for the whole game, these never change. */
  if (control->game_time != 0 || turn->time_limit == 0) {
    unsigned plies_left = loaded->setup.max_moves - turn->n_history;

    turn->time_limit = oxo_clock_limit(control, left) / 1000;
    turn->time_budget = oxo_clock_budget(control, left, (plies_left + 1) / 2) / 1000;
    turn->time_left = control->game_time != 0 ? MAX(left / 1000, 1) : 0;
  }
  return turn;
}

bool oxo_loaded_bot_swap(OxoLoadedBot *loaded, OxoGame *game, uint64_t seed, int64_t left,
                         OxoSwap *swap, GError **error)
{
  const OxoStrategy *strategy = &loaded->descriptor.strategy;
  const OxoTurn *turn = show_turn(loaded, game, seed, left);

  if (strategy->swap != NULL && !strategy->swap(loaded->self, turn, swap, &loaded->complaint))
    return complain(loaded, "swap", error);
  return true;
}

bool oxo_loaded_bot_choose(OxoLoadedBot *loaded, OxoGame *game, uint64_t seed, int64_t left,
                           OxoReply *reply, const char **comment, GError **error)
{
  OxoAnswer answer = loaded->no_answer;
  const OxoTurn *turn = show_turn(loaded, game, seed, left);

  if (!loaded->descriptor.strategy.choose(loaded->self, turn, &answer, &loaded->complaint))
    return complain(loaded, "choose", error);

  /* A search that has met an aborted game has proved nothing. */
  if (loaded->scratch != NULL && !oxo_game_check_always_sound(loaded->scratch, NULL)) {
    if (loaded->setup.analysis)
      return oxo_game_check_always_sound(loaded->scratch, error);
    answer.proof = OXO_PROOF_UNKNOWN;
  }

  fill_reply(reply, &answer);
  *comment = answer.comment;
  return true;
}
