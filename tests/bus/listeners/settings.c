/* Listeners under a settings file that is oddly written, and has mistakes. */
#include "wins.h"

/* Game 1 is played before the file is read, and game 2 after. The file is in UTF-16, with CR LF. */
static void restart_with_odd_settings(void)
{
  win("a", "b");
  rig_stop(SIGTERM);
  install_plugin("witness", "witness");
  install_plugin("frozen-listener", "frozen");
  settings("stray\n"
           "[Listener Witness] ; it's mine\n"
           " HISTORY\u00a0= yes # or no\n"
           "[listener logger]\n"
           "keep='lots # more'\n"
           "[listener scoreboard]\n"
           "enabled=\"false\"\n"
           "[oops]\n"
           "unheard=1\n"
           "[engine é]");
  shell(0, "cd config/oxod\n"
           "sed 's/$/\\r/' oxod.conf | iconv -t UTF-16 > wide\n"
           "mv wide oxod.conf");
  rig_start();
  win("a", "b");
}

static void test_a_mistake_stops_no_other_listener(void)
{
  restart_with_odd_settings();
  UNTIL(g_str_equal(slurp("state/oxod/witness/seen.txt"), "1 2 "));
  UNTIL(g_str_equal(slurp("state/oxod/frozen/last"), "2 a b 1x1,k=1 X a1\n"));
}

static void test_the_log_names_each_bad_line_but_no_key_of_a_bad_group(void)
{
  restart_with_odd_settings();
  assert_like(slurp("log"), "*oxod.conf:1: 'stray' is not key=value"
                            "*oxod.conf:8: '[oops]' is neither [listener NAME] nor [engine NAME]"
                            "*oxod.conf:10: '[engine é]' needs a name*");
  shell(1, "grep unheard log");
}

static void test_doctor_names_the_mistakes(void)
{
  restart_with_odd_settings();
  UNTIL(value_of(plugin_named("logger"), "error") != NULL);
  assert_like(shell(1, "oxoctl doctor"), "*PROBLEM settings: *oxod.conf:1: 'stray'"
                                         "*PROBLEM [listener logger]*keep must be*");
}

static void test_a_listener_can_be_turned_off(void)
{
  restart_with_odd_settings();
  assert_like(shell(1, "oxoctl scores"), "*scoreboard is not running*");
}

static void test_a_bad_option_stops_its_listener_until_it_is_mended(void)
{
  restart_with_odd_settings();
  UNTIL(value_of(plugin_named("logger"), "error") != NULL);
  assert_like(field(plugin_named("logger"), "error"),
              "*oxod.conf:5: *keep must be a whole number*, not 'lots # more'");

  settings("");
  call(ROOT, "Manager.ReloadPlugins", "");
  UNTIL(g_str_equal(field(plugin_named("logger"), "sequence"), "2"));
  assert_text(shell(0, "wc -l < state/oxod/logger/games.jsonl"), "2\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/listener-settings/a-mistake-stops-no-other-listener",
           test_a_mistake_stops_no_other_listener);
  add_test("/listener-settings/the-log-names-each-bad-line-but-no-key-of-a-bad-group",
           test_the_log_names_each_bad_line_but_no_key_of_a_bad_group);
  add_test("/listener-settings/doctor-names-the-mistakes", test_doctor_names_the_mistakes);
  add_test("/listener-settings/a-listener-can-be-turned-off", test_a_listener_can_be_turned_off);
  add_test("/listener-settings/a-bad-option-stops-its-listener-until-it-is-mended",
           test_a_bad_option_stops_its_listener_until_it_is_mended);
  return g_test_run();
}
