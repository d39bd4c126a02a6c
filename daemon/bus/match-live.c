/* While a watched match is running, a timer looks at the windows of its lanes, and sends Live for
 * the games that have moved on. Each tick has a limit for all matches together, and goes on from
 * where the last one stopped. So the bus gets at most 80 signals a second. */
#include "bus/match-live.h"

#include "base/error.h"
#include "bus/emit.h"
#include "bus/reply.h"
#include "matches/live.h"

#define TICK_MS 100
#define MAX_SIGNALS_A_TICK 8
#define MAX_TICK_US (3 * G_TIME_SPAN_MILLISECOND)
#define MAX_WATCHES 1000

/* A lane's game, as Live last gave it. */
typedef struct {
  uint64_t number;
  unsigned n_moves;
} Shown;

typedef struct {
  OxoLive *live;
  OxoMatch *match;
  GHashTable *watchers; /* the id of a watch on each one's name, by that name */
  unsigned next_lane;
  Shown shown[OXO_MAX_CONCURRENCY];
} Watched;

struct OxoLive {
  OxoBus *bus;
  GQueue watched; /* the first has the next turn */
  guint timer;
};

static void unwatch_name(void *watch)
{
  g_bus_unwatch_name(GPOINTER_TO_UINT(watch));
}

static void watched_free(void *data)
{
  Watched *watched = data;

  g_hash_table_unref(watched->watchers);
  oxo_match_unref(watched->match);
  g_free(watched);
}

static Watched *find(const OxoLive *live, uint64_t id)
{
  for (const GList *link = live->watched.head; link != NULL; link = link->next) {
    Watched *watched = link->data;

    if (watched->match->row->id == id)
      return watched;
  }
  return NULL;
}

/* Returns whether it sent a signal. */
static bool show_lane(Watched *watched, unsigned lane)
{
  g_autoptr(OxoLiveGame) game = oxo_live_game_new(watched->match, lane);
  Shown *shown = &watched->shown[lane];
  GVariant *description;

  if (game == NULL ||
      (game->glimpse->number == shown->number && game->glimpse->n_moves == shown->n_moves))
    return false;
  *shown = (Shown){.number = game->glimpse->number, .n_moves = game->glimpse->n_moves};
  description = oxo_live_game_describe(game);
  if (description == NULL)
    return false;
  oxo_emit_match(watched->live->bus, watched->match->row->id, "Live",
                 g_variant_new_tuple(&description, 1));
  return true;
}

/* Goes once round the match's lanes, unless the tick's limits stop it. */
static void show_match(Watched *watched, unsigned *n_sent, int64_t deadline)
{
  for (unsigned i = 0; i < OXO_MAX_CONCURRENCY; i++) {
    unsigned lane = watched->next_lane;

    watched->next_lane = (lane + 1) % OXO_MAX_CONCURRENCY;
    *n_sent += show_lane(watched, lane);
    if (*n_sent == MAX_SIGNALS_A_TICK || g_get_monotonic_time() > deadline)
      return;
  }
}

static bool is_running(const Watched *watched)
{
  return watched->match->row->state == OXO_MATCH_RUNNING;
}

static gboolean on_tick(void *data)
{
  int64_t deadline = g_get_monotonic_time() + MAX_TICK_US;
  OxoLive *live = data;
  unsigned n_sent = 0;

  for (unsigned i = 0; i < live->watched.length; i++) {
    Watched *watched = g_queue_pop_head(&live->watched);

    g_queue_push_tail(&live->watched, watched);
    if (!is_running(watched))
      continue;
    show_match(watched, &n_sent, deadline);
    if (n_sent == MAX_SIGNALS_A_TICK || g_get_monotonic_time() > deadline)
      break;
  }
  return G_SOURCE_CONTINUE;
}

void oxo_match_live_update(OxoBus *bus)
{
  OxoLive *live = bus->live;
  bool has_play = false;

  for (const GList *link = live->watched.head; link != NULL; link = link->next)
    has_play = has_play || is_running(link->data);

  if (!has_play)
    g_clear_handle_id(&live->timer, g_source_remove);
  else if (live->timer == 0)
    live->timer = g_timeout_add(TICK_MS, on_tick, live);
}

static void drop(Watched *watched)
{
  OxoBus *bus = watched->live->bus;

  g_queue_remove(&bus->live->watched, watched);
  watched_free(watched);
  oxo_match_live_update(bus);
}

static void drop_watcher(Watched *watched, const char *name)
{
  g_hash_table_remove(watched->watchers, name);
  if (g_hash_table_size(watched->watchers) == 0)
    drop(watched);
}

static void on_watcher_gone(G_GNUC_UNUSED GDBusConnection *connection, const char *name,
                            void *watched)
{
  drop_watcher(watched, name);
}

static unsigned count_watches(const OxoLive *live)
{
  unsigned count = 0;

  for (const GList *link = live->watched.head; link != NULL; link = link->next)
    count += g_hash_table_size(((const Watched *) link->data)->watchers);
  return count;
}

static Watched *add(OxoLive *live, OxoMatch *match)
{
  Watched *watched = g_new0(Watched, 1);

  watched->live = live;
  watched->match = oxo_match_ref(match);
  watched->watchers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unwatch_name);
  g_queue_push_tail(&live->watched, watched);
  return watched;
}

bool oxo_match_live_watch(OxoCall *call, GError **error)
{
  const char *name = g_dbus_method_invocation_get_sender(call->invocation);
  OxoLive *live = call->bus->live;
  Watched *watched = find(live, call->match->row->id);

  if (watched == NULL || !g_hash_table_contains(watched->watchers, name)) {
    guint watch;

    if (count_watches(live) == MAX_WATCHES)
      return OXO_THROW(error, LIMIT_EXCEEDED, "There are %d watches on matches: Unwatch some",
                       MAX_WATCHES);
    if (watched == NULL)
      watched = add(live, call->match);
    watch =
        g_bus_watch_name_on_connection(call->bus->connection, name, G_BUS_NAME_WATCHER_FLAGS_NONE,
                                       NULL, on_watcher_gone, watched, NULL);
    g_hash_table_insert(watched->watchers, g_strdup(name), GUINT_TO_POINTER(watch));
  }

  memset(watched->shown, 0, sizeof watched->shown); /* this caller has seen none of them */
  oxo_match_live_update(call->bus);
  oxo_reply(call->invocation, NULL);
  return true;
}

bool oxo_match_live_unwatch(OxoCall *call, G_GNUC_UNUSED GError **error)
{
  Watched *watched = find(call->bus->live, call->match->row->id);

  if (watched != NULL)
    drop_watcher(watched, g_dbus_method_invocation_get_sender(call->invocation));
  oxo_reply(call->invocation, NULL);
  return true;
}

void oxo_match_live_forget(OxoBus *bus, uint64_t id)
{
  Watched *watched = find(bus->live, id);

  if (watched != NULL)
    drop(watched);
}

void oxo_match_live_start(OxoBus *bus)
{
  bus->live = g_new0(OxoLive, 1);
  bus->live->bus = bus;
}

void oxo_match_live_stop(OxoBus *bus)
{
  g_clear_handle_id(&bus->live->timer, g_source_remove);
  g_queue_clear_full(&bus->live->watched, watched_free);
  g_clear_pointer(&bus->live, g_free);
}

/* ListLive. The games are copied at once, and replayed on another thread. */
typedef struct {
  GDBusMethodInvocation *invocation;
  GPtrArray *games; /* OxoLiveGame */
  GVariant *reply;
} Listing;

static int compare_numbers(const void *a, const void *b)
{
  uint64_t first = (*(OxoLiveGame *const *) a)->glimpse->number;
  uint64_t second = (*(OxoLiveGame *const *) b)->glimpse->number;

  return (first > second) - (first < second);
}

static bool describe_games(void *data, G_GNUC_UNUSED OxoStore *reader, G_GNUC_UNUSED GError **error)
{
  g_auto(GVariantBuilder) all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("aa{sv}"));
  Listing *listing = data;

  g_ptr_array_sort(listing->games, compare_numbers);
  for (unsigned i = 0; i < listing->games->len; i++) {
    GVariant *description = oxo_live_game_describe(listing->games->pdata[i]);

    if (description != NULL)
      g_variant_builder_add_value(&all, description);
  }
  listing->reply = g_variant_new("(aa{sv})", &all);
  return true;
}

static void finish_listing(void *data, const GError *error)
{
  g_autofree Listing *listing = data;
  g_autoptr(GVariant) reply = listing->reply != NULL ? g_variant_ref_sink(listing->reply) : NULL;

  if (error != NULL)
    oxo_reply_error(listing->invocation, error);
  else
    g_dbus_method_invocation_return_value(listing->invocation, reply);
  g_ptr_array_unref(listing->games);
}

bool oxo_match_live_list(OxoCall *call, GError **error)
{
  static const OxoTaskClass class = {.prepare = describe_games, .finish = finish_listing};
  Listing *listing;

  if (!oxo_work_has_room(call->bus->parts.work, error))
    return false;

  listing = g_new(Listing, 1);
  *listing =
      (Listing){.invocation = call->invocation,
                .games = g_ptr_array_new_with_free_func((GDestroyNotify) oxo_live_game_free)};
  for (unsigned lane = 0; lane < OXO_MAX_CONCURRENCY; lane++) {
    OxoLiveGame *game = oxo_live_game_new(call->match, lane);

    if (game != NULL)
      g_ptr_array_add(listing->games, game);
  }
  oxo_call_start_work(call, &class, listing, NULL);
  return true;
}
