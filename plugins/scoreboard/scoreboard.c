/* Counts wins, losses and draws, and answers for them on the bus, from the listener's thread. */
#include "oxo-interfaces.h"
#include "ratings.h"

#define PATH "/org/oxod/Oxo1/scoreboard"
#define INVALID_ARGS "org.freedesktop.DBus.Error.InvalidArgs"
#define STORAGE "org.oxod.Oxo1.Error.Storage"
#define DEFAULT_PAGE 100
#define MAX_PAGE 1000

typedef struct {
  const OxoContext *context;
  Book *book;
  GDBusConnection *bus;
  guint registration;
  GArray *ranking; /* the last that was asked for, until a score changes */
  char ranked_rules[OXO_RULES_NAME_SIZE];
} Scoreboard;

typedef struct {
  Scoreboard *board;
  GVariant *arguments;
  char rules[OXO_RULES_NAME_SIZE];
  const char *error_name;
  OxoError error;
} Call;

static bool refuse(Call *call, const char *message)
{
  call->error_name = INVALID_ARGS;
  return oxo_fail(&call->error, "%s", message);
}

static bool read_rules(Call *call, size_t index)
{
  const char *text;

  g_variant_get_child(call->arguments, index, "&s", &text);
  return *text == '\0' || call->board->context->host->rules_name(text, call->rules) ||
         refuse(call, call->rules);
}

static GVariant *get_score(Call *call, bool head_to_head)
{
  const char *player, *opponent = NULL;
  Score score;

  g_variant_get_child(call->arguments, 0, "&s", &player);
  if (head_to_head)
    g_variant_get_child(call->arguments, 1, "&s", &opponent);
  if (!read_rules(call, head_to_head ? 2 : 1) ||
      !book_score(call->board->book, player, opponent, call->rules, &score, &call->error))
    return NULL;
  return g_variant_new("(ttt)", score.wins, score.losses, score.draws);
}

static bool read_limit(Call *call, GVariant *value, guint64 *limit)
{
  g_autofree char *printed = g_variant_print(value, FALSE);
  const char *text = g_variant_is_of_type(value, G_VARIANT_TYPE_STRING)
                         ? g_variant_get_string(value, NULL)
                         : printed;
  char *end;
  double number = g_ascii_strtod(text, &end);

  if (*end != '\0' || !(number >= 1 && number <= MAX_PAGE) || number != (double) (guint64) number)
    return refuse(call, "limit must be a whole number from 1 to " G_STRINGIFY(MAX_PAGE));
  *limit = (guint64) number;
  return true;
}

static bool read_page(Call *call, const GArray *ranking, unsigned *first, guint64 *limit)
{
  g_autoptr(GVariant) options = g_variant_get_child_value(call->arguments, 1);

  for (size_t i = 0; i < g_variant_n_children(options); i++) {
    g_autoptr(GVariant) value = NULL;
    const char *key;

    g_variant_get_child(options, i, "{&sv}", &key, &value);
    if (g_str_equal(key, "limit")) {
      if (!read_limit(call, value, limit))
        return false;
    } else if (g_str_equal(key, "after") && g_variant_is_of_type(value, G_VARIANT_TYPE_STRING)) {
      const char *after = g_variant_get_string(value, NULL);

      for (unsigned place = 0; place < ranking->len; place++)
        if (g_str_equal(g_array_index(ranking, Ranked, place).name, after))
          *first = place + 1;
      if (*first == 0 && *after != '\0')
        return refuse(call, "after must be a name from the page before");
    } else {
      return refuse(call, "The options here are limit, and after, which is a name");
    }
  }
  return true;
}

static GVariant *list(Call *call)
{
  g_auto(GVariantBuilder) page = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  Scoreboard *board = call->board;
  guint64 limit = DEFAULT_PAGE;
  unsigned first = 0;

  if (!read_rules(call, 0))
    return NULL;
  if (board->ranking == NULL || !g_str_equal(board->ranked_rules, call->rules)) {
    g_clear_pointer(&board->ranking, g_array_unref);
    board->ranking = ratings_fit(board->book, call->rules, &call->error);
    g_strlcpy(board->ranked_rules, call->rules, sizeof board->ranked_rules);
  }
  if (board->ranking == NULL || !read_page(call, board->ranking, &first, &limit))
    return NULL;

  for (unsigned i = first; i < board->ranking->len && i - first < limit; i++) {
    const Ranked *player = &g_array_index(board->ranking, Ranked, i);

    g_variant_builder_add_parsed(
        &page, "{'name': <%s>, 'wins': <%t>, 'losses': <%t>, 'draws': <%t>, 'rating': <%d>}",
        player->name, player->score.wins, player->score.losses, player->score.draws,
        player->rating);
  }
  return g_variant_new("(aa{sv})", &page);
}

static void announce_change(Scoreboard *board)
{
  g_clear_pointer(&board->ranking, g_array_unref);
  if (board->bus != NULL)
    g_dbus_connection_emit_signal(board->bus, NULL, PATH, oxo_scoreboard_interface.name, "Changed",
                                  NULL, NULL);
}

static GVariant *reset(Call *call)
{
  if (!book_reset(call->board->book, &call->error))
    return NULL;
  announce_change(call->board);
  return g_variant_new("()");
}

static void on_call(GDBusConnection *bus, const char *sender, const char *path,
                    const char *interface, const char *method, GVariant *arguments,
                    GDBusMethodInvocation *invocation, void *data)
{
  Call call = {.board = data, .arguments = arguments, .error_name = STORAGE};
  const OxoContext *context = call.board->context;
  g_autofree char *message = NULL;
  GVariant *reply = NULL;

  if (!context->catch_up(context))
    oxo_fail(&call.error, "The scoreboard is behind, and cannot catch up: ListPlugins says why");
  else if (g_str_equal(method, "List"))
    reply = list(&call);
  else if (g_str_equal(method, "Reset"))
    reply = reset(&call);
  else
    reply = get_score(&call, g_str_equal(method, "HeadToHead"));

  if (reply != NULL)
    g_dbus_method_invocation_return_value(invocation, reply);
  else
    g_dbus_method_invocation_return_dbus_error(invocation, call.error_name,
                                               message = g_utf8_make_valid(call.error.message, -1));
}

static void close_board(void *self)
{
  Scoreboard *board = self;

  if (board->registration != 0)
    g_dbus_connection_unregister_object(board->bus, board->registration);
  g_clear_object(&board->bus);
  g_clear_pointer(&board->ranking, g_array_unref);
  book_close(board->book);
  g_free(board);
}

/* The session's shared connection is the one that owns the daemon's name. With no bus, as under
 * `oxoctl plugin check`, it only counts. */
static bool open_board(const OxoContext *context, void **self, OxoError *error)
{
  static const GDBusInterfaceVTable vtable = {.method_call = on_call};
  Book *book = book_open(context->folder, error);
  Scoreboard *board;

  if (book == NULL)
    return false;
  *self = board = g_new(Scoreboard, 1);
  *board = (Scoreboard){context, book, .bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL)};
  if (board->bus != NULL)
    board->registration = g_dbus_connection_register_object(
        board->bus, PATH, (GDBusInterfaceInfo *) &oxo_scoreboard_interface, &vtable, board, NULL,
        NULL);
  context->resume_after(context, book_sequence(book));
  return true;
}

static bool game_over(void *self, const OxoRecord *record, OxoError *error)
{
  book_add(((Scoreboard *) self)->book, record);
  return true;
}

static bool flush(void *self, OxoError *error)
{
  bool changed;

  if (!book_commit(((Scoreboard *) self)->book, &changed, error))
    return false;
  if (changed)
    announce_change(self);
  return true;
}

OXO_LISTENER(.name = "scoreboard", .summary = "Keeps wins, losses, draws and ratings",
             .open = open_board, .game_over = game_over, .flush = flush, .close = close_board);
