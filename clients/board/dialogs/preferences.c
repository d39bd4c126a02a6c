#include "board/dialogs/preferences.h"

#include "board/model/settings.h"

void preferences_show(GtkWindow *parent)
{
  static const char *const keys[][2] = {
      {"name", "text"}, {"friend-name", "text"}, {"show-coordinates", "active"}};
  g_autoptr(GtkBuilder) builder =
      gtk_builder_new_from_resource("/org/oxod/Board/ui/preferences.ui");
  GtkWindow *window = GTK_WINDOW(gtk_builder_get_object(builder, "window"));

  /* Each key's widget has it as its id. */
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    g_settings_bind(settings_get(), keys[i][0], gtk_builder_get_object(builder, keys[i][0]),
                    keys[i][1], G_SETTINGS_BIND_DEFAULT);
  gtk_window_set_transient_for(window, parent);
  gtk_window_present(window);
}
