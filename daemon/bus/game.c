#include "bus/game.h"

#include "base/error.h"
#include "base/text.h"
#include "bus/analysis-call.h"
#include "bus/arrival.h"
#include "bus/game-properties.h"
#include "bus/game-signals.h"
#include "bus/object-path.h"
#include "bus/reply.h"
#include "oxo-interfaces.h"
#include "records/formats.h"
#include "tables/action.h"
#include "tables/analysis.h"

#define MAX_SAY 1024
#define NEWEST_IDS 20000 /* how far back Introspect looks, past games that are hidden */

static bool lacks_environment(const OxoCall *call)
{
  return oxo_table_lacks_environment(call->table);
}

/* Whoever goes on with a game lends its engine their environment, if it has none. */
static void lend_environment(const OxoCall *call)
{
  if (call->identity != NULL && call->identity->environment != NULL && lacks_environment(call))
    oxo_action_lend_environment(call->table, call->identity->environment);
}

static bool is_joined(const OxoCall *call)
{
  return oxo_table_has_seats(call->table);
}

/* Only a trusted caller may spoil a game for those who have joined it. */
static bool check_may_meddle(const OxoCall *call, const char *deed, GError **error)
{
  if (!is_joined(call))
    return true;
  return oxo_identity_check_trust(call->identity, deed, error);
}

static bool try_move(OxoCall *call, OxoAttempt *attempt, GError **error)
{
  lend_environment(call);
  attempt->seat = call->seat;
  attempt->delay = oxo_arrival_delay(call->invocation);
  if (!oxo_action_play(call->table, attempt, error))
    return false;
  oxo_reply(call->invocation, "(s)", oxo_status_name(call->table->state.outcome.status));
  return true;
}

static bool play(OxoCall *call, GError **error)
{
  OxoAttempt move = {0};

  g_variant_get(call->arguments, "(uu)", &move.row, &move.column);
  return try_move(call, &move, error);
}

static bool drop(OxoCall *call, GError **error)
{
  OxoAttempt move = {.drop = true};

  g_variant_get(call->arguments, "(u)", &move.column);
  return try_move(call, &move, error);
}

static bool play_at(OxoCall *call, GError **error)
{
  OxoAttempt move = {.numbered = true};

  g_variant_get(call->arguments, "(uuu)", &move.number, &move.row, &move.column);
  return try_move(call, &move, error);
}

static const char *text_argument(const OxoCall *call)
{
  const char *text;

  g_variant_get(call->arguments, "(&s)", &text);
  return text;
}

static bool play_cell(OxoCall *call, GError **error)
{
  OxoAttempt move = {0};

  if (!oxo_cell_parse(text_argument(call), &move.row, &move.column, error))
    return false;
  move.drop = move.row == OXO_NO_ROW;
  return try_move(call, &move, error);
}

static bool wait_for_turn(OxoCall *call, GError **error)
{
  /* A Seat's Wait has no argument. */
  const char *awaited =
      call->seat != OXO_MARK_NONE ? oxo_mark_name(call->seat) : text_argument(call);

  lend_environment(call);
  return oxo_game_signals_wait(call, awaited, error);
}

static bool undo(OxoCall *call, GError **error)
{
  if (!oxo_action_undo(call->table, error))
    return false;
  oxo_reply(call->invocation, NULL);
  return true;
}

static bool resign(OxoCall *call, GError **error)
{
  bool by_seat = call->seat != OXO_MARK_NONE;
  const char *named = by_seat ? "" : text_argument(call);
  OxoMark mark = call->seat;

  if (*named != '\0' && !oxo_mark_parse(named, &mark, error))
    return false;
  if (!oxo_action_resign(call->table, mark, by_seat, error))
    return false;
  oxo_reply(call->invocation, NULL);
  return true;
}

static bool abort_game(OxoCall *call, GError **error)
{
  if (!oxo_table_is_over(call->table) &&
      !check_may_meddle(call, "abort a game with a joined seat: resign from the seat instead",
                        error))
    return false;
  if (!oxo_action_abort(call->table, error))
    return false;
  oxo_reply(call->invocation, NULL);
  return true;
}

static bool delete_game(OxoCall *call, GError **error)
{
  if (!check_may_meddle(call, "delete a game with a joined seat", error))
    return false;
  if (!oxo_table_registry_delete(call->bus->parts.tables, call->table, error))
    return false;
  oxo_sweeper_wake(call->bus->parts.sweeper);
  oxo_reply(call->invocation, NULL);
  return true;
}

static bool join(OxoCall *call, GError **error)
{
  const char *secret = oxo_action_join(call->table, text_argument(call), error);
  g_autofree char *path = NULL;

  if (secret == NULL)
    return false;
  path = g_strconcat(OXO_SEATS "/", secret, NULL);
  oxo_reply(call->invocation, "(o)", path);
  return true;
}

static bool answer_hint(OxoCall *call, const OxoRules *rules, G_GNUC_UNUSED OxoMark turn,
                        const OxoReply *reply, G_GNUC_UNUSED const char *bot, GError **error)
{
  if (!oxo_action_count_hint(call->table, error))
    return false;
  oxo_reply(call->invocation, "(uu)", reply->move / rules->columns, reply->move % rules->columns);
  return true;
}

static bool hint(OxoCall *call, GError **error)
{
  OxoLineup *lineup;

  if (!oxo_action_check_playing(call->table, error))
    return false;
  if (!check_may_meddle(call, "ask for a hint in a game with a joined seat", error))
    return false;
  if (!oxo_catalogue_has_room(call->bus->parts.catalogue, error))
    return false;
  lineup = oxo_analysis_hint_lineup(call->table);
  return oxo_analysis_call_start(call, lineup, call->table->game, answer_hint, error);
}

static bool list_moves(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  const OxoGame *game = call->table->game;

  oxo_reply(call->invocation, "(@a(uu))",
            oxo_game_properties_cells(oxo_game_rules(game), oxo_game_moves(game),
                                      oxo_game_n_moves(game)));
  return true;
}

static bool list_legal_moves(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  OxoGame *game = call->table->game;
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  if (call->table->state.outcome.status == OXO_STATUS_IN_PROGRESS) {
    g_array_append_vals(moves, legal, n_legal);
    g_array_sort(moves, oxo_move_compare);
  }
  oxo_reply(call->invocation, "(@a(uu))",
            oxo_game_properties_cells(oxo_game_rules(game), (OxoMove *) (void *) moves->data,
                                      moves->len));
  return true;
}

static bool get_board(OxoCall *call, GError **error)
{
  const OxoGame *game = call->table->game;
  g_autoptr(OxoGame) earlier = NULL;
  uint32_t n_moves;

  g_variant_get(call->arguments, "(u)", &n_moves);
  if (n_moves > oxo_game_n_moves(game))
    return OXO_THROW(error, INVALID_ARGS, "Game %" G_GUINT64_FORMAT " has %u moves, not %u",
                     call->table->id, oxo_game_n_moves(game), n_moves);
  earlier = oxo_game_new(oxo_game_rules(game));
  oxo_game_replay(earlier, oxo_game_moves(game), n_moves);
  oxo_reply(call->invocation, "(@as)", oxo_board_variant(earlier));
  return true;
}

static bool get_record(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  OxoRow row = oxo_table_row(call->table);

  oxo_reply(call->invocation, "(@a{sv})", oxo_record_variant_with_turn(&row.record, row.turn));
  return true;
}

static bool list_evaluations(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  OxoRow row = oxo_table_row(call->table);

  oxo_reply(call->invocation, "(@aa{sv})", oxo_evaluations_variant(&row.record));
  return true;
}

static bool get_options(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  const OxoTable *table = call->table;

  oxo_reply(call->invocation, "(@a{sv})",
            oxo_options_describe(table->options, table->seed, table->rated, table->tag));
  return true;
}

static bool export(OxoCall *call, GError **error)
{
  OxoRow row = oxo_table_row(call->table);
  g_autofree char *text = oxo_record_export(&row.record, text_argument(call), error);

  if (text == NULL)
    return false;
  oxo_reply(call->invocation, "(s)", text);
  return true;
}

static bool say(OxoCall *call, GError **error)
{
  g_autofree char *text = oxo_text_printable(text_argument(call), -1, MAX_SAY);

  if (strnlen(text_argument(call), MAX_SAY + 1) > MAX_SAY)
    return OXO_THROW(error, LIMIT_EXCEEDED, "Say takes at most %d bytes", MAX_SAY);
  oxo_game_signals_emit_said(call->bus, call->table->id, call->seat, text);
  oxo_reply(call->invocation, NULL);
  return true;
}

static bool find_game(OxoCall *call, const char *node, GError **error)
{
  uint64_t id;

  if (!oxo_object_path_parse_id(node, &id, error))
    return false;
  if (g_str_equal(g_dbus_method_invocation_get_method_name(call->invocation), "Delete"))
    call->table = oxo_table_registry_get_to_delete(call->bus->parts.tables, id, error);
  else
    call->table = oxo_table_registry_get(call->bus->parts.tables, id, error);
  return call->table != NULL;
}

static bool find_seat(OxoCall *call, const char *node, GError **error)
{
  call->table = oxo_table_registry_get_seat(call->bus->parts.tables, node, &call->seat, error);
  return call->table != NULL;
}

typedef struct {
  GArray *ids;
  unsigned count;
} Newest;

static bool add_id(const OxoRow *row, void *data)
{
  Newest *newest = data;

  g_array_append_val(newest->ids, row->record.id);
  return newest->ids->len < newest->count;
}

static GArray *newest_games(OxoBus *bus, unsigned count, GError **error)
{
  Newest newest = {.ids = g_array_new(FALSE, FALSE, sizeof(uint64_t)), .count = count};
  uint64_t last = oxo_store_counts(bus->parts.store).games;
  const OxoQuery query = {.after = last - MIN(last, NEWEST_IDS), .newest_first = true, .any = true};

  oxo_store_visit(bus->parts.store, &query, add_id, &newest, error);
  return newest.ids;
}

static GVariant *seat_property(const OxoCall *call, const char *name)
{
  if (g_str_equal(name, "Game"))
    return oxo_object_path_new(OXO_GAMES, call->table->id);
  if (g_str_equal(name, "Mark"))
    return g_variant_new_string(oxo_mark_name(call->seat));
  g_assert_not_reached();
}

/* For both interfaces. GDBus passes on only the calls that are in the object's own XML. */
static const OxoMethod methods[] = {
    {.name = "Play", .func = play, .needs_identity = lacks_environment},
    {.name = "Drop", .func = drop, .needs_identity = lacks_environment},
    {.name = "PlayCell", .func = play_cell, .needs_identity = lacks_environment},
    {.name = "PlayAt", .func = play_at, .needs_identity = lacks_environment},
    {.name = "Wait", .func = wait_for_turn, .needs_identity = lacks_environment},
    {.name = "Undo", .func = undo},
    {.name = "Resign", .func = resign},
    {.name = "Abort", .func = abort_game, .needs_identity = is_joined},
    {.name = "Delete", .func = delete_game, .needs_identity = is_joined},
    {.name = "Join", .func = join},
    {.name = "Hint", .func = hint, .needs_identity = is_joined},
    {.name = "ListMoves", .func = list_moves},
    {.name = "ListLegalMoves", .func = list_legal_moves},
    {.name = "ListEvaluations", .func = list_evaluations},
    {.name = "GetBoard", .func = get_board},
    {.name = "GetRecord", .func = get_record},
    {.name = "GetOptions", .func = get_options},
    {.name = "Export", .func = export},
    {.name = "Say", .func = say},
    {0},
};

const OxoKindOfObject oxo_game_object = {
    .path = OXO_GAMES,
    .interface = &oxo_game_interface,
    .methods = methods,
    .property = oxo_game_properties_get,
    .find = find_game,
    .newest = newest_games,
};

const OxoKindOfObject oxo_game_seat_object = {
    .path = OXO_SEATS,
    .interface = &oxo_seat_interface,
    .methods = methods,
    .property = seat_property,
    .find = find_seat,
};
