/* Set-up files, and --fail-on. */
#include "clients.h"

#include "../matches/matches.h"

#define MATCH ROOT "/matches/1"

static void test_a_report_s_file_gives_the_same_games_again(void)
{
  spit("openings", "d\nc e\n");
  shell(
      0,
      "oxoctl match mcts,playouts=9 " ROGUE(
          "@name=a;b\\\\ c") " -r connect4 -n 9 -t 0"
                             " --openings openings --random-plies 1 --max-moves 12 --tag ' é;#='");
  shell(0, "rm openings; oxoctl report 1 --format setup > again; oxoctl match --file again");
  assert_text(moves_of_all(ROOT "/matches/2", 9), moves_of_all(MATCH, 9));
  assert_text(show(call(ROOT "/matches/2", "Match.GetOptions", "")),
              show(call(MATCH, "Match.GetOptions", "")));
}

static void test_flags_and_bots_that_are_given_come_first(void)
{
  spit("m.ini", "[match]\nplayers=random;greedy\ngames=4\nrules=connect4\n");
  assert_like(shell(0, "oxoctl match --file m.ini -n 2 random random"),
              "Match 1: finished after 2 games of 7x6*");
  assert_absent(property(MATCH, "Players"), "greedy");
}

static void test_an_extended_match_s_file_can_be_played_shorter(void)
{
  spit("m.ini", "[match]\nplayers=random;greedy;random\ngames=6\nextended-from=4\n");
  assert_like(shell(0, "oxoctl match --file m.ini -n 2"), "Match 1: finished after 6 games*");
}

static void test_a_file_with_fail_on_can_be_detached(void)
{
  spit("m.ini", "[match]\nplayers=random;greedy\nfail-on=forfeit\n");
  assert_text(shell(0, "oxoctl match --file m.ini --detach"), "1\n");
}

static void test_paths_go_from_the_file_s_folder(void)
{
  spit("event/book.txt", "a1 b1\n");
  spit("event/m.ini", "[match]\nplayers=./mine.so;random\nopenings=book.txt\ngames=1\n");
  shell(0, "cp \"$BUILD/tests/steady.so\" event/mine.so; oxoctl match --file event/m.ini");
  assert_like(moves_of(MATCH), "*: a1 b1 *");
}

static void test_a_file_from_another_system_is_read(void)
{
  spit("m.ini", "\357\273\277# mine\r\n[match]\r\nplayers = random; greedy; \r\ngames = 2 \r\n");
  assert_like(shell(0, "oxoctl match --file m.ini"), "Match 1: finished after 2 games*");
}

typedef struct {
  const char *name, *contents, *error;
} BadFile;

static const BadFile bad_files[] = {
    {"an-unknown-key", "[match]\ngame=4\n", "m.ini: 'game' is no key here*"},
    {"a-key-that-is-not-about-play", "[match]\noutput=x\n", "m.ini: 'output' is no key here*"},
    {"another-group", "[matches]\ngames=4\n", "m.ini: A set-up file has one group*"},
    {"both-kinds-of-openings", "[match]\nopenings=a\nopening-list=a1\n", "m.ini: Give either *"},
};

static void test_a_bad_file_is_refused(const void *data)
{
  const BadFile *row = data;

  spit("m.ini", row->contents);
  assert_like(shell(1, "oxoctl match --file m.ini random greedy"), text("oxoctl: %s", row->error));
}

#define SPRT " --seed 1 --sprt-elo0 0 --sprt-elo1 100"
#define CRASHES ROGUE("do=abort") " random -n 2"

typedef struct {
  const char *name, *arguments;
  int status;
  const char *output;
} Failing;

static const Failing failings[] = {
    {"a-forfeit", CRASHES " --fail-on forfeit", 4, "Match 1*Failing on forfeit: the match has 2\n"},
    {"no-forfeit", "random greedy --fail-on forfeit", 0, "Match 1*"},
    {"h0", "random greedy --fail-on forfeit,h0" SPRT, 4, "Match 1*Failing on h0*"},
    {"h1", "greedy random --fail-on h1" SPRT, 4, "Match 1*Failing on h1*"},
    {"the-other-verdict", "greedy random --fail-on h0,undecided" SPRT, 0, "*H1 accepted*"},
    {"no-verdict", "greedy random -n 2 --fail-on undecided" SPRT, 4, "*Failing on undecided*"},
    {"an-unknown-word", "greedy random --fail-on loss", 2, "oxoctl: --fail-on takes *'loss'*"},
    {"a-verdict-without-a-test", "greedy random --fail-on h0", 2, "oxoctl: --fail-on names a *"},
    {"with-detach", "greedy random --fail-on forfeit -d", 2, "oxoctl: --detach goes with *"},
};

static void test_fail_on(const void *data)
{
  const Failing *row = data;

  assert_like(shell(row->status, text("oxoctl match %s", row->arguments)), row->output);
}

static void test_a_failing_report_is_still_written(void)
{
  shell(0, "oxoctl match " CRASHES);
  shell(4, "oxoctl report 1 --fail-on forfeit -o report.txt");
  assert_like(slurp("report.txt"), "*Forfeit in game 1*");
}

static void test_a_report_on_an_unfinished_match_does_not_pass(void)
{
  call(new_match(TWO_BOTS, "", "'games': <1000000000>"), "Match.Pause", "");
  assert_like(shell(1, "oxoctl report 1 --fail-on forfeit"),
              "*--fail-on needs a finished match*'paused'*");
}

static void test_a_verdict_without_a_test_is_refused_before_more_games(void)
{
  run_match(TWO_BOTS, "", "'games': <2>");
  assert_like(shell(2, "oxoctl extend 1 -n 4 --fail-on h0"), "oxoctl: --fail-on names a verdict*");
  assert_property(MATCH, "Total", "2");
}

static void test_a_verdict_without_a_test_is_refused_before_a_resume(void)
{
  call(new_match(TWO_BOTS, "", "'games': <1000000000>"), "Match.Pause", "");
  assert_like(shell(2, "oxoctl resume 1 --fail-on h0"), "oxoctl: --fail-on names a verdict*");
  assert_property(MATCH, "State", "paused");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(bad_files); i++)
    add_case("/set-up/a-bad-file-is-refused", bad_files[i].name, test_a_bad_file_is_refused,
             &bad_files[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(failings); i++)
    add_case("/set-up/fail-on", failings[i].name, test_fail_on, &failings[i]);
  add_test("/set-up/a-report-s-file-gives-the-same-games-again",
           test_a_report_s_file_gives_the_same_games_again);
  add_test("/set-up/flags-and-bots-that-are-given-come-first",
           test_flags_and_bots_that_are_given_come_first);
  add_test("/set-up/paths-go-from-the-file-s-folder", test_paths_go_from_the_file_s_folder);
  add_test("/set-up/a-file-from-another-system-is-read", test_a_file_from_another_system_is_read);
  add_test("/set-up/a-failing-report-is-still-written", test_a_failing_report_is_still_written);
  add_test("/set-up/an-extended-match-s-file-can-be-played-shorter",
           test_an_extended_match_s_file_can_be_played_shorter);
  add_test("/set-up/a-file-with-fail-on-can-be-detached", test_a_file_with_fail_on_can_be_detached);
  add_test("/set-up/a-report-on-an-unfinished-match-does-not-pass",
           test_a_report_on_an_unfinished_match_does_not_pass);
  add_test("/set-up/a-verdict-without-a-test-is-refused-before-more-games",
           test_a_verdict_without_a_test_is_refused_before_more_games);
  add_test("/set-up/a-verdict-without-a-test-is-refused-before-a-resume",
           test_a_verdict_without_a_test_is_refused_before_a_resume);
  return g_test_run();
}
