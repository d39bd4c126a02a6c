/* Who is who in a match, and the reasons to doubt its figures. */
#include "rig.h"

static const char *players_of(const char *players)
{
  const char *match = new_match(players, "gomoku", "'games': <1>");

  return property(match, "Players");
}

static void test_differing_files(void)
{
  const char *dev = text("%s,@nodes=20000", script_engine("dev", "")),
             *base = text("%s,@nodes=100", script_engine("base", ""));

  assert_like(players_of(text("%s | %s", dev, base)),
              "['engine:dev/run,@nodes=20000', 'engine:base/run,@nodes=100']");
  assert_like(players_of(text("%s | %s", base, dev)),
              "['engine:base/run,@nodes=100', 'engine:dev/run,@nodes=20000']");
}

static void test_differing_keys(void)
{
  assert_like(
      players_of("bot:random,@nodes=5,@move-time=900 | bot:random,@nodes=5 | bot:random,@nodes=5"),
      "['bot:random,@move-time=900', 'bot:random', 'bot:random#2']");
}

static void test_installed_and_built(void)
{
  shell(0, "install -D \"$BUILD/plugins/random.so\" new/random.so");
  assert_like(players_of(text("bot:%s/new/random.so | bot:random", rig.folder)),
              "['bot:new/random', 'bot:random']");
}

static void test_same_alias(void)
{
  assert_like(players_of(text("%s | %s", rogue("at=1,ms=2"), rogue("at=2,ms=2"))),
              "['bot:rogue,at=1', 'bot:rogue,at=2']");
}

static void test_names_in_a_game(void)
{
  assert_like(property(new_game("bot:random,@nodes=1", "bot:random,@nodes=2", "", ""), "PlayerO"),
              "bot:random,@nodes=2");
}

#define REFUSAL "*engine:quirky answered 'ERROR what?' and played on*"

static void test_engine_error(void)
{
  const char *match = new_match(text("%s | bot:greedy", engine("fussy")), "gomoku",
                                "'games': <4>, 'move-time': <0>");

  g_assert_cmpuint(g_variant_n_children(value_of(finish_match(match), "warnings")), ==, 1);
  rig_stop(SIGTERM);
  rig_start();
  assert_like(field(finish_match(match), "warnings"), REFUSAL);
}

/* The rogue never answers, so not one game ends. */
static void test_engine_error_at_once(void)
{
  g_autoptr(GSubprocess) match =
      spawn_shell(text("exec oxoctl match '%s' '%s' -r gomoku -t 0 -j 1 2>said", engine("fussy"),
                       rogue("do=sleep,ms=100000")));

  UNTIL(g_pattern_match_simple("Warning: " REFUSAL, slurp("said")));
  g_subprocess_force_exit(match);
  g_subprocess_wait(match, NULL, NULL);
}

static void test_probing_is_no_error(void)
{
  assert_like(field(finish_match(new_match(text("%s | bot:greedy", engine("no-restart")), "gomoku",
                                           "'games': <4>, 'concurrency': <1>")),
                    "warnings"),
              "[]");
}

static void test_shard_s_warning(void)
{
  shell(0,
        text("oxoctl --private match '%s' greedy -r gomoku -n 2 -t 0 -o shard", engine("fussy")));
  assert_like(shell(0, "oxoctl merge shard"), "Warning: shard: " REFUSAL);
}

/* On this board whoever starts wins. */
static void test_split_pairs(void)
{
  GVariant *report = finish_match(new_match("bot:random | bot:greedy", "1", "'games': <8>"));

  g_assert_null(value_of(item(value_of(report, "pairs"), 0), "elo-error"));
  assert_like(field(report, "warnings"),
              "['Every pair of games was split evenly, so the openings decide*']");
}

static const char *warnings_after(const char *player, const char *change)
{
  const char *match = new_match(text("%s | bot:random", player), "gomoku", "'games': <0>");

  call(match, "Match.Pause", "");
  shell(0, change);
  rig_stop(SIGTERM);
  rig_start();
  call(match, "Match.Resume", "");
  return property(match, "Warnings");
}

static void test_plugin_s_file(void)
{
  spit("weights", "1");
  assert_like(warnings_after(rogue(text("target=%s/weights", rig.folder)), "echo 2 > weights"),
              "['/*/weights has changed since the match began: if bot:rogue reads it*']");
}

static void test_engine_s_settings(void)
{
  spit("box/config.toml", "depth = 1");
  assert_like(warnings_after(script_engine("box", ""), "echo depth = 2 > box/config.toml"),
              "['/*/box/config.toml has changed*']");
}

static void test_engine_s_output(void)
{
  spit("box/config.toml", "depth = 1");
  spit("box/search.log", "");
  assert_like(
      warnings_after(script_engine("box", ""), "touch box/config.toml; date >> box/search.log"),
      "[]");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/names/files-that-differ-are-named-by-their-folders-in-any-order",
           test_differing_files);
  add_test("/names/only-keys-that-differ-are-shown", test_differing_keys);
  add_test("/names/an-installed-bot-keeps-its-name-beside-a-new-build", test_installed_and_built);
  add_test("/names/one-alias-for-two-players-gains-their-options", test_same_alias);
  add_test("/names/players-of-a-game-are-told-apart-too", test_names_in_a_game);
  add_test("/doubt/an-engine-s-error-stays-in-the-report", test_engine_error);
  add_test("/doubt/an-engine-s-error-is-shown-before-any-game-ends", test_engine_error_at_once);
  add_test("/doubt/not-knowing-restart-is-no-error", test_probing_is_no_error);
  add_test("/doubt/merge-passes-on-a-shard-s-warning", test_shard_s_warning);
  add_test("/doubt/split-pairs-have-no-bar-and-a-warning", test_split_pairs);
  add_test("/doubt/a-plugin-s-changed-file-is-reported", test_plugin_s_file);
  add_test("/doubt/changed-settings-beside-an-engine-are-reported", test_engine_s_settings);
  add_test("/doubt/an-engine-s-log-is-not", test_engine_s_output);
  return g_test_run();
}
