#include "matches/live.h"

#include "records/evaluation.h"
#include "records/formats.h"

#define PUT(builder, key, value) g_variant_builder_add(builder, "{sv}", key, value)

OxoLiveGame *oxo_live_game_new(const OxoMatch *match, unsigned lane)
{
  OxoGlimpse *glimpse =
      match->dispatcher != NULL ? oxo_dispatcher_look(match->dispatcher, lane) : NULL;
  OxoLiveGame *live;
  OxoSlot slot;

  if (glimpse == NULL)
    return NULL;
  slot = oxo_schedule_slot(match->schedule, glimpse->number);
  if (glimpse->is_swapped)
    slot = oxo_slot_swap_sides(slot);
  live = g_new(OxoLiveGame, 1);
  *live = (OxoLiveGame){.glimpse = glimpse, .rules = match->row->rules};
  for (int side = 0; side < 2; side++) {
    const OxoPlayer *player = &match->lineup->players[side == 0 ? slot.x : slot.o];

    live->names[side] = g_strdup(player->name);
    live->on_clock[side] = player->bot->control.game_time != 0;
  }
  return live;
}

void oxo_live_game_free(OxoLiveGame *live)
{
  g_free(live->glimpse);
  g_free(live->names[0]);
  g_free(live->names[1]);
  g_free(live);
}

static GVariant *describe_evaluation(const OxoEvaluation *evaluation, const OxoRules *rules)
{
  g_auto(GVariantBuilder) out = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  oxo_evaluation_describe(evaluation, rules, &out);
  return g_variant_builder_end(&out);
}

static void put_evaluations(GVariantBuilder *out, const OxoLiveGame *live)
{
  g_auto(GVariantBuilder) by_side = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{sa{sv}}"));
  const OxoEvaluation *of_last_move = &(const OxoEvaluation){0};

  for (OxoMark mark = OXO_MARK_X; mark <= OXO_MARK_O; mark++) {
    const OxoEvaluation *latest = &live->glimpse->evaluations[oxo_side(mark)];

    if (oxo_evaluation_is_empty(latest))
      continue;
    g_variant_builder_add(&by_side, "{s@a{sv}}", oxo_mark_name(mark),
                          describe_evaluation(latest, &live->rules));
    if (latest->index + 1 == live->glimpse->n_moves)
      of_last_move = latest;
  }
  PUT(out, "evaluation", describe_evaluation(of_last_move, &live->rules));
  PUT(out, "latest-evaluations", g_variant_builder_end(&by_side));
}

static GVariant *describe_clocks(const OxoLiveGame *live, OxoMark turn)
{
  g_auto(GVariantBuilder) clocks = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{st}"));

  for (OxoMark mark = OXO_MARK_X; mark <= OXO_MARK_O; mark++) {
    int side = oxo_side(mark);
    int64_t left = live->glimpse->left[side] - (mark == turn ? live->glimpse->thinking : 0);

    if (live->on_clock[side])
      g_variant_builder_add(&clocks, "{st}", oxo_mark_name(mark),
                            (uint64_t) MAX(left, 0) / G_TIME_SPAN_MILLISECOND);
  }
  return g_variant_builder_end(&clocks);
}

GVariant *oxo_live_game_describe(const OxoLiveGame *live)
{
  g_auto(GVariantBuilder) out = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);
  g_autoptr(OxoGame) game = oxo_game_new(&live->rules);
  const OxoGlimpse *glimpse = live->glimpse;

  if (!oxo_game_replay(game, glimpse->moves, glimpse->n_moves) || oxo_game_is_over(game))
    return NULL;

  PUT(&out, "number", g_variant_new_uint64(glimpse->number));
  PUT(&out, "x", g_variant_new_string(live->names[0]));
  PUT(&out, "o", g_variant_new_string(live->names[1]));
  PUT(&out, "moves",
      g_variant_new_take_string(oxo_moves_format(&live->rules, glimpse->moves, glimpse->n_moves)));
  PUT(&out, "board", oxo_board_variant(game));
  PUT(&out, "turn", g_variant_new_string(oxo_mark_name(oxo_game_turn(game))));
  PUT(&out, "thinking",
      g_variant_new_uint64((uint64_t) glimpse->thinking / G_TIME_SPAN_MILLISECOND));
  PUT(&out, "time-left", describe_clocks(live, oxo_game_turn(game)));
  put_evaluations(&out, live);
  return g_variant_builder_end(&out);
}
