/* A match's warnings: the reasons to doubt its figures. */
#include "matches.h"

#define COMPLAINT                                                                                  \
  "engine:quirky answered 'ERROR what?' and played on: it may not have the rules or the options "  \
  "that it was given"

static void test_an_engine_s_error_stays_in_the_report(void)
{
  const char *match = new_match(text("%s | bot:greedy", engine("fussy")), "gomoku",
                                "'games': <4>, 'move-time': <0>");

  assert_field(finish_match(match), "warnings", "[\"" COMPLAINT "\"]");
  rig_stop(SIGTERM);
  rig_start();
  assert_field(finish_match(match), "warnings", "[\"" COMPLAINT "\"]");
}

/* The rogue never answers, so not one game ends. */
static void test_an_engine_s_error_is_shown_before_any_game_ends(void)
{
  g_autoptr(GSubprocess) match =
      spawn_shell(text("exec oxoctl match '%s' '%s' -r gomoku -t 0 -j 1 2>said", engine("fussy"),
                       rogue("do=sleep,ms=100000")));

  UNTIL(g_str_has_suffix(slurp("said"), "\n"));
  assert_text(slurp("said"), "Warning: " COMPLAINT "\n");
  assert_property(ROOT "/matches/1", "Played", "0");
  g_subprocess_force_exit(match);
  g_subprocess_wait(match, NULL, NULL);
}

static void test_not_knowing_restart_is_no_error(void)
{
  GVariant *report = run_match(text("%s | bot:greedy", engine("no-restart")), "gomoku",
                               "'games': <4>, 'concurrency': <1>");

  assert_field(report, "played", "4");
  assert_field(report, "warnings", "[]");
}

static void test_merge_passes_on_a_shard_s_warning(void)
{
  shell(0,
        text("oxoctl --private match '%s' greedy -r gomoku -n 2 -t 0 -o shard", engine("fussy")));
  assert_like(shell(0, "oxoctl merge shard"), "Warning: shard: " COMPLAINT "\n*");
}

/* On this board whoever starts wins. */
static void test_split_pairs_have_no_bar_and_a_warning(void)
{
  GVariant *report = run_match(TWO_BOTS, "1", "'games': <8>");

  assert_lacks(item(entry(report, "pairs"), 0), "elo-error");
  assert_field(report, "warnings",
               "['Every pair of games was split evenly, so the openings decide the games, and not "
               "the bots: use openings that either side can win']");
}

/* Runs the shell command `change` while a match is paused, and resumes it in a new daemon. */
static const char *warnings_after(const char *spec, const char *change)
{
  const char *match = new_match(text("%s | bot:random", spec), "gomoku", "'games': <0>");

  call(match, "Match.Pause", "");
  shell(0, change);
  rig_stop(SIGTERM);
  rig_start();
  call(match, "Match.Resume", "");
  return property(match, "Warnings");
}

static const char *one_warning_of_change(const char *file, const char *player)
{
  return text("['%s/%s has changed since the match began: if %s reads it, its games are not all "
              "by one player']",
              rig.folder, file, player);
}

static void test_a_plugin_s_changed_file_is_reported(void)
{
  const char *spec = rogue(text("target=%s/weights", rig.folder));

  spit("weights", "1");
  assert_text(warnings_after(spec, "echo 2 > weights"),
              one_warning_of_change("weights", "bot:rogue"));
}

static void test_changed_settings_beside_an_engine_are_reported(void)
{
  const char *spec = script_engine("box", "");

  spit("box/config.toml", "depth = 1");
  assert_text(warnings_after(spec, "echo depth = 2 > box/config.toml"),
              one_warning_of_change("box/config.toml", "engine:run"));
}

static void test_a_longer_log_or_a_touched_file_is_no_change(void)
{
  const char *spec = script_engine("box", "");

  spit("box/config.toml", "depth = 1");
  spit("box/search.log", "");
  assert_text(warnings_after(spec, "touch box/config.toml; date >> box/search.log"), "[]");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/doubt/an-engine-s-error-stays-in-the-report",
           test_an_engine_s_error_stays_in_the_report);
  add_test("/doubt/an-engine-s-error-is-shown-before-any-game-ends",
           test_an_engine_s_error_is_shown_before_any_game_ends);
  add_test("/doubt/not-knowing-restart-is-no-error", test_not_knowing_restart_is_no_error);
  add_test("/doubt/merge-passes-on-a-shard-s-warning", test_merge_passes_on_a_shard_s_warning);
  add_test("/doubt/split-pairs-have-no-bar-and-a-warning",
           test_split_pairs_have_no_bar_and_a_warning);
  add_test("/doubt/a-plugin-s-changed-file-is-reported", test_a_plugin_s_changed_file_is_reported);
  add_test("/doubt/changed-settings-beside-an-engine-are-reported",
           test_changed_settings_beside_an_engine_are_reported);
  add_test("/doubt/a-longer-log-or-a-touched-file-is-no-change",
           test_a_longer_log_or_a_touched_file_is_no_change);
  return g_test_run();
}
