/* The variables that a bot gets, from a daemon that was started without them. */
#include "outcomes.h"

#define WITH_VENV "VENV=open-sesame "

/* Makes the engine box/run, which starts only if it has that variable. */
static const char *make_needy_engine(void)
{
  return script_engine("box", "test \"$VENV\" = open-sesame || exit 9");
}

static void restart(void)
{
  rig_stop(SIGTERM);
  rig_start();
}

static void test_an_engine_gets_its_caller_s(void)
{
  make_needy_engine();
  assert_like(shell(0, WITH_VENV MATCH("box/run")), NO_FORFEIT);
}

static void test_a_plugin_given_by_path_gets_its_caller_s(void)
{
  shell(0, text("VENV=1 oxoctl new '%s' ann", rogue("do=getenv,target=VENV")));
  assert_forfeit(finish_game(ROOT "/games/1"), "crash", "bot:rogue: choose() failed: got 1");
}

static void test_is_never_stored_or_shown(void)
{
  make_needy_engine();
  shell(0, WITH_VENV MATCH("box/run") "-o shard --json > report");
  shell(0, WITH_VENV "oxoctl new engine:box/run ann -r gomoku");
  rig_stop(SIGTERM);
  assert_text(shell(1, "grep -rl open-sesame state shard report log"), "");
}

static void test_a_resumed_match_gets_the_resumer_s(void)
{
  const char *match = ROOT "/matches/1";

  make_needy_engine();
  shell(0, WITH_VENV "oxoctl match box/run random -r gomoku -n 0 -d");
  restart();
  shell(0, WITH_VENV "oxoctl resume 1 -d");
  UNTIL(!g_str_equal(property(match, "State"), "starting"));
  assert_property(match, "State", "running");
  assert_match_goes_on(match, 2);
  assert_lacks(entry(call(match, "Match.Report", ""), "reasons"), "crash");
}

static void test_after_a_restart_a_game_waits_for_one(void)
{
  make_needy_engine();
  shell(0, WITH_VENV "oxoctl new ann engine:box/run -r gomoku");
  restart();
  play(ROOT "/games/1", "h8");
  assert_move_is_put_off(ROOT "/games/1");
  assert_like(shell(0, WITH_VENV "oxoctl play --game 1 </dev/null"), "*Move 2 was *; ann to move*");
}

static void test_one_that_is_lent_while_the_engine_starts_is_kept(void)
{
  const char *spec = script_engine("box", "while test -e ../hold; do sleep .02; done\n"
                                          "test \"$VENV\" = open-sesame || exit 9");

  spit("hold", "");
  new_game(spec, "ann", "gomoku", "'start-time': <0>");
  restart();
  UNTIL(count_processes() >= 2); /* the engine is starting, without what it needs */
  assert_like(shell(1, WITH_VENV "gdbus call -e -d org.oxod.Oxo1 -o " ROOT "/games/1"
                                 " -m org.oxod.Oxo1.Game.Play 0 0"),
              "*NotYourTurn*");
  shell(0, "rm hold");
  UNTIL(g_str_equal(property(ROOT "/games/1", "MoveCount"), "1"));
}

static void test_the_sandbox_gets_only_the_spec_s_variables(void)
{
  script_engine("box", "test \"$A,$B,$VENV\" = '1,x=2,' || exit 9");
  assert_like(shell(0, WITH_VENV MATCH("box/run,@env=A=1,@env=B=x=2") "--isolation sandbox"),
              NO_FORFEIT);
}

static void test_the_spec_s_variables_override_the_caller_s(void)
{
  make_needy_engine();
  assert_like(shell(0, "VENV=other " MATCH("box/run,@env=VENV=open-sesame")), NO_FORFEIT);
}

static void test_a_named_engine_takes_variables_from_the_settings(void)
{
  make_needy_engine();
  settings("[engine mine]\n"
           "path = ~/box/run\n"
           "env.VENV = open-sesame\n");
  assert_like(shell(0, MATCH("mine")), NO_FORFEIT);
}

static void test_a_variable_needs_a_name_and_a_value(void)
{
  assert_refused(ROOT, "Manager.NewGame", "'ann', 'bot:random,@env=A', '', {}",
                 "InvalidArgs: @env takes NAME=VALUE, as in @env=OMP_NUM_THREADS=1");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/environment/an-engine-gets-its-caller-s", test_an_engine_gets_its_caller_s);
  add_test("/environment/a-plugin-given-by-path-gets-its-caller-s",
           test_a_plugin_given_by_path_gets_its_caller_s);
  add_test("/environment/is-never-stored-or-shown", test_is_never_stored_or_shown);
  add_test("/environment/a-resumed-match-gets-the-resumer-s",
           test_a_resumed_match_gets_the_resumer_s);
  add_test("/environment/after-a-restart-a-game-waits-for-one",
           test_after_a_restart_a_game_waits_for_one);
  add_test("/environment/one-that-is-lent-while-the-engine-starts-is-kept",
           test_one_that_is_lent_while_the_engine_starts_is_kept);
  add_test("/environment/the-sandbox-gets-only-the-spec-s-variables",
           test_the_sandbox_gets_only_the_spec_s_variables);
  add_test("/environment/the-spec-s-variables-override-the-caller-s",
           test_the_spec_s_variables_override_the_caller_s);
  add_test("/environment/a-named-engine-takes-variables-from-the-settings",
           test_a_named_engine_takes_variables_from_the_settings);
  add_test("/environment/a-variable-needs-a-name-and-a-value",
           test_a_variable_needs_a_name_and_a_value);
  return g_test_run();
}
