/* Bots that would have one name are named by what differs between them. */
#include "rig.h"

static const char *names_of(const char *first, const char *second)
{
  return property(new_match(text("%s | %s", first, second), "gomoku", "'games': <1>"), "Players");
}

static void test_files_that_differ_are_named_by_their_folders_in_any_order(void)
{
  const char *dev = text("%s,@nodes=20000", script_engine("dev", ""));
  const char *base = text("%s,@nodes=100", script_engine("base", ""));

  assert_text(names_of(dev, base), "['engine:dev/run,@nodes=20000', 'engine:base/run,@nodes=100']");
  assert_text(names_of(base, dev), "['engine:base/run,@nodes=100', 'engine:dev/run,@nodes=20000']");
}

static void test_only_keys_that_differ_are_shown(void)
{
  const char *match =
      new_match("bot:random,@nodes=5,@move-time=900 | bot:random,@nodes=5 | bot:random,@nodes=5",
                "gomoku", "'games': <1>");

  assert_property(match, "Players", "['bot:random,@move-time=900', 'bot:random', 'bot:random#2']");
}

static void test_an_installed_bot_keeps_its_name_beside_a_new_build(void)
{
  shell(0, "install -D \"$BUILD/plugins/random.so\" new/random.so");
  assert_text(names_of(text("bot:%s/new/random.so", rig.folder), "bot:random"),
              "['bot:new/random', 'bot:random']");
}

static void test_one_alias_for_two_players_gains_their_options(void)
{
  assert_text(names_of(rogue("at=1,ms=2"), rogue("at=2,ms=2")),
              "['bot:rogue,at=1', 'bot:rogue,at=2']");
}

static void test_the_players_of_a_single_game_are_told_apart(void)
{
  const char *game = new_game("bot:random,@nodes=1", "bot:random,@nodes=2", "", "");

  assert_property(game, "PlayerX", "bot:random,@nodes=1");
  assert_property(game, "PlayerO", "bot:random,@nodes=2");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/names/files-that-differ-are-named-by-their-folders-in-any-order",
           test_files_that_differ_are_named_by_their_folders_in_any_order);
  add_test("/names/only-keys-that-differ-are-shown", test_only_keys_that_differ_are_shown);
  add_test("/names/an-installed-bot-keeps-its-name-beside-a-new-build",
           test_an_installed_bot_keeps_its_name_beside_a_new_build);
  add_test("/names/one-alias-for-two-players-gains-their-options",
           test_one_alias_for_two_players_gains_their_options);
  add_test("/names/the-players-of-a-single-game-are-told-apart",
           test_the_players_of_a_single_game_are_told_apart);
  return g_test_run();
}
