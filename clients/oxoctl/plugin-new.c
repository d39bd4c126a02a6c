#include "oxoctl/plugin-new.h"

#include "config.h"
#include "oxoctl/fail.h"
#include "oxoctl/flags.h"
#include "oxoctl/resource.h"
#include "oxoctl/ui/print.h"

#include <glib/gstdio.h>

#define MAX_NAME 64

bool plugin_new_check_name(const char *name, GError **error)
{
  size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_");
  bool is_word = length > 0 && length <= MAX_NAME && name[length] == '\0' && name[0] != '-';

  if (!is_word || g_str_equal(name, "best"))
    return FAIL(error, USAGE,
                "A plugin's name is 1 to %d letters, digits, '-' and '_', and not 'best'; not '%s'",
                MAX_NAME, name);
  return true;
}

static bool write_template(const char *template, const char *name, const char *file, GError **error)
{
  g_autofree char *path = g_build_filename(name, file, NULL);
  g_autoptr(GString) text = resource_read(template);

  g_string_replace(text, "@NAME@", name, 0);
  return g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                  g_str_has_prefix(text->str, "#!") ? 0777 : 0666, error);
}

/* pkg-config does not look under ~/.local unless told to, and its answer would split at a space. */
static char *include_flags(void)
{
  g_autofree char *quoted = g_shell_quote(OXO_INCLUDE_DIR);
  int status = -1;

  if (strchr(OXO_INCLUDE_DIR, ' ') == NULL)
    g_spawn_command_line_sync("pkg-config --exists oxo-plugin", NULL, NULL, &status, NULL);
  return status == 0 ? g_strdup("$(pkg-config --cflags oxo-plugin)")
                     : g_strconcat("-I", quoted, NULL);
}

void plugin_new_print_json(const char *name, const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *shown = g_filename_display_name(absolute);

  print_json(stdout, g_variant_new_parsed("{'name': <%s>, 'path': <%s>}", name, shown));
}

static bool write_engine(const Ctl *ctl, const char *name, GError **error)
{
  g_autofree char *file = g_strconcat(name, ".py", NULL);

  if (!write_template("templates/engine.py", name, file, error))
    return false;
  if (ctl->json)
    plugin_new_print_json(name, name);
  else
    print_to(stdout,
             "Wrote %s/%s. Next:\n\n  cd %s\n  oxoctl plugin check ./%s\n"
             "  oxoctl match ./%s random --rules connect4\n",
             name, file, name, file, file);
  return true;
}

bool plugin_new(Ctl *ctl, const char *name, GError **error)
{
  bool listener = flags_has(ctl, "listener"), game = flags_has(ctl, "game");
  const char *template = game ? "templates/game.c" : "templates/bot.c";
  g_autofree char *source = g_strconcat(name, ".c", NULL);
  g_autofree char *include = include_flags();

  if (!plugin_new_check_name(name, error))
    return false;
  if (listener && game)
    return FAIL(error, USAGE, "Give --listener or --game, not both");
  if (flags_has(ctl, "python") && (listener || game))
    return FAIL(error, USAGE, "Only a bot can be written in Python");
  if (game && !g_ascii_isalpha(name[0]))
    return FAIL(error, USAGE,
                "A game's name starts with a letter, since a number is a board's size");
  if (g_mkdir(name, 0777) != 0)
    return FAIL(error, REFUSED, "Cannot make the folder %s: %s", name, g_strerror(errno));
  if (flags_has(ctl, "python"))
    return write_engine(ctl, name, error);
  if (!write_template(listener ? "templates/listener.c" : template, name, source, error))
    return false;
  if (!write_template("templates/meson.build.in", name, "meson.build", error))
    return false;

  if (ctl->json) {
    plugin_new_print_json(name, name);
    return true;
  }
  print_to(stdout, "Wrote %s/%s and %s/meson.build. Next:\n\n  cd %s\n", name, source, name, name);
  print_to(stdout, "  cc -O2 -shared -fPIC %s %s -o %s.so\n", include, source, name);
  print_to(stdout, "  oxoctl plugin check ./%s.so\n", name);
  print_to(stdout,
           listener || game ? "  oxoctl plugin install ./%s.so\n"
                            : "  oxoctl match ./%s.so random\n",
           name);
  if (game)
    print_to(stdout, "  oxoctl play --rules %s\n", name);
  return true;
}
