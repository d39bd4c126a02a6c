#include "bus/game-signals.h"

#include "base/error.h"
#include "base/text.h"
#include "bus/emit.h"
#include "bus/object-path.h"
#include "bus/reply.h"
#include "records/formats.h"

/* The events that a Wait can be for. */
enum {
  TURN_X = 1 << 0,
  TURN_O = 1 << 1,
  TURN_PERSON = 1 << 2,
  OVER = 1 << 3,
};

static unsigned events_of(const OxoTable *table)
{
  OxoMark turn = oxo_table_state_turn(&table->state);
  unsigned events;

  if (turn == OXO_MARK_NONE)
    return oxo_table_is_over(table) ? OVER : 0;
  events = turn == OXO_MARK_X ? TURN_X : TURN_O;
  if (table->players[oxo_side(turn)].kind == OXO_PLAYER_PERSON)
    events |= TURN_PERSON;
  return events;
}

static GVariant *wait_reply(const OxoTable *table)
{
  return g_variant_new("(ss)", oxo_status_name(table->state.outcome.status),
                       oxo_mark_name(oxo_table_state_turn(&table->state)));
}

bool oxo_game_signals_wait(OxoCall *call, const char *text, GError **error)
{
  unsigned events = OVER;
  OxoMark mark;

  if (*text == '\0')
    events |= TURN_PERSON;
  else if (oxo_mark_parse(text, &mark, NULL))
    events |= mark == OXO_MARK_X ? TURN_X : TURN_O;
  else if (g_ascii_strcasecmp(text, "end") != 0)
    return OXO_THROW(error, INVALID_ARGS,
                     "Wait takes X, O, end, or nothing for a person's turn, not '%s'",
                     OXO_EXCERPT(text));

  if ((events_of(call->table) & events) != 0) {
    oxo_reply(call->invocation, "@(ss)", wait_reply(call->table));
    return true;
  }
  return oxo_waiters_add(call->bus->game_waiters, call->table->id, events, call->invocation, error);
}

void oxo_game_signals_emit_over(OxoBus *bus, const OxoRecord *record)
{
  oxo_emit_game(bus, record->id, "GameOver",
                g_variant_new("(sss@a{sv})", oxo_status_name(record->status),
                              oxo_mark_name(record->winner), oxo_reason_name(record->reason),
                              oxo_record_variant(record)));
}

static void emit_properties(OxoBus *bus, OxoTable *table, const OxoTableState *before)
{
  const OxoTableState *now = &table->state;
  bool moves_changed = now->n_moves != before->n_moves;
  bool status_changed = now->outcome.status != before->outcome.status;
  bool seat_taken = now->n_open_seats != before->n_open_seats;
  const struct {
    const char *name;
    bool changed;
  } all[] = {
      {.name = "Board", .changed = moves_changed},
      {.name = "MoveCount", .changed = moves_changed},
      {.name = "Turn", .changed = oxo_table_state_turn(now) != oxo_table_state_turn(before)},
      {.name = "TurnStarted", .changed = moves_changed || status_changed},
      {.name = "Status", .changed = status_changed},
      {.name = "Winner", .changed = now->outcome.winner != before->outcome.winner},
      {.name = "Reason", .changed = now->outcome.reason != before->outcome.reason},
      {.name = "WinningLine", .changed = now->outcome.reason == OXO_REASON_LINE},
      {.name = "TimeLeft",
       .changed = now->left[0] != before->left[0] || now->left[1] != before->left[1]},
      {.name = "PlayerX", .changed = seat_taken},
      {.name = "PlayerO", .changed = seat_taken},
  };
  const char *names[G_N_ELEMENTS(all) + 1] = {0};

  for (size_t i = 0, n = 0; i < G_N_ELEMENTS(all); i++)
    if (all[i].changed)
      names[n++] = all[i].name;
  oxo_emit_game_properties(bus, table, names);
}

static void on_changed(OxoTable *table, const OxoTableState *before, void *data)
{
  const OxoGame *game = table->game;
  OxoBus *bus = data;

  emit_properties(bus, table, before);
  if (oxo_game_n_moves(game) > before->n_moves) {
    OxoMove move = oxo_game_moves(game)[before->n_moves];
    unsigned columns = oxo_game_rules(game)->columns;

    oxo_emit_game(bus, table->id, "Moved",
                  g_variant_new("(usuu)", oxo_game_n_moves(game), oxo_mark_name(before->turn),
                                move / columns, move % columns));
  } else if (oxo_game_n_moves(game) < before->n_moves) {
    oxo_emit_game(bus, table->id, "Undone", g_variant_new("(u)", oxo_game_n_moves(game)));
  }
  if (oxo_table_is_over(table)) {
    OxoRow row = oxo_table_row(table);

    oxo_game_signals_emit_over(bus, &row.record);
  }
  if (oxo_waiters_any(bus->game_waiters, table->id))
    oxo_waiters_wake(bus->game_waiters, table->id, events_of(table), wait_reply(table));
}

void oxo_game_signals_emit_said(OxoBus *bus, uint64_t id, OxoMark mark, const char *text)
{
  oxo_emit_game(bus, id, "Said", g_variant_new("(ss)", oxo_mark_name(mark), text));
}

static void on_said(OxoTable *table, OxoMark mark, const char *text, void *bus)
{
  oxo_game_signals_emit_said(bus, table->id, mark, text);
}

static void on_added(uint64_t id, void *bus)
{
  oxo_emit_manager(bus, "GameAdded", OXO_GAMES, id);
}

static void on_removed(uint64_t id, void *bus)
{
  oxo_emit_manager(bus, "GameRemoved", OXO_GAMES, id);
}

void oxo_game_signals_start(OxoBus *bus)
{
  const OxoTableObserver observer = {.added = on_added,
                                     .removed = on_removed,
                                     .changed = on_changed,
                                     .said = on_said,
                                     .data = bus};

  oxo_table_registry_observe(bus->parts.tables, &observer);
}
