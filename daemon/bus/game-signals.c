/* What a Game tells: its properties, its signals, and the answers to Wait. */
#include "bus/private.h"

#include "base/error.h"
#include "base/text.h"
#include "records/formats.h"

enum {
  TURN_X = 1,
  TURN_O = 2,
  TURN_PERSON = 4,
  OVER = 8
};

GVariant *oxo_game_cells(const OxoRules *rules, const OxoMove *moves, unsigned n_moves)
{
  g_autofree uint32_t *pairs = g_new(uint32_t, 2 * n_moves + 1);

  for (size_t i = 0; i < n_moves; i++) {
    pairs[2 * i] = moves[i] / rules->columns;
    pairs[2 * i + 1] = moves[i] % rules->columns;
  }
  return g_variant_new_fixed_array(G_VARIANT_TYPE("(uu)"), pairs, n_moves, 2 * sizeof *pairs);
}

static GVariant *get_board(const OxoBoard *board)
{
  GVariant *rows[OXO_MAX_SIDE];

  for (unsigned row = 0; row < board->rows; row++) {
    char text[OXO_MAX_SIDE + 1] = {0};

    for (unsigned column = 0; column < board->columns; column++)
      text[column] = ".XO"[oxo_board_get(board, (OxoMove) (row * board->columns + column))];
    rows[row] = g_variant_new_string(text);
  }
  return g_variant_new_array(G_VARIANT_TYPE_STRING, rows, board->rows);
}

static GVariant *get_winning_line(const OxoGame *game)
{
  g_autoptr(GArray) line = oxo_game_winning_line(game);

  return oxo_game_cells(&game->rules, (OxoMove *) (void *) line->data, line->len);
}

static GVariant *get_time_left(const OxoTable *table)
{
  g_auto(GVariantBuilder) clocks = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a{st}"));

  for (OxoMark mark = OXO_MARK_X; mark <= OXO_MARK_O; mark++)
    if (table->players[oxo_side(mark)].control.game_time != 0 && table->match == 0)
      g_variant_builder_add(&clocks, "{st}", oxo_mark_name(mark),
                            (uint64_t) table->state.left[oxo_side(mark)] / 1000);
  return g_variant_builder_end(&clocks);
}

GVariant *oxo_game_property(const OxoCall *call, const char *name)
{
  const OxoTable *table = call->table;
  const OxoTableState *state = &table->state;
  const OxoRules *rules = &table->game->rules;
  const struct {
    const char *name, *text;
    uint32_t number;
  } plain[] = {
      {"Turn", oxo_mark_name(oxo_table_state_turn(state)), 0},
      {"MoveCount", NULL, state->n_moves},
      {"Status", oxo_status_name(state->outcome.status), 0},
      {"Winner", oxo_mark_name(state->outcome.winner), 0},
      {"Reason", oxo_reason_name(state->outcome.reason), 0},
      {"Rules", table->rules_name, 0},
      {"PlayerX", table->players[0].name, 0},
      {"PlayerO", table->players[1].name, 0},
      {"Rows", NULL, rules->rows},
      {"Columns", NULL, rules->columns},
      {"WinLength", NULL, rules->k},
  };

  if (g_str_equal(name, "Board"))
    return get_board(&table->game->board);
  for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
    if (g_str_equal(name, plain[i].name))
      return plain[i].text != NULL ? g_variant_new_string(plain[i].text)
                                   : g_variant_new_uint32(plain[i].number);
  if (g_str_equal(name, "Id"))
    return g_variant_new_uint64(table->id);
  return g_str_equal(name, "WinningLine") ? get_winning_line(table->game) : get_time_left(table);
}

static unsigned events_of(const OxoTable *table)
{
  OxoMark turn = oxo_table_state_turn(&table->state);

  if (turn == OXO_MARK_NONE)
    return oxo_table_is_over(table) ? OVER : 0;
  return (turn == OXO_MARK_X ? TURN_X : TURN_O) |
         (table->players[oxo_side(turn)].kind == OXO_PLAYER_PERSON ? TURN_PERSON : 0);
}

static GVariant *wait_reply(const OxoTable *table)
{
  return g_variant_new("(ss)", oxo_status_name(table->state.outcome.status),
                       oxo_mark_name(oxo_table_state_turn(&table->state)));
}

bool oxo_game_wait(OxoCall *call, const char *text, GError **error)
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

  if ((events_of(call->table) & events) != 0)
    return oxo_reply(call->invocation, "@(ss)", wait_reply(call->table));
  return oxo_waiters_add(call->bus->game_waiters, call->table->id, events, call->invocation, error);
}

static void emit(OxoBus *bus, uint64_t id, const char *name, GVariant *arguments)
{
  oxo_emit(bus, OXO_GAMES, id, &oxo_game_interface, name, arguments);
}

void oxo_game_emit_over(OxoBus *bus, const OxoRecord *record)
{
  emit(bus, record->id, "GameOver",
       g_variant_new("(sss@a{sv})", oxo_status_name(record->status), oxo_mark_name(record->winner),
                     oxo_reason_name(record->reason), oxo_record_variant(record)));
}

static void emit_properties(OxoBus *bus, OxoTable *table, const OxoTableState *before)
{
  const OxoTableState *now = &table->state;
  const struct {
    const char *name;
    bool changed;
  } all[] = {
      {"Board", now->n_moves != before->n_moves},
      {"MoveCount", now->n_moves != before->n_moves},
      {"Turn", oxo_table_state_turn(now) != oxo_table_state_turn(before)},
      {"Status", now->outcome.status != before->outcome.status},
      {"Winner", now->outcome.winner != before->outcome.winner},
      {"Reason", now->outcome.reason != before->outcome.reason},
      {"WinningLine", now->outcome.reason == OXO_REASON_LINE},
      {"TimeLeft", now->left[0] != before->left[0] || now->left[1] != before->left[1]},
      {"PlayerX", now->n_open_seats != before->n_open_seats},
      {"PlayerO", now->n_open_seats != before->n_open_seats},
  };
  const char *names[G_N_ELEMENTS(all) + 1] = {0};

  for (size_t i = 0, n = 0; i < G_N_ELEMENTS(all); i++)
    if (all[i].changed)
      names[n++] = all[i].name;
  oxo_emit_properties(&(OxoCall){.bus = bus, .table = table}, &oxo_game_object, table->id, names);
}

static void on_changed(OxoTable *table, const OxoTableState *before, void *data)
{
  const OxoGame *game = table->game;
  OxoBus *bus = data;

  emit_properties(bus, table, before);
  if (game->n_moves > before->n_moves) {
    OxoPoint at = oxo_board_point(&game->board, game->moves[before->n_moves]);

    emit(bus, table->id, "Moved",
         g_variant_new("(usuu)", game->n_moves, oxo_mark_name(oxo_mark_of_ply(before->n_moves)),
                       at.row, at.column));
  } else if (game->n_moves < before->n_moves) {
    emit(bus, table->id, "Undone", g_variant_new("(u)", game->n_moves));
  }
  if (oxo_table_is_over(table)) {
    OxoRow row = oxo_table_row(table);

    oxo_game_emit_over(bus, &row.record);
  }
  if (oxo_waiters_any(bus->game_waiters, table->id))
    oxo_waiters_wake(bus->game_waiters, table->id, events_of(table), wait_reply(table));
}

void oxo_game_on_said(OxoTable *table, OxoMark mark, const char *text, void *bus)
{
  emit(bus, table->id, "Said", g_variant_new("(ss)", oxo_mark_name(mark), text));
}

static void on_added(uint64_t id, void *bus)
{
  oxo_emit(bus, OXO_ROOT, 0, &oxo_manager_interface, "GameAdded",
           g_variant_new("(@o)", oxo_path_of(OXO_GAMES, id)));
}

static void on_removed(uint64_t id, void *bus)
{
  oxo_emit(bus, OXO_ROOT, 0, &oxo_manager_interface, "GameRemoved",
           g_variant_new("(@o)", oxo_path_of(OXO_GAMES, id)));
}

void oxo_games_observe(OxoBus *bus)
{
  oxo_table_registry_observe(
      bus->parts.tables,
      &(OxoTableObserver){on_added, on_removed, on_changed, oxo_game_on_said, bus});
}
