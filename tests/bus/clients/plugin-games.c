/* oxoctl with the games of plugins: drawing them, listing them, and the kit for writing one. */
#include "clients.h"

#define CC "cc -shared -fPIC -Wall -Wextra -Werror -I\"$SOURCE/include\" "

static void test_show_draws_blocks(void)
{
  new_game("a", "b", "qubic", "'moves': <'a1 f2'>");
  assert_like(shell(0, "oxoctl show 1"),
              "*\n     a  b  c  d   e  f  g  h   i  j  k  l   m  n  o  p\n"
              "  1  X  .  .  . | .  .  .  . | .  .  .  . | .  .  .  .\n"
              "  2  .  .  .  . | . (O) .  . | .  .  .  . | .  .  .  .\n*");
}

static void test_replay_draws_marks_as_they_were(void)
{
  new_game("a", "b", "reversi", "'moves': <'d3 c3'>");
  assert_like(shell(0, "oxoctl replay 1"), "1. X d3\n*"
                                           "  4  .  .  .  X  X  .  .  .\n*"
                                           "  4  .  .  +  O  X  .  .  .\n*");
}

static void test_replay_names_who_made_each_move(void)
{
  new_game("a", "b", "connect6", "'moves': <'a1 b1 c1 d1'>");
  assert_like(shell(0, "oxoctl replay 1"), "1. X a1\n*2. O b1\n*3. O c1\n*a to move as X\n");
}

static void test_a_picture_has_the_marks_that_are_left(void)
{
  new_game("a", "b", "vanishing", "'moves': <'a1 b1 c1 a2 b2 a3 c2'>");
  assert_text(
      shell(0, "oxoctl export 1 -f svg | sed -n 's|<circle.*>\\([0-9]*\\)</text>|\\1|p' | xargs"),
      "2 3 4 5 7 6\n");
}

static void test_analyze_follows_a_side_that_moves_again(void)
{
  install_plugin("odd", "odd");
  play(new_game("a", "b", "odd,fault=x-only", ""), "a1 c3");
  assert_like(shell(0, "oxoctl analyze 1"),
              "*\n1  X     a1    win     win\n2  X     c3    win     win\n");
}

static void test_each_of_the_listed_rules_can_be_played(void)
{
  assert_text(shell(0, "for name in $(oxoctl rules | awk '/^[a-z]+[0-9]? / { print $1 }'); do\n"
                       "  oxoctl new a b -r $name >/dev/null && echo $name\n"
                       "done | xargs"),
              "tictactoe connect4 gomoku standard renju caro connect6 qubic reversi ultimate "
              "vanishing exact gravity misere\n");
}

static void test_rules_lists_an_installed_game_with_its_options(void)
{
  install_plugin("odd", "odd");
  assert_like(shell(0, "oxoctl rules"), "*\nodd *Take the last cell\n*  ,at=2\n  ,fast\n*");
}

static void test_the_template_is_a_game_that_passes_and_plays(void)
{
  shell(0, "oxoctl plugin new touch --game\n" CC "touch/touch.c -o touch.so");
  assert_like(shell(0, "oxoctl plugin check ./touch.so,size=4"),
              "*ok    starts: touch,size=4, on 4x4\n*by length: 16, 84, *");
  assert_like(shell(0, "oxoctl plugin install touch.so; oxoctl match greedy random -r touch -n 2"),
              "*finished after 2 games of touch,*");
}

static void test_install_keeps_a_bot_from_replacing_a_game(void)
{
  install_plugin("odd", "odd");
  shell(0, "oxoctl plugin new odd\n" CC "odd/odd.c -o odd.so");
  assert_like(shell(1, "oxoctl plugin install odd.so"), "*/odd.so is the game odd: remove that*");
}

static void test_debug_asks_a_bot_about_a_plugin_s_game(void)
{
  assert_like(shell(0, "oxoctl debug --bot greedy -r qubic --moves 'a1 b1 f2 c1 k3'"),
              "*It plays p4, after *");
}

static void test_plugin_check_notes_a_game_that_nobody_wins(void)
{
  assert_like(shell(0, "oxoctl plugin check \"$BUILD/tests/odd.so,fault=drawn\""),
              "*\nnote  endings: X won 0, O won 0 and 1000 were drawn; board-full 1000\n*");
}

static void test_merge_refuses_shards_of_two_builds(void)
{
  const char *match = "oxoctl match random random -r odd -n 4 --seed 1";

  install_plugin("odd", "odd");
  shell(0, text("%s --shard 1/2 -o a.shard", match));
  install_plugin("odd-second-build", "odd");
  shell(0, text("%s --shard 2/2 -o b.shard", match));
  assert_like(shell(1, "oxoctl merge a.shard b.shard"),
              "*differs from a.shard in its build of the game*");
}

typedef struct {
  const char *name, *plugin, *failure;
} Defect;

static const Defect defects[] = {
    {"a-move-off-the-board", "odd.so,fault=off-board",
     "random games: *gave a legal move that is off the board\n      position: after ??"},
    {"a-taken-cell", "odd.so,fault=taken", "random games: legal() gave ??, which is taken"},
    {"a-move-given-twice", "odd.so,fault=twice", "random games: legal() gave ?? twice"},
    {"a-side-that-never-moves", "odd.so,fault=x-only", "random games: O never gets a turn"},
    {"a-crash", "odd.so,fault=crash", "random games: it crashed*\n      position: after ?? ??"},
    {"no-end", "odd.so,fault=endless", "endings: a game had not ended after 10000 moves"},
    {"chance", "odd.so,fault=chance", "the same game from the same moves: the same moves led to"},
    {"a-static-variable", "odd.so,fault=static", "copies: a position and its copy did not go on"},
    {"a-pointer", "odd.so,fault=pointer", "copies: "},
    {"a-wrong-undo", "odd-wrong-undo.so", "undo: an undo did not give back the position"},
    {"a-false-symmetry", "odd.so,fault=mirrors", "symmetries: a game went otherwise when it was"},
};

static void test_plugin_check_catches(const void *data)
{
  const Defect *defect = data;

  assert_like(shell(1, text("oxoctl plugin check \"$BUILD/tests/%s\"", defect->plugin)),
              text("*\nFAIL  %s*", defect->failure));
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(defects); i++)
    add_bare_case("/oxoctl/plugin-check-catches-in-a-game", defects[i].name,
                  test_plugin_check_catches, &defects[i]);
  add_test("/oxoctl/show-draws-blocks", test_show_draws_blocks);
  add_test("/oxoctl/replay-draws-marks-as-they-were", test_replay_draws_marks_as_they_were);
  add_test("/oxoctl/replay-names-who-made-each-move", test_replay_names_who_made_each_move);
  add_test("/oxoctl/a-picture-has-the-marks-that-are-left",
           test_a_picture_has_the_marks_that_are_left);
  add_test("/oxoctl/analyze-follows-a-side-that-moves-again",
           test_analyze_follows_a_side_that_moves_again);
  add_test("/oxoctl/each-of-the-listed-rules-can-be-played",
           test_each_of_the_listed_rules_can_be_played);
  add_test("/oxoctl/rules-lists-an-installed-game-with-its-options",
           test_rules_lists_an_installed_game_with_its_options);
  add_test("/oxoctl/the-template-is-a-game-that-passes-and-plays",
           test_the_template_is_a_game_that_passes_and_plays);
  add_test("/oxoctl/install-keeps-a-bot-from-replacing-a-game",
           test_install_keeps_a_bot_from_replacing_a_game);
  add_test("/oxoctl/debug-asks-a-bot-about-a-plugin-s-game",
           test_debug_asks_a_bot_about_a_plugin_s_game);
  add_bare_test("/oxoctl/plugin-check-notes-a-game-that-nobody-wins",
                test_plugin_check_notes_a_game_that_nobody_wins);
  add_test("/oxoctl/merge-refuses-shards-of-two-builds", test_merge_refuses_shards_of_two_builds);
  return g_test_run();
}
