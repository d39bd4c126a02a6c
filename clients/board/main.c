/* oxo-board: a window on one of oxod's games. It holds no rules. */
#include "board/dialogs.h"
#include "board/grid.h"
#include "board/session.h"
#include "common/bot.h"
#include "common/text.h"

#define LIVE G_MAXUINT
#define CLOCK_TICK_MS 250

typedef struct {
  GtkApplication *application;
  GtkBuilder *builder;
  GtkWidget *grid;
  Session session;
  unsigned shown;     /* moves, when stepping through a finished game; else LIVE */
  guint64 shown_game; /* the id of the game that `shown` is about */
  guint ticker;       /* runs while there is a clock to count down */
} App;

static void *part(const App *app, const char *id)
{
  return gtk_builder_get_object(app->builder, id);
}

static const char *player(OxoGame *game, const char *mark)
{
  const char *name =
      g_str_equal(mark, "X") ? oxo_game_get_player_x(game) : oxo_game_get_player_o(game);

  return *name != '\0' ? name : "Open seat";
}

/* Whether there is a game, and the daemon is there to say how it stands. */
static bool has_game(const App *app)
{
  return app->session.game != NULL && oxo_game_get_rules(app->session.game) != NULL;
}

static void set_label(const App *app, const char *id, const char *text)
{
  g_autofree char *plain = text_without_direction_marks(text);

  gtk_label_set_text(part(app, id), plain);
}

static bool bot_is_to_move(OxoGame *game)
{
  return bot_prefix(player(game, oxo_game_get_turn(game))) != NULL;
}

static unsigned moves_shown(const App *app)
{
  return MIN(app->shown, app->session.moves->len);
}

/* The daemon gives the time left as of the last move, so the running clock is counted down here. */
static void append_clock(const App *app, const char *mark, bool is_running, GString *text)
{
  gint64 spent = g_get_real_time() - oxo_game_get_turn_started(app->session.game);
  guint64 spent_ms = (guint64) MAX(spent, 0) / 1000;
  guint64 left_ms, seconds;

  if (!g_variant_lookup(oxo_game_get_time_left(app->session.game), mark, "t", &left_ms))
    return;
  if (is_running)
    left_ms -= MIN(left_ms, spent_ms);
  seconds = left_ms / 1000;
  g_string_append_printf(text, "  %u:%02u", (unsigned) (seconds / 60), (unsigned) (seconds % 60));
}

/* A side's label has its mark as its id, and as one of its CSS classes. */
static void update_player(const App *app, const char *mark)
{
  OxoGame *game = app->session.game;
  bool to_move = g_str_equal(oxo_game_get_turn(game), mark);
  g_autoptr(GString) text = g_string_new(NULL);

  g_string_printf(text, "%s  %s", mark, player(game, mark));
  append_clock(app, mark, to_move, text);
  set_label(app, mark, text->str);
  gtk_widget_set_css_classes(part(app, mark),
                             (const char *[]){"player", mark, to_move ? "to-move" : NULL, NULL});
}

static gboolean tick(void *app)
{
  if (has_game(app)) {
    update_player(app, "X");
    update_player(app, "O");
  }
  return G_SOURCE_CONTINUE;
}

static char *describe(const App *app)
{
  OxoGame *game = app->session.game;
  const char *turn = oxo_game_get_turn(game);
  const char *status = oxo_game_get_status(game);
  const char *reason = oxo_game_get_reason(game);

  if (app->shown != LIVE)
    return g_strdup_printf("Move %u of %u", app->shown, app->session.moves->len);
  if (*turn != '\0')
    return g_strdup_printf(bot_is_to_move(game) ? "%s is thinking…" : "%s to move",
                           player(game, turn));
  if (g_str_equal(status, "won")) {
    const char *winner = player(game, oxo_game_get_winner(game));

    if (g_str_equal(reason, "line"))
      return g_strdup_printf("%s wins", winner);
    return g_strdup_printf("%s wins (%s)", winner, reason);
  }
  if (g_str_equal(status, "draw"))
    return g_strdup("A draw");
  if (g_str_equal(status, "waiting"))
    return g_strdup("Waiting for someone to join");
  return g_strdup("Aborted");
}

static void enable(const App *app, const char *name, bool enabled)
{
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(app->application), name)), enabled);
}

static void update_game(App *app)
{
  const Session *session = &app->session;
  bool playing = session_is_playing(session);
  g_autofree char *status = describe(app);

  grid_update(app->grid, app->shown != LIVE);
  tick(app);
  set_label(app, "status", status);
  adw_window_title_set_subtitle(part(app, "title"), oxo_game_get_rules(session->game));
  gtk_spinner_set_spinning(part(app, "spinner"), playing && bot_is_to_move(session->game));
  gtk_stack_set_visible_child_name(
      part(app, "controls"), *oxo_game_get_reason(session->game) == '\0' ? "playing" : "over");
  if (playing && g_variant_n_children(oxo_game_get_time_left(session->game)) > 0)
    app->ticker = g_timeout_add(CLOCK_TICK_MS, tick, app);
}

static void update(void *data)
{
  App *app = data;
  const Session *session = &app->session;
  bool own = has_game(app) && session_is_playing(session) && !session->watching;
  bool over = has_game(app) && !session_is_playing(session);

  if (!over || app->shown >= session->moves->len ||
      app->shown_game != oxo_game_get_id(session->game))
    app->shown = LIVE;
  app->shown_game = has_game(app) ? oxo_game_get_id(session->game) : 0;
  enable(app, "new", session->manager != NULL);
  enable(app, "games", session->manager != NULL);
  enable(app, "undo", own && session->seat == NULL && session->moves->len > 0);
  enable(app, "hint", own);
  enable(app, "resign", own);
  enable(app, "back", over && moves_shown(app) > 0);
  enable(app, "forward", app->shown != LIVE);
  gtk_stack_set_visible_child_name(part(app, "pages"), session->game != NULL ? "game" : "empty");
  g_clear_handle_id(&app->ticker, g_source_remove);
  if (has_game(app))
    update_game(app);
}

static void on_failed(const char *message, void *app)
{
  g_autofree char *markup = g_markup_escape_text(message, -1);

  adw_toast_overlay_add_toast(part(app, "toasts"), adw_toast_new(markup));
}

static void on_new(App *app)
{
  dialogs_show_new_game(part(app, "window"), &app->session);
}

static void on_games(App *app)
{
  dialogs_show_games(part(app, "window"), &app->session);
}

static void on_scores(App *app)
{
  dialogs_show_scores(part(app, "window"), &app->session);
}

static void on_undo(App *app)
{
  session_undo(&app->session);
}

static void on_hint(App *app)
{
  session_hint(&app->session);
}

static void on_resign(App *app)
{
  session_resign(&app->session);
}

static void step_to(App *app, unsigned n_moves)
{
  app->shown = n_moves;
  session_look_back(&app->session, n_moves);
}

static void on_back(App *app)
{
  if (moves_shown(app) > 0)
    step_to(app, moves_shown(app) - 1);
}

static void on_forward(App *app)
{
  if (moves_shown(app) < app->session.moves->len)
    step_to(app, moves_shown(app) + 1);
}

static void add_actions(App *app)
{
  static const struct {
    const char *name;
    void (*activate)(App *app);
    const char *keys;
  } actions[] = {
      {.name = "new", .activate = on_new, .keys = "<Control>n"},
      {.name = "games", .activate = on_games, .keys = "<Control>o"},
      {.name = "scores", .activate = on_scores, .keys = "<Control>b"},
      {.name = "undo", .activate = on_undo, .keys = "<Control>z"},
      {.name = "hint", .activate = on_hint, .keys = "<Control>h"},
      {.name = "resign", .activate = on_resign},
      {.name = "back", .activate = on_back, .keys = "<Alt>Left"},
      {.name = "forward", .activate = on_forward, .keys = "<Alt>Right"},
  };

  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_autoptr(GSimpleAction) action = g_simple_action_new(actions[i].name, NULL);
    g_autofree char *detailed = g_strconcat("app.", actions[i].name, NULL);

    g_signal_connect_swapped(action, "activate", G_CALLBACK(actions[i].activate), app);
    g_action_map_add_action(G_ACTION_MAP(app->application), G_ACTION(action));
    gtk_application_set_accels_for_action(app->application, detailed,
                                          (const char *[]){actions[i].keys, NULL});
  }
  gtk_application_set_accels_for_action(app->application, "window.close",
                                        (const char *[]){"<Control>q", "<Control>w", NULL});
}

static void on_startup(GtkApplication *application, App *app)
{
  add_actions(app);
  gtk_window_set_default_icon_name("org.oxod.Board");

  app->builder = gtk_builder_new_from_resource("/org/oxod/Board/window.ui");
  app->session = (Session){.changed = update, .failed = on_failed, .data = app};
  app->grid = grid_new(&app->session);
  adw_bin_set_child(part(app, "holder"), app->grid);
  gtk_window_set_application(part(app, "window"), application);
  session_open(&app->session);
  update(app);
}

static void on_activate(G_GNUC_UNUSED GApplication *application, App *app)
{
  gtk_window_present(part(app, "window"));
}

static void on_shutdown(G_GNUC_UNUSED GApplication *application, App *app)
{
  g_clear_handle_id(&app->ticker, g_source_remove);
  session_close(&app->session);
  g_object_unref(app->builder);
}

int main(int argc, char **argv)
{
  g_autoptr(AdwApplication) application =
      adw_application_new("org.oxod.Board", G_APPLICATION_DEFAULT_FLAGS);
  App app = {.application = GTK_APPLICATION(application), .shown = LIVE};

  g_signal_connect(application, "startup", G_CALLBACK(on_startup), &app);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), &app);
  g_signal_connect(application, "shutdown", G_CALLBACK(on_shutdown), &app);
  return g_application_run(G_APPLICATION(application), argc, argv);
}
