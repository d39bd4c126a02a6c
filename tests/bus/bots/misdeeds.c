/* A plugin that misbehaves loses its game, and the record says why. */
#include "outcomes.h"

/* What a sanitizer in the bot's process may report in its own way. */
#ifdef PRODUCT_IS_SANITIZED
#define UNLESS_SANITIZED(detail) "bot:rogue: *"
#else
#define UNLESS_SANITIZED(detail) detail
#endif
#define SEGFAULT "bot:rogue: it was killed by signal 11, SIGSEGV (*)"

typedef struct {
  const char *name;
  const char *options; /* the rogue's */
  const char *reason;
  const char *detail;
  const char *sandbox_detail; /* if that differs */
} Misdeed;

static const Misdeed misdeeds[] = {
    {"a-segfault-loses-with-its-last-words", "do=segfault", "crash", SEGFAULT "\nlast words",
     UNLESS_SANITIZED(SEGFAULT "\nlast words")},
    {"an-abort-loses-with-its-last-words", "do=abort", "crash",
     "bot:rogue: it was killed by signal 6, SIGABRT (*)\nlast words", NULL},
    {"an-exit-loses-with-its-status", "do=exit", "crash",
     "bot:rogue: it exited with status 3\nlast words", NULL},
    {"an-endless-loop-loses-on-time", "do=loop,@move-time=50", "time",
     "bot:rogue: it had no move after * ms; its limit was 50 ms, with a margin of *", NULL},
    {"a-stack-overflow-loses", "do=recurse", "crash", UNLESS_SANITIZED(SEGFAULT), NULL},
    /* The runner may see its channel close, or its exit that follows. */
    {"closing-every-descriptor-loses", "do=close", "crash", "bot:rogue: it *", NULL},
    {"a-taken-cell-loses", "do=taken,at=1", "illegal-move",
     "bot:rogue: it played ??, which is taken", NULL},
    {"a-cell-off-the-board-loses", "do=off", "illegal-move",
     "bot:rogue: it played cell 20000, and the board's last is 8", NULL},
    {"a-failure-with-no-message-is-given-one", "do=fail", "crash",
     "bot:rogue: choose() failed, and did not say why", NULL},
};

static const char *const isolations[] = {"shared", "process", "sandbox"};

/* Where a check in a loop over the isolations is. */
#define UNDER(isolation) text("%s, under %s", G_STRLOC, isolation)

/* Two in a row on 3x3 is never drawn, and X always has a second move. */
static GVariant *play_rogue(const char *options, const char *isolation)
{
  return play_as_x(rogue(options), "3,k=2", text(NO_TIME_LIMIT ", 'isolation': <'%s'>", isolation));
}

static void check_misdeed(const void *data)
{
  const Misdeed *misdeed = data;

  for (unsigned i = 0; i < G_N_ELEMENTS(isolations); i++) {
    GVariant *record = play_rogue(misdeed->options, isolations[i]);
    const char *detail = misdeed->detail;

    if (misdeed->sandbox_detail != NULL && g_str_equal(isolations[i], "sandbox"))
      detail = misdeed->sandbox_detail;
    check_forfeit(UNDER(isolations[i]), record, misdeed->reason, detail);
    check_signals(UNDER(isolations[i]), "* GameOver *", i + 1);
  }
}

static void test_a_resignation_loses_with_no_detail(void)
{
  for (unsigned i = 0; i < G_N_ELEMENTS(isolations); i++) {
    GVariant *record = play_rogue("do=resign", isolations[i]);

    check_lacks(UNDER(isolations[i]), record, "detail");
    check_field(UNDER(isolations[i]), record, "reason", "resigned");
    check_field(UNDER(isolations[i]), record, "winner", "O");
    check_signals(UNDER(isolations[i]), "* GameOver *", i + 1);
  }
}

static void test_a_flood_of_output_is_borne(void)
{
  for (unsigned i = 0; i < G_N_ELEMENTS(isolations); i++) {
    GVariant *record = play_rogue("do=flood", isolations[i]);

    check_played_out(UNDER(isolations[i]), record);
    check_signals(UNDER(isolations[i]), "* GameOver *", i + 1);
  }
}

static void test_a_garbled_comment_is_made_printable(void)
{
  for (unsigned i = 0; i < G_N_ELEMENTS(isolations); i++) {
    GVariant *record = play_rogue("do=garble", isolations[i]);
    const char *said = text(ROOT "/games/%u Said ('X', '\ufffd\ufffd?[2J')", i + 1);

    check_played_out(UNDER(isolations[i]), record);
    check_signals(UNDER(isolations[i]), "* GameOver *", i + 1);
    if (count_signals(said) == 0)
      FAIL("wanted a signal like %s, under %s", said, isolations[i]);
  }
}

static void test_too_much_memory_loses(void)
{
  assert_forfeit(play_as_x(rogue("do=allocate"), "", "'memory': <200>, " NO_TIME_LIMIT), "memory",
                 "bot:rogue: it held * MiB, and its limit is 200");
}

/* This engine holds a little over 64 MiB. */
static void test_the_memory_limit_is_the_one_that_was_given(void)
{
  const char *big = engine("big-table");

  assert_forfeit(play_as_x(big, "9,k=5", "'memory': <56>, " NO_TIME_LIMIT), "memory",
                 "engine:quirky: * MiB, and its limit is 56");
  check_played_out(G_STRLOC, play_as_x(big, "9,k=5", "'memory': <80>, " NO_TIME_LIMIT));
}

static void test_a_hang_in_open_loses_on_time(void)
{
  assert_forfeit(play_as_x(rogue("do=loop,when=open"), "", "'start-time': <700>"), "time",
                 "bot:rogue: while starting, it was not ready within its start-time of 700 ms");
}

/* Cell 114 is j8, which makes two open threes. */
static void test_a_foul_loses(void)
{
  assert_forfeit(
      play_as_x(rogue("do=cell,ms=114"), "renju", "'moves': <'h8 a1 i8 c1 j9 e1 j10 g1'>"), "foul",
      "bot:rogue: it played j8, which is a foul");
}

/* Those are stdin, stdout, stderr, and its channel each way. */
static void test_a_bot_inherits_only_five_descriptors(void)
{
  assert_forfeit(play_rogue("do=descriptors", "process"), "crash",
                 "bot:rogue: choose() failed: got 5");
  assert_forfeit(play_rogue("do=descriptors", "sandbox"), "crash",
                 "bot:rogue: choose() failed: got 5");
}

/* Alice never moves, so only the bot's death can end these games. */
static void test_a_death_while_a_person_thinks_loses_at_once(void)
{
  assert_forfeit(finish_game(new_game(rogue("do=die-later"), "alice", "", NO_TIME_LIMIT)), "crash",
                 "bot:rogue: it exited with status 7");
  assert_forfeit(
      finish_game(new_game(rogue("do=die-later"), "alice", "", NO_TIME_LIMIT ", " SANDBOX)),
      "crash", "bot:rogue: it exited with status 7");
  assert_signals("* GameOver *", 2);
}

/* The process of X, which is the first of its runner's `n_children`, if it is stopped; or else 0.
 */
static int find_stopped_x(int n_children)
{
  const char *script = "children() { cat /proc/$1/task/*/children 2>/dev/null || true; }\n"
                       "for runner in $(children $daemon); do\n"
                       "  set -- $(children $runner)\n"
                       "  if [ $# = $n_children ] && grep -qs 'State:.T' /proc/$1/status; then\n"
                       "    echo $1\n"
                       "  fi\n"
                       "done";
  const char *found = shell(0, text("daemon=%d n_children=%d\n%s", rig_pid(), n_children, script));

  return (int) g_ascii_strtoll(found, NULL, 10);
}

/* An engine always has a process of its own. The runner's thread is inside O, and cannot look
 * again. */
static void test_a_bot_is_stopped_while_a_shared_opponent_thinks(void)
{
  new_match(text("%s | %s", engine("none"), rogue("do=loop")), "gomoku",
            "'games': <1>, 'isolation': <'shared'>, " NO_TIME_LIMIT);
  UNTIL(find_stopped_x(1) > 0);
}

/* X is stopped while O thinks, and O never answers, so only X's death can end this game. */
static void test_a_death_while_a_bot_thinks_loses_at_once(void)
{
  const char *match = new_match(text("%s | %s", rogue("do=nothing"), rogue("do=loop")), "",
                                "'games': <1>, " NO_TIME_LIMIT);
  int x;

  UNTIL(find_stopped_x(2) > 0);
  x = find_stopped_x(2);
  g_assert_cmpint(x, >, 0);
  g_assert_no_errno(kill(x, SIGKILL));
  finish_match(match);
  assert_forfeit(call(ROOT "/games/1", "Game.GetRecord", ""), "crash",
                 "bot:rogue*: it was killed by signal 9, SIGKILL (*)");
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(misdeeds); i++)
    add_case("/misdeed", misdeeds[i].name, check_misdeed, &misdeeds[i]);
  add_test("/misdeed/a-resignation-loses-with-no-detail", test_a_resignation_loses_with_no_detail);
  add_test("/misdeed/a-flood-of-output-is-borne", test_a_flood_of_output_is_borne);
  add_test("/misdeed/a-garbled-comment-is-made-printable",
           test_a_garbled_comment_is_made_printable);
  add_test("/misdeed/too-much-memory-loses", test_too_much_memory_loses);
  add_test("/misdeed/the-memory-limit-is-the-one-that-was-given",
           test_the_memory_limit_is_the_one_that_was_given);
  add_test("/misdeed/a-bot-is-stopped-while-a-shared-opponent-thinks",
           test_a_bot_is_stopped_while_a_shared_opponent_thinks);
  add_test("/misdeed/a-hang-in-open-loses-on-time", test_a_hang_in_open_loses_on_time);
  add_test("/misdeed/a-foul-loses", test_a_foul_loses);
  add_test("/misdeed/a-bot-inherits-only-five-descriptors",
           test_a_bot_inherits_only_five_descriptors);
  add_test("/misdeed/a-death-while-a-person-thinks-loses-at-once",
           test_a_death_while_a_person_thinks_loses_at_once);
  add_test("/misdeed/a-death-while-a-bot-thinks-loses-at-once",
           test_a_death_while_a_bot_thinks_loses_at_once);
  return g_test_run();
}
