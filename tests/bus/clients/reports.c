/* oxoctl's reports and exports, in each format. */
#include "clients.h"

/* The loser is called bot:<b>"&, which each format must escape. It crashes in its longer games. */
static void play_awkward_match(void)
{
  shell(0, "oxoctl match " ROGUE(
               "@name=<b>\\\"&,do=abort,at=6") " random"
                                               " --sprt-elo0 0 --sprt-elo1 100 --seed 1");
}

static void test_a_text_report_gives_the_verdict_and_the_forfeits(void)
{
  play_awkward_match();
  assert_like(shell(0, "oxoctl report 1"),
              "*\nbot:<b>\"& against bot:random: *pairs scoring 0 to 2 [*]\n"
              "SPRT of 0 against 100 normalized Elo: *, H0 accepted\n"
              "Endings: *crash *\n"
              "The first mover scored *%.\n"
              "Set-up: *move-time 1000 ms*sprt-elo1 100*\n"
              "Forfeit in game * and * more: bot:<b>\"&: *SIGABRT*\n"
              "To list all the forfeits: oxoctl games --match 1 --reason crash\n*");
}

static void test_a_csv_report_quotes_names(void)
{
  play_awkward_match();
  assert_like(shell(0, "oxoctl report 1 -f csv"),
              "rank,name,wins,losses,draws,forfeits,score,elo,elo-error\n"
              "1,\"bot:random\",*\n"
              "2,\"bot:<b>\"\"&\",*\n");
}

static void test_a_csv_report_gives_an_excluded_bot_no_rank(void)
{
  shell(0, "oxoctl match random greedy " ROGUE("do=exit,when=open") " --exclude-bad-bots -n 2");
  assert_like(shell(0, "oxoctl report last -f csv"),
              "*\n,\"bot:rogue,do=exit,when=open\",0,0,0,0,,,\n");
}

static void test_a_json_report_keeps_names_as_they_are(void)
{
  play_awkward_match();
  assert_text(shell(0,
                    "oxoctl report 1 --json |\n"
                    "python3 -c 'import json, sys; print(json.load(sys.stdin)[\"players\"][0])'"),
              "bot:<b>\"&\n");
}

static void test_an_html_report_has_charts_and_escapes_names(void)
{
  play_awkward_match();
  shell(0, "oxoctl report 1 -o page.html");
  assert_like(slurp("page.html"), "*bot:&lt;b&gt;*<circle*<polyline*Cross table*last words*");
  assert_absent(slurp("page.html"), "bot:<b>");
}

static void test_a_picture_of_a_game_is_well_formed(void)
{
  play_awkward_match();
  shell(0, "oxoctl export 1 -o game.svg");
  assert_text(shell(0, "python3 -c 'from xml.dom.minidom import parse\n"
                       "print(parse(\"game.svg\").documentElement.tagName)'"),
              "svg\n");
}

static void test_an_extension_in_capitals_names_a_format(void)
{
  play_awkward_match();
  shell(0, "oxoctl report 1 -o r.TXT");
  assert_text(slurp("r.TXT"), shell(0, "oxoctl report 1"));
  assert_like(slurp("r.TXT"), "Match 1: finished *");
  shell(0, "oxoctl export 1 -o G.SGF");
  assert_like(slurp("G.SGF"), "(;*");
}

static void test_a_json_report_has_the_set_up_and_the_forfeits(void)
{
  play_awkward_match();
  assert_like(shell(0, "oxoctl report 1 --json"),
              "*\"options\":{*\"move-time\":1000*\"forfeits\":[{*\"reason\":\"crash\","
              "\"detail\":\"*last words*\",\"games\":[*");
}

static void test_equal_forfeits_are_one_group_with_all_its_lines(void)
{
  spit("bot", "#!/usr/bin/env python3\n"
              "import sys\n"
              "for line in sys.stdin:\n"
              "    if line.startswith(('BEGIN', 'TURN', 'BOARD')):\n"
              "        raise KeyError(id(line))\n"
              "    if 'START' in line:\n"
              "        print('OK', flush=True)\n");
  assert_like(shell(0, "chmod +x bot; oxoctl match ./bot random -r gomoku -n 4 -t 9s"),
              "*\nForfeit in game 1 and 3 more: *Traceback (most recent call last):\n"
              "*      File \"*bot\", line 5, in <module>\n*    KeyError: *");
}

static void test_a_folder_gets_a_file_for_each_game(void)
{
  shell(0, "oxoctl match random greedy -n 3; oxoctl export --match 1 -f sgf -o games/");
  assert_text(shell(0, "ls games"), "game-1.sgf\ngame-2.sgf\ngame-3.sgf\n");
  assert_text(slurp("games/game-2.sgf"), shell(0, "oxoctl export 2 -f sgf"));
}

static void test_a_game_can_be_named_by_its_match_and_number(void)
{
  shell(0, "oxoctl match random greedy -n 2; oxoctl new ann bo; oxoctl extend 1 -n 4");
  assert_text(shell(0, "oxoctl export 1/4"), shell(0, "oxoctl export 5"));
  assert_text(shell(0, "oxoctl export last/4"), shell(0, "oxoctl export 5"));
  assert_like(shell(1, "oxoctl export 1/5"), "*Match 1 has no stored game 5\n");
}

/* The page is made of the first games of each kind, so more than it could hold show its bound. */
static void test_a_page_keeps_wins_first_and_says_what_it_leaves_out(void)
{
  shell(0, "oxoctl match greedy greedy -n 1100 --seed 1; oxoctl report 1 -o page.html");
  assert_like(slurp("page.html"),
              "*this page holds 1000 of the 1100 games, with forfeits and wins "
              "first. It leaves out 0 that were won, and 100 that were drawn.*");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/oxoctl/a-text-report-gives-the-verdict-and-the-forfeits",
           test_a_text_report_gives_the_verdict_and_the_forfeits);
  add_test("/oxoctl/a-csv-report-quotes-names", test_a_csv_report_quotes_names);
  add_test("/oxoctl/a-csv-report-gives-an-excluded-bot-no-rank",
           test_a_csv_report_gives_an_excluded_bot_no_rank);
  add_test("/oxoctl/a-json-report-keeps-names-as-they-are",
           test_a_json_report_keeps_names_as_they_are);
  add_test("/oxoctl/an-html-report-has-charts-and-escapes-names",
           test_an_html_report_has_charts_and_escapes_names);
  add_test("/oxoctl/a-picture-of-a-game-is-well-formed", test_a_picture_of_a_game_is_well_formed);
  add_test("/oxoctl/an-extension-in-capitals-names-a-format",
           test_an_extension_in_capitals_names_a_format);
  add_test("/oxoctl/a-json-report-has-the-set-up-and-the-forfeits",
           test_a_json_report_has_the_set_up_and_the_forfeits);
  add_test("/oxoctl/equal-forfeits-are-one-group-with-all-its-lines",
           test_equal_forfeits_are_one_group_with_all_its_lines);
  add_test("/oxoctl/a-folder-gets-a-file-for-each-game", test_a_folder_gets_a_file_for_each_game);
  add_test("/oxoctl/a-game-can-be-named-by-its-match-and-number",
           test_a_game_can_be_named_by_its_match_and_number);
  add_test("/oxoctl/a-page-keeps-wins-first-and-says-what-it-leaves-out",
           test_a_page_keeps_wins_first_and_says_what_it_leaves_out);
  return g_test_run();
}
