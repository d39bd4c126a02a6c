#include "board/model/starter.h"

#include "board/model/rights.h"
#include "board/model/settings.h"
#include "common/dict.h"
#include "common/object-path.h"

#define TAG "org.oxod.Board"

struct Starter {
  Calls *calls;
  void *data;
  StarterFunc on_started;
  CallsErrorFunc on_error;

  /* The request in hand. */
  bool is_busy;
  char *game;
  char *joiner; /* who is to take a seat in the new game; or NULL */
};

static void on_failed(void *data, const char *message)
{
  Starter *starter = data;
  bool is_left_empty = starter->joiner != NULL && starter->game != NULL;

  if (is_left_empty) {
    calls_try(starter->calls, starter->game, "Game.Abort", NULL, NULL);
    calls_try(starter->calls, starter->game, "Game.Delete", NULL, NULL);
  }
  starter->is_busy = false;
  starter->on_error(starter->data, message);
}

Starter *starter_new(void *data, StarterFunc on_started, CallsErrorFunc on_error)
{
  Starter *starter = g_new(Starter, 1);

  *starter = (Starter){.calls = calls_new(starter, on_failed),
                       .data = data,
                       .on_started = on_started,
                       .on_error = on_error};
  return starter;
}

void starter_free(Starter *starter)
{
  calls_free(starter->calls);
  g_free(starter->game);
  g_free(starter->joiner);
  g_free(starter);
}

static bool begin(Starter *starter, const char *game, const char *joiner)
{
  if (starter->is_busy)
    return false;
  starter->is_busy = true;
  g_free(starter->game);
  g_free(starter->joiner);
  starter->game = g_strdup(game);
  starter->joiner = g_strdup(joiner);
  return true;
}

/* The callback may free the starter. */
static void succeed(Starter *starter)
{
  g_autofree char *game = g_steal_pointer(&starter->game);

  starter->is_busy = false;
  starter->on_started(starter->data, game);
}

static void on_joined(void *data, GVariant *seat)
{
  Starter *starter = data;

  rights_add_seat(starter->game, g_variant_get_string(seat, NULL));
  succeed(starter);
}

static void take_seat(Starter *starter, const char *name)
{
  calls_call(starter->calls, starter->game, "Game.Join", g_variant_new("(s)", name), on_joined);
}

static void on_made(void *data, GVariant *game)
{
  Starter *starter = data;

  starter->game = g_variant_dup_string(game, NULL);
  if (starter->joiner != NULL) {
    take_seat(starter, starter->joiner);
    return;
  }
  rights_add_own_game(starter->game);
  succeed(starter);
}

static void make_game(Starter *starter, const char *joiner, const char *x, const char *o,
                      const char *rules, GVariant *options)
{
  g_autoptr(GVariant) given = g_variant_ref_sink(options);
  g_auto(GVariantDict) all = G_VARIANT_DICT_INIT(given);

  if (!begin(starter, NULL, joiner))
    return;
  g_variant_dict_insert(&all, "tag", "s", TAG);
  calls_call(starter->calls, OBJECT_PATH_ROOT, "Manager.NewGame",
             g_variant_new("(sss@a{sv})", x, o, rules, g_variant_dict_end(&all)), on_made);
}

void starter_start(Starter *starter, const char *x, const char *o, const char *rules,
                   GVariant *options)
{
  make_game(starter, NULL, x, o, rules, options);
}

void starter_open(Starter *starter, const char *name, const char *rules, GVariant *options)
{
  make_game(starter, name, "", "", rules, options);
}

static void on_record(void *data, GVariant *record)
{
  Starter *starter = data;
  g_autofree char *own = settings_own_name(), *friend = settings_friend_name();
  bool is_taken =
      g_str_equal(dict_text(record, "x"), own) || g_str_equal(dict_text(record, "o"), own);

  take_seat(starter, is_taken ? friend : own);
}

void starter_join(Starter *starter, const char *game)
{
  if (begin(starter, game, NULL))
    calls_call(starter->calls, starter->game, "Game.GetRecord", NULL, on_record);
}

void starter_join_as(Starter *starter, const char *game, const char *name)
{
  if (begin(starter, game, NULL))
    take_seat(starter, name);
}
