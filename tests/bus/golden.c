/* The games that a seed gave in a release. A stored match is resumed by computing its schedule
 * again, so these must never change. Each file in fixtures/golden was written by the first release
 * that had its format. */
#include "rig.h"

#define TWO "bot:random | bot:greedy"
#define THREE TWO " | bot:steady"
#define FIVE THREE " | bot:steady,stride=3 | bot:random"
#define OPENINGS "'openings': <['d', 'c e', 'a a b']>"

typedef struct {
  const char *name, *players, *rules, *options;
} Golden;

/* Pairings take turns ten pairs at a time, so most of these have more than twenty games each. */
static const Golden goldens[] = {
    {"two", TWO, "3x3", "'games': <12>"},
    {"two-odd-offsets", TWO, "7x7,k=4", "'games': <7>, 'openings': <['0,0, 1,-1', 'a1b2c3']>"},
    {"two-renju-plies", TWO, "9,renju", "'games': <6>, 'random-plies': <9>"},
    {"two-sprt", TWO, "3x3", "'sprt-elo0': <0>, 'sprt-elo1': <150>"},
    {"three", THREE, "connect4", "'games': <45>, 'random-plies': <2>, " OPENINGS},
    {"three-gauntlet", THREE, "3x3", "'games': <23>, 'format': <'gauntlet'>"},
    {"three-shard-1", THREE, "connect4", "'games': <23>, 'shard': <'1/3'>, " OPENINGS},
    {"three-shard-3", THREE, "connect4", "'games': <23>, 'shard': <'3/3'>, " OPENINGS},
    {"five", FIVE, "3x3", "'games': <23>, 'random-plies': <1>"},
    {"five-gauntlet", FIVE, "connect4", "'games': <25>, 'format': <'gauntlet'>, " OPENINGS},
    {"five-gauntlet-shard", FIVE, "4x4,k=3",
     "'games': <25>, 'format': <'gauntlet'>, 'shard': <'2/4'>, 'random-plies': <3>"},
};

/* To the file `played`. */
static void write_games(const char *match)
{
  GVariant *games = call(ROOT, "Manager.ListGames",
                         text("{'match': <%s>, 'limit': <1000>}", strrchr(match, '/') + 1));
  g_autoptr(GString) lines = g_string_new(NULL);

  for (size_t i = 0; i < g_variant_n_children(games); i++) {
    GVariant *game = item(games, i);

    g_string_append_printf(lines, "%s %s %s %s opening=%s winner=%s %s\n", field(game, "number"),
                           field(game, "seed"), field(game, "x"), field(game, "o"),
                           field(game, "opening"), field(game, "winner"), field(game, "moves"));
  }
  spit("played", lines->str);
}

static void assert_games_are(const char *match, const char *name)
{
  write_games(match);
  shell(0, text("diff \"$SOURCE/tests/fixtures/golden/%s.txt\" played", name));
}

static void test_seed(const void *data)
{
  const Golden *golden = data;
  const char *match;

  install_plugin("steady", "steady");
  rig_start();
  match = new_match(golden->players, golden->rules,
                    text("'seed': <2026>, 'move-time': <0>, %s", golden->options));
  finish_match(match);
  assert_games_are(match, golden->name);
}

/* A fixture has a place for the hash of each plugin, which is filled in from this build. */
static void copy_fixture(const char *name)
{
  static const char *const plugins[] = {"plugins/random", "plugins/greedy", "plugins/reversi",
                                        "plugins/vanishing", "tests/steady"};

  shell(0, text("cp \"$SOURCE/tests/fixtures/%s\" .", name));
  for (size_t i = 0; i < G_N_ELEMENTS(plugins); i++)
    shell(0, text("sed -i \"s/@%s@/$(sha256sum < \"$BUILD/%s.so\" | cut -c-64)/\" %s",
                  strchr(plugins[i], '/') + 1, plugins[i], name));
}

static void start_on_store(const char *fixture)
{
  install_plugin("steady", "steady");
  copy_fixture(fixture);
  shell(0, text("cp \"$BUILD/plugins/reversi.so\" .\n"
                "mkdir -p state/oxod\n"
                "sqlite3 state/oxod/oxod.db < %s",
                fixture));
  rig_start();
}

/* The match "three", paused in its second pairing. */
static void start_on_paused_match(void)
{
  start_on_store("paused-1.sql");
}

static void test_paused(void)
{
  start_on_paused_match();
  assert_like(property(ROOT "/matches/1", "State"), "paused");
  assert_like(property(ROOT "/matches/1", "Played"), "26");
  call(ROOT "/matches/1", "Match.Resume", "");
  assert_like(field(finish_match(ROOT "/matches/1"), "state"), "finished");
  assert_games_are(ROOT "/matches/1", "three");
}

static void test_shard_files(void)
{
  shell(0, "oxoctl merge \"$SOURCE\"/tests/fixtures/shard-1-of-2.jsonl "
           "\"$SOURCE\"/tests/fixtures/shard-2-of-2.jsonl");
  assert_games_are(ROOT "/matches/1", "two-odd-offsets");
}

static void test_a_released_match_keeps_its_games_when_it_is_extended(void)
{
  start_on_paused_match();
  assert_like(shell(0, "oxoctl extend 1 --games 46"), "*finished after 138 games*");
  write_games(ROOT "/matches/1");
  shell(0, "head -n 135 played | diff \"$SOURCE/tests/fixtures/golden/three.txt\" -");
}

/* The paused matches of store-2.sql, from 1. */
static const char *const events[] = {"swiss", "knockout", "tune"};

static void test_a_paused_event_resumes(const void *data)
{
  const char *const *event = data;
  const char *match = text(ROOT "/matches/%td", event - events + 1);

  start_on_store("store-2.sql");
  assert_property(match, "State", "paused");
  call(match, "Match.Resume", "");
  assert_field(finish_match(match), "state", "finished");
  assert_games_are(match, *event);
}

static void test_version_2_s_games_are_exported_as_they_were(void)
{
  start_on_store("store-2.sql");
  shell(0, "{ oxoctl export 73; for match in 4 5 6; do oxoctl export --match $match; done; } |"
           "diff - \"$SOURCE/tests/fixtures/games-2.jsonl\"");
}

static void test_a_released_league_takes_a_newcomer(void)
{
  start_on_store("store-2.sql");
  call(ROOT "/matches/5", "Match.AddPlayer", "'bot:steady,stride=2'");
  g_assert_cmpuint(number(finish_match(ROOT "/matches/5"), "played"), >, 32);
}

static void test_a_released_set_up_file_gives_the_same_games(void)
{
  install_plugin("steady", "steady");
  rig_start();
  shell(0, "oxoctl match --file \"$SOURCE/tests/fixtures/swiss-2.setup\"");
  assert_games_are(ROOT "/matches/1", "swiss");
}

static void test_released_shards_of_a_game_plugin_merge(void)
{
  copy_fixture("vanishing-1-of-2.jsonl");
  copy_fixture("vanishing-2-of-2.jsonl");
  assert_like(shell(0, "oxoctl merge vanishing-*"), "*finished after 4 games of vanishing*");
  assert_like(shell(0, "oxoctl export 1"), "*{\"score\":0.8,\"depth\":3,*\"pv\":\"a2 c2 c3\"}*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(goldens); i++)
    add_bare_case("/golden/a-seed-gives-the-released-games", goldens[i].name, test_seed,
                  &goldens[i]);
  add_bare_test("/golden/a-paused-match-resumes-to-the-released-games", test_paused);
  add_test("/golden/released-shard-files-merge", test_shard_files);
  add_bare_test("/golden/a-released-match-keeps-its-games-when-it-is-extended",
                test_a_released_match_keeps_its_games_when_it_is_extended);
  for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
    add_bare_case("/golden/a-paused-event-resumes", events[i], test_a_paused_event_resumes,
                  &events[i]);
  add_bare_test("/golden/version-2-s-games-are-exported-as-they-were",
                test_version_2_s_games_are_exported_as_they_were);
  add_bare_test("/golden/a-released-league-takes-a-newcomer",
                test_a_released_league_takes_a_newcomer);
  add_bare_test("/golden/a-released-set-up-file-gives-the-same-games",
                test_a_released_set_up_file_gives_the_same_games);
  add_test("/golden/released-shards-of-a-game-plugin-merge",
           test_released_shards_of_a_game_plugin_merge);
  return g_test_run();
}
