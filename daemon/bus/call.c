#include "bus/call.h"

bool oxo_call_always(G_GNUC_UNUSED const OxoCall *call)
{
  return true;
}

void oxo_call_start_work(const OxoCall *call, const OxoTaskClass *class, void *data,
                         const void *queue)
{
  oxo_order_hold(call->bus->order, call->invocation);
  oxo_work_start(call->bus->parts.work, class, data, queue);
}
