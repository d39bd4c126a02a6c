/* Listeners that are rebuilt, removed or set anew while the daemon runs. */
#include "wins.h"

#define INSTALLED "data/oxod/plugins/witness.so"
#define SEEN "state/oxod/witness/seen.txt"
#define TROUBLE "state/oxod/witness/trouble"
#define N_BUILDS 10

/* Bytes at its end make it another build, which still loads. */
static void rebuild(unsigned number)
{
  shell(0,
        text("{ cat \"$BUILD/tests/witness.so\"; echo %u; } > new && mv new " INSTALLED, number));
}

static void start_witness(void)
{
  install_plugin("witness", "witness");
  call(ROOT, "Manager.ReloadPlugins", "");
}

static bool is_loaded(void)
{
  return strstr(slurp(text("/proc/%d/maps", rig_pid())),
                shell(0, "sha256sum " INSTALLED " | head -c 64")) != NULL;
}

static bool has_witness_thread(void)
{
  return strstr(shell(0, text("cat /proc/%d/task/*/comm 2>/dev/null; true", rig_pid())),
                "witness") != NULL;
}

static void test_ten_builds_in_one_match_have_each_result_once(void)
{
  g_autoptr(GString) wanted = g_string_new(NULL);
  const char *match;
  uint64_t played;

  start_witness();
  rig_go_deaf();
  match = new_match(text("%s | bot:random", rogue("do=sleep,ms=1")), "",
                    "'games': <1000000>, 'margin': <9000>, 'concurrency': <1>");
  for (unsigned build = 1; build <= N_BUILDS; build++) {
    size_t seen = strlen(slurp(SEEN));

    UNTIL(strlen(slurp(SEEN)) > seen);
    rebuild(build);
    call(ROOT, "Manager.ReloadPlugins", "");
    UNTIL(is_loaded());
  }
  call(match, "Match.Cancel", "");

  played = g_ascii_strtoull(property(match, "Played"), NULL, 10);
  for (uint64_t sequence = 1; sequence <= played; sequence++)
    g_string_append_printf(wanted, U64 " ", sequence);
  g_string_append_printf(wanted, "cancelled" U64 " ", played);
  UNTIL(g_str_has_suffix(slurp(SEEN), text("cancelled" U64 " ", played)));
  assert_text(slurp(SEEN), wanted->str);
}

static void test_a_rebuilt_one_is_taken_up_with_no_call(void)
{
  start_witness();
  rebuild(1);
  UNTIL(is_loaded());
  win("a", "b");
  UNTIL(g_str_equal(slurp(SEEN), "1 "));
}

static void test_a_removed_one_stops_and_catches_up_when_it_is_back(void)
{
  start_witness();
  shell(0, "oxoctl plugin remove witness");
  UNTIL(!has_witness_thread());
  win("a", "b");
  start_witness();
  UNTIL(g_str_equal(slurp(SEEN), "1 "));
}

static void test_a_broken_build_leaves_the_old_one_running(void)
{
  start_witness();
  shell(0, "echo half > new && mv new " INSTALLED);
  call(ROOT, "Manager.ReloadPlugins", "");
  win("a", "b");
  UNTIL(g_str_equal(slurp(SEEN), "1 "));
}

static void test_a_new_build_waits_for_one_that_hangs(void)
{
  spit(TROUBLE, "shut");
  start_witness();
  rebuild(1);
  call(ROOT, "Manager.ReloadPlugins", "");
  await_plugin_error("witness", "its old build has not stopped yet*");
  win("a", "b");
  shell(0, "rm " TROUBLE);
  UNTIL(g_str_equal(slurp(SEEN), "1 "));
}

static void test_new_settings_take_effect_on_a_reload(void)
{
  win("a", "b");
  start_witness();
  settings("[listener witness]\nhistory = true\n[listener scoreboard]\nenabled = false\n");
  call(ROOT, "Manager.ReloadPlugins", "");
  UNTIL(g_str_equal(slurp(SEEN), "1 "));
  assert_field(plugin_named("scoreboard"), "enabled", "false");
}

static void test_the_scoreboard_comes_back_on_the_bus(void)
{
  settings("[listener scoreboard]\nenabled = false\n");
  call(ROOT, "Manager.ReloadPlugins", "");
  win("a", "b");
  settings("");
  call(ROOT, "Manager.ReloadPlugins", "");
  UNTIL(try_call(SCORES, "Scoreboard.GetScore", "'a', ''", NULL) != NULL);
  assert_reply(SCORES, "Scoreboard.GetScore", "'a', ''", "(1, 0, 0)");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/replacing/ten-builds-in-one-match-have-each-result-once",
           test_ten_builds_in_one_match_have_each_result_once);
  add_test("/replacing/a-rebuilt-one-is-taken-up-with-no-call",
           test_a_rebuilt_one_is_taken_up_with_no_call);
  add_test("/replacing/a-removed-one-stops-and-catches-up-when-it-is-back",
           test_a_removed_one_stops_and_catches_up_when_it_is_back);
  add_test("/replacing/a-broken-build-leaves-the-old-one-running",
           test_a_broken_build_leaves_the_old_one_running);
  add_test("/replacing/a-new-build-waits-for-one-that-hangs",
           test_a_new_build_waits_for_one_that_hangs);
  add_test("/replacing/new-settings-take-effect-on-a-reload",
           test_new_settings_take_effect_on_a_reload);
  add_test("/replacing/the-scoreboard-comes-back-on-the-bus",
           test_the_scoreboard_comes_back_on_the_bus);
  return g_test_run();
}
