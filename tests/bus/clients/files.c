/* The files that oxoctl reads: games, openings and shards. */
#include "rig.h"

#define PSQ_GAME "# Saved on Sunday\nPiskvorky 15x15, 11:11, 0\n8,8,0\n9,9,4\nZoë\nbo\n-1\n"
#define MATCH_IN_SHARDS                                                                            \
  "match random greedy mcts,playouts=9 -r connect4 -n 31 --random-plies 2 --openings book"

/* Each way is a shell filter. The file is named for it, so that a failure shows which it was. */
static const struct {
  const char *file, *filter;
} savings[] = {
    {"plain", "cat"},
    {"crlf", "sed 's/$/\\r/'"},
    {"utf-16", "iconv -t UTF-16"},
    {"utf-16be", "iconv -t UTF-16BE"},
    {"windows-1252", "iconv -t WINDOWS-1252"},
    {"with-bom", "{ printf '\\357\\273\\277'; cat; }"},
    {"cr", "tr '\\n' '\\r'"},
    {"spaced-and-unended", "sed 's/^/  /; G' | head -c -2"},
};

static void save_in_each_way(const char *contents)
{
  spit("original", contents);
  for (size_t i = 0; i < G_N_ELEMENTS(savings); i++)
    shell(0, text("cat original | %s > %s", savings[i].filter, savings[i].file));
}

static void test_import_reads_a_game_however_it_was_saved(void)
{
  save_in_each_way(PSQ_GAME);
  for (size_t i = 0; i < G_N_ELEMENTS(savings); i++) {
    const char *file = savings[i].file;

    check_like(text(G_STRLOC ", with %s", file),
               shell(0, text("oxoctl import %s --json 2>/dev/null", file)),
               text("[{\"id\":%zu,\"x\":\"Zoë\",\"o\":\"bo\",*\"moves\":\"h8 i9\",*}]\n", i + 1));
  }
}

static void test_match_reads_openings_however_they_were_saved(void)
{
  save_in_each_way("Good openings\n0,0, 1,1 # the diagonal\n\nH8I8\n");
  for (size_t i = 0; i < G_N_ELEMENTS(savings); i++) {
    const char *file = savings[i].file;

    shell(0, text("oxoctl match random random -r gomoku -n 4 --openings %s", file));
    check_text(text(G_STRLOC ", with %s", file), "each game's first two moves",
               shell(0, "oxoctl export --match last | sed -E 's/.*\"moves\":\"(.. ..) .*/\\1/'"),
               "h8 i9\nh8 i9\nh8 i8\nh8 i8\n");
  }
}

static void test_a_bad_opening_is_given_its_line(void)
{
  spit("bad", "h8\n# twice\nh8h8\n");
  assert_like(shell(1, "oxoctl match random random -r gomoku --openings bad"),
              "oxoctl: bad:3: Move 2: h8 * is taken*");
}

static void test_import_names_each_bad_file_and_goes_on(void)
{
  spit("bad", "(;B[aa]\n;B[bb])");
  spit("game", PSQ_GAME);
  assert_like(shell(1, "oxoctl import bad nothing game 2>errors"), "game: game 1, *");
  assert_text(slurp("errors"), "oxoctl: bad:2: Move 2 is B's, and it is W's turn\n"
                               "oxoctl: nothing: No such file or directory\n");
}

static void test_import_reads_an_exported_match_from_a_pipe(void)
{
  shell(0, "oxoctl match random random -r gomoku -n 4");
  assert_text(shell(0, "oxoctl export --match 1 -f sgf | oxoctl import - | wc -l"), "4\n");
}

/* Writes 1.shard to 4.shard, all at once, as the manual does. */
static void play_shards(void)
{
  spit("book", "d\nc e\n");
  shell(0, "parallel --will-cite oxoctl --private " MATCH_IN_SHARDS
           " --seed 5 --shard {}/4 --output {}.shard ::: 1 2 3 4");
}

/* What a command prints, less the ids and times that differ between runs of one match. */
static const char *comparable(const char *command)
{
  return shell(0, text("%s | sed -E -e 's/,\"mean-time\":[0-9.e-]+//g'"
                       " -e 's/\"(id|sequence|started|ended|match)\":[0-9]+,//g'"
                       " -e 's/,\"times\":[^]]*]//'",
                       command));
}

static void test_merged_shards_equal_the_whole_match(void)
{
  const char *report;

  play_shards();
  /* One shard is played again on the rig's daemon, and written by a follower. */
  shell(0, "rm 2.shard\n"
           "id=$(oxoctl " MATCH_IN_SHARDS " --seed 5 --shard 2/4 -d)\n"
           "oxoctl follow $id -o 2.shard\n"
           "oxoctl delete $id");

  report = comparable("oxoctl merge 4.shard 2.shard 1.shard 3.shard --json");
  assert_like(report, "{*\"played\":93,*");
  assert_text(report, comparable("oxoctl --private " MATCH_IN_SHARDS " --seed 5 --json -o whole"));
  assert_text(shell(0, "tail -n +2 whole | wc -l"), "93\n");
  assert_text(comparable("oxoctl export --match last"), comparable("tail -n +2 whole"));
}

static void test_merge_names_shards_that_are_repeated_foreign_missing_torn_or_forged(void)
{
  play_shards();
  shell(0, "oxoctl --private " MATCH_IN_SHARDS " --seed 6 --shard 2/4 -o foreign");
  assert_text(shell(1, "oxoctl merge 1.shard 1.shard foreign 4.shard"),
              "oxoctl: These do not make one match:\n"
              "  shard 1/4 is repeated: 1.shard and 1.shard\n"
              "  foreign is foreign: it differs from 1.shard in its seed\n"
              "  shard 2/4 is missing\n"
              "  shard 3/4 is missing\n");

  shell(0, "head -c -9 3.shard > torn");
  assert_like(shell(1, "oxoctl merge 1.shard 2.shard torn 4.shard"),
              "oxoctl: torn holds * whole games of its *: play that shard again\n");

  /* Its first game's seed loses a digit. */
  shell(0, "sed '2s/\"seed\":\"./\"seed\":\"/' 3.shard > forged");
  assert_like(shell(1, "oxoctl merge 1.shard 2.shard forged 4.shard"),
              "oxoctl: forged: Game * has other rules, players, seed or opening\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/oxoctl/import-reads-a-game-however-it-was-saved",
           test_import_reads_a_game_however_it_was_saved);
  add_test("/oxoctl/match-reads-openings-however-they-were-saved",
           test_match_reads_openings_however_they_were_saved);
  add_test("/oxoctl/a-bad-opening-is-given-its-line", test_a_bad_opening_is_given_its_line);
  add_test("/oxoctl/import-names-each-bad-file-and-goes-on",
           test_import_names_each_bad_file_and_goes_on);
  add_test("/oxoctl/import-reads-an-exported-match-from-a-pipe",
           test_import_reads_an_exported_match_from_a_pipe);
  add_test("/oxoctl/merged-shards-equal-the-whole-match", test_merged_shards_equal_the_whole_match);
  add_test("/oxoctl/merge-names-shards-that-are-repeated-foreign-missing-torn-or-forged",
           test_merge_names_shards_that_are_repeated_foreign_missing_torn_or_forged);
  return g_test_run();
}
