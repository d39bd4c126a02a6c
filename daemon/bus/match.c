#include "bus/private.h"

#include "formats/formats.h"
#include "matches/merge.h"
#include "matches/report.h"

#define PROGRESS_MS 100
#define ENDED 1

static bool pause_match(OxoCall *call, GError **error)
{
  return oxo_match_pause(call->match, error) && oxo_reply(call->invocation, NULL);
}

static void on_resumed(const GError *error, void *invocation)
{
  if (error != NULL)
    oxo_reply_error(invocation, error);
  else
    oxo_reply(invocation, NULL);
}

static bool resume(OxoCall *call, GError **error)
{
  return oxo_catalogue_has_room(call->bus->parts.catalogue, error) &&
         oxo_match_resume(call->match, on_resumed, call->invocation, error);
}

static bool cancel(OxoCall *call, GError **error)
{
  return oxo_match_cancel(call->match, error) && oxo_reply(call->invocation, NULL);
}

static bool delete_match(OxoCall *call, GError **error)
{
  const OxoParts *parts = &call->bus->parts;

  if (!oxo_matches_delete(parts->matches, call->match, error))
    return false;
  oxo_tables_forget_match(parts->tables, call->match->row->id);
  oxo_listeners_sweep(parts->listeners);
  return oxo_reply(call->invocation, NULL);
}

static bool wait_for_end(OxoCall *call, GError **error)
{
  const OxoMatchRow *row = call->match->row;

  if (oxo_match_state_is_final(row->state))
    return oxo_reply(call->invocation, "(s)", oxo_match_states[row->state]);
  return oxo_waiters_add(call->bus->match_waiters, row->id, ENDED, call->invocation, error);
}

static bool get_options(OxoCall *call, GError **error)
{
  GVariant *options = oxo_match_options(call->match, error);

  return options != NULL && oxo_reply(call->invocation, "(@a{sv})", options);
}

static bool report(OxoCall *call, GError **error)
{
  g_autoptr(GVariant) report = oxo_match_report(call->match, error);

  return report != NULL && oxo_reply(call->invocation, "(@a{sv})", report);
}

static bool add_games(OxoCall *call, GError **error)
{
  g_autoptr(OxoCollection) games = NULL;
  const char *text;

  g_variant_get(call->arguments, "(&s)", &text);
  games = oxo_collection_read(text, OXO_FORMAT_JSON, NULL, error);
  return games != NULL &&
         oxo_merge_add(call->match, &g_array_index(games->records, OxoRecord, 0),
                       games->records->len, error) &&
         oxo_reply(call->invocation, NULL);
}

static GVariant *get_property(const OxoCall *call, const char *name)
{
  const OxoMatchRow *row = call->match->row;

  if (g_str_equal(name, "Players"))
    return oxo_match_players(row);
  if (g_str_equal(name, "Rules"))
    return g_variant_new_string(row->rules_name);
  if (g_str_equal(name, "Error"))
    return g_variant_new_string(row->error);
  if (g_str_equal(name, "State"))
    return g_variant_new_string(oxo_match_states[row->state]);
  if (g_str_equal(name, "Id"))
    return g_variant_new_uint64(row->id);
  return g_variant_new_uint64(g_str_equal(name, "Total") ? row->total : row->played);
}

static bool find_match(OxoCall *call, const char *node, GError **error)
{
  uint64_t id;

  return oxo_parse_id(node, &id, error) &&
         (call->match = oxo_matches_get(call->bus->parts.matches, id, error)) != NULL;
}

static GArray *newest_matches(OxoBus *bus, unsigned count, GError **error)
{
  return oxo_store_list_matches(bus->parts.store,
                                &(OxoMatchQuery){.limit = count, .newest_first = true}, error);
}

static const OxoMethod methods[] = {
    {"Pause", pause_match},      {"Resume", resume},      {"Cancel", cancel},
    {"Delete", delete_match},    {"Wait", wait_for_end},  {"Report", report},
    {"GetOptions", get_options}, {"AddGames", add_games}, {0},
};

const OxoKindOfObject oxo_match_object = {OXO_MATCHES,  &oxo_match_interface, methods,
                                          get_property, find_match,           newest_matches};

static void emit_properties(OxoBus *bus, OxoMatch *match, const char *const *names)
{
  oxo_emit_properties(&(OxoCall){.bus = bus, .match = match}, &oxo_match_object, match->row->id,
                      names);
}

static gboolean emit_progress(void *data)
{
  OxoBus *bus = data;

  for (unsigned i = 0; i < bus->progressed->len; i++)
    emit_properties(bus, bus->progressed->pdata[i], (const char *[]){"Played", NULL});
  g_ptr_array_set_size(bus->progressed, 0);
  bus->progress_timer = 0;
  return G_SOURCE_REMOVE;
}

static void on_progressed(OxoMatch *match, void *data)
{
  OxoBus *bus = data;

  if (!g_ptr_array_find(bus->progressed, match, NULL))
    g_ptr_array_add(bus->progressed, oxo_match_ref(match));
  if (bus->progress_timer == 0)
    bus->progress_timer = g_timeout_add(PROGRESS_MS, emit_progress, bus);
}

static void on_changed(OxoMatch *match, void *data)
{
  const char *state = oxo_match_states[match->row->state];
  g_autoptr(GVariant) report = NULL;
  g_autoptr(GError) error = NULL;
  OxoBus *bus = data;
  bool progressed = g_ptr_array_remove(bus->progressed, match);

  emit_properties(bus, match,
                  (const char *[]){"State", "Error", "Total", progressed ? "Played" : NULL, NULL});
  if (!oxo_match_state_is_final(match->row->state))
    return;
  if ((report = oxo_match_report(match, &error)) == NULL) {
    g_message("%s", error->message);
    report = g_variant_ref_sink(oxo_match_summary(match));
  }
  oxo_emit(bus, OXO_MATCHES, match->row->id, &oxo_match_interface, "MatchOver",
           g_variant_new("(s@a{sv})", state, report));
  oxo_waiters_wake(bus->match_waiters, match->row->id, ENDED, g_variant_new("(s)", state));
}

typedef struct {
  OxoBus *bus;
  GCancellable *closed;
  uint64_t match;
} Announcement;

static void on_flushed(GObject *connection, GAsyncResult *result, void *data)
{
  g_autofree Announcement *announcement = data;
  g_autoptr(GCancellable) closed = announcement->closed;
  g_autoptr(OxoMatch) match = NULL;
  g_autoptr(GError) error = NULL;

  g_dbus_connection_flush_finish(G_DBUS_CONNECTION(connection), result, NULL);
  if (!g_cancellable_is_cancelled(closed) &&
      (match = oxo_matches_get(announcement->bus->parts.matches, announcement->match, &error)) !=
          NULL)
    oxo_match_announced(match);
}

static bool announce_game(const OxoRow *row, void *bus)
{
  oxo_game_emit_over(bus, &row->record);
  return true;
}

/* The match waits until the signals are written, so that they cannot pile up in memory. */
static void on_announce(OxoMatch *match, uint64_t sequence, void *data)
{
  g_autoptr(GError) error = NULL;
  OxoBus *bus = data;

  if (!oxo_store_visit(bus->parts.store,
                       &(OxoQuery){.by_sequence = true, .after_sequence = sequence}, announce_game,
                       bus, &error))
    g_message("%s", error->message);
  g_dbus_connection_flush(bus->connection, NULL, on_flushed,
                          g_memdup2(&(Announcement){bus, g_object_ref(bus->closed), match->row->id},
                                    sizeof(Announcement)));
}

static void on_added(uint64_t id, void *bus)
{
  oxo_emit(bus, OXO_ROOT, 0, &oxo_manager_interface, "MatchAdded",
           g_variant_new("(@o)", oxo_path_of(OXO_MATCHES, id)));
}

static void on_removed(uint64_t id, void *bus)
{
  oxo_emit(bus, OXO_ROOT, 0, &oxo_manager_interface, "MatchRemoved",
           g_variant_new("(@o)", oxo_path_of(OXO_MATCHES, id)));
}

void oxo_match_objects_observe(OxoBus *bus)
{
  oxo_matches_observe(bus->parts.matches, &(OxoMatchObserver){on_added, on_removed, on_changed,
                                                              on_progressed, on_announce, bus});
}
