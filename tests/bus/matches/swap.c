/* The opening rules swap2 and swap1. In each game here, `a` opens and `b` chooses. */
#include "matches.h"

#define MATCH ROOT "/matches/1"
#define SWAP2 "'opening-rule': <'swap2'>, 'seed': <1>, "
#define SWAP1 "'opening-rule': <'swap1'>, 'seed': <1>, "
#define THREE_CELLS "7,7 8,7 9,7"
#define STONES "h8 i8 j8"

/* An engine with its answers to 0, 3 and 5 stones. For NULL it says nothing. */
static const char *swap_engine(const char *name, const char *quirk, const char *const answers[3])
{
  static const unsigned counts[] = {0, 3, 5};
  g_autoptr(GString) spec = g_string_new(NULL);

  g_string_printf(spec, "engine:%s,@name=%s,@arg=%s,@transcript=%s/%s.log", built("tests/engine"),
                  name, quirk, rig.folder, name);
  for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
    g_autoptr(GString) answer = g_string_new(answers[i]);

    g_string_replace(answer, ",", ",,", 0);
    if (answers[i] != NULL)
      g_string_append_printf(spec, ",@env=SWAP%u=%s", counts[i], answer->str);
  }
  return text("%s", spec->str);
}

static const char *swapper(const char *name, const char *options)
{
  return text("bot:%s,@name=%s,%s", built("tests/swapper.so"), name, options);
}

static GVariant *games_of_match(void)
{
  return call(ROOT, "Manager.ListGames", "{'match': <1>}");
}

static GVariant *play_one(const char *a, const char *b, const char *options)
{
  run_match(text("%s | %s", a, b), "gomoku", text("%s 'games': <1>", options));
  return item(games_of_match(), 0);
}

/* What an engine was sent, on one line and without INFO. */
static const char *commands_to(const char *name)
{
  return shell(
      0, text("sed -n 's/.* < //p' %s.log | grep -v INFO | tr -d '\\r' | tr '\\n' ' '", name));
}

typedef struct {
  const char *name;
  const char *at_three, *at_five;  /* the answers of b and of a */
  const char *orders_b, *orders_a; /* the same, for plugins */
  const char *choices, *x, *opening, *moves;
} Branch;

static const Branch branches[] = {
    {"b-takes-x", "SWAP", NULL, "x", "", "take-x", "b", "3", STONES " *"},
    {"b-takes-o", "0,1", NULL, "o/15", "", "take-o", "a", "3", STONES " a2 *"},
    {"b-adds-two-and-a-takes-x", "0,1 1,1", "SWAP", "t/15/16", "x", "add-two take-x", "a", "5",
     STONES " a2 b2 *"},
    {"b-adds-two-and-a-takes-o", "0,1 1,1", "2,1", "t/15/16", "o/17", "add-two take-o", "b", "5",
     STONES " a2 b2 c2 *"},
};

static void assert_branch(GVariant *game, const Branch *row, const char *prefix)
{
  assert_field(game, "choices", row->choices);
  assert_field(game, "opener", text("%sa", prefix));
  assert_field(game, "x", text("%s%s", prefix, row->x));
  assert_field(game, "opening", row->opening);
  assert_like(field(game, "moves"), row->moves);
  assert_field(game, "reason", "line");
}

static GVariant *play_engines(const char *quirk, const char *at_none, const char *at_three,
                              const char *at_five)
{
  return play_one(swap_engine("a", quirk, (const char *[]){at_none, NULL, at_five}),
                  swap_engine("b", quirk, (const char *[]){THREE_CELLS, at_three, NULL}),
                  SWAP2 "'move-time': <1000>,");
}

static void test_official_form(const void *data)
{
  const Branch *row = data;

  assert_branch(play_engines("plain", THREE_CELLS, row->at_three, row->at_five), row, "engine:");
  assert_like(commands_to("b"), "*END ABOUT START 15 SWAP2BOARD 7,7 8,7 9,7 DONE RESTART BOARD *");
}

static void test_form_with_owners(const void *data)
{
  const Branch *row = data;

  assert_branch(play_engines("owners", THREE_CELLS, row->at_three, row->at_five), row, "engine:");
  assert_like(commands_to("b"),
              "* DONE START 15 SWAP2BOARD 7,7,2 8,7,1 9,7,2 DONE RESTART BOARD *");
  assert_property(MATCH, "Warnings", "[]");
}

static void play_plugins(const Branch *row, const char *isolation)
{
  assert_branch(play_one(swapper("a", text("none=s/112/113/114,five=%s", row->orders_a)),
                         swapper("b", text("three=%s", row->orders_b)),
                         text(SWAP2 "'isolation': <'%s'>,", isolation)),
                row, "bot:");
}

static void test_shared_plugins(const void *row)
{
  play_plugins(row, "shared");
}

static void test_plugins_in_processes(const void *row)
{
  play_plugins(row, "process");
}

typedef struct {
  const char *name, *at_none, *at_three, *at_five;
  const char *reason, *detail, *moves;
} BadReply;

#define ILLEGAL "illegal-move"
#define ADDED "0,1 1,1"

static const BadReply bad_replies[] = {
    {"swap-on-the-empty-board", "SWAP", NULL, NULL, ILLEGAL,
     "engine:a: *where three cells were wanted", ""},
    {"one-stone-to-open", "7,7", NULL, NULL, ILLEGAL, "engine:a: *where three cells were wanted",
     ""},
    {"two-stones-to-open", ADDED, NULL, NULL, ILLEGAL, "engine:a: *where three cells were wanted",
     ""},
    {"four-stones-to-open", THREE_CELLS " 1,1", NULL, NULL, ILLEGAL,
     "engine:a: *three cells were wanted", ""},
    {"one-cell-twice", "7,7 8,7 7,7", NULL, NULL, ILLEGAL, "engine:a: it played h8, which is taken",
     ""},
    {"a-stone-off-the-board", "7,7 8,7 15,7", NULL, NULL, ILLEGAL,
     "engine:a: *not all cells of the board", ""},
    {"half-a-cell", "7,7 8,7 9,", NULL, NULL, ILLEGAL, "engine:a: *not all cells of the board", ""},
    {"an-exit", "exit", NULL, NULL, "crash", "engine:a: *", ""},
    {"three-stones-at-three", THREE_CELLS, ADDED " 2,1", NULL, ILLEGAL,
     "engine:b: *SWAP, one cell or two*", STONES},
    {"a-taken-cell-at-three", THREE_CELLS, "8,7", NULL, ILLEGAL,
     "engine:b: it played i8, which is taken", STONES},
    {"a-taken-cell-among-two", THREE_CELLS, "0,1 9,7", NULL, ILLEGAL,
     "engine:b: it played j8, which is taken", STONES},
    {"a-negative-cell-at-three", THREE_CELLS, "-1,3", NULL, ILLEGAL,
     "engine:b: *not all cells of the board", STONES},
    {"words-at-three", THREE_CELLS, "SWAP please", NULL, "time", "engine:b: it had no move after *",
     STONES},
    {"two-stones-at-five", THREE_CELLS, ADDED, "2,1 3,1", ILLEGAL,
     "engine:a: *where SWAP or one cell were*", STONES " a2 b2"},
    {"a-taken-cell-at-five", THREE_CELLS, ADDED, "1,1", ILLEGAL,
     "engine:a: it played b2, which is taken", STONES " a2 b2"},
    {"silence-at-five", THREE_CELLS, ADDED, NULL, "time", "engine:a: it had no move after *",
     STONES " a2 b2"},
};

static void test_bad_reply(const void *data)
{
  const BadReply *row = data;
  GVariant *game = play_engines("plain", row->at_none, row->at_three, row->at_five);

  assert_field(game, "reason", row->reason);
  assert_like(field(game, "detail"), row->detail);
  assert_field(game, "winner", g_str_has_prefix(row->detail, "engine:a") ? "O" : "X");
  assert_field(game, "x", "engine:a");
  assert_field(game, "moves", row->moves);
}

typedef struct {
  const char *name, *orders_a, *orders_b, *isolation;
  const char *reason, *detail;
} BadChoice;

static const BadChoice bad_choices[] = {
    {"too-few-stones", "none=s/1/2", "three=x", "shared", ILLEGAL,
     "bot:a: it answered with no move"},
    {"a-stone-with-no-choice", "none=", "three=s/0", "process", ILLEGAL,
     "bot:b: it had to take X or O or *"},
    {"o-with-no-move", "none=", "three=o", "process", ILLEGAL, "bot:b: it answered with no move"},
    {"two-more-at-five", "five=t/2/3", "three=t/0/1", "shared", ILLEGAL,
     "bot:a: it had to take X or O, *"},
    {"a-failure", "none=", "three=f", "process", "crash", "bot:b: swap() failed: as told"},
    {"a-crash-in-the-runner", "none=c", "three=x", "shared", "crash", "bot:a: *SIGSEGV*"},
    {"a-hang-in-the-runner", "five=h", "three=t/0/1", "shared", "time",
     "bot:a: it had no move after *"},
};

static void test_bad_choice(const void *data)
{
  const BadChoice *row = data;
  GVariant *game = play_one(swapper("a", row->orders_a), swapper("b", row->orders_b),
                            text(SWAP2 "'move-time': <500>, 'isolation': <'%s'>,", row->isolation));

  assert_field(game, "reason", row->reason);
  assert_like(field(game, "detail"), row->detail);
  assert_field(game, "winner", g_str_has_prefix(row->detail, "bot:a") ? "O" : "X");
}

static void test_chatter_and_loose_spelling_are_no_fault(void)
{
  assert_branch(play_engines("chatty", "7, 7  8,7 9 ,7", "swap", NULL), &branches[0], "engine:");
}

static void test_an_engine_that_lacks_the_command_is_chosen_for_with_a_warning(void)
{
  const char *const none[3] = {NULL};
  GVariant *game = play_one(swap_engine("a", "plain", none), "bot:random", SWAP2);

  assert_field(game, "reason", "line");
  assert_like(property(MATCH, "Warnings"), "*engine:a answered * to SWAP2BOARD, so oxod sets its*");
}

static void test_an_error_about_info_is_no_refusal_of_the_form(void)
{
  assert_branch(play_engines("no-clock", THREE_CELLS, ADDED, "2,1"), &branches[3], "engine:");
}

static void test_the_example_engine_knows_swap2(void)
{
  const char *example = text("engine:%s", source("clients/examples/engine.py"));
  GVariant *game = play_one(example, example, SWAP2 "'move-time': <9000>,");

  assert_field(game, "choices", "take-x");
  assert_field(game, "reason", "line");
}

static void test_debug_says_that_it_cannot_repeat_a_choice(void)
{
  play_one("bot:random", swapper("b", "three=f"), SWAP2);
  assert_like(shell(1, "oxoctl debug 1"),
              "oxoctl: Game 1 was lost while the sides were being chosen*");
}

static void test_an_engine_that_cannot_restart_is_started_again(void)
{
  assert_branch(play_engines("no-restart", THREE_CELLS, ADDED, "2,1"), &branches[3], "engine:");
}

static const struct Plain {
  const char *name, *scores, *choices;
} plain_choices[] = {
    {"x-for-a-bot-that-is-behind", "-1", "take-x"},
    {"x-for-a-bot-that-sees-a-loss", "M-4", "take-x"},
    {"o-for-a-bot-that-is-level", "0", "take-o"},
};

static void test_the_host_takes(const void *data)
{
  const struct Plain *row = data;
  GVariant *game = play_one("bot:random", thinker("b", text("scores=%s", row->scores)), SWAP2);

  assert_field(game, "choices", row->choices);
  assert_field(game, "opening", "3");
}

static void test_in_swap1_one_stone_is_set(void)
{
  GVariant *game = play_one(swapper("a", "none=s/3"), swapper("b", "three=x"), SWAP1);

  assert_field(game, "x", "bot:b");
  assert_field(game, "opening", "1");
  assert_like(field(game, "moves"), "d1 *");
}

static void test_in_swap1_none_can_be_added(void)
{
  assert_field(play_one("bot:random", swapper("b", "three=t/0/1"), SWAP1), "reason", ILLEGAL);
}

static void test_in_swap1_an_engine_is_asked_only_for_moves(void)
{
  const char *const answers[3] = {THREE_CELLS, "SWAP"};

  assert_field(play_one("bot:random", swap_engine("b", "plain", answers), SWAP1), "choices",
               "take-o");
  assert_like(commands_to("b"), "*END ABOUT START 15 TURN *");
}

/* Its choice was a turn, and earned an increment. */
static void test_a_clock_stays_with_its_bot(void)
{
  const char *b = swap_engine("b", "plain", (const char *[]){NULL, "SWAP", NULL});
  const char *seconds;

  play_one("bot:random", text("%s,@game-time=500000,@increment=100000", b),
           SWAP2 "'game-time': <10000>,");
  seconds =
      shell(0, "sed -n 's/.*time_left //p' b.log | head -n 2 | awk '{printf \"%.0f \", $1 / 1e5}'");
  assert_text(seconds, "5 6 ");
}

static void test_each_bot_of_a_pair_opens_once(void)
{
  GVariant *report = run_match(text("%s | %s", swapper("a", "three=x"), swapper("b", "three=o/0")),
                               "gomoku", SWAP2 "'games': <4>");

  assert_text(column(games_of_match(), "opener"), "bot:a bot:b bot:a bot:b");
  assert_text(column(games_of_match(), "x"), "bot:a bot:a bot:a bot:a");
  assert_field(report, "played", "4");
}

static void test_threat_sets_openings_that_leave_a_real_choice(void)
{
  const char *choices;

  run_match("bot:threat,@nodes=3000 | bot:threat,@nodes=3001", "renju",
            SWAP2 "'games': <20>, 'move-time': <0>, 'max-moves': <8>");
  choices = column(games_of_match(), "choices");
  assert_like(choices, "*take-x*");
  assert_like(choices, "*take-o*");
  assert_like(column(games_of_match(), "reason"), "adjudicated*adjudicated");
}

#define SWAPPERS                                                                                   \
  "\"$BUILD/tests/swapper.so,three=x\" \"$BUILD/tests/swapper.so,three=t/0/1,five=x\""
#define PLAY_SWAPPERS "oxoctl match " SWAPPERS " -r gomoku --opening-rule swap2 -n 8 --seed 1"

static void test_shards_merge_with_their_choices(void)
{
  shell(0, PLAY_SWAPPERS "; for i in 1 2; do " PLAY_SWAPPERS " --shard $i/2 -o $i.jsonl; done");
  shell(0, "oxoctl merge 1.jsonl 2.jsonl");
  assert_text(column(call(ROOT, "Manager.ListGames", "{'match': <4>}"), "choices"),
              column(games_of_match(), "choices"));
}

static void test_the_logger_and_an_import_keep_the_choices(void)
{
  shell(0, PLAY_SWAPPERS);
  UNTIL(number(plugin_named("logger"), "sequence") == 8);
  shell(0, "oxoctl export --match 1 | tee games | cmp - state/oxod/logger/games.jsonl");
  assert_like(shell(0, "oxoctl import games >/dev/null && oxoctl show last"),
              "*five=x set the first stones, and the choices were: take-x\n");
}

static void test_plugin_check_tries_the_choices(void)
{
  assert_like(shell(1, "oxoctl plugin check -r gomoku \"$BUILD/tests/swapper.so,five=t/0/1\""),
              "*FAIL  legal moves: in swap(), it had to take X or O, and did not*");
}

static const struct Refusal {
  const char *name, *rules, *options, *error;
} refusals[] = {
    {"a-plugin-s-game", "reversi", "", "Unsupported: swap2 is only for games of k in a row*"},
    {"tic-tac-toe", "", "", "Unsupported: swap2 needs a game that cannot end before *"},
    {"random-plies", "gomoku", "'random-plies': <2>",
     "InvalidArgs: In swap2 the bots set the opening*"},
    {"too-few-moves", "gomoku", "'max-moves': <5>",
     "InvalidArgs: With swap2, max-moves must be at least 6"},
};

static void test_refusal(const void *data)
{
  const struct Refusal *row = data;

  assert_refused(ROOT, "Manager.NewMatch",
                 text("['bot:random', 'bot:mcts'], '%s', {" SWAP2 "'games': <2>%s%s}", row->rules,
                      *row->options != '\0' ? ", " : "", row->options),
                 row->error);
}

int main(int argc, char **argv)
{
  rig_init(&argc, &argv);
  for (size_t i = 0; i < G_N_ELEMENTS(branches); i++) {
    add_case("/swap/official-form", branches[i].name, test_official_form, &branches[i]);
    add_case("/swap/form-with-owners", branches[i].name, test_form_with_owners, &branches[i]);
    add_case("/swap/shared-plugins", branches[i].name, test_shared_plugins, &branches[i]);
    add_case("/swap/plugins-in-processes", branches[i].name, test_plugins_in_processes,
             &branches[i]);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(bad_replies); i++)
    add_case("/swap/an-engine-loses-by", bad_replies[i].name, test_bad_reply, &bad_replies[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(bad_choices); i++)
    add_case("/swap/a-plugin-loses-by", bad_choices[i].name, test_bad_choice, &bad_choices[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(plain_choices); i++)
    add_case("/swap/the-host-takes", plain_choices[i].name, test_the_host_takes, &plain_choices[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
    add_case("/swap/refuses", refusals[i].name, test_refusal, &refusals[i]);
  add_test("/swap/chatter-and-loose-spelling-are-no-fault",
           test_chatter_and_loose_spelling_are_no_fault);
  add_test("/swap/an-engine-that-lacks-the-command-is-chosen-for-with-a-warning",
           test_an_engine_that_lacks_the_command_is_chosen_for_with_a_warning);
  add_test("/swap/an-engine-that-cannot-restart-is-started-again",
           test_an_engine_that_cannot_restart_is_started_again);
  add_test("/swap/in-swap1-one-stone-is-set", test_in_swap1_one_stone_is_set);
  add_test("/swap/in-swap1-none-can-be-added", test_in_swap1_none_can_be_added);
  add_test("/swap/in-swap1-an-engine-is-asked-only-for-moves",
           test_in_swap1_an_engine_is_asked_only_for_moves);
  add_test("/swap/a-clock-stays-with-its-bot", test_a_clock_stays_with_its_bot);
  add_test("/swap/each-bot-of-a-pair-opens-once", test_each_bot_of_a_pair_opens_once);
  add_test("/swap/threat-sets-openings-that-leave-a-real-choice",
           test_threat_sets_openings_that_leave_a_real_choice);
  add_test("/swap/shards-merge-with-their-choices", test_shards_merge_with_their_choices);
  add_test("/swap/the-logger-and-an-import-keep-the-choices",
           test_the_logger_and_an_import_keep_the_choices);
  add_test("/swap/plugin-check-tries-the-choices", test_plugin_check_tries_the_choices);
  add_test("/swap/an-error-about-info-is-no-refusal-of-the-form",
           test_an_error_about_info_is_no_refusal_of_the_form);
  add_test("/swap/the-example-engine-knows-swap2", test_the_example_engine_knows_swap2);
  add_test("/swap/debug-says-that-it-cannot-repeat-a-choice",
           test_debug_says_that_it_cannot_repeat_a_choice);
  return g_test_run();
}
