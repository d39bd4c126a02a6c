/* Bots that go wrong in a match: which of them forfeit, and which do not. */
#include "matches.h"

static const char *with_a_bot_that_cannot_start(void)
{
  return text(TWO_BOTS " | %s", rogue("do=segfault,when=open"));
}

static void test_a_bot_that_cannot_start_fails_it(void)
{
  const char *match = new_match(with_a_bot_that_cannot_start(), "", "");

  assert_text(show(call(match, "Match.Wait", "")), "failed");
  assert_like(property(match, "Error"), "bot:rogue cannot start: *SIGSEGV*last words");
  assert_reply(SCORES, "Scoreboard.List", "'', {}", "[]");
}

static void test_a_bot_that_cannot_start_may_be_excluded(void)
{
  GVariant *report = run_match(with_a_bot_that_cannot_start(), "", "'exclude-bad-bots': <true>");
  GVariant *excluded = entry(report, "excluded");

  assert_field(report, "total", "100");
  assert_length(excluded, 1);
  assert_field(item(excluded, 0), "name", "bot:rogue");
  assert_like(field(item(excluded, 0), "error"), "*SIGSEGV*");
}

typedef struct {
  const char *name, *misdeed, *isolation;
  unsigned move_time;
  const char *reason;
} Forfeit;

static const Forfeit forfeits[] = {
    {"a-late-move-when-shared", "do=sleep,ms=450", "shared", 150, "time"},
    {"a-late-move-in-a-process", "do=sleep,ms=450", "process", 150, "time"},
    {"no-move-when-shared", "do=loop", "shared", 150, "time"},
    {"no-move-in-a-process", "do=loop", "process", 150, "time"},
    {"a-crash-when-shared", "do=segfault", "shared", 9000, "crash"},
    {"a-crash-in-a-process", "do=segfault", "process", 9000, "crash"},
    {"a-taken-cell-when-shared", "do=taken,at=1", "shared", 9000, "illegal-move"},
    {"a-taken-cell-in-a-process", "do=taken,at=1", "process", 9000, "illegal-move"},
};

static void test_a_bot_forfeits_for(const void *data)
{
  const Forfeit *forfeit = data;
  GVariant *report = run_match(text("bot:random,@move-time=0 | %s", rogue(forfeit->misdeed)), "",
                               text("'games': <3>, 'move-time': <%u>, 'isolation': <'%s'>",
                                    forfeit->move_time, forfeit->isolation));
  GVariant *loser = item(entry(report, "standings"), 1);

  assert_field(report, "reasons", text("{'%s': 3}", forfeit->reason));
  assert_field(loser, "name", "bot:rogue");
  assert_field(loser, "forfeits", "3");
  /* The game has X's first move alone: the rogue's answer is not kept, late or not. */
  assert_like(field(call(ROOT "/games/1", "Game.GetRecord", ""), "moves"), "??");
}

typedef struct {
  const char *name, *deed, *clock;
} Blameless;

static const Blameless blameless[] = {
    {"thinking-while-the-other-ponders", "do=think,ms=200", "'move-time': <400>"},
    {"a-slow-start", "do=sleep,ms=600,when=open", "'move-time': <400>"},
    {"using-its-increment", "do=sleep,ms=100", "'game-time': <400>, 'increment': <400>"},
    {"hanging-as-it-closes", "do=loop,when=close", "'move-time': <400>"},
};

/* The opponent keeps a thread spinning, and every core has a game. */
static void test_no_bot_forfeits_for(const void *data)
{
  const Blameless *row = data;
  unsigned n_pairs = (g_get_num_processors() + 1) / 2;
  GVariant *report = run_match(text("%s | %s", rogue("do=ponder,@move-time=0"), rogue(row->deed)),
                               "3,k=2", text("'games': <%u>, %s", 2 * n_pairs, row->clock));

  assert_field(report, "reasons", text("{'line': %u}", 2 * n_pairs));
}

static void test_a_bot_s_own_game_time_runs_out(void)
{
  const char *players = text("bot:random | %s", rogue("do=sleep,ms=150,@game-time=200"));

  assert_field(run_match(players, "9", "'games': <2>"), "reasons", "{'time': 2}");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  add_test("/match/a-bot-that-cannot-start-fails-it", test_a_bot_that_cannot_start_fails_it);
  add_test("/match/a-bot-that-cannot-start-may-be-excluded",
           test_a_bot_that_cannot_start_may_be_excluded);
  for (size_t i = 0; i < G_N_ELEMENTS(forfeits); i++)
    add_case("/match/a-bot-forfeits-for", forfeits[i].name, test_a_bot_forfeits_for, &forfeits[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(blameless); i++)
    add_case("/match/no-bot-forfeits-for", blameless[i].name, test_no_bot_forfeits_for,
             &blameless[i]);
  add_test("/match/a-bot-s-own-game-time-runs-out", test_a_bot_s_own_game_time_runs_out);
  return g_test_run();
}
