#include "bus/manager-book.h"

#include "bus/call-rules.h"
#include "bus/reply.h"
#include "matches/book.h"

#define REQUEST_ARGUMENT 1

typedef struct {
  GDBusMethodInvocation *invocation;
  OxoRules rules;
  GVariant *openings;
} Drawing;

static bool draw(void *data, G_GNUC_UNUSED OxoStore *reader, GError **error)
{
  Drawing *drawing = data;
  g_autoptr(GVariant) request = g_variant_get_child_value(
      g_dbus_method_invocation_get_parameters(drawing->invocation), REQUEST_ARGUMENT);

  drawing->openings = oxo_book_draw(&drawing->rules, request, error);
  return drawing->openings != NULL;
}

static void finish(void *data, const GError *error)
{
  g_autofree Drawing *drawing = data;
  g_autoptr(GVariant) openings =
      drawing->openings != NULL ? g_variant_ref_sink(drawing->openings) : NULL;

  if (error != NULL)
    oxo_reply_error(drawing->invocation, error);
  else
    oxo_reply(drawing->invocation, "(@as)", openings);
}

bool oxo_manager_draw_openings(OxoCall *call, GError **error)
{
  static const OxoTaskClass class = {.prepare = draw, .finish = finish};
  Drawing drawing = {.invocation = call->invocation};

  if (!oxo_call_rules_get(call->invocation, &drawing.rules, error))
    return false;
  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;
  oxo_call_start_work(call, &class, g_memdup2(&drawing, sizeof drawing), NULL);
  return true;
}
