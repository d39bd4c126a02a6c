#include "oxoctl/ui/describe.h"

#include "common/dict.h"
#include "oxoctl/moves.h"

char *describe_result(GVariant *record)
{
  const char *status = dict_text(record, "status");
  const char *winner = dict_text(record, "winner");
  bool x_to_move;

  if (*winner != '\0')
    return g_strdup_printf("%s won as %s (%s)", dict_text(record, *winner == 'X' ? "x" : "o"),
                           winner, dict_text(record, "reason"));
  if (g_str_equal(status, "waiting"))
    return g_strdup("waiting for a player");
  if (!g_str_equal(status, "in-progress"))
    return g_strdup(status);
  x_to_move = moves_count(dict_text(record, "moves")) % 2 == 0;
  return g_strdup_printf("%s to move as %s", dict_text(record, x_to_move ? "x" : "o"),
                         x_to_move ? "X" : "O");
}

char *describe_instant(int64_t microseconds)
{
  g_autoptr(GDateTime) time = g_date_time_new_from_unix_local(microseconds / G_USEC_PER_SEC);

  return time != NULL ? g_date_time_format(time, "%F %R") : g_strdup("?");
}
