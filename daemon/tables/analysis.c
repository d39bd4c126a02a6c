#include "tables/analysis.h"

#include "base/error.h"
#include "tables/private.h"

typedef struct {
  OxoTableRegistry *tables;
  OxoLineup *lineup;
  OxoGame *game;
  OxoQuestion *question;
  GCancellable *cancellable;
  gulong handler;
  OxoAnalysisFunc done;
  void *data;
} Analysis;

/* Takes `error`. */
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

static void on_answered(const OxoReply *reply, const char *text, void *data)
{
  Analysis *analysis = data;
  const char *name = analysis->lineup->players[0].name;
  GError *error = NULL;

  if (reply == NULL)
    oxo_error_set(&error, OXO_ERROR_FAILED, "%s cannot be asked: %s", name, text);
  else if (reply->reason != OXO_REASON_NONE || !oxo_game_play(analysis->game, reply->move))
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

static void on_resolved(OxoLineup *lineup, void *data)
{
  OxoBot *bot = lineup->players[0].bot;
  Analysis *analysis = data;
  GError *error = NULL;

  if (!oxo_lineup_check(lineup, &error)) {
    finish(analysis, NULL, error);
  } else if (g_cancellable_is_cancelled(analysis->cancellable)) {
    on_cancelled(NULL, analysis);
  } else {
    analysis->question = oxo_pool_ask(analysis->tables->pool,
                                      &(OxoAsk){bot, analysis->game, 0, lineup->options->seed,
                                                (int64_t) bot->control.game_time * 1000, NULL,
                                                on_answered, analysis});
    analysis->handler =
        g_signal_connect(analysis->cancellable, "cancelled", G_CALLBACK(on_cancelled), analysis);
  }
}

void oxo_analysis_ask(OxoTableRegistry *tables, OxoLineup *lineup, const OxoGame *game,
                      GCancellable *cancellable, OxoAnalysisFunc done, void *data)
{
  Analysis *analysis = g_new(Analysis, 1);

  *analysis = (Analysis){
      tables, lineup, oxo_game_new(&game->rules), NULL, g_object_ref(cancellable), 0, done, data};
  oxo_game_copy(analysis->game, game);
  lineup->abandoned = g_object_ref(cancellable);
  oxo_lineup_resolve(lineup, tables->catalogue, on_resolved, analysis);
}

/* It thinks as long as the game's bots do, but never longer than they would by default. */
OxoLineup *oxo_analysis_hinter(const OxoTable *table)
{
  uint64_t given = table->options->control.move_time;
  g_autofree char *text =
      g_strdup_printf("move-time=%" G_GUINT64_FORMAT "\nseed=%" G_GUINT64_FORMAT "\nmargin=%d",
                      given != 0 ? MIN(given, OXO_DEFAULT_MOVE_TIME) : OXO_DEFAULT_MOVE_TIME,
                      table->seed, OXO_DEFAULT_START_TIME);
  g_autoptr(OxoOptions) options = oxo_options_read(text, NULL);

  return oxo_lineup_new((const char *[]){"bot:best", NULL}, &table->game->rules, options,
                        OXO_FOR_GAME, NULL);
}
