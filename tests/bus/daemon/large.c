/* The calls that move much data without one large message: files and pages. */
#include "rig.h"

static void test_a_large_file_is_imported_and_announced_whole(void)
{
  spit("games", json_games(3000));
  /* Spaces after each line make the file large. */
  shell(0, text("sed -i 's/$/%*s/' games", 400, ""));
  assert_text(shell(0, "oxoctl import games"), "games: 3000 games\n");
  UNTIL(count_signals("* GameAdded *") >= 3000);
  assert_property(ROOT "/games/3000", "PlayerX", "p2999");
  assert_signals("* GameAdded *", 3000);
}

static void test_import_file_refuses_a_pipe(void)
{
  assert_like(shell(1, "echo | gdbus call -e -d org.oxod.Oxo1 -o " ROOT
                       " -m org.oxod.Oxo1.Manager.ImportFile 'handle 0' {}"),
              "*InvalidArgs: The descriptor must be for an ordinary file, or a memfd*");
}

/* 50 bots make 1,225 pairs, which is more than a page. */
static void test_a_report_in_pages_is_the_whole_report(void)
{
  const char *match = new_match(many_bots(50), "", "'games': <2>");
  GVariant *pairs = entry(finish_match(match), "pairs");

  g_assert_cmpuint(g_variant_n_children(pairs), ==, 1225);
  assert_signals("* MatchOver *'pairs'*", 1);
  g_assert_cmpvariant(item(call(match, "Match.ListPairs", "{'skip': <1100>}"), 7),
                      item(pairs, 1107));
  assert_text(show(call(match, "Match.ListPairs", "{'skip': <1225>}")), "[]");

  shell(0, "oxoctl report 1 --json > report");
  assert_text(shell(0, "grep -o '\"penta\"' report | wc -l"), "1225\n");
}

static void test_a_page_of_an_export_is_each_game_s_own_export(void)
{
  const char *sgf, *last;
  GVariant *page;

  finish_match(new_match("bot:random | bot:greedy", "gomoku", "'games': <10>"));
  page = call(ROOT, "Manager.ExportGames", "{'match': <1>, 'after': <6>, 'limit': <1>}, 'sgf'");
  g_variant_get_child(page, 0, "&s", &sgf);
  last = show(item(page, 1));
  assert_like(sgf, "(;*");
  assert_text(sgf, show(call(ROOT "/games/7", "Game.Export", "'sgf'")));
  assert_text(last, "7");
}

static void test_oxoctl_exports_every_page(void)
{
  finish_match(new_match("bot:random | bot:greedy", "gomoku", "'games': <5000>"));
  shell(0, "oxoctl export --match 1 -f sgf > games");
  g_assert_cmpuint(strlen(slurp("games")), >, 2 << 20); /* a page ends soon after 1 MiB */
  assert_text(shell(0, "grep -c '^(;' games"), "5000\n");
}

static void test_an_export_says_what_its_format_cannot_hold(void)
{
  finish_match(new_match("bot:random | bot:greedy", "", "'games': <2>"));
  assert_refused(ROOT, "Manager.ExportGames", "{'match': <1>}, 'psq'",
                 "Unsupported: PSQ holds only five in a row, not 3x3,k=3: *");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/large/a-large-file-is-imported-and-announced-whole",
           test_a_large_file_is_imported_and_announced_whole);
  add_test("/large/import-file-refuses-a-pipe", test_import_file_refuses_a_pipe);
  add_test("/large/a-report-in-pages-is-the-whole-report",
           test_a_report_in_pages_is_the_whole_report);
  add_test("/large/a-page-of-an-export-is-each-game-s-own-export",
           test_a_page_of_an_export_is_each_game_s_own_export);
  add_test("/large/oxoctl-exports-every-page", test_oxoctl_exports_every_page);
  add_test("/large/an-export-says-what-its-format-cannot-hold",
           test_an_export_says_what_its_format_cannot_hold);
  return g_test_run();
}
