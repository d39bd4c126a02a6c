/* The games that a seed gave in release 1.0. A stored match is resumed by computing its schedule
 * again, so these must never change. The files in fixtures/golden were written by that release. */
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

  rig_up();
  install_plugin("steady", "steady");
  rig_start();
  match = new_match(golden->players, golden->rules,
                    text("'seed': <2026>, 'move-time': <0>, %s", golden->options));
  finish_match(match);
  assert_games_are(match, golden->name);
  rig_down();
}

/* The match "three", paused in its second pairing. A real store has its bots' files beside it; the
 * fixture has a place for the hash of each, which is filled in from this build. */
static void start_on_paused_match(void)
{
  install_plugin("steady", "steady");
  shell(0, "hash() { sha256sum < \"$BUILD/$1.so\" | cut -c-64; }; mkdir -p state/oxod\n"
           "sed \"s/@random@/$(hash plugins/random)/; s/@greedy@/$(hash plugins/greedy)/; "
           "s/@steady@/$(hash tests/steady)/\" \"$SOURCE/tests/fixtures/paused-1.sql\" |"
           "sqlite3 state/oxod/oxod.db");
  rig_start();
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

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(goldens); i++) {
    g_autofree char *name =
        g_strconcat("/golden/a-seed-gives-the-released-games/", goldens[i].name, NULL);

    g_test_add_data_func(name, &goldens[i], test_seed);
  }
  add_bare_test("/golden/a-paused-match-resumes-to-the-released-games", test_paused);
  add_test("/golden/released-shard-files-merge", test_shard_files);
  add_bare_test("/golden/a-released-match-keeps-its-games-when-it-is-extended",
                test_a_released_match_keeps_its_games_when_it_is_extended);
  return g_test_run();
}
