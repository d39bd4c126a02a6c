/* Plugins whose files are broken, doubled or replaced, and which of them bot:best then means. */
#include "outcomes.h"

#define PLUGINS "data/oxod/plugins"

typedef struct {
  const char *name;
  const char *plugin;
  const char *error;
} BadPlugin;

static const BadPlugin bad_plugins[] = {
    {"one-for-another-abi-is-to-be-rebuilt", "wrong-abi",
     "*/wrong-abi.so: it was built for plugin ABI 2, and this is ABI 1: rebuild it *"},
    {"one-with-no-descriptor-is-told-the-macro", "no-descriptor",
     "*/no-descriptor.so: it exports no 'oxo_plugin': add OXO_STRATEGY(), *"},
    {"one-that-lacks-a-symbol-is-to-be-linked", "missing-symbol",
     "*/missing-symbol.so: it cannot be loaded (undefined symbol: choose_elsewhere): link it *"},
};

/* The number of lines in the daemon's log that match a regular expression. */
static const char *count_in_log(const char *expression)
{
  return shell(0, text("grep -c '%s' log", expression));
}

static void play_bundled_bots(void)
{
  finish_game(new_game("bot:best", "bot:greedy", "", ""));
}

static void check_bad_plugin(const void *data)
{
  const BadPlugin *bad = data;

  install_plugin(bad->plugin, bad->plugin);
  rig_start();
  play_bundled_bots();
  await_plugin_error(bad->plugin, bad->error);
  assert_text(count_in_log(text("/%s.so:", bad->plugin)), "1\n");
}

static void test_one_that_is_no_library_is_told_how_to_build(void)
{
  spit(PLUGINS "/text.so", "hello");
  rig_start();
  play_bundled_bots();
  assert_refused(ROOT, "Manager.NewGame", "'a', 'bot:text', '', {}",
                 "BadBot: */text.so: it cannot be loaded (*): *cc -shared -fPIC");
  assert_text(count_in_log("/text.so:"), "1\n");
}

/* The bundled ones are read by one runner, which a file that is cut short ends with SIGBUS. */
static void test_a_damaged_bundled_one_harms_no_other(void)
{
  shell(0, "mkdir -p copy/meson-info copy/plugins\n"
           "cp \"$BUILD\"/oxod{,-runner} copy/\n"
           "cp \"$BUILD\"/plugins/*.so copy/plugins/\n"
           "truncate -s 4096 copy/plugins/connect6.so");
  rig_start_under("PATH=$PWD/copy:$PATH exec");
  play_bundled_bots();
  await_plugin_error("connect6", "*/copy/plugins/connect6.so: *");
  assert_field(plugin_named("vanishing"), "kind", "game");
}

static void test_one_that_hangs_while_loading_holds_up_no_other(void)
{
  install_plugin("stuck", "stuck");
  rig_start();
  play_bundled_bots();
  await_plugin_error("stuck", "*/stuck.so: *loading*");
}

static void test_one_that_hangs_while_loading_is_refused_after_its_start_time(void)
{
  assert_refused(ROOT, "Manager.NewGame",
                 text("'a', 'bot:%s', '', {'start-time': <200>}", built("tests/stuck.so")),
                 "BadBot: *it was not ready within its start-time of 200 ms*");
}

static void test_a_second_of_one_name_is_logged_once(void)
{
  shell(0, "install -D \"$BUILD/plugins/greedy.so\" " PLUGINS "/greedy.so");
  rig_start();
  play_bundled_bots();
  plugin_named("greedy");
  assert_text(count_in_log("greedy.so.*comes first: remove or rename one"), "1\n");
}

/* Writes another bot, bot:frozen, over the very file that bot:rogue was loaded from. */
static void rebuild_in_place(void)
{
  shell(0, "cat \"$BUILD/tests/frozen-bot.so\" > " PLUGINS "/mine.so");
}

static void test_a_rebuild_is_picked_up_and_harms_no_match(void)
{
  const char *match;
  GVariant *record, *standings;

  install_plugin("rogue", "mine");
  match = new_match("bot:rogue | bot:random", "", "'games': <0>");
  rebuild_in_place();

  record = play_as_x("bot:frozen", "connect4", "");
  assert_lacks(record, "detail");
  assert_field(record, "x", "bot:frozen");
  assert_refused(ROOT, "Manager.NewGame", "'a', 'bot:rogue', '', {}",
                 "BadBot: There is no bot 'rogue': *");

  assert_match_goes_on(match, 2);
  call(match, "Match.Cancel", "");
  standings = entry(finish_match(match), "standings");
  assert_field(item(standings, 0), "forfeits", "0");
  assert_field(item(standings, 1), "forfeits", "0");
}

static void test_two_builds_that_use_gobject_both_play(void)
{
  const char *players = text("bot:%s/old.so | bot:%s/new.so", rig.folder, rig.folder);

  rig_start_under("G_DEBUG= exec"); /* as for a user: a fatal critical would only end the runner */
  shell(0, "cp \"$BUILD/tests/typed.so\" old.so\n"
           "cat old.so bus.conf > new.so");
  assert_field(finish_match(new_match(players, "", "'games': <2>, 'isolation': <'shared'>")),
               "reasons", "{'line': 2}");
}

static void test_a_bot_that_cannot_start_is_not_bot_best(void)
{
  const char *game;

  install_plugin("broken-braggart", "braggart");
  game = new_game("ann", "bot:best", "", "");
  assert_property(game, "PlayerO", "bot:perfect");
  assert_reply(game, "Game.Hint", "", "(?, ?)"); /* every first move draws */
}

static void test_install_says_when_a_bot_becomes_bot_best(void)
{
  assert_like(shell(0, "oxoctl plugin install \"$BUILD/tests/braggart.so\""),
              "*as bot:best at tictactoe, connect4, gomoku, standard, renju, caro\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(bad_plugins); i++)
    add_bare_case("/plugin-file", bad_plugins[i].name, check_bad_plugin, &bad_plugins[i]);
  add_bare_test("/plugin-file/one-that-is-no-library-is-told-how-to-build",
                test_one_that_is_no_library_is_told_how_to_build);
  add_bare_test("/plugin-file/a-damaged-bundled-one-harms-no-other",
                test_a_damaged_bundled_one_harms_no_other);
  add_bare_test("/plugin-file/one-that-hangs-while-loading-holds-up-no-other",
                test_one_that_hangs_while_loading_holds_up_no_other);
  add_test("/plugin-file/one-that-hangs-while-loading-is-refused-after-its-start-time",
           test_one_that_hangs_while_loading_is_refused_after_its_start_time);
  add_bare_test("/plugin-file/a-second-of-one-name-is-logged-once",
                test_a_second_of_one_name_is_logged_once);
  add_test("/plugin-file/a-rebuild-is-picked-up-and-harms-no-match",
           test_a_rebuild_is_picked_up_and_harms_no_match);
  add_bare_test("/plugin-file/two-builds-that-use-gobject-both-play",
                test_two_builds_that_use_gobject_both_play);
  add_test("/plugin-file/a-bot-that-cannot-start-is-not-bot-best",
           test_a_bot_that_cannot_start_is_not_bot_best);
  add_test("/plugin-file/install-says-when-a-bot-becomes-bot-best",
           test_install_says_when_a_bot_becomes_bot_best);
  return g_test_run();
}
