#include "bus/match-signals.h"

#include "bus/emit.h"
#include "bus/game-signals.h"
#include "bus/match-live.h"
#include "bus/object-path.h"
#include "bus/reply.h"
#include "matches/report.h"

#define PROGRESS_MS 100 /* Played is announced at most this often */
#define ENDED 1         /* the one event that a Wait can be for */
#define FEW_PLAYERS 24  /* their report takes a few milliseconds, and needs no thread */

bool oxo_match_signals_is_concluding(const OxoBus *bus, const OxoMatch *match)
{
  return g_hash_table_contains(bus->concluding, &match->row->id);
}

bool oxo_match_signals_wait(OxoCall *call, GError **error)
{
  const OxoMatchRow *row = call->match->row;

  if (oxo_match_state_is_final(row->state) &&
      !oxo_match_signals_is_concluding(call->bus, call->match)) {
    oxo_reply(call->invocation, "(s)", oxo_match_states[row->state]);
    return true;
  }
  return oxo_waiters_add(call->bus->match_waiters, row->id, ENDED, call->invocation, error);
}

static gboolean emit_progress(void *data)
{
  OxoBus *bus = data;

  for (unsigned i = 0; i < bus->progressed->len; i++)
    oxo_emit_match_properties(bus, bus->progressed->pdata[i], (const char *[]){"Played", NULL});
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

/* A match that has ended, until its MatchOver is sent. Its row does not change meanwhile: Extend,
 * AddPlayer and RetirePlayer wait in the same queue. */
typedef struct {
  OxoBus *bus;
  OxoMatch *match;
  GVariant *report;
} Conclusion;

static bool make_report(void *data, OxoStore *store, GError **error)
{
  Conclusion *conclusion = data;

  conclusion->report = oxo_match_report(store, conclusion->match->row, OXO_EVERY_PLAYER, error);
  return conclusion->report != NULL;
}

static void emit_over(void *data, const GError *error)
{
  g_autofree Conclusion *conclusion = data;
  g_autoptr(OxoMatch) match = conclusion->match;
  g_autoptr(GVariant) report = conclusion->report; /* NULL with an error */
  const char *state = oxo_match_states[match->row->state];
  OxoBus *bus = conclusion->bus;

  if (error != NULL) {
    report = g_variant_ref_sink(oxo_match_summary(match->row));
    g_message("The end of match %" G_GUINT64_FORMAT " is told without its report: %s",
              match->row->id, error->message);
  }
  g_hash_table_remove(bus->concluding, &match->row->id);
  oxo_emit_match(bus, match->row->id, "MatchOver", g_variant_new("(s@a{sv})", state, report));
  oxo_waiters_wake(bus->match_waiters, match->row->id, ENDED, g_variant_new("(s)", state));
}

static void conclude(OxoBus *bus, OxoMatch *match)
{
  static const OxoTaskClass class = {
      .prepare = make_report, .reads_store = true, .finish = emit_over};
  Conclusion *conclusion = g_new(Conclusion, 1);
  g_autoptr(GError) error = NULL;

  *conclusion = (Conclusion){.bus = bus, .match = oxo_match_ref(match)};
  oxo_mergers_forget(bus->mergers, match->row->id);
  if (match->row->n_players <= FEW_PLAYERS) {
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

  oxo_emit_match_properties(
      bus, match, (const char *[]){"State", "Error", "Total", progressed ? "Played" : NULL, NULL});
  oxo_match_live_update(bus);
  if (oxo_match_state_is_final(match->row->state))
    conclude(bus, match);
}

static void on_amended(OxoMatch *match, void *bus)
{
  oxo_emit_match_properties(bus, match, (const char *[]){"Players", NULL});
}

static void on_warned(OxoMatch *match, void *bus)
{
  oxo_emit_match_properties(bus, match, (const char *[]){"Warnings", NULL});
}

typedef struct {
  OxoBus *bus;
  GCancellable *closed; /* the bus's, which says whether its parts may still be used */
  uint64_t match;
} Announcement;

static void on_flushed(GObject *connection, GAsyncResult *result, void *data)
{
  g_autofree Announcement *announcement = data;
  g_autoptr(GCancellable) closed = announcement->closed;
  g_autoptr(OxoMatch) match = NULL;
  g_autoptr(GError) error = NULL;

  g_dbus_connection_flush_finish(G_DBUS_CONNECTION(connection), result, NULL);
  if (g_cancellable_is_cancelled(closed))
    return;
  match = oxo_match_registry_get(announcement->bus->parts.matches, announcement->match, &error);
  if (match != NULL)
    oxo_match_announced(match);
}

static bool announce_game(const OxoRow *row, void *bus)
{
  oxo_game_signals_emit_over(bus, &row->record);
  return true;
}

/* The match waits until the signals are written, so that they cannot pile up in memory. */
static void on_announce(OxoMatch *match, uint64_t sequence, void *data)
{
  const OxoQuery results = {.by_sequence = true, .after_sequence = sequence};
  Announcement *announcement = g_new(Announcement, 1);
  g_autoptr(GError) error = NULL;
  OxoBus *bus = data;

  if (!oxo_store_visit(bus->parts.store, &results, announce_game, bus, &error))
    g_message("%s", error->message);
  *announcement =
      (Announcement){.bus = bus, .closed = g_object_ref(bus->closed), .match = match->row->id};
  g_dbus_connection_flush(bus->connection, NULL, on_flushed, announcement);
}

static void on_added(uint64_t id, void *bus)
{
  oxo_emit_manager(bus, "MatchAdded", OXO_MATCHES, id);
}

static void on_removed(uint64_t id, void *data)
{
  OxoBus *bus = data;

  /* Only an unfinished merge is deleted before its end, and someone may be waiting for that. */
  oxo_waiters_wake(bus->match_waiters, id, ENDED,
                   g_variant_new("(s)", oxo_match_states[OXO_MATCH_CANCELLED]));
  oxo_mergers_forget(bus->mergers, id);
  oxo_match_live_forget(bus, id);
  oxo_table_registry_forget_match(bus->parts.tables, id);
  oxo_sweeper_wake(bus->parts.sweeper);
  oxo_emit_manager(bus, "MatchRemoved", OXO_MATCHES, id);
}

void oxo_match_signals_start(OxoBus *bus)
{
  const OxoMatchObserver observer = {.added = on_added,
                                     .removed = on_removed,
                                     .changed = on_changed,
                                     .progressed = on_progressed,
                                     .amended = on_amended,
                                     .warned = on_warned,
                                     .announce = on_announce,
                                     .data = bus};

  bus->progressed = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_match_unref);
  bus->concluding = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
  oxo_match_live_start(bus);
  oxo_match_registry_observe(bus->parts.matches, &observer);
}

void oxo_match_signals_stop(OxoBus *bus)
{
  g_clear_handle_id(&bus->progress_timer, g_source_remove);
  oxo_match_live_stop(bus);
  g_ptr_array_unref(bus->progressed);
  g_hash_table_unref(bus->concluding);
}
