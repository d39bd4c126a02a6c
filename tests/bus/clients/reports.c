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
              "Forfeit in game *: bot:<b>\"&: *SIGABRT*\n"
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
  return g_test_run();
}
