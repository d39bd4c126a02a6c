/* Games that a match ends early, by the bots' scores or by their length. */
#include "matches.h"

#define RESIGN "'resign-score': <100>, 'resign-moves': <2>"
#define DRAW "'draw-score': <10>, 'draw-moves': <2>"

/* Nobody can make ten in a row in that many moves, so only adjudication ends a game. */
#define RULES "10,k=10"
#define AT_MOST ", 'max-moves': <18>"

typedef struct {
  const char *name, *options, *x_scores, *o_scores;
  const char *winner;
  unsigned n_moves;
} Verdict;

static const Verdict verdicts[] = {
    {"both-at-the-bound", RESIGN, "100", "-100", "X", 4},
    {"the-other-side-wins", RESIGN, "0/-100", "100", "O", 5},
    {"the-winner-just-short", RESIGN, "99.9", "-100", "", 18},
    {"the-loser-just-short", RESIGN, "100", "-99.9", "", 18},
    {"both-think-that-they-win", RESIGN, "100", "100", "", 18},
    {"one-move-too-few", RESIGN, "100/0", "-100", "", 18},
    {"a-doubt-starts-a-count-again", RESIGN, "100/0/100", "-100", "X", 7},
    {"no-score-starts-both-counts-again", RESIGN, "100/none/100", "-100", "X", 7},
    {"no-score-of-the-loser-too", RESIGN, "100", "-100/none/-100", "X", 8},
    {"mates-are-beyond-any-score", RESIGN, "M9", "M-8", "X", 4},
    {"three-moves-by-default", "'resign-score': <100>", "100", "-100", "X", 6},
    {"level-at-the-bound", DRAW, "10", "-10", "", 4},
    {"one-just-above-level", DRAW, "10.1", "0", "", 18},
    {"one-just-below-level", DRAW, "0", "-10.1", "", 18},
    {"level-for-one-move-too-few", DRAW, "0/11", "0", "", 18},
    {"level-from-an-odd-ply", DRAW ", 'draw-after': <5>", "0", "0", "", 8},
    {"level-from-the-next-ply", DRAW ", 'draw-after': <6>", "0", "0", "", 9},
    {"a-mate-is-not-level", DRAW, "M9", "0", "", 18},
};

static const char *players(const char *x_scores, const char *o_scores)
{
  return text("%s | %s", thinker("a", text("scores=%s", x_scores)),
              thinker("b", text("scores=%s", o_scores)));
}

static void test_a_game_ends(const void *data)
{
  const Verdict *row = data;
  GVariant *record;

  run_match(players(row->x_scores, row->o_scores), RULES,
            text("'games': <1>, 'isolation': <'shared'>, %s" AT_MOST, row->options));
  record = call(ROOT "/games/1", "Game.GetRecord", "");
  assert_field(record, "reason", "adjudicated");
  assert_field(record, "winner", row->winner);
  assert_property(ROOT "/games/1", "MoveCount", text("%u", row->n_moves));
}

static void test_the_rules_come_before_the_limit_on_moves(void)
{
  GVariant *report = run_match(TWO_BOTS, "", "'games': <100>, 'max-moves': <9>");

  assert_lacks(entry(report, "reasons"), "adjudicated");
}

static void test_an_adjudicated_draw_is_listed_as_a_draw(void)
{
  run_match(TWO_BOTS, "", "'games': <2>, 'max-moves': <4>");
  assert_length(call(ROOT, "Manager.ListGames", "{'match': <1>, 'status': <'draw'>}"), 2);
}

static void test_a_count_needs_its_score(void)
{
  assert_refused(ROOT, "Manager.NewMatch", "['bot:random', 'bot:greedy'], '', {'draw-after': <9>}",
                 "InvalidArgs: draw-after needs draw-score too*");
}

static void test_it_goes_on_after_a_restart(void)
{
  const char *match = new_match(players("100", "-100"), RULES, "'games': <0>, " RESIGN);
  uint64_t before;
  GVariant *report;

  UNTIL(!g_str_equal(property(match, "Played"), "0"));
  rig_kill(SIGKILL);
  rig_start();
  before = number(call(match, "Match.Report", ""), "played");
  call(match, "Match.Resume", "");
  UNTIL(number(call(match, "Match.Report", ""), "played") > before);
  report = call(match, "Match.Report", "");
  g_assert_cmpuint(number(entry(report, "reasons"), "adjudicated"), ==, number(report, "played"));
}

static void write_shards(void)
{
  for (int i = 1; i <= 2; i++)
    shell(0, text("oxoctl match '%s' '%s' -r " RULES " -n 4 --seed 1 --resign-score 0.333333"
                  " --shard %d/2 -o %d.jsonl",
                  thinker("a", "scores=0.33333333"), thinker("b", "scores=-0.3333329"), i, i));
}

static void test_a_merge_keeps_the_verdicts_and_the_scores(void)
{
  write_shards();
  assert_like(shell(0, "oxoctl merge 1.jsonl 2.jsonl"), "*Endings: adjudicated 4*");
  assert_text(show(call(ROOT "/games/5", "Game.ListEvaluations", "")),
              show(call(ROOT "/games/1", "Game.ListEvaluations", "")));
}

static void test_a_merge_refuses_a_verdict_that_the_scores_do_not_give(void)
{
  write_shards();
  shell(0, "sed -i '2s/\"score\":-0.333333/\"score\":0/' 2.jsonl");
  assert_like(shell(1, "oxoctl merge 1.jsonl 2.jsonl"),
              "*Game 3 has a result that its moves do not*");
}

static void test_sgf_keeps_the_reason(void)
{
  run_match(players("0", "0/-100/0"), RULES, "'games': <1>, " DRAW);
  shell(0, "oxoctl export 1 -o game.sgf && oxoctl import game.sgf");
  assert_property(ROOT "/games/2", "Reason", "adjudicated");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(verdicts); i++)
    add_case("/adjudication/a-game-ends", verdicts[i].name, test_a_game_ends, &verdicts[i]);
  add_test("/adjudication/the-rules-come-before-the-limit-on-moves",
           test_the_rules_come_before_the_limit_on_moves);
  add_test("/adjudication/an-adjudicated-draw-is-listed-as-a-draw",
           test_an_adjudicated_draw_is_listed_as_a_draw);
  add_test("/adjudication/a-count-needs-its-score", test_a_count_needs_its_score);
  add_test("/adjudication/it-goes-on-after-a-restart", test_it_goes_on_after_a_restart);
  add_test("/adjudication/a-merge-keeps-the-verdicts-and-the-scores",
           test_a_merge_keeps_the_verdicts_and_the_scores);
  add_test("/adjudication/a-merge-refuses-a-verdict-that-the-scores-do-not-give",
           test_a_merge_refuses_a_verdict_that_the_scores_do_not_give);
  add_test("/adjudication/sgf-keeps-the-reason", test_sgf_keeps_the_reason);
  return g_test_run();
}
