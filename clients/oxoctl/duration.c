#include "oxoctl/duration.h"

#include "oxoctl/fail.h"
#include "oxoctl/ui/print.h"

#include <math.h>

#define MAX_NUMBER 1e10 /* in any unit, this still fits in a uint64_t */
#define TINY_MS 10
#define TINY_GAME_TIME_MS 9999

static const struct {
  const char *name;
  double milliseconds;
} units[] = {
    {.name = "", .milliseconds = 1},
    {.name = "ms", .milliseconds = 1},
    {.name = "s", .milliseconds = 1000},
    {.name = "m", .milliseconds = 60 * 1000},
    {.name = "min", .milliseconds = 60 * 1000},
    {.name = "h", .milliseconds = 60 * 60 * 1000},
    {.name = "d", .milliseconds = 24 * 60 * 60 * 1000},
    {.name = "w", .milliseconds = 7 * 24 * 60 * 60 * 1000},
};

/* 0 if there is no such unit. */
static double milliseconds_in(const char *unit)
{
  for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
    if (g_ascii_strcasecmp(unit, units[i].name) == 0)
      return units[i].milliseconds;
  return 0;
}

bool duration_parse(const char *flag, const char *text, uint64_t *milliseconds, GError **error)
{
  /* strtod() would also take a sign, "inf" and "nan". */
  bool starts_with_digit = g_ascii_isdigit(text[0] == '.' ? text[1] : text[0]);
  char *unit;
  double number = g_ascii_strtod(text, &unit);
  double scale = milliseconds_in(unit + strspn(unit, " "));

  if (!starts_with_digit || number >= MAX_NUMBER || scale == 0)
    return FAIL(error, USAGE, "--%s takes a time such as 500ms, 2s, 5m, 1h or 30d, not '%s'", flag,
                text);
  *milliseconds = (uint64_t) round(number * scale);
  if (*milliseconds == 0 && number > 0)
    *milliseconds = 1;
  return true;
}

void duration_warn_if_tiny(const char *what, const char *text)
{
  guint64 tiny = g_str_has_suffix(what, "game-time") ? TINY_GAME_TIME_MS : TINY_MS;

  if (g_ascii_string_to_unsigned(text, 10, 1, tiny, NULL, NULL))
    print_to(stderr, "Note: %s %s is %s milliseconds. For seconds, write %ss\n", what, text, text,
             text);
}
