/* oxoctl's tools for whoever writes a plugin: check, debug, install and remove. */
#include "rig.h"

#define SHARED_OBJECT " -shared -fPIC -I\"$SOURCE/include\" "

/* Writes NAME/NAME.c from a template, and builds NAME.so. `fault` goes before the statement that
 * starts with `before`. */
static void build_faulty(const char *name, const char *kind, const char *before, const char *fault,
                         const char *compiler_flags)
{
  const char *path = text("%s/%s.c", name, name);
  g_autoptr(GString) code = NULL;

  shell(0, text("oxoctl plugin new %s %s", name, kind));
  code = g_string_new(slurp(path));
  if (g_string_replace(code, text("\n  %s", before), text("\n  %s\n  %s", fault, before), 0) == 0)
    FAIL("wanted the statement '%s' in the template:\n%s", before, code->str);
  spit(path, code->str);
  shell(0, text("cc" SHARED_OBJECT "%s %s -o %s.so", compiler_flags, path, name));
}

typedef struct {
  const char *name, *misdeed;
  const char *failure; /* the check that fails, and its cause */
} Defect;

static const Defect defects[] = {
    {"a-segfault", "segfault", "legal moves: it was killed by signal 11, SIGSEGV"},
    {"an-abort", "abort", "legal moves: it was killed by signal 6, SIGABRT"},
    {"an-exit", "exit", "legal moves: it exited with status 3"},
    {"an-endless-loop", "loop", "legal moves: it had no move after"},
    {"a-stack-overflow", "recurse", "legal moves: it was killed by signal 11, SIGSEGV"},
    {"too-much-memory", "allocate,@memory=200", "legal moves: it held * MiB, and its limit is 200"},
    {"closed-descriptors", "close", "legal moves: it exited with status 1"},
    {"a-garbled-comment", "garble", "legal moves: its comment is not UTF-8"},
    {"a-taken-cell-late-in-a-game", "taken,at=20",
     "nearly full boards: it played ??, which is taken"},
    {"moves-that-do-not-follow-the-seed", "waver",
     "the same moves from the same seed: it chose differently"},
    {"a-leak", "leak", "growing memory: it grew from"},
    {"a-hang-on-closing", "loop,when=close", "stopping: it had not ended"},
};

static void test_plugin_check_catches(const void *data)
{
  const Defect *defect = data;

  assert_like(
      shell(1, text("oxoctl plugin check -r 5 \"$BUILD/tests/rogue.so,do=%s\"", defect->misdeed)),
      text("*\nFAIL  %s*position: 5x5,k=5, *repeat: oxoctl debug --bot *", defect->failure));
}

static void test_plugin_check_reports_a_wrong_abi_in_json(void)
{
  assert_like(shell(1, "oxoctl plugin check \"$BUILD/tests/wrong-abi.so\" --json 2>errors"),
              "[{\"check\":\"loads\",\"passed\":false,\"text\":\"*built for plugin ABI 2, *\"}]\n");
}

static void test_plugin_check_passes_a_sound_engine(void)
{
  assert_like(shell(0, "oxoctl plugin check \"$BUILD/tests/engine\" -r gomoku"),
              "ok    starts: on gomoku\n*\nok    stopping: in time\n");
}

static void test_the_python_template_plays_any_line_game(void)
{
  shell(0, "oxoctl plugin new snake --python");
  for (const char *const *rules =
           (const char *[]){"connect4", "4x5,k=3,misere", "9,k=5,renju", NULL};
       *rules != NULL; rules++)
    assert_like(shell(0, text("oxoctl match snake/snake.py random -r %s -n 6 --seed 1 --move-time "
                              "10s --fail-on forfeit --json",
                              *rules)),
                "*\"standings\":[{*\"name\":\"engine:snake\"*");
}

static void test_plugin_check_passes_a_sound_listener(void)
{
  assert_like(shell(0, "oxoctl plugin check \"$BUILD/plugins/logger.so\""),
              "ok    loads: the listener 'logger'\n*\nok    closes: in time\n");
}

static void test_plugin_check_catches_a_listener_that_crashes(void)
{
  build_faulty("dud", "--listener", "if (fflush", "*(volatile char *) 0 = 0;", "");
  assert_like(shell(1, "oxoctl plugin check dud.so"), "*\nFAIL  games: it crashed, *");
}

/* The rogue forfeits game 1 by playing X's first cell again, as the fourth move. */
static GVariant *forfeit_by_taken_cell(void)
{
  return finish_game(new_game("bot:random", rogue("do=taken,at=3"), "4", ""));
}

static void test_debug_repeats_a_forfeit(void)
{
  const char *moves = field(forfeit_by_taken_cell(), "moves");

  assert_like(moves, "?? ?? ??");
  assert_like(
      shell(1, "oxoctl debug 1"),
      text("* about 4x4,k=4 after '%s'\nIt fails: it played %.2s, which is taken\n", moves, moves));
}

/* env -v prints the command that it runs. */
static void test_debug_asks_another_bot_under_a_wrapper(void)
{
  forfeit_by_taken_cell();
  assert_like(shell(0, "oxoctl debug 1 --bot greedy --wrapper 'env -v'"),
              "*\nAsking *greedy*oxod-runner*\nIt plays ??, *");
}

static void test_debug_shows_an_engine_s_conversation(void)
{
  finish_game(new_game(engine("far"), "a", "gomoku", ""));
  assert_like(shell(1, "oxoctl debug 1 --wrapper env"), "*< BEGIN\n*> 99,99\n*");
}

static void test_show_and_debug_give_a_sanitizer_s_report(void)
{
  build_faulty("spill", "", "answer->move = turn->legal[0];",
               "char b[4]; b[turn->n_legal] = 1; puts(b);", "-g -fsanitize=address");
  shell(0, "oxoctl match ./spill.so random -n 1");
  assert_like(shell(0, "oxoctl show 1"), "*AddressSanitizer: stack-buffer-overflow*");
  assert_like(shell(1, "oxoctl debug 1"), "*Asking *stack-buffer-overflow*");
}

static void test_a_cplusplus_bot_passes_installs_and_plays(void)
{
  shell(0, "c++" SHARED_OBJECT "\"$SOURCE/tests/abi/bot.cc\" -o bot.so");
  shell(0, "oxoctl plugin check bot.so -r connect4");
  shell(0, "oxoctl plugin install bot.so");
  assert_like(shell(0, "oxoctl match plus random -n 2"), "Match 1: finished after 2 games *");
  shell(0, "oxoctl plugin remove plus");
  assert_like(shell(1, "oxoctl match plus random"), "oxoctl: There is no bot 'plus': *");
}

/* The installed file is named for the plugin, and not as the one that was given. */
static void test_plugin_install_and_remove_give_the_path_in_json(void)
{
  const char *path = text("%s/data/oxod/plugins/rogue.so", rig.folder);
  const char *wanted = text("{\"name\":\"rogue\",\"path\":\"%s\"}\n", path);

  shell(0, "cp \"$BUILD/tests/rogue.so\" bot.so");
  assert_text(shell(0, "oxoctl plugin install bot.so --json"), wanted);
  assert_field(plugin_named("rogue"), "path", path);
  assert_text(shell(0, "oxoctl plugin remove rogue --json"), wanted);
  assert_like(shell(1, "oxoctl match rogue random"), "oxoctl: There is no bot 'rogue': *");
}

static void test_plugin_install_says_that_a_script_needs_none(void)
{
  assert_like(
      shell(1, "oxoctl plugin new snake --python >/dev/null; oxoctl plugin install snake/snake.py"),
      "oxoctl: snake/snake.py is a script, which plays as an engine *[engine NAME]*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(defects); i++)
    add_bare_case("/oxoctl/plugin-check-catches", defects[i].name, test_plugin_check_catches,
                  &defects[i]);
  add_bare_test("/oxoctl/plugin-check-reports-a-wrong-abi-in-json",
                test_plugin_check_reports_a_wrong_abi_in_json);
  add_bare_test("/oxoctl/plugin-check-passes-a-sound-engine",
                test_plugin_check_passes_a_sound_engine);
  add_bare_test("/oxoctl/plugin-check-passes-a-sound-listener",
                test_plugin_check_passes_a_sound_listener);
  add_bare_test("/oxoctl/plugin-check-catches-a-listener-that-crashes",
                test_plugin_check_catches_a_listener_that_crashes);
  add_test("/oxoctl/debug-repeats-a-forfeit", test_debug_repeats_a_forfeit);
  add_test("/oxoctl/debug-asks-another-bot-under-a-wrapper",
           test_debug_asks_another_bot_under_a_wrapper);
  add_test("/oxoctl/debug-shows-an-engine-s-conversation",
           test_debug_shows_an_engine_s_conversation);
  add_test("/oxoctl/show-and-debug-give-a-sanitizer-s-report",
           test_show_and_debug_give_a_sanitizer_s_report);
  add_test("/oxoctl/a-c++-bot-passes-installs-and-plays",
           test_a_cplusplus_bot_passes_installs_and_plays);
  add_test("/oxoctl/plugin-install-and-remove-give-the-path-in-json",
           test_plugin_install_and_remove_give_the_path_in_json);
  add_test("/oxoctl/the-python-template-plays-any-line-game",
           test_the_python_template_plays_any_line_game);
  add_test("/oxoctl/plugin-install-says-that-a-script-needs-none",
           test_plugin_install_says_that_a_script_needs_none);
  return g_test_run();
}
