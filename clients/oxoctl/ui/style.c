#include "oxoctl/ui/style.h"

#include <glib.h>
#include <unistd.h>

bool style_is_smart_terminal(FILE *out)
{
  return isatty(fileno(out)) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool style_wants_colour(void)
{
  const char *no_colour = g_getenv("NO_COLOR");

  return no_colour == NULL || *no_colour == '\0';
}

void style_set(FILE *out, const char *codes)
{
  if (style_is_smart_terminal(out) && style_wants_colour())
    (void) fprintf(out, "\033[%sm", codes);
}
