/* Shows a desktop notification when a person's game, or a match, ends. */
#include <gio/gio.h>
#include <oxo/listener.h>

#define SERVICE "org.freedesktop.Notifications"
#define TIMEOUT_MS 2000
#define STALE_US (5 * G_TIME_SPAN_MINUTE) /* an older game is not news */

/* Arguments of Notify. */
#define REPLACES_NOTHING 0
#define DEFAULT_EXPIRY (-1)

/* Returns NULL on any failure. */
static GVariant *call(GDBusConnection *bus, const char *method, GVariant *arguments,
                      const char *reply)
{
  return g_dbus_connection_call_sync(bus, SERVICE, "/org/freedesktop/Notifications", SERVICE,
                                     method, arguments, G_VARIANT_TYPE(reply),
                                     G_DBUS_CALL_FLAGS_NONE, TIMEOUT_MS, NULL, NULL);
}

/* Replaces Unicode's controls of text direction, with which a name could make "ann beat bo" read
 * the other way round. */
static char *without_direction_marks(const char *text)
{
  g_autoptr(GRegex) marks = g_regex_new("[\\x{202a}-\\x{202e}\\x{2066}-\\x{2069}]", 0, 0, NULL);

  return g_regex_replace_literal(marks, text, -1, 0, "?", 0, NULL);
}

/* News that nobody is there to see is dropped, not retried. Names go in the body alone, which is
 * markup only if the server says so. */
static void show(const char *summary, const char *news)
{
  g_autofree char *text = without_direction_marks(news);
  g_autoptr(GDBusConnection) bus = g_bus_get_sync(G_BUS_TYPE_SESSION, NULL, NULL);
  g_autoptr(GVariant) abilities = NULL;
  g_autofree const char **names = NULL;
  g_autofree char *body = NULL;
  g_autoptr(GVariant) shown = NULL;
  GVariant *arguments;

  if (bus == NULL)
    return;
  abilities = call(bus, "GetCapabilities", NULL, "(as)");
  if (abilities == NULL)
    return;
  g_variant_get(abilities, "(^a&s)", &names);
  body = g_strv_contains(names, "body-markup") ? g_markup_escape_text(text, -1) : g_strdup(text);
  /* The two NULLs are empty lists of actions and of hints. */
  arguments = g_variant_new("(susssasa{sv}i)", "oxod", REPLACES_NOTHING, "applications-games",
                            summary, body, NULL, NULL, DEFAULT_EXPIRY);
  shown = call(bus, "Notify", arguments, "(u)");
}

static bool is_person(const char *name)
{
  return *name != '\0' && !g_str_has_prefix(name, "bot:") && !g_str_has_prefix(name, "engine:");
}

static bool is_news(const OxoRecord *game)
{
  return (is_person(game->x) || is_person(game->o)) && game->status != OXO_STATUS_ABORTED &&
         g_get_real_time() - game->ended <= STALE_US;
}

static bool game_over(void *self, const OxoRecord *game, OxoError *error)
{
  const OxoContext *context = self;
  bool x_won = game->winner == OXO_MARK_X;
  g_autofree char *summary = NULL;
  g_autofree char *text = NULL;

  if (!is_news(game))
    return true;
  summary = g_strdup_printf("Game %" G_GUINT64_FORMAT " is over", game->id);
  if (game->status == OXO_STATUS_DRAW)
    text = g_strdup_printf("%s and %s drew", game->x, game->o);
  else
    text = g_strdup_printf("%s beat %s (%s)", x_won ? game->x : game->o, x_won ? game->o : game->x,
                           context->host->reason_name(game->reason));
  show(summary, text);
  return true;
}

/* Tells of the player with the most wins over losses. */
static bool match_over(void *self, const OxoMatchRecord *match, OxoError *error)
{
  const OxoStanding *best = match->standings[0];
  g_autofree char *summary =
      g_strdup_printf("Match %" G_GUINT64_FORMAT " %s", match->id, match->state);
  g_autofree char *text = NULL;

  for (uint32_t i = 1; i < match->n_players; i++) {
    const OxoStanding *other = match->standings[i];

    if (other->wins + best->losses > best->wins + other->losses)
      best = other;
  }
  text = g_strdup_printf("%s: %" G_GUINT64_FORMAT " won, %" G_GUINT64_FORMAT
                         " lost, %" G_GUINT64_FORMAT " drawn",
                         best->name, best->wins, best->losses, best->draws);
  show(summary, text);
  return true;
}

OXO_LISTENER(.name = "notify",
             .summary = "Shows a desktop notification when a person's game or a match ends",
             .flags = OXO_LISTENER_OFF_BY_DEFAULT, .game_over = game_over,
             .match_over = match_over);
