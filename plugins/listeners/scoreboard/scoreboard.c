/* Counts wins, losses and draws, and answers for them on the bus, from the listener's thread. */
#include "oxo-interfaces.h"
#include "rankings.h"

#define PATH "/org/oxod/Oxo1/scoreboard"
#define INVALID_ARGS "org.freedesktop.DBus.Error.InvalidArgs"
#define STORAGE "org.oxod.Oxo1.Error.Storage"
#define DEFAULT_PAGE 100
#define MAX_PAGE 1000

/* The places of the methods' arguments. */
enum {
  GET_SCORE_PLAYER,
  GET_SCORE_RULES
};

enum {
  HEAD_TO_HEAD_PLAYER,
  HEAD_TO_HEAD_OPPONENT,
  HEAD_TO_HEAD_RULES
};

enum {
  LIST_RULES,
  LIST_OPTIONS
};

typedef struct {
  const OxoContext *context;
  Book *book;
  GDBusConnection *bus; /* or NULL */
  guint registration;
  Rankings *rankings;
} Scoreboard;

/* A method call in hand. A function that takes one and returns false has set its error, and has not
 * replied. */
typedef struct {
  Scoreboard *board;
  GDBusMethodInvocation *invocation;
  GVariant *arguments;
  char rules[OXO_RULES_NAME_SIZE]; /* canonical; empty for all */
  const char *error_name;
  OxoError error;
} Call;

static void reply_error(GDBusMethodInvocation *invocation, const char *name, const char *text)
{
  g_autofree char *message = g_utf8_make_valid(text, -1);

  g_dbus_method_invocation_return_dbus_error(invocation, name, message);
}

static bool refuse(Call *call, const char *message)
{
  call->error_name = INVALID_ARGS;
  return oxo_fail(&call->error, "%s", message);
}

static bool read_rules(Call *call, size_t index)
{
  const char *text;

  g_variant_get_child(call->arguments, index, "&s", &text);
  if (*text == '\0')
    return true;
  if (!call->board->context->host->rules_name(text, call->rules))
    return refuse(call, call->rules); /* which holds the complaint */
  return true;
}

/* The player that an argument names. If nobody of that name has a score, and a bot or an engine
 * does, it is the one meant: `greedy` stands for `bot:greedy`. */
static char *read_player(Call *call, size_t index)
{
  static const char *const prefixes[] = {"", "bot:", "engine:"};
  const char *given;

  g_variant_get_child(call->arguments, index, "&s", &given);
  for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    g_autofree char *name = g_strconcat(prefixes[i], given, NULL);

    if (book_has_player(call->board->book, name))
      return g_steal_pointer(&name);
  }
  return g_strdup(given);
}

/* `opponent` may be NULL for any. */
static bool reply_score(Call *call, const char *player, const char *opponent)
{
  Score score;

  if (!book_score(call->board->book, player, opponent, call->rules, &score, &call->error))
    return false;
  g_dbus_method_invocation_return_value(
      call->invocation, g_variant_new("(ttt)", score.wins, score.losses, score.draws));
  return true;
}

static bool get_score(Call *call)
{
  g_autofree char *player = read_player(call, GET_SCORE_PLAYER);

  if (!read_rules(call, GET_SCORE_RULES))
    return false;
  return reply_score(call, player, NULL);
}

static bool head_to_head(Call *call)
{
  g_autofree char *player = read_player(call, HEAD_TO_HEAD_PLAYER);
  g_autofree char *opponent = read_player(call, HEAD_TO_HEAD_OPPONENT);

  if (!read_rules(call, HEAD_TO_HEAD_RULES))
    return false;
  return reply_score(call, player, opponent);
}

/* The limit may be a number of any type, or a string. */
static bool read_limit(Call *call, GVariant *value, guint64 *limit)
{
  g_autofree char *printed = g_variant_print(value, FALSE);
  const char *text = g_variant_is_of_type(value, G_VARIANT_TYPE_STRING)
                         ? g_variant_get_string(value, NULL)
                         : printed;
  char *end;
  double number = g_ascii_strtod(text, &end);
  bool is_in_range = number >= 1 && number <= MAX_PAGE; /* which a NaN is not */

  if (*end != '\0' || !is_in_range || number != (double) (guint64) number)
    return refuse(call, "limit must be a whole number from 1 to " G_STRINGIFY(MAX_PAGE));
  *limit = (guint64) number;
  return true;
}

/* A call of List, which may have to wait for a fit. */
typedef struct {
  GDBusMethodInvocation *invocation;
  char *after; /* empty for the first page */
  guint64 limit;
} Page;

static void page_free(Page *page)
{
  g_free(page->after);
  g_free(page);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)

static bool read_page(Call *call, Page *page)
{
  g_autoptr(GVariant) options = g_variant_get_child_value(call->arguments, LIST_OPTIONS);

  for (size_t i = 0; i < g_variant_n_children(options); i++) {
    g_autoptr(GVariant) value = NULL;
    const char *key;

    g_variant_get_child(options, i, "{&sv}", &key, &value);
    if (g_str_equal(key, "limit")) {
      if (!read_limit(call, value, &page->limit))
        return false;
    } else if (g_str_equal(key, "after") && g_variant_is_of_type(value, G_VARIANT_TYPE_STRING)) {
      g_free(page->after);
      page->after = g_variant_dup_string(value, NULL);
    } else {
      return refuse(call, "The options here are limit, and after, which is a name");
    }
  }
  return true;
}

static GVariant *describe(const Ranked *player)
{
  g_auto(GVariantBuilder) out = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE_VARDICT);

  g_variant_builder_add(&out, "{sv}", "name", g_variant_new_string(player->name));
  g_variant_builder_add(&out, "{sv}", "wins", g_variant_new_uint64(player->score.wins));
  g_variant_builder_add(&out, "{sv}", "losses", g_variant_new_uint64(player->score.losses));
  g_variant_builder_add(&out, "{sv}", "draws", g_variant_new_uint64(player->score.draws));
  g_variant_builder_add(&out, "{sv}", "rating", g_variant_new_double(player->rating));
  return g_variant_builder_end(&out);
}

/* The place that follows this name; or 0 if it is not there. */
static unsigned place_after(const GArray *ranking, const char *name)
{
  for (unsigned place = 0; place < ranking->len; place++)
    if (g_str_equal(g_array_index(ranking, Ranked, place).name, name))
      return place + 1;
  return 0;
}

static void send_page(const GArray *ranking, const char *problem, void *data)
{
  g_auto(GVariantBuilder) players = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  g_autoptr(Page) page = data;
  unsigned first;

  if (ranking == NULL) {
    reply_error(page->invocation, STORAGE, problem);
    return;
  }
  first = *page->after != '\0' ? place_after(ranking, page->after) : 0;
  if (first == 0 && *page->after != '\0') {
    reply_error(page->invocation, INVALID_ARGS, "after must be a name from the page before");
    return;
  }
  for (unsigned i = first; i < ranking->len && i - first < page->limit; i++)
    g_variant_builder_add_value(&players, describe(&g_array_index(ranking, Ranked, i)));
  g_dbus_method_invocation_return_value(page->invocation, g_variant_new("(aa{sv})", &players));
}

static bool list(Call *call)
{
  g_autoptr(Page) page = g_new(Page, 1);
  const char *caller = g_dbus_method_invocation_get_sender(call->invocation);
  bool is_first;

  *page = (Page){.invocation = call->invocation, .after = g_strdup(""), .limit = DEFAULT_PAGE};
  if (!read_rules(call, LIST_RULES))
    return false;
  if (!read_page(call, page))
    return false;
  is_first = *page->after == '\0';
  rankings_get(call->board->rankings, call->rules, caller, is_first, send_page,
               g_steal_pointer(&page));
  return true;
}

static void announce_change(Scoreboard *board)
{
  rankings_outdate(board->rankings);
  if (board->bus != NULL)
    g_dbus_connection_emit_signal(board->bus, NULL, PATH, oxo_scoreboard_interface.name, "Changed",
                                  NULL, NULL);
}

static bool reset(Call *call)
{
  if (!book_reset(call->board->book, &call->error))
    return false;
  announce_change(call->board);
  g_dbus_method_invocation_return_value(call->invocation, NULL);
  return true;
}

/* An answer includes every result that was stored before the call. GDBus has checked the method's
 * name and the types of its arguments. */
static bool dispatch(Call *call, const char *method)
{
  const OxoContext *context = call->board->context;

  if (!context->catch_up(context))
    return oxo_fail(&call->error,
                    "The scoreboard is behind, and cannot catch up: ListPlugins says why");
  if (g_str_equal(method, "List"))
    return list(call);
  if (g_str_equal(method, "Reset"))
    return reset(call);
  if (g_str_equal(method, "HeadToHead"))
    return head_to_head(call);
  return get_score(call);
}

static void on_call(GDBusConnection *bus, const char *sender, const char *path,
                    const char *interface, const char *method, GVariant *arguments,
                    GDBusMethodInvocation *invocation, void *board)
{
  Call call = {
      .board = board, .invocation = invocation, .arguments = arguments, .error_name = STORAGE};

  if (!dispatch(&call, method))
    reply_error(invocation, call.error_name, call.error.message);
}

static void close_board(void *self)
{
  Scoreboard *board = self;

  if (board->registration != 0)
    g_dbus_connection_unregister_object(board->bus, board->registration);
  rankings_free(board->rankings);
  g_clear_object(&board->bus);
  g_clear_pointer(&board->book, book_close);
  g_free(board);
}

/* The session's shared connection is the one that owns the daemon's name. With no bus, as under
 * `oxoctl plugin check`, it only counts.
 *
 * The object is exported first, since a large book takes a while to open. A call that comes
 * meanwhile waits in this thread's main context. */
static bool open_board(const OxoContext *context, void **self, OxoError *error)
{
  static const GDBusInterfaceVTable vtable = {.method_call = on_call};
  Scoreboard *board = g_new(Scoreboard, 1);

  *board = (Scoreboard){.context = context,
                        .bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL),
                        .rankings = rankings_new(context->folder)};
  if (board->bus != NULL)
    board->registration = g_dbus_connection_register_object(
        board->bus, PATH, (GDBusInterfaceInfo *) &oxo_scoreboard_interface, &vtable, board, NULL,
        NULL);
  board->book = book_open(context->folder, error);
  if (board->book == NULL) {
    close_board(board);
    return false;
  }
  context->resume_after(context, book_sequence(board->book));
  *self = board;
  return true;
}

static bool game_over(void *self, const OxoRecord *record, OxoError *error)
{
  Scoreboard *board = self;

  book_add(board->book, record);
  return true;
}

static bool flush(void *self, OxoError *error)
{
  Scoreboard *board = self;
  bool changed;

  if (!book_commit(board->book, &changed, error))
    return false;
  if (changed)
    announce_change(board);
  return true;
}

OXO_LISTENER(.name = "scoreboard", .summary = "Keeps wins, losses, draws and ratings",
             .open = open_board, .game_over = game_over, .flush = flush, .close = close_board);
