#include "bus/manager-analyze.h"

#include "base/error.h"
#include "bus/analysis-call.h"
#include "bus/lineup-request.h"
#include "bus/reply.h"

#define MAX_MOVES_TEXT (16 * OXO_MAX_MOVES)

static bool answer_analysis(OxoCall *call, const OxoRules *rules, OxoMark turn,
                            const OxoReply *reply, const char *bot, G_GNUC_UNUSED GError **error)
{
  static const char *const values[] = {"unknown", "win", "draw", "loss"};
  g_auto(GVariantBuilder) out = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  char move[OXO_CELL_NAME_SIZE];

  oxo_cell_name(rules, reply->move, move);
  g_variant_builder_add(&out, "{sv}", "row", g_variant_new_uint32(reply->move / rules->columns));
  g_variant_builder_add(&out, "{sv}", "col", g_variant_new_uint32(reply->move % rules->columns));
  g_variant_builder_add(&out, "{sv}", "move", g_variant_new_string(move));
  g_variant_builder_add(&out, "{sv}", "turn", g_variant_new_string(oxo_mark_name(turn)));
  g_variant_builder_add(&out, "{sv}", "value", g_variant_new_string(values[reply->proof]));
  g_variant_builder_add(&out, "{sv}", "bot", g_variant_new_string(bot));
  if (reply->plies != 0)
    g_variant_builder_add(&out, "{sv}", "plies", g_variant_new_uint64(reply->plies));
  if (reply->evaluated)
    oxo_evaluation_describe(&reply->evaluation, rules, &out);
  oxo_reply(call->invocation, "(a{sv})", &out);
  return true;
}

/* Analyze also takes a bot's bare name, or nothing for the best. */
static char *spec_of(const char *bot)
{
  if (oxo_spec_names_a_bot(bot))
    return g_strdup(bot);
  return g_strconcat("bot:", *bot != '\0' ? bot : "best", NULL);
}

bool oxo_manager_analyze(OxoCall *call, GError **error)
{
  g_autoptr(GVariant) options = NULL;
  g_autoptr(OxoLineup) lineup = NULL;
  g_autoptr(OxoGame) game = NULL;
  g_autofree char *spec = NULL;
  const char *moves, *bot;

  g_variant_get(call->arguments, "(&s&s&s@a{sv})", NULL, &moves, &bot, &options);
  spec = spec_of(bot);
  if (strnlen(moves, MAX_MOVES_TEXT + 1) > MAX_MOVES_TEXT)
    return OXO_THROW(error, LIMIT_EXCEEDED, "The moves may be at most %d bytes", MAX_MOVES_TEXT);
  lineup = oxo_lineup_request_parse(call->invocation, (const char *[]){spec, NULL}, options,
                                    OXO_FOR_ANALYSIS, error);
  if (lineup == NULL)
    return false;
  if (!oxo_lineup_request_admit(call->bus, call->identity, lineup, error))
    return false;
  game = oxo_game_new(&lineup->rules);
  if (!oxo_moves_play(game, moves, error))
    return false;
  if (!oxo_game_check_sound(game, error))
    return false;
  if (oxo_game_is_over(game))
    return OXO_THROW(error, GAME_OVER, "Move %u ends the game: stop before it",
                     oxo_game_n_moves(game));
  return oxo_analysis_call_start(call, g_steal_pointer(&lineup), game, answer_analysis, error);
}
