/* Hint and Analyze: calls that wait on a bot, and stop it if their caller leaves. */
#include "bus/private.h"

#include "base/error.h"
#include "tables/analysis.h"

#define MAX_ANALYSES 256

typedef struct {
  OxoCall call;
  OxoRules rules;
  OxoAnalysisAnswer answer;
  OxoTableState asked; /* for a hint */
} Analysis;

static void on_analysed(const OxoReply *reply, const char *bot, const GError *failure, void *data)
{
  g_autofree Analysis *analysis = data;
  OxoCall *call = &analysis->call;
  g_autoptr(OxoTable) table = call->table;
  g_autoptr(GError) error = NULL;

  call->bus->n_analyses--;
  oxo_callers_leave(call->bus->callers, call->invocation);
  if (failure == NULL && table != NULL && !oxo_table_is_over(table) &&
      (table->state.n_moves != analysis->asked.n_moves ||
       table->state.undos != analysis->asked.undos))
    oxo_error_set(&error, OXO_ERROR_WRONG_STATE, "The position changed meanwhile: ask again");
  if (failure != NULL || error != NULL ||
      !analysis->answer(call, &analysis->rules, reply, bot, &error))
    oxo_reply_error(call->invocation, failure != NULL ? failure : error);
}

bool oxo_call_analyze(const OxoCall *call, OxoLineup *new_lineup, const OxoGame *game,
                      OxoAnalysisAnswer answer, GError **error)
{
  g_autoptr(OxoLineup) lineup = new_lineup;
  OxoBus *bus = call->bus;
  GCancellable *gone;

  if (bus->n_analyses == MAX_ANALYSES)
    return OXO_THROW(error, LIMIT_EXCEEDED, "%d hints and analyses are under way: wait for one",
                     MAX_ANALYSES);
  if ((gone = oxo_callers_enter(bus->callers, call->invocation, error)) == NULL)
    return false;
  bus->n_analyses++;
  if (call->table != NULL)
    oxo_table_ref(call->table);
  oxo_analysis_ask(bus->parts.catalogue, bus->parts.pool, g_steal_pointer(&lineup), game, gone,
                   on_analysed,
                   g_memdup2(&(Analysis){*call, game->rules, answer,
                                         call->table != NULL ? call->table->state
                                                             : (OxoTableState){.n_moves = 0}},
                             sizeof(Analysis)));
  return true;
}
