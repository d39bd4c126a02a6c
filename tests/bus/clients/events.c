/* What oxoctl shows of a Swiss, a knockout and a league, and of many entries. */
#include "clients.h"

#define THREE_PERFECT "perfect,@name=a perfect,@name=b perfect,@name=c"

static void test_a_knockout_is_drawn_as_a_bracket(void)
{
  assert_like(shell(0, "oxoctl match " THREE_PERFECT " --format knockout -n 2"),
              "*\n\n"
              " 1 bot:a ─┐\n"
              "          ├ 1 ──────────┐\n"
              "   (bye) ─┘             │\n"
              "                        ├ 1 (0-0-10) bot:a\n"
              " 2 bot:b ─┐             │\n"
              "          ├ 2 (0-0-10) ─┘\n"
              " 3 bot:c ─┘\n"
              "*The winner is bot:a.\n*");
}

static void test_a_swiss_shows_its_points_and_its_rounds(void)
{
  assert_like(shell(0, "oxoctl match " THREE_PERFECT " --format swiss --rounds 1 -n 2"),
              "*#  Bot    Points  Buchholz  Rating *\n"
              "1  bot:c     2.0       0.0       - *\n"
              "2  bot:a     1.0       1.0    +0.0 *"
              "Round  Bot    Wins-losses-draws  Opponent\n"
              "    1  bot:a              0-0-2  bot:b\n"
              "       bot:c                bye*");
}

static void test_a_long_swiss_shows_its_last_rounds(void)
{
  assert_like(shell(0, "oxoctl match " THREE_PERFECT " --format swiss --rounds 30 -n 1"),
              "*Opponent\n    7  *For the earlier rounds: oxoctl report 1 --format html\n*");
}

static void test_a_swiss_s_csv_has_its_points(void)
{
  shell(0, "oxoctl match " THREE_PERFECT " --format swiss --rounds 1 -n 2");
  assert_like(shell(0, "oxoctl report 1 --format csv"),
              "rank,*,elo-error,rating,rating-error,points,buchholz\n"
              "1,\"bot:c\",0,0,0,0,,,,,,2.0000,0.0000\n*");
}

static void test_a_knockout_s_page_has_a_bracket_whose_names_stay_text(void)
{
  shell(0, "oxoctl match 'perfect,@name=<b>&' perfect --format knockout -n 2");
  assert_like(shell(0, "oxoctl report 1 --format html"),
              "*<svg id='bracket'*>1 bot:&lt;b&gt;&amp;</text>*<summary>Round 1</summary>*");
}

static void test_a_league_s_page_plots_ratings_in_the_order_of_entry(void)
{
  shell(
      0,
      "oxoctl match random greedy --format league --precision 100 && oxoctl enter 1 mcts,level=1");
  assert_like(shell(0, "oxoctl report 1 --format html | sed -n '/order of entry/,/<.svg>/p'"),
              "*<polyline*>bot:random</text>*>bot:greedy</text>*>bot:mcts,level=1</text>*");
}

static void test_enter_names_each_newcomer_and_plays_on(void)
{
  shell(0, "oxoctl match random greedy -n 2");
  assert_like(
      shell(0, "oxoctl enter last perfect mcts,playouts=2"),
      "Entered bot:perfect\nEntered bot:mcts,playouts=2\nMatch 1: finished after 12 games*");
}

static void test_a_report_marks_who_has_retired(void)
{
  assert_like(shell(0, "oxoctl match " THREE_PERFECT
                       " -n 2 >/dev/null && oxoctl retire 1 b && oxoctl report 1"),
              "*2  bot:b (retired) *");
}

static void test_a_set_up_file_plays_the_same_swiss_again(void)
{
  const char *first = shell(
      0, "oxoctl match random greedy mcts,playouts=2 --format swiss --rounds 4 -n 2 | tail -n +2");

  assert_text(shell(0, "oxoctl report 1 --format setup > s && oxoctl match --file s | tail -n +2"),
              first);
}

static void test_a_swiss_is_not_written_for_merge(void)
{
  assert_like(shell(2, "oxoctl match random greedy --format swiss -o all.jsonl"),
              "oxoctl: Here --output writes a file for `oxoctl merge`, which takes only *");
}

static void test_an_amended_match_is_not_written_for_merge(void)
{
  shell(0, "oxoctl match random greedy -n 2 && oxoctl enter 1 perfect");
  assert_like(shell(2, "oxoctl follow 1 -o all.jsonl"), "*whose players have not changed: *");
}

#define ENTRIES "cp \"$BUILD\"/tests/{swapper,wrong-abi}.so . && oxoctl plugin check -r 3x3 "

static void test_plugin_check_sums_up_many_files(void)
{
  assert_like(shell(1, ENTRIES "./wrong-abi.so ./swapper.so ./missing.so"),
              "FAIL  ./wrong-abi.so  loads: *built for plugin ABI 2*\n"
              "ok    ./swapper.so\n"
              "FAIL  ./missing.so    loads: There is no file *\n"
              "1 of 3 have passed. *\n");
}

static void test_plugin_check_of_many_files_gives_json(void)
{
  assert_like(
      shell(0, ENTRIES "./swapper.so ./swapper.so --json"),
      "[{\"file\":\"./swapper.so\",\"passed\":true,\"checks\":[{\"check\":\"loads\",*}]}]\n");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/events/a-knockout-is-drawn-as-a-bracket", test_a_knockout_is_drawn_as_a_bracket);
  add_test("/events/a-swiss-shows-its-points-and-its-rounds",
           test_a_swiss_shows_its_points_and_its_rounds);
  add_test("/events/a-long-swiss-shows-its-last-rounds", test_a_long_swiss_shows_its_last_rounds);
  add_test("/events/a-swiss-s-csv-has-its-points", test_a_swiss_s_csv_has_its_points);
  add_test("/events/a-knockout-s-page-has-a-bracket-whose-names-stay-text",
           test_a_knockout_s_page_has_a_bracket_whose_names_stay_text);
  add_test("/events/a-league-s-page-plots-ratings-in-the-order-of-entry",
           test_a_league_s_page_plots_ratings_in_the_order_of_entry);
  add_test("/events/enter-names-each-newcomer-and-plays-on",
           test_enter_names_each_newcomer_and_plays_on);
  add_test("/events/a-report-marks-who-has-retired", test_a_report_marks_who_has_retired);
  add_test("/events/a-set-up-file-plays-the-same-swiss-again",
           test_a_set_up_file_plays_the_same_swiss_again);
  add_test("/events/plugin-check-sums-up-many-files", test_plugin_check_sums_up_many_files);
  add_test("/events/plugin-check-of-many-files-gives-json",
           test_plugin_check_of_many_files_gives_json);
  add_test("/events/a-swiss-is-not-written-for-merge", test_a_swiss_is_not_written_for_merge);
  add_test("/events/an-amended-match-is-not-written-for-merge",
           test_an_amended_match_is_not_written_for_merge);
  return g_test_run();
}
