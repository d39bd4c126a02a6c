#include "bus/query.h"

#include "bus/reply.h"

typedef struct {
  GDBusMethodInvocation *invocation;
  OxoQueryFunc func;
  GVariant *reply;

  /* The call's match, if any, with its state when the call came. */
  uint64_t match;
  OxoMatchState state;
  char *cause;
} Query;

static OxoMatchRow *load_match(const Query *query, OxoStore *reader, GError **error)
{
  OxoMatchRow *row;

  if (!oxo_store_begin_snapshot(reader, error))
    return NULL;
  row = oxo_store_load_match(reader, query->match, false, error);

  /* A full disk can pause a match, and leave no room to say so in the store. */
  if (row != NULL && row->state <= OXO_MATCH_PAUSED && query->state == OXO_MATCH_PAUSED) {
    row->state = query->state;
    g_free(row->error);
    row->error = g_strdup(query->cause);
  }
  return row;
}

static bool prepare(void *data, OxoStore *reader, GError **error)
{
  Query *query = data;
  GVariant *arguments = g_dbus_method_invocation_get_parameters(query->invocation);
  g_autoptr(OxoMatchRow) row = NULL;

  if (query->match != 0) {
    row = load_match(query, reader, error);
    if (row == NULL)
      return false;
  }
  query->reply = query->func(reader, arguments, row, error);
  return query->reply != NULL;
}

static void finish(void *data, const GError *error)
{
  g_autofree Query *query = data;

  if (error != NULL)
    oxo_reply_error(query->invocation, error);
  else
    g_dbus_method_invocation_return_value(query->invocation, query->reply);
  g_free(query->cause);
}

bool oxo_query_start(const OxoCall *call, OxoQueryFunc func, GError **error)
{
  static const OxoTaskClass class = {.prepare = prepare, .reads_store = true, .finish = finish};
  Query *query;

  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;
  query = g_new(Query, 1);
  *query = (Query){.invocation = call->invocation, .func = func};
  if (call->match != NULL) {
    query->match = call->match->row->id;
    query->state = call->match->row->state;
    query->cause = g_strdup(call->match->row->error);
  }
  oxo_call_start_work(call, &class, query, NULL);
  return true;
}
