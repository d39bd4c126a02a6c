/* oxoctl's books, tunes and samples. */
#include "clients.h"

#define QUICK_BOOK "oxoctl book -r connect4 --bot mcts,@nodes=50 --seed 1 "
#define QUICK_TUNE "oxoctl tune mcts -r connect4 --seed 1 --param playouts=4:1:60 "

/* Of the 12 positions after two moves, five are draws. */
static void test_a_solver_s_book_has_the_draws(void)
{
  shell(0, "oxoctl book --plies 2 --count 5 --within 0 -o book");
  assert_text(
      shell(0, "while read -r moves; do oxoctl solve 3 $moves; done < book | cut -c1-4 | uniq -c"),
      "      5 draw\n");
}

static void test_a_book_that_falls_short_is_written_and_says_so(void)
{
  assert_like(shell(1, "oxoctl book --plies 2 --within 0 -o book"),
              "*Only 5 of the 12 different openings that were found are even*");
  assert_text(shell(0, "wc -l < book"), "5\n");
}

static void test_a_book_is_the_same_at_any_concurrency(void)
{
  shell(0,
        QUICK_BOOK "-n 12 --within 0.1 -j 1 -o one\n" QUICK_BOOK "-n 12 --within 0.1 -j 5 -o five");
  assert_text(slurp("five"), slurp("one"));
  assert_text(shell(0, "sort -u one | wc -l"), "12\n");
}

static void test_a_book_s_scores_are_within_the_bound(void)
{
  shell(0, "oxoctl book -r gomoku --bot threat,@nodes=200 --seed 1 -n 4 --within 60 -o book");
  assert_text(shell(0, "while read -r moves; do\n"
                       "  oxoctl solve gomoku $moves --bot threat,@nodes=200 --seed 1 --json\n"
                       "done < book | grep -cP '\"score\":-?([1-5]?\\d|60)(\\.0)?[,}]'"),
              "4\n");
}

static void test_chances_are_even_at_a_half(void)
{
  assert_like(shell(0, QUICK_BOOK "-n 5 -o book"),
              "*Kept 5 of 40 openings, which scored within 0.0* of 0.5.\n");
}

static void test_a_bot_with_no_scores_is_named_as_the_cause(void)
{
  assert_like(shell(1, "oxoctl book -r connect4 --bot random -n 2 -o book"),
              "*The bot gave no score*");
  g_assert_false(g_file_test("book", G_FILE_TEST_EXISTS));
}

static void test_a_plugin_s_symmetries_count(void)
{
  assert_text(shell(0, "oxoctl book -r reversi --bot mcts,@nodes=9 --plies 1 --within 1 -n 1 2>&1 "
                       ">/dev/null | cut -c1-11"),
              "Kept 1 of 1\n");
}

static const char *const books[] = {"gomoku", "standard", "renju", "connect4"};

static void test_a_shipped_book_plays_by_its_name(const void *name)
{
  assert_like(shell(0, text("oxoctl match random random -r %s --openings %s -n 2",
                            (const char *) name, (const char *) name)),
              "* openings 400\n*");
}

static void test_a_file_comes_before_a_shipped_book(void)
{
  spit("renju", "h8\n");
  assert_like(shell(0, "oxoctl match random random -r renju --openings renju -n 2"),
              "* openings 1\n*");
}

static void test_a_set_up_file_may_name_a_shipped_book(void)
{
  spit("a.setup", "[match]\nplayers=random;random\nrules=connect4\nopenings=connect4\ngames=2\n");
  assert_like(shell(0, "oxoctl match --file a.setup"), "* openings 400\n*");
}

static void test_a_transform_needs_openings(void)
{
  assert_like(shell(2, "oxoctl match random random --openings-transform"),
              "*--openings-transform needs openings*");
}

static void test_a_tune_ends_with_a_command_that_confirms_it(void)
{
  spit("my book", "d\nc\nb\n");
  shell(0, QUICK_TUNE "--pairs 60 --openings 'my book' --random-plies 1 --no-affinity -t 9s > out");
  assert_like(slurp("out"),
              "*\noxoctl match bot:mcts,playouts=*,@name=tuned bot:mcts,playouts=4,@name=untuned "
              "--rules 7x6,k=4,gravity --openings '/*/my book' --move-time 9000ms "
              "--no-affinity --random-plies 1 --sprt-elo0 0 --sprt-elo1 10\n");
  assert_like(shell(0, "cd /; eval \"$(tail -1 \"$OLDPWD/out\")\" --seed 1"), "*H1 accepted*");
}

static void test_a_tune_s_json_has_each_parameter(void)
{
  assert_like(shell(0, QUICK_TUNE "--param level --pairs 1 --rate 1e-9 --json"),
              "*\"parameters\":{\"playouts\":4,\"level\":5}*");
}

static void test_a_tune_s_page_plots_each_parameter(void)
{
  shell(0, QUICK_TUNE "--param level --pairs 2");
  assert_like(shell(0, "oxoctl report last -f html"),
              "*<h2>playouts: from 4 to *<polyline*<h2>level: from 5 to *<polyline*");
}

static void test_a_resumed_tune_ends_as_a_tune(void)
{
  shell(0, "oxoctl tune " ROGUE(
               "do=sleep,ms=5") " --param at=2:1:6 --pairs 20 --detach; oxoctl pause last");
  assert_like(shell(0, "oxoctl resume last"),
              "*Parameter*Path\nat *oxoctl match *--sprt-elo1 10\n");
}

static void test_debug_needs_the_options_of_a_tune_s_game(void)
{
  shell(0, "oxoctl tune \"$BUILD/tests/racer\" --param stride=12:11:13:2 --pairs 1 -r gomoku "
           "--random-plies 2");
  assert_like(shell(1, "oxoctl debug 1"), "*is of a tune*--bot\n*with stride=13, *");
  assert_like(shell(1, "oxoctl debug 1 --bot \"$BUILD/tests/racer,stride=13\""),
              "*Asking *exited with status 1*");
}

static void test_openings_from_a_pipe_are_left_for_the_user_to_name(void)
{
  assert_like(shell(0, "echo d | " QUICK_TUNE "--pairs 1 --openings -"),
              "* --openings YOUR-FILE --sprt*");
}

static void test_samples_of_a_game_have_headings(void)
{
  play(new_game("a", "b", "", "'moves': <'a1 b1 a2'>"), "b2 a3");
  play(new_game("a", "b", "1", ""), "a1");
  assert_text(shell(0, "oxoctl export 1 -f samples-csv"),
              "game,rules,ply,position,mover,move,score,mate,result\n"
              "1,\"3x3,k=3\",3,a1 b1 a2,O,b2,,,0\n"
              "1,\"3x3,k=3\",4,a1 b1 a2 b2,X,a3,,,2\n");
}

static void test_samples_escape_a_quote_in_the_rules(void)
{
  install_plugin("odd", "odd");
  play(new_game("a", "b", "odd,trigger=a\"b", ""), "c3");
  assert_like(shell(0, "oxoctl export 1 -f samples-csv"), "*\n1,\"odd,trigger=a\"\"b\",0,,X,c3,*");
}

/* That is several pages. */
static void test_samples_of_a_match_have_every_move(void)
{
  shell(0,
        "oxoctl match random random -r gomoku -n 200 --seed 1; oxoctl export --match 1 -o all.csv");
  assert_text(shell(0, "tail -n +2 all.csv | wc -l"),
              shell(0, "oxoctl export --match 1 | grep -oP '\"moves\":\"\\K[^\"]*' | wc -w"));
}

static void test_samples_keep_their_zero_bytes(void)
{
  play(new_game("a", "b", "5", "'moves': <'a1 a2 b1 b2 c1 c2 d1 d2'>"), "e1");
  assert_text(
      shell(0, "oxoctl export 1 -o one.binpack; od -An -tx1 -w28 one.binpack"),
      " 05 92 00 02 00 40 00 00 00 00 01 00 20 00 21 00 40 00 41 00 60 00 61 00 07 20 00 00\n");
}

static void test_samples_that_cannot_be_written_leave_no_file(void)
{
  play(new_game("a", "b", "1", ""), "a1");
  assert_like(shell(1, "oxoctl export 1 -o one.bin"), "*bin holds free, exact or renju*use CSV\n");
  g_assert_false(g_file_test("one.bin", G_FILE_TEST_EXISTS));
}

static void test_a_book_with_too_few_openings_asks_only_for_more_plies(void)
{
  assert_like(shell(1, "oxoctl book --rules 3x3 --count 5 --plies 1 --bot perfect --within 0"),
              "*Only 3 different openings were found: give more --plies\n");
}

static void test_a_tune_can_fail_on_a_forfeit(void)
{
  assert_like(shell(4, text("oxoctl tune '%s' --param ms=5:0:10 --pairs 1 --fail-on forfeit",
                            rogue("do=abort"))),
              "*Failing on forfeit*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(books); i++)
    add_case("/improving/a-shipped-book-plays-by-its-name", books[i],
             test_a_shipped_book_plays_by_its_name, books[i]);
  add_test("/improving/a-solver-s-book-has-the-draws", test_a_solver_s_book_has_the_draws);
  add_test("/improving/a-book-that-falls-short-is-written-and-says-so",
           test_a_book_that_falls_short_is_written_and_says_so);
  add_test("/improving/a-book-is-the-same-at-any-concurrency",
           test_a_book_is_the_same_at_any_concurrency);
  add_test("/improving/a-book-s-scores-are-within-the-bound",
           test_a_book_s_scores_are_within_the_bound);
  add_test("/improving/chances-are-even-at-a-half", test_chances_are_even_at_a_half);
  add_test("/improving/a-bot-with-no-scores-is-named-as-the-cause",
           test_a_bot_with_no_scores_is_named_as_the_cause);
  add_test("/improving/a-plugin-s-symmetries-count", test_a_plugin_s_symmetries_count);
  add_test("/improving/a-file-comes-before-a-shipped-book",
           test_a_file_comes_before_a_shipped_book);
  add_test("/improving/a-set-up-file-may-name-a-shipped-book",
           test_a_set_up_file_may_name_a_shipped_book);
  add_test("/improving/a-transform-needs-openings", test_a_transform_needs_openings);
  add_test("/improving/a-tune-ends-with-a-command-that-confirms-it",
           test_a_tune_ends_with_a_command_that_confirms_it);
  add_test("/improving/a-tune-s-json-has-each-parameter", test_a_tune_s_json_has_each_parameter);
  add_test("/improving/a-tune-s-page-plots-each-parameter",
           test_a_tune_s_page_plots_each_parameter);
  add_test("/improving/a-resumed-tune-ends-as-a-tune", test_a_resumed_tune_ends_as_a_tune);
  add_test("/improving/samples-of-a-game-have-headings", test_samples_of_a_game_have_headings);
  add_test("/improving/samples-escape-a-quote-in-the-rules",
           test_samples_escape_a_quote_in_the_rules);
  add_test("/improving/samples-of-a-match-have-every-move",
           test_samples_of_a_match_have_every_move);
  add_test("/improving/samples-keep-their-zero-bytes", test_samples_keep_their_zero_bytes);
  add_test("/improving/samples-that-cannot-be-written-leave-no-file",
           test_samples_that_cannot_be_written_leave_no_file);
  add_test("/improving/debug-needs-the-options-of-a-tune-s-game",
           test_debug_needs_the_options_of_a_tune_s_game);
  add_test("/improving/openings-from-a-pipe-are-left-for-the-user-to-name",
           test_openings_from_a_pipe_are_left_for_the_user_to_name);
  add_test("/improving/a-book-with-too-few-openings-asks-only-for-more-plies",
           test_a_book_with_too_few_openings_asks_only_for_more_plies);
  add_test("/improving/a-tune-can-fail-on-a-forfeit", test_a_tune_can_fail_on_a_forfeit);
  return g_test_run();
}
