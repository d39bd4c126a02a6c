/* Seeded matches between the bundled bots. They count nodes, and never time. */
#include "rig.h"

static GVariant *winner_of(const char *players, const char *rules)
{
  GVariant *report = finish_match(new_match(
      players, rules, "'games': <20>, 'seed': <1>, 'random-plies': <2>, 'move-time': <0>"));

  return item(value_of(report, "standings"), 0);
}

static void test_levels(void)
{
  static const char *const best[][2] = {{"connect4", "bot:mcts"}, {"gomoku", "bot:threat"}};

  for (size_t i = 0; i < G_N_ELEMENTS(best); i++) {
    for (int level = 2; level <= 5; level++) {
      GVariant *winner = winner_of(
          text("bot:best,level=%d,@nodes=15000 | bot:best,level=%d", level, level - 1), best[i][0]);

      assert_like(field(winner, "name"),
                  level < 5 ? text("%s,level=%d", best[i][1], level) : best[i][1]);
      g_assert_cmpuint(number(winner, "wins"), >, number(winner, "losses"));
    }
  }
}

static void test_mcts(void)
{
  GVariant *winner = winner_of("bot:mcts,@nodes=3000 | bot:greedy", "connect4");

  assert_like(field(winner, "name"), "bot:mcts");
  g_assert_cmpuint(number(winner, "wins"), >=, 18);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/strength/each-level-beats-the-one-below", test_levels);
  add_test("/strength/mcts-beats-greedy-nine-times-in-ten", test_mcts);
  return g_test_run();
}
