#include "player.h"

#include "built-games.h"

Player player_open(const char *name, const char *rules_text, OxoBot model, const char *option)
{
  g_autofree char *path = g_strconcat(BUILD_FOLDER "/plugins/", name, ".so", NULL);
  const char *options[] = {option, NULL};
  g_autoptr(OxoBot) bot = NULL;
  const OxoRules rules = built_rules(rules_text);
  Player player = {0};

  model.path = path;
  model.options = options;
  bot = oxo_bot_new(&model, NULL);
  player.loaded = oxo_loaded_bot_new(bot, &rules, OXO_DEPTH_OPEN, &player.refusal);
  player.game = oxo_game_new(&rules);
  return player;
}

void player_close(Player *player)
{
  g_clear_pointer(&player->loaded, oxo_loaded_bot_free);
  g_clear_error(&player->refusal);
  oxo_game_free(player->game);
}

OxoReply player_ask(const Player *player, OxoGame *game, uint64_t seed)
{
  g_autoptr(GError) error = NULL;
  const char *comment;
  OxoReply reply;

  g_assert_no_error(player->refusal);
  if (player->loaded == NULL)
    return (OxoReply){.move = OXO_NO_MOVE};
  if (oxo_loaded_bot_choose(player->loaded, game, seed, 0, &reply, &comment, &error))
    return reply;
  g_assert_no_error(error);
  return (OxoReply){.move = OXO_NO_MOVE};
}
