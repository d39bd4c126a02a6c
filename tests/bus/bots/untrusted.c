/* What a caller in Flatpak may not do, and what a stranger's name cannot do to a reader. */
#include "rig.h"

#define DENIED(deed) "*Error.AccessDenied: Only a trusted caller (*) may " deed "\n*"

/* A command that calls from inside a Flatpak. `method` is as "Game.Hint", then any arguments. */
static const char *confined_call(const char *path, const char *method)
{
  return text(IN_FLATPAK "gdbus call -e -d org.oxod.Oxo1 -o %s -m org.oxod.Oxo1.%s", path, method);
}

static const char *paused_match(const char *players)
{
  const char *match = new_match(players, "gomoku", "'games': <100000000>");

  call(match, "Match.Pause", "");
  return match;
}

static const char *joined_game(void)
{
  const char *game = new_game("", "bo", "", "");

  call(game, "Game.Join", "'ann'");
  return game;
}

static void test_may_not_add_games(void)
{
  const char *match = paused_match("bot:random | bot:greedy");

  assert_like(shell(1, confined_call(match, "Match.AddGames '\"{}\"'")),
              DENIED("hand in games, whose results are taken on its word"));
}

static void test_may_not_resume_bots_given_by_path(void)
{
  const char *match = paused_match(text("%s | bot:random", engine("cr")));

  assert_like(shell(1, confined_call(match, "Match.Resume")),
              DENIED("resume a match whose bots were given by path"));
}

static void test_may_not_enter_a_bot_by_its_path(void)
{
  const char *match = paused_match("bot:random | bot:greedy");

  assert_like(shell(1, confined_call(match, text("Match.AddPlayer %s", engine("cr")))),
              DENIED("give a path, *"));
}

static void test_may_not_give_a_bot_a_folder_to_write(void)
{
  const char *match = paused_match("bot:random | bot:greedy");

  assert_like(
      shell(1, confined_call(match, text("Match.AddPlayer bot:mcts,@data=%s/d", rig.folder))),
      DENIED("give a path, *"));
}

static void test_may_not_resume_once_a_bot_has_entered_by_its_path(void)
{
  const char *match = paused_match("bot:random | bot:greedy");

  call(match, "Match.AddPlayer", text("'%s'", engine("cr")));
  assert_like(shell(1, confined_call(match, "Match.Resume")),
              DENIED("resume a match whose bots were given by path"));
}

static void test_may_resume_a_named_engine(void)
{
  const char *match;

  settings(text("[engine mine]\npath = %s\n", built("tests/engine")));
  match = paused_match("engine:mine | bot:random");
  assert_text(shell(0, confined_call(match, "Match.Resume")), "()\n");
}

static void test_gets_no_hint_in_a_joined_game(void)
{
  const char *game = joined_game();

  assert_like(shell(1, confined_call(game, "Game.Hint")),
              DENIED("ask for a hint in a game with a joined seat"));
}

static void test_may_not_delete_a_joined_game(void)
{
  const char *game = joined_game();

  call(game, "Game.Abort", "");
  assert_like(shell(1, confined_call(game, "Game.Delete")),
              DENIED("delete a game with a joined seat"));
  call(game, "Game.Delete", "");
}

static void test_may_not_set_variables(void)
{
  assert_like(
      shell(1, confined_call(ROOT, "Manager.NewGame ann bot:random,@env=LD_PRELOAD=x 3 {}")),
      DENIED("give a path, or a program's arguments or variables: *"));
}

static void test_a_name_cannot_turn_a_table_around(void)
{
  static const char *const commands[] = {"oxoctl games", "oxoctl scores", "oxoctl show 1"};

  play(new_game(text("ann%s", RIGHT_TO_LEFT), "bo", "1", ""), "a1");
  assert_like(shell(0, "oxoctl games"), "*  ann?  bo  ann? won as X (line)\n");
  for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
    const char *output = shell(0, commands[i]);

    if (strstr(output, "ann?") == NULL || strstr(output, RIGHT_TO_LEFT) != NULL)
      FAIL("wanted `%s` to show the mark as a question mark, and got\n%s", commands[i], output);
  }
}

/* U+FFFF is valid UTF-8, and XML forbids it. */
static void test_a_name_cannot_spoil_an_svg(void)
{
  new_game("ann\357\277\277", "bo", "", "");
  shell(0, "oxoctl export 1 -o game.svg\n"
           "grep -q ann game.svg\n"
           "python3 -c 'import xml.dom.minidom as x; x.parse(\"game.svg\")'");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/untrusted/may-not-add-games", test_may_not_add_games);
  add_test("/untrusted/may-not-resume-bots-given-by-path", test_may_not_resume_bots_given_by_path);
  add_test("/untrusted/may-resume-a-named-engine", test_may_resume_a_named_engine);
  add_test("/untrusted/gets-no-hint-in-a-joined-game", test_gets_no_hint_in_a_joined_game);
  add_test("/untrusted/may-not-delete-a-joined-game", test_may_not_delete_a_joined_game);
  add_test("/untrusted/may-not-set-variables", test_may_not_set_variables);
  add_test("/untrusted/a-name-cannot-turn-a-table-around", test_a_name_cannot_turn_a_table_around);
  add_test("/untrusted/a-name-cannot-spoil-an-svg", test_a_name_cannot_spoil_an_svg);
  add_test("/untrusted/may-not-enter-a-bot-by-its-path", test_may_not_enter_a_bot_by_its_path);
  add_test("/untrusted/may-not-give-a-bot-a-folder-to-write",
           test_may_not_give_a_bot_a_folder_to_write);
  add_test("/untrusted/may-not-resume-once-a-bot-has-entered-by-its-path",
           test_may_not_resume_once_a_bot_has_entered_by_its_path);
  return g_test_run();
}
