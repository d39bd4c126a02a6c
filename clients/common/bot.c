#include "common/bot.h"

#include <glib.h>

const char *bot_prefix(const char *player)
{
  if (g_str_has_prefix(player, BOT_PLUGIN_PREFIX))
    return BOT_PLUGIN_PREFIX;
  if (g_str_has_prefix(player, BOT_ENGINE_PREFIX))
    return BOT_ENGINE_PREFIX;
  return NULL;
}

const char *bot_prefix_of_kind(const char *kind)
{
  if (g_str_equal(kind, "strategy"))
    return BOT_PLUGIN_PREFIX;
  if (g_str_equal(kind, "engine"))
    return BOT_ENGINE_PREFIX;
  return NULL;
}
