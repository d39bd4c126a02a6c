#include "board/model/settings.h"

#include "config.h"

#include <glib/gi18n.h>

#define SCHEMA "org.oxod.Board"

static GSettingsSchema *look_in(const char *folder)
{
  g_autoptr(GSettingsSchemaSource) source =
      g_settings_schema_source_new_from_directory(folder, NULL, FALSE, NULL);

  return source != NULL ? g_settings_schema_source_lookup(source, SCHEMA, FALSE) : NULL;
}

/* A build that is not installed has its own. And GLib does not look under every prefix. */
static GSettingsSchema *find_schema(void)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program != NULL ? program : "/");
  g_autofree char *in_build = g_build_filename(folder, "data", NULL);
  GSettingsSchemaSource *usual = g_settings_schema_source_get_default();
  GSettingsSchema *schema = look_in(in_build);

  if (schema == NULL && usual != NULL)
    schema = g_settings_schema_source_lookup(usual, SCHEMA, TRUE);
  return schema != NULL ? schema : look_in(OXO_DATA_DIR "/glib-2.0/schemas");
}

GSettings *settings_get(void)
{
  static GSettings *settings;

  if (settings == NULL) {
    g_autoptr(GSettingsSchema) schema = find_schema();

    if (schema != NULL)
      settings = g_settings_new_full(schema, NULL, NULL);
  }
  return settings;
}

static char *name_or(const char *key, const char *fallback)
{
  g_autofree char *name = g_strstrip(g_settings_get_string(settings_get(), key));

  return *name != '\0' ? g_steal_pointer(&name) : g_utf8_make_valid(fallback, -1);
}

char *settings_own_name(void)
{
  return name_or("name", g_get_user_name());
}

char *settings_friend_name(void)
{
  g_autofree char *own = settings_own_name(), *name = name_or("friend-name", _("Guest"));

  return g_strconcat(name, g_str_equal(own, name) ? " 2" : "", NULL);
}
