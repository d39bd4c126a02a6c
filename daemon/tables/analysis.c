#include "tables/analysis.h"

#include "base/error.h"

typedef struct {
  OxoPool *pool;
  OxoLineup *lineup;
  OxoGame *game;
  OxoQuestion *question;
  GCancellable *cancellable;
  gulong handler;
  OxoAnalysisFunc done;
  void *data;
} Analysis;

/* Answers, and frees the analysis. Takes `error`. */
static void finish(Analysis *analysis, const OxoReply *reply, GError *error)
{
  g_clear_signal_handler(&analysis->handler, analysis->cancellable);
  analysis->done(error == NULL ? reply : NULL, analysis->lineup->players[0].name, error,
                 analysis->data);
  g_clear_error(&error);
  g_object_unref(analysis->cancellable);
  oxo_lineup_free(analysis->lineup);
  oxo_game_free(analysis->game);
  g_free(analysis);
}

/* The game is the analysis's own copy, so the move can be checked by playing it. */
static bool play_reply(Analysis *analysis, const OxoReply *reply)
{
  if (reply->reason != OXO_REASON_NONE)
    return false;
  return oxo_game_play(analysis->game, reply->move);
}

static void on_answered(const OxoReply *reply, const char *text, void *data)
{
  Analysis *analysis = data;
  const char *name = analysis->lineup->players[0].name;
  GError *error = NULL;

  if (reply == NULL)
    oxo_error_set(&error, OXO_ERROR_FAILED, "%s cannot be asked: %s", name, text);
  else if (reply->reason == OXO_REASON_ABORTED)
    oxo_error_set(&error, OXO_ERROR_BAD_GAME, "%s", text);
  else if (!play_reply(analysis, reply))
    oxo_error_set(&error, OXO_ERROR_BAD_BOT, "%s gave no move: %s", name,
                  text != NULL ? text : "it resigned");
  finish(analysis, reply, error);
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, void *data)
{
  Analysis *analysis = data;

  g_clear_pointer(&analysis->question, oxo_question_withdraw);
  finish(analysis, NULL, g_error_new(OXO_ERROR, OXO_ERROR_FAILED, "The search was stopped"));
}

static void ask_bot(Analysis *analysis)
{
  OxoBot *bot = analysis->lineup->players[0].bot;
  const OxoAsk ask = {.bot = bot,
                      .game = analysis->game,
                      .seed = analysis->lineup->options->seed,
                      .left = (int64_t) bot->control.game_time * G_TIME_SPAN_MILLISECOND,
                      .answered = on_answered,
                      .data = analysis};

  analysis->question = oxo_pool_ask(analysis->pool, &ask);
  analysis->handler =
      g_signal_connect(analysis->cancellable, "cancelled", G_CALLBACK(on_cancelled), analysis);
}

static void on_resolved(OxoLineup *lineup, void *data)
{
  Analysis *analysis = data;
  GError *error = NULL;

  if (!oxo_lineup_check(lineup, &error))
    finish(analysis, NULL, error);
  else if (g_cancellable_is_cancelled(analysis->cancellable))
    on_cancelled(NULL, analysis);
  else
    ask_bot(analysis);
}

void oxo_analysis_ask(OxoCatalogue *catalogue, OxoPool *pool, OxoLineup *lineup,
                      const OxoGame *game, GCancellable *cancellable, OxoAnalysisFunc done,
                      void *data)
{
  Analysis *analysis = g_new(Analysis, 1);

  *analysis = (Analysis){.pool = pool,
                         .lineup = lineup,
                         .game = oxo_game_new(oxo_game_rules(game)),
                         .cancellable = g_object_ref(cancellable),
                         .done = done,
                         .data = data};
  oxo_game_copy(analysis->game, game);
  lineup->abandoned = g_object_ref(cancellable);
  oxo_lineup_resolve(lineup, catalogue, on_resolved, analysis);
}

/* The bot thinks as long as the game's bots do, but never longer than they would by default. */
OxoLineup *oxo_analysis_hint_lineup(const OxoTable *table)
{
  uint64_t given = table->options->control.move_time;
  uint64_t move_time = given != 0 ? MIN(given, OXO_DEFAULT_MOVE_TIME) : OXO_DEFAULT_MOVE_TIME;
  g_autofree char *text =
      g_strdup_printf("move-time=%" G_GUINT64_FORMAT "\nseed=%" G_GUINT64_FORMAT "\nmargin=%d",
                      move_time, table->seed, OXO_DEFAULT_START_TIME);
  g_autoptr(OxoOptions) options = oxo_options_read(text, NULL);

  return oxo_lineup_new((const char *[]){"bot:best", NULL}, oxo_game_rules(table->game), options,
                        OXO_FOR_GAME, NULL);
}
