/* What a Match tells: its signals, and the answers to Wait. */
#include "bus/private.h"

#include "matches/report.h"

#define PROGRESS_MS 100
#define ENDED 1
#define FEW_ENTRANTS 24 /* whose report takes a few milliseconds */

bool oxo_match_wait(OxoCall *call, GError **error)
{
  const OxoMatchRow *row = call->match->row;

  if (oxo_match_state_is_final(row->state) &&
      !g_hash_table_contains(call->bus->concluding, &row->id))
    return oxo_reply(call->invocation, "(s)", oxo_match_states[row->state]);
  return oxo_waiters_add(call->bus->match_waiters, row->id, ENDED, call->invocation, error);
}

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

/* A match that has ended, until its MatchOver is sent. Its row no longer changes. */
typedef struct {
  OxoBus *bus;
  OxoMatch *match;
  GVariant *report;
} Conclusion;

static bool make_report(void *data, OxoStore *store, GError **error)
{
  Conclusion *conclusion = data;

  conclusion->report = oxo_match_report(store, conclusion->match->row, true, error);
  return conclusion->report != NULL;
}

static void emit_over(void *data, const GError *error)
{
  g_autofree Conclusion *conclusion = data;
  g_autoptr(OxoMatch) match = conclusion->match;
  g_autoptr(GVariant) report =
      error == NULL ? conclusion->report : g_variant_ref_sink(oxo_match_summary(match->row));
  const char *state = oxo_match_states[match->row->state];
  OxoBus *bus = conclusion->bus;

  if (error != NULL)
    g_message("The end of match %" G_GUINT64_FORMAT " is told without its report: %s",
              match->row->id, error->message);
  g_hash_table_remove(bus->concluding, &match->row->id);
  oxo_emit(bus, OXO_MATCHES, match->row->id, &oxo_match_interface, "MatchOver",
           g_variant_new("(s@a{sv})", state, report));
  oxo_waiters_wake(bus->match_waiters, match->row->id, ENDED, g_variant_new("(s)", state));
}

static void conclude(OxoBus *bus, OxoMatch *match)
{
  static const OxoTaskClass class = {
      .prepare = make_report, .reads_store = true, .finish = emit_over};
  Conclusion *conclusion = g_new(Conclusion, 1);
  g_autoptr(GError) error = NULL;

  *conclusion = (Conclusion){.bus = bus, .match = oxo_match_ref(match)};
  g_hash_table_remove(bus->mergers, &match->row->id);
  if (match->row->n_players <= FEW_ENTRANTS) {
    make_report(conclusion, bus->parts.store, &error);
    emit_over(conclusion, error);
  } else {
    g_hash_table_add(bus->concluding, g_memdup2(&match->row->id, sizeof match->row->id));
    oxo_work_start(bus->parts.work, &class, conclusion, match);
  }
}

static void on_changed(OxoMatch *match, void *data)
{
  OxoBus *bus = data;
  bool progressed = g_ptr_array_remove(bus->progressed, match);

  emit_properties(bus, match,
                  (const char *[]){"State", "Error", "Total", progressed ? "Played" : NULL, NULL});
  if (oxo_match_state_is_final(match->row->state))
    conclude(bus, match);
}

static void on_warned(OxoMatch *match, void *bus)
{
  emit_properties(bus, match, (const char *[]){"Warnings", NULL});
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
      (match = oxo_match_registry_get(announcement->bus->parts.matches, announcement->match,
                                      &error)) != NULL)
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

static void on_removed(uint64_t id, void *data)
{
  OxoBus *bus = data;

  /* Only an unfinished merge is deleted before its end, and someone may be waiting for that. */
  oxo_waiters_wake(bus->match_waiters, id, ENDED,
                   g_variant_new("(s)", oxo_match_states[OXO_MATCH_CANCELLED]));
  g_hash_table_remove(bus->mergers, &id);
  oxo_table_registry_forget_match(bus->parts.tables, id);
  oxo_sweeper_wake(bus->parts.sweeper);
  oxo_emit(bus, OXO_ROOT, 0, &oxo_manager_interface, "MatchRemoved",
           g_variant_new("(@o)", oxo_path_of(OXO_MATCHES, id)));
}

void oxo_match_objects_observe(OxoBus *bus)
{
  oxo_match_registry_observe(bus->parts.matches, &(OxoMatchObserver){.added = on_added,
                                                                     .removed = on_removed,
                                                                     .changed = on_changed,
                                                                     .progressed = on_progressed,
                                                                     .warned = on_warned,
                                                                     .announce = on_announce,
                                                                     .data = bus});
}
