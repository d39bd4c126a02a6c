/* The methods of a Game, and of a Seat, which is a game seen from one side. */
#include "bus/private.h"

#include "base/error.h"
#include "base/text.h"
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

/* What would spoil the game for those who have joined it is not for every caller. */
static bool check_may_meddle(const OxoCall *call, const char *deed, GError **error)
{
  return !is_joined(call) || oxo_check_trust(call->identity, deed, error);
}

static bool attempt(OxoCall *call, OxoAttempt *attempt, GError **error)
{
  lend_environment(call);
  attempt->seat = call->seat;
  attempt->delay = oxo_call_delay(call);
  return oxo_action_play(call->table, attempt, error) &&
         oxo_reply(call->invocation, "(s)", oxo_status_name(call->table->state.outcome.status));
}

static bool play(OxoCall *call, GError **error)
{
  OxoAttempt move = {0};

  g_variant_get(call->arguments, "(uu)", &move.row, &move.column);
  return attempt(call, &move, error);
}

static bool drop(OxoCall *call, GError **error)
{
  OxoAttempt move = {.drop = true};

  g_variant_get(call->arguments, "(u)", &move.column);
  return attempt(call, &move, error);
}

static bool play_at(OxoCall *call, GError **error)
{
  OxoAttempt move = {.numbered = true};

  g_variant_get(call->arguments, "(uuu)", &move.number, &move.row, &move.column);
  return attempt(call, &move, error);
}

static const char *text_argument(const OxoCall *call)
{
  const char *text;

  g_variant_get(call->arguments, "(&s)", &text);
  return text;
}

static bool wait_for_turn(OxoCall *call, GError **error)
{
  lend_environment(call);
  return oxo_game_wait(
      call, call->seat != OXO_MARK_NONE ? oxo_mark_name(call->seat) : text_argument(call), error);
}

static bool undo(OxoCall *call, GError **error)
{
  return oxo_action_undo(call->table, error) && oxo_reply(call->invocation, NULL);
}

static bool resign(OxoCall *call, GError **error)
{
  OxoMark mark = call->seat;

  return (mark != OXO_MARK_NONE || *text_argument(call) == '\0' ||
          oxo_mark_parse(text_argument(call), &mark, error)) &&
         oxo_action_resign(call->table, mark, call->seat != OXO_MARK_NONE, error) &&
         oxo_reply(call->invocation, NULL);
}

static bool abort_game(OxoCall *call, GError **error)
{
  if (!oxo_table_is_over(call->table) &&
      !check_may_meddle(call, "abort a game with a joined seat: resign from the seat instead",
                        error))
    return false;
  if (!oxo_action_abort(call->table, error))
    return false;
  return oxo_reply(call->invocation, NULL);
}

static bool delete_game(OxoCall *call, GError **error)
{
  if (!check_may_meddle(call, "delete a game with a joined seat", error) ||
      !oxo_table_registry_delete(call->bus->parts.tables, call->table, error))
    return false;
  oxo_sweeper_wake(call->bus->parts.sweeper);
  return oxo_reply(call->invocation, NULL);
}

static bool join(OxoCall *call, GError **error)
{
  const char *secret = oxo_action_join(call->table, text_argument(call), error);
  g_autofree char *path = g_strconcat(OXO_SEATS "/", secret, NULL);

  return secret != NULL && oxo_reply(call->invocation, "(o)", path);
}

static bool answer_hint(OxoCall *call, const OxoRules *rules, const OxoReply *reply,
                        G_GNUC_UNUSED const char *bot, GError **error)
{
  return oxo_action_count_hint(call->table, error) &&
         oxo_reply(call->invocation, "(uu)", reply->move / rules->columns,
                   reply->move % rules->columns);
}

static bool hint(OxoCall *call, GError **error)
{
  if (!oxo_action_check_playing(call->table, error) ||
      !check_may_meddle(call, "ask for a hint in a game with a joined seat", error) ||
      !oxo_catalogue_has_room(call->bus->parts.catalogue, error))
    return false;
  return oxo_call_analyze(call, oxo_analysis_hint_lineup(call->table), call->table->game,
                          answer_hint, error);
}

static bool list_moves(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  const OxoGame *game = call->table->game;

  return oxo_reply(call->invocation, "(@a(uu))",
                   oxo_game_cells(&game->rules, game->moves, game->n_moves));
}

static bool list_legal_moves(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  g_autoptr(GArray) moves = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  OxoGame *game = call->table->game;
  uint32_t n_legal;
  const OxoMove *legal = oxo_game_legal(game, &n_legal);

  if (call->table->state.outcome.status == OXO_STATUS_IN_PROGRESS)
    g_array_sort(g_array_append_vals(moves, legal, n_legal), oxo_move_compare);
  return oxo_reply(call->invocation, "(@a(uu))",
                   oxo_game_cells(&game->rules, (OxoMove *) (void *) moves->data, moves->len));
}

static bool get_record(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  OxoRow row = oxo_table_row(call->table);

  return oxo_reply(call->invocation, "(@a{sv})", oxo_record_variant(&row.record));
}

static bool get_options(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  const OxoTable *table = call->table;

  return oxo_reply(call->invocation, "(@a{sv})",
                   oxo_options_describe(table->options, table->seed, table->rated, table->tag));
}

static bool export(OxoCall *call, GError **error)
{
  OxoRow row = oxo_table_row(call->table);
  g_autofree char *text = oxo_record_export(&row.record, text_argument(call), error);

  return text != NULL && oxo_reply(call->invocation, "(s)", text);
}

static bool say(OxoCall *call, GError **error)
{
  g_autofree char *text = oxo_text_printable(text_argument(call), -1, MAX_SAY);

  if (strnlen(text_argument(call), MAX_SAY + 1) > MAX_SAY)
    return OXO_THROW(error, LIMIT_EXCEEDED, "Say takes at most %d bytes", MAX_SAY);
  oxo_game_on_said(call->table, call->seat, text, call->bus);
  return oxo_reply(call->invocation, NULL);
}

static bool find_game(OxoCall *call, const char *node, GError **error)
{
  uint64_t id;

  return oxo_parse_id(node, &id, error) &&
         (call->table = oxo_table_registry_get(call->bus->parts.tables, id, error)) != NULL;
}

static bool find_seat(OxoCall *call, const char *node, GError **error)
{
  return (call->table = oxo_table_registry_get_seat(call->bus->parts.tables, node, &call->seat,
                                                    error)) != NULL;
}

typedef struct {
  GArray *ids;
  unsigned count;
} Newest;

static bool add_id(const OxoRow *row, void *data)
{
  Newest *newest = data;

  return g_array_append_val(newest->ids, row->record.id)->len < newest->count;
}

static GArray *newest_games(OxoBus *bus, unsigned count, GError **error)
{
  Newest newest = {g_array_new(FALSE, FALSE, sizeof(uint64_t)), count};
  uint64_t last = oxo_store_counts(bus->parts.store).games;
  const OxoQuery query = {.after = last - MIN(last, NEWEST_IDS), .newest_first = true, .any = true};

  oxo_store_visit(bus->parts.store, &query, add_id, &newest, error);
  return newest.ids;
}

static GVariant *seat_property(const OxoCall *call, const char *name)
{
  return g_str_equal(name, "Game") ? oxo_path_of(OXO_GAMES, call->table->id)
                                   : g_variant_new_string(oxo_mark_name(call->seat));
}

/* Each interface's XML lets through only its own. */
static const OxoMethod methods[] = {
    {"Play", play, lacks_environment},
    {"Drop", drop, lacks_environment},
    {"PlayAt", play_at, lacks_environment},
    {"Wait", wait_for_turn, lacks_environment},
    {"Undo", undo},
    {"Resign", resign},
    {"Abort", abort_game, is_joined},
    {"Delete", delete_game, is_joined},
    {"Join", join},
    {"Hint", hint, is_joined},
    {"ListMoves", list_moves},
    {"ListLegalMoves", list_legal_moves},
    {"GetRecord", get_record},
    {"GetOptions", get_options},
    {"Export", export},
    {"Say", say},
    {0},
};

const OxoKindOfObject oxo_game_object = {OXO_GAMES,         &oxo_game_interface, methods,
                                         oxo_game_property, find_game,           newest_games};
const OxoKindOfObject oxo_seat_object = {OXO_SEATS,     &oxo_seat_interface, methods,
                                         seat_property, find_seat,           NULL};
