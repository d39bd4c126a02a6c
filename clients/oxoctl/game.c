#include "oxoctl/game.h"

#include "common/bot.h"
#include "common/dict.h"
#include "common/object-path.h"
#include "oxoctl/bus.h"
#include "oxoctl/flags.h"
#include "oxoctl/manager.h"
#include "oxoctl/players.h"
#include "oxoctl/ui/picture.h"
#include "oxoctl/ui/print.h"
#include "oxoctl/view.h"

static void warn_if_bot_is_meant(Ctl *ctl, const char *name)
{
  g_autoptr(GVariant) plugins = NULL;
  g_autoptr(GVariant) plugin = NULL;
  const char *prefix = NULL;

  if (name == NULL || strchr(name, ':') != NULL)
    return;
  plugins = manager_list_plugins(ctl, NULL);
  plugin = manager_find_plugin(plugins, name);
  if (plugin != NULL)
    prefix = bot_prefix_of_kind(dict_text(plugin, "kind"));
  if (prefix == NULL && g_str_equal(name, "best"))
    prefix = BOT_PLUGIN_PREFIX;
  if (prefix != NULL)
    print_to(stderr, "Note: '%s' is a person here. For the bot, write %s%s\n", name, prefix, name);
}

char *game_start(Ctl *ctl, const char *x, const char *o, GError **error)
{
  g_auto(GVariantDict) options = G_VARIANT_DICT_INIT(NULL);
  g_autofree char *user = g_utf8_make_valid(g_get_user_name(), -1);
  g_autofree char *first = players_spec(ctl, x != NULL ? x : user, false);
  g_autofree char *second = players_spec(ctl, o != NULL ? o : user, false);
  g_autoptr(GVariant) path = NULL;
  g_autoptr(GVariant) properties = NULL;

  if (!flags_to_options(ctl, &options, error))
    return NULL;
  path = bus_call_one(ctl, OBJECT_PATH_ROOT, "Manager.NewGame",
                      g_variant_new("(sss@a{sv})", first, second, flags_get_or(ctl, "rules", ""),
                                    g_variant_dict_end(&options)),
                      error);
  if (path == NULL)
    return NULL;
  properties = bus_get_properties(ctl, g_variant_get_string(path, NULL), "Game", NULL);
  if (properties != NULL)
    flags_warn_of_long_line(ctl, dict_text(properties, "Rules"));
  warn_if_bot_is_meant(ctl, x);
  warn_if_bot_is_meant(ctl, o);
  return g_variant_dup_string(path, NULL);
}

bool game_wait(Ctl *ctl, const char *path, GError **error)
{
  return bus_call_void(ctl, path, "Game.Wait", g_variant_new("(s)", ""), error);
}

bool game_hint(Ctl *ctl, const char *path, Cell *cell, GError **error)
{
  g_autoptr(GVariant) reply = bus_call(ctl, path, "Game.Hint", NULL, error);

  if (reply == NULL)
    return false;
  g_variant_get(reply, "(uu)", &cell->row, &cell->column);
  return true;
}

/* Two bots are left to play on, unless their daemon will stop when oxoctl does. */
static bool is_worth_waiting(const Ctl *ctl, const View *view)
{
  return view_bot_is_to_move(view) && (!view_is_between_bots(view) || ctl->is_private);
}

bool game_show(Ctl *ctl, const char *path, bool wait, GError **error)
{
  g_autoptr(View) view = view_fetch(ctl, path, error);

  if (view == NULL)
    return false;
  if (wait && is_worth_waiting(ctl, view)) {
    if (!game_wait(ctl, path, error))
      return false;
    return game_show(ctl, path, false, error);
  }
  picture_print_game(view, ctl->json);
  return true;
}
