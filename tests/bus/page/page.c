/* A report's page, in a browser. */
#include "browser.h"

#define WIDE 1100
#define NARROW 360

/* Each would end the page's data, or run a script, if it were not kept as text. */
#define NAME "</script><img src=x onerror=alert(1)>&amp;"
#define COMMENT "<!--<script>'\"\\ ]]>`${1}`"

static void open_report(unsigned width)
{
  shell(0, "oxoctl report 1 -o page.html");
  browser_open("page.html", width);
}

static void close_report(void)
{
  assert_text(browser_trouble(), "");
  browser_close();
}

/* `perfect` is first in the standings, and has games 1, 2, 5 and 6. */
static void play_awkward_match(void)
{
  spit("name", NAME);
  spit("comment", COMMENT);
  shell(0, "oxoctl match perfect \"$BUILD/tests/thinker.so,@name=$(<name),scores=5/-2.5/M3,"
           "comment=$(<comment)\" random -n 2 --seed 1");
}

/* As the daemon's GetBoard gives it, but with no brackets or quotes. */
static const char *drawn_board(void)
{
  return browser_evaluate(
      "(() => {"
      "  const cells = Array(data.rows * data.columns).fill('.');"
      "  for (const stone of document.querySelectorAll('#stones circle')) {"
      "    const at = (length) => Math.floor((length.baseVal.value - MARGIN) / CELL);"
      "    cells[at(stone.cy) * data.columns + at(stone.cx)] = stone.parentNode.classList[0];"
      "  }"
      "  return cells.join('');"
      "})()");
}

static void assert_board_is(const char *game, unsigned n_moves)
{
  g_autofree const char **rows =
      g_variant_get_strv(call(game, "Game.GetBoard", text("%u", n_moves)), NULL);
  g_autofree char *cells = g_strjoinv("", (char **) rows);

  assert_text(drawn_board(), cells);
}

/* From the first position to the last, by the button. */
static void step_through(const char *game)
{
  unsigned n_moves = (unsigned) g_ascii_strtoull(property(game, "MoveCount"), NULL, 10);

  browser_click("#first");
  assert_board_is(game, 0);
  for (unsigned move = 1; move <= n_moves; move++) {
    browser_click("#forward");
    assert_board_is(game, move);
    assert_text(browser_text("#moves [aria-current] td"), text("%u", move));
  }
}

static void test_a_tune_s_page_has_its_plots_and_its_games(void)
{
  shell(0, "oxoctl tune mcts --param playouts=4:1:9 --pairs 2 --seed 1");
  open_report(NARROW);
  assert_text(browser_evaluate("String(document.querySelectorAll('polyline.data').length)"), "1");
  step_through(ROOT "/games/1");
  close_report();
}

static void await_title(const char *pattern)
{
  UNTIL(g_pattern_match_simple(pattern, browser_text("#title")));
}

static void test_a_cell_leads_to_its_games_which_can_be_stepped_through(void)
{
  play_awkward_match();
  open_report(WIDE);
  browser_click("#cross tr:nth-child(4) td:nth-child(4) a");
  await_title("Game 5: *");
  g_assert_cmpuint(browser_count("#list li"), ==, 2);

  browser_click("#list li:last-child a");
  await_title("Game 6: bot:random (X) against *");
  step_through(ROOT "/games/6");
  close_report();
}

static void test_names_and_comments_stay_text(void)
{
  play_awkward_match();
  open_report(WIDE);
  assert_text(browser_text("#title"), "Game 1: bot:perfect (X) against bot:" NAME " (O)");
  assert_like(browser_text("#cross"), "*bot:" NAME "*");

  browser_click("#moves tbody tr:nth-child(2)");
  assert_text(browser_text("#thought q"), COMMENT);
  g_assert_cmpuint(browser_count("img"), ==, 0);
  close_report();
}

static void test_each_side_s_scores_are_listed_and_plotted(void)
{
  finish_match(
      new_match(text("%s | %s", thinker("a", "scores=5/-2.5/M3"), thinker("b", "scores=none/7")),
                "9,k=9", "'games': <1>, 'max-moves': <6>"));
  open_report(WIDE);
  assert_text(browser_evaluate("Array.from(document.querySelectorAll('#moves td:nth-child(3)'), "
                               "(cell) => cell.textContent)"),
              "+5,,−2.5,+7,+M3,+7");
  g_assert_cmpuint(browser_count("#scores .X circle"), ==, 3);
  g_assert_cmpuint(browser_count("#scores .O circle"), ==, 2);
  close_report();
}

static void test_the_arrow_keys_step(void)
{
  play_awkward_match();
  open_report(WIDE);
  browser_click("#first");
  browser_press("ArrowRight");
  browser_press("ArrowRight");
  browser_press("ArrowLeft");
  assert_board_is(ROOT "/games/1", 1);
  close_report();
}

static void test_marks_that_change_sides_are_shown(void)
{
  shell(0, "oxoctl match random greedy -r reversi -n 1 --max-moves 12 --seed 1");
  open_report(WIDE);
  step_through(ROOT "/games/1");
  close_report();
}

static void test_a_forfeit_leads_to_its_game(void)
{
  finish_match(new_match(text("bot:random | %s", rogue("do=abort")), "", "'games': <2>"));
  open_report(WIDE);
  browser_click(".forfeits .game-id:last-of-type a");
  await_title("Game 2: *");
  assert_like(browser_text("#detail"), "*SIGABRT*\n*last words*");
  close_report();
}

static void test_a_narrow_window_does_not_scroll_sideways(void)
{
  play_awkward_match();
  open_report(NARROW);
  assert_text(browser_evaluate("document.documentElement.scrollWidth <= innerWidth"), "true");
  close_report();
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/page/a-cell-leads-to-its-games-which-can-be-stepped-through",
           test_a_cell_leads_to_its_games_which_can_be_stepped_through);
  add_test("/page/names-and-comments-stay-text", test_names_and_comments_stay_text);
  add_test("/page/each-side-s-scores-are-listed-and-plotted",
           test_each_side_s_scores_are_listed_and_plotted);
  add_test("/page/the-arrow-keys-step", test_the_arrow_keys_step);
  add_test("/page/marks-that-change-sides-are-shown", test_marks_that_change_sides_are_shown);
  add_test("/page/a-forfeit-leads-to-its-game", test_a_forfeit_leads_to_its_game);
  add_test("/page/a-narrow-window-does-not-scroll-sideways",
           test_a_narrow_window_does_not_scroll_sideways);
  add_test("/page/a-tune-s-page-has-its-plots-and-its-games",
           test_a_tune_s_page_has_its_plots_and_its_games);
  return g_test_run();
}
