#include "protocol/fault.h"

#include "base/text.h"

#define MAX_MESSAGE 4096

G_DEFINE_QUARK(oxo_fault, oxo_fault)

void oxo_fault_set(GError **error, OxoFaultCode code, const char *format, ...)
{
  g_autofree char *raw = NULL;
  g_autofree char *message = NULL;
  va_list args;

  va_start(args, format);
  raw = g_strdup_vprintf(format, args);
  va_end(args);
  message = oxo_text_printable(raw, -1, MAX_MESSAGE);
  g_set_error_literal(error, OXO_FAULT, code, message);
}

OxoReason oxo_fault_reason(const GError *fault)
{
  static const OxoReason reasons[] = {
      [OXO_FAULT_TIME] = OXO_REASON_TIME,
      [OXO_FAULT_MEMORY] = OXO_REASON_MEMORY,
      [OXO_FAULT_ILLEGAL_MOVE] = OXO_REASON_ILLEGAL_MOVE,
      [OXO_FAULT_FOUL] = OXO_REASON_FOUL,
      [OXO_FAULT_CRASH] = OXO_REASON_CRASH,
      [OXO_FAULT_REFUSED_BOARD] = OXO_REASON_CRASH,
  };

  g_assert(fault->domain == OXO_FAULT && (size_t) fault->code < G_N_ELEMENTS(reasons));
  return reasons[fault->code];
}
