#include "player.h"

Player player_open(const char *name, const char *rules_text, OxoBot model, const char *option)
{
  g_autofree char *path = g_strconcat(BUILD_FOLDER "/plugins/", name, ".so", NULL);
  const char *options[] = {option, NULL};
  g_autoptr(OxoBot) bot = NULL;
  OxoRules rules;

  model.path = path;
  model.options = options;
  bot = oxo_bot_new(&model, NULL);
  g_assert_true(oxo_rules_parse(rules_text, &rules, NULL));
  return (Player){oxo_loaded_bot_new(bot, &rules, OXO_DEPTH_OPEN, NULL), oxo_game_new(&rules)};
}

void player_close(Player *player)
{
  g_clear_pointer(&player->loaded, oxo_loaded_bot_free);
  oxo_game_free(player->game);
}

OxoReply player_ask(const Player *player, OxoGame *game, uint64_t seed)
{
  const char *comment;
  OxoReply reply;

  g_assert_true(oxo_loaded_bot_choose(player->loaded, game, seed, 0, &reply, &comment, NULL));
  return reply;
}
