/* Starting a program as its user would expect, with a daemon that is already running. */
#include "rig.h"

#define NEEDS_VENV "test \"$VENV\" = open-sesame || exit 9"
#define MATCH(bot) "oxoctl match " bot " random -r gomoku -n 2 -t 0 "
#define NO_FORFEIT "*finished after 2 games*Endings: line 2\n*"

static void test_environment(void)
{
  script_engine("box", NEEDS_VENV);
  assert_like(shell(0, "VENV=open-sesame " MATCH("box/run")), NO_FORFEIT);
}

static void test_plugin_environment(void)
{
  shell(0, text("VENV=1 oxoctl new '%s' ann", rogue("do=getenv,target=VENV")));
  assert_like(field(finish_game(ROOT "/games/1"), "detail"), "*got 1");
}

static void test_environment_is_secret(void)
{
  script_engine("box", "");
  shell(0, "VENV=open-sesame " MATCH("box/run") "-o shard --json > report; VENV=open-sesame oxoctl "
                                                "new engine:box/run ann -r gomoku");
  rig_stop(SIGTERM);
  g_assert_cmpstr(shell(1, "grep -rl open-sesame state shard report log"), ==, "");
}

static void test_environment_on_resume(void)
{
  script_engine("box", NEEDS_VENV);
  shell(0, "export VENV=open-sesame; oxoctl match box/run random -r gomoku -n 0 -d");
  rig_stop(SIGTERM);
  rig_start();
  shell(0, "VENV=open-sesame oxoctl resume 1 -d");
  UNTIL(!g_str_equal(property(ROOT "/matches/1", "State"), "starting"));
  assert_like(property(ROOT "/matches/1", "State"), "running");
}

static void test_environment_after_restart(void)
{
  script_engine("box", NEEDS_VENV);
  shell(0, "VENV=open-sesame oxoctl new ann engine:box/run -r gomoku");
  rig_stop(SIGTERM);
  rig_start();
  play(ROOT "/games/1", "h8");
  UNTIL(count_signals("* Said *cannot move yet*") + count_signals("* GameOver *") > 0);
  assert_like(shell(0, "VENV=open-sesame oxoctl play --game 1 </dev/null"),
              "*Move 2 was *; ann to move*");
}

static void test_environment_lent_early(void)
{
  const char *engine =
      script_engine("box", "while test -e ../hold; do sleep .02; done; " NEEDS_VENV);

  spit("hold", "");
  new_game(engine, "ann", "gomoku", "'start-time': <0>");
  rig_stop(SIGTERM);
  rig_start();
  UNTIL(count_processes() >= 2); /* the engine is starting, without what it needs */
  assert_like(shell(1, "VENV=open-sesame gdbus call -e -d org.oxod.Oxo1 -o " ROOT "/games/1"
                       " -m org.oxod.Oxo1.Game.Play 0 0"),
              "*NotYourTurn*");
  shell(0, "rm hold");
  UNTIL(g_str_equal(property(ROOT "/games/1", "MoveCount"), "1"));
}

static void test_sandbox_variables(void)
{
  script_engine("box", "test \"$A,$B,$VENV\" = '1,x=2,' || exit 9");
  assert_like(
      shell(0, "VENV=open-sesame " MATCH("box/run,@env=A=1,@env=B=x=2") "--isolation sandbox"),
      NO_FORFEIT);
}

static void test_variables_win(void)
{
  script_engine("box", NEEDS_VENV);
  assert_like(shell(0, "VENV=other " MATCH("box/run,@env=VENV=open-sesame")), NO_FORFEIT);
}

static void test_variables_in_settings(void)
{
  script_engine("box", NEEDS_VENV);
  settings("[engine mine]\npath = ~/box/run\nenv.VENV = open-sesame\n");
  assert_like(shell(0, MATCH("mine")), NO_FORFEIT);
}

static void test_bad_variable(void)
{
  assert_refused(ROOT, "Manager.NewGame", "'ann', 'bot:random,@env=A', '', {}",
                 "InvalidArgs: @env takes NAME=VALUE*");
}

static void link_to_engine(void)
{
  shell(0, "mkdir real links; cp \"$BUILD/tests/engine\" real; ln -s ../real/engine links/e");
}

static void test_link_advice(void)
{
  link_to_engine();
  spit("real/weights", "1");
  assert_like(shell(1, MATCH("links/e,@arg=needs-file")),
              text("*It is a link*@dir=%s/real\n", rig.folder));
  assert_like(shell(0, MATCH("links/e,@arg=needs-file,@dir=real")), NO_FORFEIT);
}

static void test_files_beside_link(void)
{
  link_to_engine();
  spit("links/weights", "1");
  assert_like(shell(0, MATCH("links/e,@arg=needs-file")), NO_FORFEIT);
}

static void test_name_on_path(void)
{
  assert_like(
      shell(0, "mkdir tools; cp \"$BUILD/tests/engine\" tools/pbrain; PATH=$PATH:tools " MATCH(
                   "pbrain")),
      "*engine:pbrain*Endings: line 2\n");
}

static void assert_script_runs(const char *typed, const char *flags)
{
  shell(0, "mkdir work; cp \"$SOURCE/clients/examples/engine.py\" work/eng.py");
  assert_like(shell(0, text("cd work; PATH=$BUILD:/usr/bin " MATCH("'%s'") "%s", typed, flags)),
              "*engine:eng *Endings: line 2\n");
}

static void test_command_line(void)
{
  assert_script_runs("python3 eng.py", "");
}

static void test_interpreter_and_argument(void)
{
  assert_script_runs("python3,@arg=eng.py", "");
}

static void test_command_line_in_sandbox(void)
{
  assert_script_runs("python3 -u eng.py", "--isolation sandbox");
}

static void test_absolute_script_in_sandbox(void)
{
  shell(0, "mkdir away; cp \"$SOURCE/clients/examples/engine.py\" away/eng.py");
  assert_script_runs("python3 ~/away/eng.py", "--isolation sandbox");
}

static void test_engine_in_bin(void)
{
  script_engine("bin", "test -e engine || exit 9");
  assert_like(shell(0, MATCH("'bin/run --fast'")), NO_FORFEIT);
}

static void test_argument_is_left_alone(void)
{
  script_engine("box", "test \"$1\" = fast || exit 9");
  spit("fast", "");
  assert_like(shell(0, MATCH("box/run,@arg=fast")), NO_FORFEIT);
}

static void test_no_flush(void)
{
  shell(0,
        "sed 's/, flush=True//' \"$SOURCE/clients/examples/engine.py\" > eng.py; chmod +x eng.py");
  assert_like(shell(1, "unset PYTHONUNBUFFERED; " MATCH("./eng.py") "--start-time 300ms"),
              "*start-time*must flush*");
  assert_like(shell(0, MATCH("./eng.py,@env=PYTHONUNBUFFERED=1")), NO_FORFEIT);
}

static void test_relative_file(void)
{
  spit("work/weights.bin", "1");
  shell(0, "cd work; bot=$BUILD/tests/rogue.so,do=need-file,target=weights.bin\n"
           "oxoctl plugin check -r 3 $bot; oxoctl debug --bot $bot; oxoctl match $bot random -n 2");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/program/an-engine-gets-its-caller-s-environment", test_environment);
  add_test("/program/so-does-a-plugin-given-by-path", test_plugin_environment);
  add_test("/program/the-environment-is-never-stored-or-shown", test_environment_is_secret);
  add_test("/program/a-resumed-match-gets-the-resumer-s-environment", test_environment_on_resume);
  add_test("/program/after-a-restart-a-game-waits-for-an-environment",
           test_environment_after_restart);
  add_test("/program/an-environment-that-is-lent-early-is-kept", test_environment_lent_early);
  add_test("/program/the-sandbox-gets-only-env", test_sandbox_variables);
  add_test("/program/env-overrides-the-caller-s", test_variables_win);
  add_test("/program/a-named-engine-takes-variables-from-the-settings", test_variables_in_settings);
  add_test("/program/env-needs-a-name-and-a-value", test_bad_variable);
  add_test("/program/a-link-that-cannot-start-is-advised-of-dir", test_link_advice);
  add_test("/program/files-beside-a-link-are-found", test_files_beside_link);
  add_test("/program/a-name-on-path-runs", test_name_on_path);
  add_test("/program/a-command-line-runs", test_command_line);
  add_test("/program/an-interpreter-finds-its-script-here", test_interpreter_and_argument);
  add_test("/program/a-command-line-runs-in-the-sandbox", test_command_line_in_sandbox);
  add_test("/program/so-does-a-script-in-another-folder", test_absolute_script_in_sandbox);
  add_test("/program/an-engine-in-a-bin-folder-runs-there", test_engine_in_bin);
  add_test("/program/an-argument-that-is-also-a-file-here-is-left-alone",
           test_argument_is_left_alone);
  add_test("/program/a-mute-engine-is-advised-to-flush", test_no_flush);
  add_test("/program/check-debug-and-match-find-a-plugin-s-relative-file", test_relative_file);
  return g_test_run();
}
