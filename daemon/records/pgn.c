#include "records/pgn.h"

/* Rating programs end a value at the next quotation mark, escaped or not, so a name gets
 * typographic ones. */
static void add_tag(GString *out, const char *name, const char *value)
{
  g_autoptr(GString) text = g_string_new(value);

  g_string_replace(text, "\\", "\\\\", 0);
  g_string_replace(text, "\"", "”", 0);
  g_string_append_printf(out, "[%s \"%s\"]\n", name, text->str);
}

static const char *result_of(const OxoRecord *record)
{
  if (record->status == OXO_STATUS_WON)
    return record->winner == OXO_MARK_X ? "1-0" : "0-1";
  return record->status == OXO_STATUS_DRAW ? "1/2-1/2" : "*";
}

/* In PGN's own words; NULL for a game that ended by its play. */
static const char *termination_of(const OxoRecord *record)
{
  switch (record->reason) {
  case OXO_REASON_TIME:
    return "time forfeit";
  case OXO_REASON_ILLEGAL_MOVE:
  case OXO_REASON_FOUL:
  case OXO_REASON_MEMORY:
    return "rules infraction";
  case OXO_REASON_CRASH:
  case OXO_REASON_ABORTED:
    return "abandoned";
  case OXO_REASON_ADJUDICATED:
    return "adjudication";
  default:
    return NULL;
  }
}

static char *event_of(const OxoRecord *record)
{
  if (record->tag[0] != '\0')
    return g_strdup(record->tag);
  return record->match != 0 ? g_strdup_printf("Match %" G_GUINT64_FORMAT, record->match)
                            : g_strdup("?");
}

bool oxo_pgn_write(GString *out, const OxoRecord *record, G_GNUC_UNUSED GError **error)
{
  g_autoptr(GDateTime) started = g_date_time_new_from_unix_utc(record->started / G_USEC_PER_SEC);
  g_autofree char *date = started != NULL ? g_date_time_format(started, "%Y.%m.%d") : NULL;
  g_autofree char *round = g_strdup_printf("%" G_GUINT64_FORMAT, record->number);
  g_autofree char *event = event_of(record);

  add_tag(out, "Event", event);
  add_tag(out, "Site", "?");
  add_tag(out, "Date", date != NULL ? date : "????.??.??");
  add_tag(out, "Round", record->number != 0 ? round : "-");
  add_tag(out, "White", record->x);
  add_tag(out, "Black", record->o);
  add_tag(out, "Result", result_of(record));
  add_tag(out, "Variant", record->rules_name);
  if (termination_of(record) != NULL)
    add_tag(out, "Termination", termination_of(record));
  g_string_append_printf(out, "\n%s\n\n", result_of(record));
  return true;
}
