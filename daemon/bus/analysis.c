/* Hint and Analyze: calls that wait on a bot, and stop it if their caller leaves. */
#include "bus/private.h"

#include "base/error.h"
#include "tables/analysis.h"

#define MAX_SEARCHES 256

typedef struct {
  OxoCall call;
  OxoRules rules;
  OxoAdviceAnswer answer;
  OxoTableState asked; /* for a hint */
} Search;

static void on_advice(const OxoReply *reply, const char *bot, const GError *failure, void *data)
{
  g_autofree Search *search = data;
  OxoCall *call = &search->call;
  g_autoptr(OxoTable) table = call->table;
  g_autoptr(GError) error = NULL;

  call->bus->n_searches--;
  oxo_callers_leave(call->bus->callers, call->invocation);
  if (failure == NULL && table != NULL && !oxo_table_is_over(table) &&
      (table->state.n_moves != search->asked.n_moves || table->state.undos != search->asked.undos))
    oxo_error_set(&error, OXO_ERROR_WRONG_STATE, "The position changed meanwhile: ask again");
  if (failure != NULL || error != NULL || !search->answer(call, &search->rules, reply, bot, &error))
    oxo_reply_error(call->invocation, failure != NULL ? failure : error);
}

bool oxo_search(const OxoCall *call, OxoLineup *new_lineup, const OxoGame *game,
                OxoAdviceAnswer answer, GError **error)
{
  g_autoptr(OxoLineup) lineup = new_lineup;
  OxoBus *bus = call->bus;
  GCancellable *gone;

  if (bus->n_searches == MAX_SEARCHES)
    return OXO_THROW(error, LIMIT_EXCEEDED, "%d hints and analyses are under way: wait for one",
                     MAX_SEARCHES);
  if ((gone = oxo_callers_enter(bus->callers, call->invocation, error)) == NULL)
    return false;
  bus->n_searches++;
  if (call->table != NULL)
    oxo_table_ref(call->table);
  oxo_advice_ask(
      bus->parts.tables, g_steal_pointer(&lineup), game, gone, on_advice,
      g_memdup2(&(Search){*call, game->rules, answer,
                          call->table != NULL ? call->table->state : (OxoTableState){.n_moves = 0}},
                sizeof(Search)));
  return true;
}
