#include "bus/analysis-call.h"

#include "base/error.h"
#include "bus/reply.h"
#include "tables/analysis.h"

#define MAX_ANALYSES 256

typedef struct {
  OxoCall call;
  OxoRules rules;
  OxoMark turn;
  OxoAnalysisAnswer answer;
  OxoTableState asked; /* for a hint: the table's state when the call came */
} Analysis;

/* A game that has ended meanwhile is left to `answer`, which has a better error for it. */
static bool has_moved_on(const OxoTable *table, const OxoTableState *asked)
{
  return !oxo_table_is_over(table) &&
         (table->state.n_moves != asked->n_moves || table->state.undos != asked->undos);
}

static bool send_answer(Analysis *analysis, const OxoReply *reply, const char *bot, GError **error)
{
  OxoCall *call = &analysis->call;

  if (call->table != NULL && has_moved_on(call->table, &analysis->asked))
    return OXO_THROW(error, WRONG_STATE, "The position changed meanwhile: ask again");
  return analysis->answer(call, &analysis->rules, analysis->turn, reply, bot, error);
}

static void on_analysed(const OxoReply *reply, const char *bot, const GError *failure, void *data)
{
  g_autofree Analysis *analysis = data;
  OxoCall *call = &analysis->call;
  g_autoptr(OxoTable) table = call->table;
  g_autoptr(GError) error = NULL;

  call->bus->n_analyses--;
  oxo_callers_leave(call->bus->callers, call->invocation);
  if (failure != NULL)
    oxo_reply_error(call->invocation, failure);
  else if (!send_answer(analysis, reply, bot, &error))
    oxo_reply_error(call->invocation, error);
}

bool oxo_analysis_call_start(const OxoCall *call, OxoLineup *new_lineup, const OxoGame *game,
                             OxoAnalysisAnswer answer, GError **error)
{
  g_autoptr(OxoLineup) lineup = new_lineup;
  OxoBus *bus = call->bus;
  GCancellable *gone;
  Analysis *analysis;

  if (bus->n_analyses == MAX_ANALYSES)
    return OXO_THROW(error, LIMIT_EXCEEDED, "%d hints and analyses are under way: wait for one",
                     MAX_ANALYSES);
  gone = oxo_callers_enter(bus->callers, call->invocation, error);
  if (gone == NULL)
    return false;

  bus->n_analyses++;
  analysis = g_new(Analysis, 1);
  *analysis = (Analysis){.call = {.bus = bus, .invocation = call->invocation},
                         .rules = *oxo_game_rules(game),
                         .turn = oxo_game_turn(game),
                         .answer = answer};
  if (call->table != NULL) {
    analysis->call.table = oxo_table_ref(call->table);
    analysis->call.seat = call->seat;
    analysis->asked = call->table->state;
  }
  oxo_analysis_ask(bus->parts.catalogue, bus->parts.pool, g_steal_pointer(&lineup), game, gone,
                   on_analysed, analysis);
  return true;
}
