/* Seeded matches between the bundled bots. They count nodes, and never time. */
#include "rig.h"

#define TOP_LEVEL 5

/* The standing of the bot that does better in 20 games. */
static GVariant *winner_of(const char *players, const char *rules)
{
  GVariant *report = finish_match(new_match(
      players, rules, "'games': <20>, 'seed': <1>, 'random-plies': <2>, 'move-time': <0>"));

  return item(entry(report, "standings"), 0);
}

typedef struct {
  const char *rules;
  const char *bot; /* the one that bot:best stands for under these rules */
  int level;
} Step;

static const Step steps[] = {
    {"connect4", "mcts", 2}, {"connect4", "mcts", 3}, {"connect4", "mcts", 4},
    {"connect4", "mcts", 5}, {"gomoku", "threat", 2}, {"gomoku", "threat", 3},
    {"gomoku", "threat", 4}, {"gomoku", "threat", 5},
};

static void test_a_level_beats_the_one_below(const void *data)
{
  const Step *step = data;
  GVariant *winner = winner_of(
      text("bot:best,level=%d,@nodes=15000 | bot:best,level=%d", step->level, step->level - 1),
      step->rules);
  /* The top level is the default, which a name leaves out. */
  const char *option = step->level < TOP_LEVEL ? text(",level=%d", step->level) : "";

  assert_field(winner, "name", text("bot:%s%s", step->bot, option));
  g_assert_cmpuint(number(winner, "wins"), >, number(winner, "losses"));
}

static void test_mcts_beats_greedy_nine_times_in_ten(void)
{
  GVariant *winner = winner_of("bot:mcts,@nodes=3000 | bot:greedy", "connect4");

  assert_field(winner, "name", "bot:mcts");
  g_assert_cmpuint(number(winner, "wins"), >=, 18);
}

/* Its test games are one in fifty. From so few the network learns little, but it learns. */
static void test_the_network_can_be_trained_again(void)
{
  shell(
      0,
      "\"$SOURCE/plugins/bots/threat/training/train\" \"$BUILD\" samples 26 > network.inc 2> log");
  assert_text(shell(0, "tr -cd , < network.inc | wc -c"),
              shell(0, "tr -cd , < \"$SOURCE/plugins/bots/threat/network.inc\" | wc -c"));
  shell(0, "awk '/^Pass/ { loss[$2] = $NF } END { exit !(loss[\"10:\"] < loss[\"1:\"]) }' log");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
    add_case("/strength/a-level-beats-the-one-below", text("%s-%d", steps[i].bot, steps[i].level),
             test_a_level_beats_the_one_below, &steps[i]);
  add_test("/strength/mcts-beats-greedy-nine-times-in-ten",
           test_mcts_beats_greedy_nine_times_in_ten);
  add_test("/strength/the-network-can-be-trained-again", test_the_network_can_be_trained_again);
  return g_test_run();
}
