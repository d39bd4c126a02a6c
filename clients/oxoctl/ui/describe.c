#include "oxoctl/ui/describe.h"

#include "common/dict.h"

char *describe_result(GVariant *record)
{
  const char *status = dict_text(record, "status");
  const char *winner = dict_text(record, "winner");
  const char *turn = dict_text(record, "turn");

  if (*winner != '\0')
    return g_strdup_printf("%s won as %s (%s)", dict_text(record, *winner == 'X' ? "x" : "o"),
                           winner, dict_text(record, "reason"));
  if (g_str_equal(status, "waiting"))
    return g_strdup("waiting for a player");
  if (*turn == '\0')
    return g_strdup(status);
  return g_strdup_printf("%s to move as %s", dict_text(record, *turn == 'X' ? "x" : "o"), turn);
}

char *describe_instant(int64_t microseconds)
{
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(microseconds / G_USEC_PER_SEC);

  return time != NULL ? g_date_time_format(time, "%F %R") : g_strdup("?");
}
