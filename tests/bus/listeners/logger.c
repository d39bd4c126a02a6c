/* The logger's files. */
#include "wins.h"

#define FOLDER "state/oxod/logger"
#define MAX_SIZE 10486 /* 0.01 MiB */
#define LONGEST_LINE 1000

static const char *const awkward_names[] = {
    "a-b",
    "a/b",
    "\"",
    "%s",
    "<b>",
    "=1+1",
    "]",
    "\\",
    "\xf0\x9f\x8e\xb2",
    "'; DROP TABLE games; --",
};

static void await_logged(uint64_t sequence)
{
  UNTIL(number(plugin_named("logger"), "sequence") == sequence);
}

static void test_each_line_is_the_game_s_export(void)
{
  g_autoptr(GString) exports = g_string_new(NULL);
  const char *forfeited;

  for (size_t i = 0; i < G_N_ELEMENTS(awkward_names); i++) {
    const char *game = win_with(awkward_names[i], "o", "'tag': <'t'>");

    g_string_append(exports, show(call(game, "Game.Export", "'json'")));
  }
  forfeited = new_game(rogue("do=abort"), "o", "", "");
  finish_game(forfeited);
  g_string_append(exports, show(call(forfeited, "Game.Export", "'json'")));

  await_logged(G_N_ELEMENTS(awkward_names) + 1);
  assert_text(slurp(FOLDER "/games.jsonl"), exports->str);
}

static void test_rotation_keeps_the_latest_games_in_full_files(void)
{
  static const char *const full_files[] = {"games.jsonl.1", "games.jsonl.2", "games.jsonl.3"};

  settings("[listener logger]\n"
           "max-size = 0.01\n"
           "keep = 3\n");
  rig_start();
  finish_match(new_match("bot:random | bot:random", "", "'games': <300>"));
  await_logged(300);

  assert_text(shell(0, "ls " FOLDER), "games.jsonl\ngames.jsonl.1\ngames.jsonl.2\ngames.jsonl.3\n");
  g_assert_cmpuint(strlen(slurp(FOLDER "/games.jsonl")), <=, MAX_SIZE);
  for (size_t i = 0; i < G_N_ELEMENTS(full_files); i++) {
    size_t size = strlen(slurp(text(FOLDER "/%s", full_files[i])));

    if (size > MAX_SIZE || size < MAX_SIZE - LONGEST_LINE)
      FAIL("wanted %s to be just within %d bytes, and it has %zu", full_files[i], MAX_SIZE, size);
  }
  shell(0, "cat " FOLDER "/games.jsonl{.3,.2,.1,} > kept\n"
           "count=$(wc -l < kept)\n"
           "oxoctl export --match 1 | tail -n \"$count\" | cmp - kept");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/logger/each-line-is-the-game-s-export", test_each_line_is_the_game_s_export);
  add_bare_test("/logger/rotation-keeps-the-latest-games-in-full-files",
                test_rotation_keeps_the_latest_games_in_full_files);
  return g_test_run();
}
