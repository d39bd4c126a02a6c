#include "oxoctl/ui/describe.h"

#include "common/dict.h"
#include "common/score.h"
#include "common/text.h"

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

/* Starts the next part of a list. */
static GString *next_part(GString *text)
{
  return g_string_append(text, text->len > 0 ? ", " : "");
}

char *describe_evaluation(GVariant *evaluation)
{
  g_autofree char *score = score_text(evaluation);
  GString *text = g_string_new(NULL);

  if (*score != '\0')
    g_string_append_printf(text, "score %s", score);
  if (dict_has(evaluation, "depth"))
    g_string_append_printf(next_part(text), "depth " U64, dict_count(evaluation, "depth"));
  if (dict_has(evaluation, "nodes"))
    g_string_append_printf(next_part(text), U64 " nodes", dict_count(evaluation, "nodes"));
  if (dict_has(evaluation, "pv"))
    g_string_append_printf(next_part(text), "line %s", dict_text(evaluation, "pv"));
  if (dict_has(evaluation, "comment"))
    g_string_append_printf(next_part(text), "“%s”", dict_text(evaluation, "comment"));
  return g_string_free(text, FALSE);
}
