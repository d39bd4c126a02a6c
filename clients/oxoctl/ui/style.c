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

struct winsize style_terminal_size(FILE *out)
{
  struct winsize size;

  if (ioctl(fileno(out), TIOCGWINSZ, &size) != 0 || size.ws_col == 0 || size.ws_row == 0)
    return (struct winsize){.ws_col = 80, .ws_row = 24};
  return size;
}

static int width_of_character(const char *text)
{
  gunichar c = g_utf8_get_char(text);

  return (g_unichar_iszerowidth(c) ? 0 : 1) + (g_unichar_iswide(c) ? 1 : 0);
}

int style_width_of(const char *text)
{
  int width = 0;

  for (; *text != '\0'; text = g_utf8_next_char(text))
    width += width_of_character(text);
  return width;
}

char *style_cut_to_width(const char *text, int width)
{
  const char *end = text;
  int room = width - 1; /* the ellipsis has the last column */

  if (style_width_of(text) <= width)
    return g_strdup(text);
  for (; *end != '\0' && width_of_character(end) <= room; end = g_utf8_next_char(end))
    room -= width_of_character(end);
  return g_strdup_printf("%.*s…", (int) (end - text), text);
}
