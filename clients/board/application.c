#include "board/application.h"

#include "board/files/opening.h"
#include "board/model/rights.h"
#include "board/model/settings.h"
#include "board/parts/tell.h"
#include "board/window.h"
#include "config.h"

#include <glib/gi18n.h>

#define APP_ID "org.oxod.Board"

/* ui/help-overlay.ui tells of these, and of those in window.c. */
static const struct {
  const char *action, *keys[4];
} shortcuts[] = {
    {"app.new-window", {"<Control><Shift>n"}},
    {"app.quit", {"<Control>q"}},
    {"window.close", {"<Control>w"}},
    {"win.new-game", {"<Control>n"}},
    {"win.new-match", {"<Control>m"}},
    {"win.open", {"<Control>o"}},
    {"win.preferences", {"<Control>comma"}},
    {"win.show-list::games", {"<Alt>1"}},
    {"win.show-list::matches", {"<Alt>2"}},
    {"win.show-list::scores", {"<Alt>3", "<Control>b"}},
    {"game.save", {"<Control>s"}},
    {"game.hint", {"<Control>h"}},
    {"game.chat", {"<Control>t"}},
    {"game.panel", {"F9"}},
    {"game.first", {"<Alt>Home"}},
    {"game.back", {"<Alt>Left"}},
    {"game.forward", {"<Alt>Right"}},
    {"game.last", {"<Alt>End"}},
    {"game.zoom-in", {"<Control>plus", "<Control>equal", "<Control>KP_Add"}},
    {"game.zoom-out", {"<Control>minus", "<Control>KP_Subtract"}},
    {"game.zoom-to-fit", {"<Control>0"}},
};

static GtkWindow *open_window(GtkApplication *application)
{
  GtkWindow *window = board_window_new(application);

  gtk_window_present(window);
  return window;
}

static void on_new_window(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                          void *application)
{
  open_window(application);
}

static void on_join_in_new_window(G_GNUC_UNUSED GSimpleAction *action, GVariant *game,
                                  void *application)
{
  tell_to_join_game(GTK_WIDGET(open_window(application)), g_variant_get_string(game, NULL));
}

static void on_about(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                     void *application)
{
  adw_show_about_window(gtk_application_get_active_window(application), "application-name",
                        _("Oxo Board"), "application-icon", APP_ID, "version", OXO_VERSION,
                        "developer-name", _("The oxod project"), "license-type",
                        GTK_LICENSE_MIT_X11, "translator-credits", _("translator-credits"), NULL);
}

static void on_quit(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                    void *application)
{
  g_application_quit(application);
}

static void on_startup(GtkApplication *application)
{
  static const GActionEntry actions[] = {
      {.name = "new-window", .activate = on_new_window},
      {.name = "join-in-new-window", .activate = on_join_in_new_window, .parameter_type = "s"},
      {.name = "about", .activate = on_about},
      {.name = "quit", .activate = on_quit},
  };

  if (g_application_get_dbus_connection(G_APPLICATION(application)) == NULL) {
    g_printerr(
        "%s\n",
        _("There is no session bus: start oxo-board from a desktop, or under dbus-run-session."));
    exit(EXIT_FAILURE);
  }
  g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                  application);
  for (size_t i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
  gtk_window_set_default_icon_name(APP_ID);
}

/* The first window goes back to the game that was last shown. */
static void on_activate(GtkApplication *application)
{
  GtkWindow *window = gtk_application_get_active_window(application);
  g_autofree char *last = rights_last_game();

  if (window == NULL) {
    window = board_window_new(application);
    if (last != NULL)
      tell_to_show_game(window, last);
  }
  gtk_window_present(window);
}

static void on_open(GtkApplication *application, GFile **files, int n_files)
{
  GtkWindow *window = open_window(application);

  for (int i = 0; i < n_files; i++)
    opening_open_file(window, files[i]);
}

static void on_shutdown(void)
{
  g_settings_sync();
}

GApplication *application_new(void)
{
  AdwApplication *application;

  if (settings_get() == NULL) {
    g_printerr("%s\n", _("The settings of oxo-board are not installed: run glib-compile-schemas."));
    return NULL;
  }
  application = adw_application_new(APP_ID, G_APPLICATION_HANDLES_OPEN);
  g_application_set_option_context_parameter_string(G_APPLICATION(application), _("[FILE…]"));
  g_signal_connect_after(application, "startup", G_CALLBACK(on_startup), NULL);
  g_signal_connect(application, "activate", G_CALLBACK(on_activate), NULL);
  g_signal_connect(application, "open", G_CALLBACK(on_open), NULL);
  g_signal_connect(application, "shutdown", G_CALLBACK(on_shutdown), NULL);
  return G_APPLICATION(application);
}
