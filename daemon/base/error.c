#include "base/error.h"

#include "base/text.h"

G_DEFINE_QUARK(oxo_error, oxo_error)

void oxo_error_set(GError **error, OxoErrorCode code, const char *format, ...)
{
  g_autofree char *raw = NULL;
  g_autofree char *message = NULL;
  va_list args;

  if (error == NULL)
    return;

  va_start(args, format);
  raw = g_strdup_vprintf(format, args);
  va_end(args);

  message = oxo_text_printable(raw, -1, 4096);
  g_set_error_literal(error, OXO_ERROR, code, message);
}
