/* The scoreboard's file, and its answers when it is large or busy. */
#include "rig.h"

#define FOLDER "state/oxod/scoreboard"
#define BOOK FOLDER "/scores.db"

static void win(const char *winner, const char *loser)
{
  play(new_game(winner, loser, "1x1", ""), "a1");
}

static void restart_with_damage(const char *words)
{
  rig_stop(SIGTERM);
  spit(BOOK, words);
  rig_start();
  assert_reply(SCORES, "Scoreboard.GetScore", "'ann', ''", "(1, 0, 0)");
}

static void test_damaged_twice(void)
{
  win("ann", "bo");
  restart_with_damage("The first file that is no database.");
  restart_with_damage("The second file that is no database.");
  g_assert_cmpstr(slurp(BOOK ".damaged"), ==, "The first file that is no database.");
  g_assert_cmpstr(slurp(BOOK ".damaged.2"), ==, "The second file that is no database.");
}

/* Making the schema fails here, with the same code as any statement that SQLite does not take. */
static void test_sound_file(void)
{
  shell(0, "mkdir -p " FOLDER "; sqlite3 " BOOK " 'create table scores (song); "
           "insert into scores values (7)'");
  rig_start();
  UNTIL(value_of(plugin_named("scoreboard"), "error") != NULL || *slurp(BOOK ".damaged") != '\0');
  g_assert_cmpstr(shell(0, "find " FOLDER " -name '*damaged*'"), ==, "");
  g_assert_cmpstr(shell(0, "sqlite3 -cmd '.timeout 9000' " BOOK " 'select song from scores'"), ==,
                  "7\n");
}

static GVariant *page_after(const char *name)
{
  return item(call(SCORES, "Scoreboard.List", text("'', {'limit': <1>, 'after': <'%s'>}", name)),
              0);
}

static void test_pages(void)
{
  win("ann", "bo");
  assert_like(field(page_after(""), "name"), "ann");
  for (int i = 0; i < 9; i++) {
    win("bo", "ann");
    win("cy", "ann");
  }
  assert_like(field(page_after("ann"), "name"), "bo");
  assert_like(field(page_after("ann"), "wins"), "0");
}

static void test_first_page(void)
{
  win("ann", "bo");
  assert_like(field(page_after(""), "wins"), "1");
  win("ann", "bo");
  assert_like(field(page_after(""), "wins"), "2");
}

static void test_answers_during_a_fit(void)
{
  Pending *list;

  fill_scoreboard(100000);
  rig_start();
  call(SCORES, "Scoreboard.GetScore", "'p1', ''");
  list = begin_call(SCORES, "Scoreboard.List", "'', {}");
  assert_overtakes(begin_call(SCORES, "Scoreboard.GetScore", "'p1', ''"), list);
}

static void test_slow_opening(void)
{
  fill_scoreboard(300000);
  rig_start();
  assert_reply(SCORES, "Scoreboard.HeadToHead", "'p1', 'p2', ''", "(2, 1, 0)");
}

static void test_bare_name(void)
{
  GVariant *pair =
      item(value_of(finish_match(new_match("bot:greedy | bot:random", "", "")), "pairs"), 0);
  const char *score =
      text("(%s, %s, %s)", field(pair, "wins"), field(pair, "losses"), field(pair, "draws"));

  assert_reply(SCORES, "Scoreboard.GetScore", "'greedy', ''", score);
  assert_reply(SCORES, "Scoreboard.HeadToHead", "'greedy', 'random', ''", score);
  win("greedy", "bo");
  assert_reply(SCORES, "Scoreboard.GetScore", "'greedy', ''", "(1, 0, 0)");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/scoreboard/nothing-set-aside-is-overwritten", test_damaged_twice);
  add_bare_test("/scoreboard/a-sound-file-is-never-set-aside", test_sound_file);
  add_test("/scoreboard/later-pages-come-from-the-first-page-s-fit", test_pages);
  add_test("/scoreboard/a-first-page-has-every-result", test_first_page);
  add_bare_test("/scoreboard/answers-others-during-a-fit", test_answers_during_a_fit);
  add_bare_test("/scoreboard/a-call-waits-while-it-opens", test_slow_opening);
  add_test("/scoreboard/a-bare-name-means-the-bot-unless-a-person-has-it", test_bare_name);
  return g_test_run();
}
