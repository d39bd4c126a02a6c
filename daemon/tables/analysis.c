#include "tables/analysis.h"

#include "base/error.h"
#include "tables/private.h"

typedef struct {
  OxoTables *tables;
  OxoLineup *lineup;
  OxoGame *game;
  OxoQuestion *question;
  GCancellable *cancellable;
  gulong handler;
  OxoAdviceFunc done;
  void *data;
} Advice;

/* Takes `error`. */
static void finish(Advice *advice, const OxoReply *reply, GError *error)
{
  g_clear_signal_handler(&advice->handler, advice->cancellable);
  advice->done(error == NULL ? reply : NULL, advice->lineup->members[0].name, error, advice->data);
  g_clear_error(&error);
  g_object_unref(advice->cancellable);
  oxo_lineup_free(advice->lineup);
  oxo_game_free(advice->game);
  g_free(advice);
}

static void on_answered(const OxoReply *reply, const char *text, void *data)
{
  Advice *advice = data;
  const char *name = advice->lineup->members[0].name;
  GError *error = NULL;

  if (reply == NULL)
    oxo_error_set(&error, OXO_ERROR_FAILED, "%s cannot be asked: %s", name, text);
  else if (reply->reason != OXO_REASON_NONE || !oxo_game_play(advice->game, reply->move))
    oxo_error_set(&error, OXO_ERROR_BAD_BOT, "%s gave no move: %s", name,
                  text != NULL ? text : "it resigned");
  finish(advice, reply, error);
}

static void on_cancelled(G_GNUC_UNUSED GCancellable *cancellable, void *data)
{
  Advice *advice = data;

  g_clear_pointer(&advice->question, oxo_question_withdraw);
  finish(advice, NULL, g_error_new(OXO_ERROR, OXO_ERROR_FAILED, "The search was stopped"));
}

static void on_resolved(OxoLineup *lineup, void *data)
{
  OxoBot *bot = lineup->members[0].bot;
  Advice *advice = data;
  GError *error = NULL;

  if (!oxo_lineup_check(lineup, &error)) {
    finish(advice, NULL, error);
  } else if (g_cancellable_is_cancelled(advice->cancellable)) {
    on_cancelled(NULL, advice);
  } else {
    advice->question =
        oxo_pool_ask(advice->tables->pool,
                     &(OxoAsk){bot, advice->game, 0, lineup->options->seed,
                               (int64_t) bot->control.game_time * 1000, NULL, on_answered, advice});
    advice->handler =
        g_signal_connect(advice->cancellable, "cancelled", G_CALLBACK(on_cancelled), advice);
  }
}

void oxo_advice_ask(OxoTables *tables, OxoLineup *lineup, const OxoGame *game,
                    GCancellable *cancellable, OxoAdviceFunc done, void *data)
{
  Advice *advice = g_new(Advice, 1);

  *advice = (Advice){tables, lineup, oxo_game_new(&game->rules), NULL, g_object_ref(cancellable), 0,
                     done,   data};
  oxo_game_copy(advice->game, game);
  lineup->abandoned = g_object_ref(cancellable);
  oxo_lineup_resolve(lineup, tables->catalogue, on_resolved, advice);
}

/* It thinks as long as the game's bots do, but never longer than they would by default. */
OxoLineup *oxo_advice_hinter(const OxoTable *table)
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
