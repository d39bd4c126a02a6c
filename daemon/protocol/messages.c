#include "protocol/messages.h"

#include "base/error.h"
#include "base/text.h"
#include "config/plugin-options.h"
#include "host/rules-lookup.h"
#include "protocol/fault.h"
#include "rules/notation.h"

#define MAX_TEXT 4096

/* Each is both the type of a body, and the format with which it is written and read. */
#define PROBE_TYPE "(vsu)"
#define PROFILE_TYPE "(usstvi)"
#define ASK_TYPE "(vsvttx)"
#define DEATH_TYPE "(tuus)"

/* The start of an error's body. Its message follows. */
typedef struct {
  uint32_t is_fault;
  uint32_t code;
} ErrorHead;

void oxo_message_add_probe(GByteArray *out, const OxoBot *bot, const char *rules, OxoDepth depth)
{
  oxo_frame_add_variant(out, OXO_FRAME_PROBE, g_variant_new(PROBE_TYPE, bot->packed, rules, depth));
}

OxoBot *oxo_message_read_probe(const OxoFrame *frame, OxoRules *rules, OxoDepth *depth,
                               GError **error)
{
  g_autoptr(GVariant) body = oxo_frame_variant(frame, PROBE_TYPE);
  g_autoptr(GVariant) packed = NULL;
  g_autoptr(OxoBot) bot = NULL;
  g_autofree char *rules_name = NULL;

  g_variant_get(body, PROBE_TYPE, &packed, &rules_name, depth);
  bot = oxo_bot_unpack(packed, error);
  if (bot == NULL || !oxo_rules_open(rules_name, bot->game, rules, error))
    return NULL;
  return g_steal_pointer(&bot);
}

void oxo_profile_free(OxoProfile *profile)
{
  g_free(profile->name);
  g_free(profile->summary);
  g_variant_unref(profile->options);
  g_free(profile);
}

void oxo_message_add_profile(GByteArray *out, const OxoProfile *profile)
{
  oxo_frame_add_variant(out, OXO_FRAME_PROFILE,
                        g_variant_new(PROFILE_TYPE, profile->kind, profile->name, profile->summary,
                                      profile->flags, profile->options, profile->suits));
}

OxoProfile *oxo_message_read_profile(const OxoFrame *frame)
{
  g_autoptr(GVariant) body = oxo_frame_variant(frame, PROFILE_TYPE);
  OxoProfile *profile = g_new(OxoProfile, 1);

  g_variant_get(body, PROFILE_TYPE, &profile->kind, &profile->name, &profile->summary,
                &profile->flags, &profile->options, &profile->suits);
  if (!g_variant_is_of_type(profile->options, G_VARIANT_TYPE(OXO_OPTIONS_TYPE))) {
    g_variant_unref(profile->options);
    profile->options = oxo_plugin_options_pack(NULL, 0);
  }
  return profile;
}

void oxo_ask_message_clear(OxoAskMessage *ask)
{
  g_clear_pointer(&ask->bot, oxo_bot_unref);
  g_clear_pointer(&ask->moves, g_array_unref);
}

void oxo_message_add_ask(GByteArray *out, const OxoAskMessage *ask)
{
  GVariant *moves = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT16, ask->moves->data,
                                              ask->moves->len, sizeof(OxoMove));
  char rules[OXO_RULES_NAME_SIZE];

  oxo_rules_name(&ask->rules, rules);
  oxo_frame_add_variant(
      out, OXO_FRAME_ASK,
      g_variant_new(ASK_TYPE, ask->bot->packed, rules, moves, ask->game, ask->seed, ask->left));
}

bool oxo_message_read_ask(const OxoFrame *frame, OxoAskMessage *ask, GError **error)
{
  g_autoptr(GVariant) body = oxo_frame_variant(frame, ASK_TYPE);
  g_autoptr(GVariant) bot = NULL;
  g_autoptr(GVariant) moves = NULL;
  g_autofree char *rules = NULL;

  *ask = (OxoAskMessage){.moves = g_array_new(FALSE, FALSE, sizeof(OxoMove))};
  g_variant_get(body, ASK_TYPE, &bot, &rules, &moves, &ask->game, &ask->seed, &ask->left);
  g_array_append_vals(ask->moves, g_variant_get_data(moves),
                      (unsigned) (g_variant_get_size(moves) / sizeof(OxoMove)));
  ask->bot = oxo_bot_unpack(bot, error);
  if (ask->bot == NULL)
    return false;
  return oxo_rules_open(rules, ask->bot->game, &ask->rules, error);
}

void oxo_message_add_turn(GByteArray *out, const OxoTurnMessage *turn, const OxoGame *game)
{
  g_assert(turn->seen <= oxo_game_n_moves(game));
  oxo_frame_add(out, OXO_FRAME_TURN, turn, sizeof *turn, oxo_game_moves(game) + turn->seen,
                (oxo_game_n_moves(game) - turn->seen) * sizeof(OxoMove));
}

void oxo_message_add_swap(GByteArray *out, const OxoSwap *swap, const OxoTurnMessage *turn,
                          const OxoGame *game)
{
  uint8_t head[sizeof *swap + sizeof *turn];

  g_assert(turn->seen == 0);
  memcpy(mempcpy(head, swap, sizeof *swap), turn, sizeof *turn);
  oxo_frame_add(out, OXO_FRAME_SWAP, head, sizeof head, oxo_game_moves(game),
                oxo_game_n_moves(game) * sizeof(OxoMove));
}

bool oxo_message_read_turn(const OxoFrame *frame, OxoTurnMessage *turn, OxoGame *game,
                           GError **error)
{
  OxoFrame rest = *frame;
  OxoMove move;

  if (!oxo_frame_take(&rest, turn, sizeof *turn) || rest.size % sizeof move != 0)
    return OXO_THROW(error, FAILED, "A turn is cut short");
  if (turn->seen == 0)
    oxo_game_reset(game);
  /* The runner has played these moves already, so only the plugin can have made one illegal. */
  while (oxo_frame_take(&rest, &move, sizeof move))
    if (!oxo_game_play(game, move))
      return OXO_BLAME(error, CRASH, "it wrote over the position that it was shown");
  return true;
}

void oxo_reply_tidy(OxoReply *reply, const OxoRules *rules)
{
  if (!reply->evaluated)
    return;
  oxo_evaluation_tidy(&reply->evaluation, rules, reply->move);
  reply->evaluated = !oxo_evaluation_is_empty(&reply->evaluation);
}

void oxo_message_add_reply(GByteArray *out, const OxoReply *reply, const char *text)
{
  oxo_frame_add(out, OXO_FRAME_REPLY, reply, reply->evaluated ? sizeof *reply : OXO_REPLY_HEAD_SIZE,
                text, text != NULL ? strnlen(text, MAX_TEXT) : 0);
}

static bool may_be_replied(uint32_t reason)
{
  return reason == OXO_REASON_NONE || reason == OXO_REASON_RESIGNED ||
         (reason < OXO_N_REASONS && oxo_reason_is_forfeit((OxoReason) reason));
}

static bool take_evaluation(OxoFrame *rest, OxoEvaluation *evaluation)
{
  const uint8_t *bytes = rest->data;

  if (!oxo_frame_take(rest, evaluation, sizeof *evaluation))
    return false;
  oxo_evaluation_copy_bytes(evaluation, bytes);
  return true;
}

bool oxo_message_read_reply(const OxoFrame *frame, OxoReply *reply, char **text)
{
  OxoFrame rest = *frame;

  if (frame->type != OXO_FRAME_REPLY || !oxo_frame_take(&rest, reply, OXO_REPLY_HEAD_SIZE))
    return false;
  if (reply->evaluated && !take_evaluation(&rest, &reply->evaluation))
    return false;
  if (!may_be_replied(reply->reason))
    return false;

  if (reply->proof > OXO_PROOF_LOSS)
    reply->proof = OXO_PROOF_UNKNOWN;
  *text = NULL;
  if (rest.size > 0)
    *text = oxo_text_printable((const char *) rest.data, rest.size, MAX_TEXT);
  return true;
}

void oxo_message_add_death(GByteArray *out, const OxoDeath *death, const char *detail)
{
  oxo_frame_add_variant(out, OXO_FRAME_DIED,
                        g_variant_new(DEATH_TYPE, death->game, death->mark, death->reason, detail));
}

char *oxo_message_read_death(const OxoFrame *frame, OxoDeath *death)
{
  g_autoptr(GVariant) body = oxo_frame_variant(frame, DEATH_TYPE);
  uint32_t mark, reason;
  char *detail;

  g_variant_get(body, DEATH_TYPE, &death->game, &mark, &reason, &detail);
  death->mark = mark == OXO_MARK_X ? OXO_MARK_X : OXO_MARK_O;
  death->reason = reason == OXO_REASON_MEMORY ? OXO_REASON_MEMORY : OXO_REASON_CRASH;
  return detail;
}

void oxo_message_add_error(GByteArray *out, const GError *error)
{
  bool is_fault = error->domain == OXO_FAULT;
  int code = is_fault || error->domain == OXO_ERROR ? error->code : OXO_ERROR_FAILED;
  const ErrorHead head = {.is_fault = is_fault, .code = (uint32_t) code};
  g_autofree char *message = oxo_text_printable(error->message, -1, MAX_TEXT);

  oxo_frame_add(out, OXO_FRAME_ERROR, &head, sizeof head, message, strlen(message));
}

void oxo_message_send_bad_game(int fd, const char *message)
{
  const ErrorHead head = {.code = OXO_ERROR_BAD_GAME};

  oxo_frame_send_at_once(fd, OXO_FRAME_ERROR, &head, sizeof head, message);
}

GError *oxo_message_read_error(const OxoFrame *frame)
{
  g_autofree char *message = NULL;
  OxoFrame rest = *frame;
  GError *error = NULL;
  ErrorHead head;

  if (frame->type != OXO_FRAME_ERROR || !oxo_frame_take(&rest, &head, sizeof head)) {
    oxo_fault_set(&error, OXO_FAULT_CRASH, "it wrote nonsense to its channel");
    return error;
  }
  message = g_strndup((const char *) rest.data, rest.size);
  /* Whatever code is unknown here, a refused board included, counts as a crash. */
  if (head.is_fault != 0)
    oxo_fault_set(&error, MIN(head.code, OXO_FAULT_CRASH), "%s", message);
  else
    oxo_error_set(&error, MIN(head.code, OXO_ERROR_FAILED), "%s", message);
  return error;
}
