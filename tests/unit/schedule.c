/* Who plays each game of a match, and from what opening. */
#include "matches/schedules/schedule.h"
#include "stored.h"

/* A schedule, and what it borrows. */
typedef struct {
  OxoMatchRow *match;
  OxoOptions *options;
  OxoSchedule *schedule; /* NULL if it is refused */
  GError *refusal;
} Plan;

static void plan_clear(Plan *plan)
{
  g_clear_pointer(&plan->schedule, oxo_schedule_free);
  oxo_options_unref(plan->options);
  oxo_match_row_free(plan->match);
  g_clear_error(&plan->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* Takes `match`. */
static Plan try_plan(OxoMatchRow *match, const char *options)
{
  Plan plan = {.match = match, .options = options_of(options)};

  plan.schedule = oxo_schedule_new(match, plan.options, &plan.refusal);
  return plan;
}

static Plan plan_of(const char *rules, const char *players, const char *options)
{
  Plan plan = try_plan(match_of(rules, players, ""), options);

  g_assert_no_error(plan.refusal);
  return plan;
}

/* A game is written as X's name, O's name and its round: "ba0". */
typedef struct {
  const char *name, *players, *options;
  const char *excluded; /* a player, or NULL */
  uint64_t total;
  uint64_t first; /* the number of the first of `games` */
  const char *games;
} Order;

#define GAUNTLET "{'games': <2>, 'format': <'gauntlet'>}"
#define TWELVE_PAIRS "{'games': <24>}"

static const Order orders[] = {
    {"a-pair-has-each-colour", "a b", "{'games': <4>}", NULL, 4, 1, "ab0 ba0 ab1 ba1"},
    {"two-players-go-round-by-round", "a b", TWELVE_PAIRS, NULL, 24, 19, "ab9 ba9 ab10 ba10"},
    {"all-play-all", "a b c", "{'games': <2>}", NULL, 6, 1, "ab0 ba0 ac0 ca0 bc0 cb0"},
    {"a-pairing-s-pairs-stay-together", "a b c", "{'games': <4>}", NULL, 12, 1,
     "ab0 ba0 ab1 ba1 ac0 ca0 ac1 ca1 bc0 cb0 bc1 cb1"},
    {"the-second-pairing-follows-ten-pairs", "a b c", TWELVE_PAIRS, NULL, 72, 19,
     "ab9 ba9 ac0 ca0"},
    {"the-third-pairing-follows-twenty-pairs", "a b c", TWELVE_PAIRS, NULL, 72, 39,
     "ac9 ca9 bc0 cb0"},
    {"the-last-turns-share-what-is-left", "a b c", TWELVE_PAIRS, NULL, 72, 59,
     "bc9 cb9 ab10 ba10 ab11 ba11 ac10 ca10 ac11 ca11 bc10 cb10 bc11 cb11"},
    {"an-endless-match-keeps-taking-turns", "a b c", "{'games': <0>}", NULL, 0, 79,
     "ab19 ba19 ac10 ca10"},
    {"odd-games-come-at-the-very-end", "a b c", "{'games': <3>}", NULL, 9, 1,
     "ab0 ba0 ac0 ca0 bc0 cb0 ab1 ac1 bc1"},
    {"single-games-have-no-pairs", "a b c", "{'games': <1>}", NULL, 3, 1, "ab0 ac0 bc0"},
    {"a-gauntlet-sets-the-first-against-the-rest", "a b c d", GAUNTLET, NULL, 6, 1,
     "ab0 ba0 ac0 ca0 ad0 da0"},
    {"an-excluded-player-has-no-games", "a b c d", "{'games': <2>}", "b", 6, 1,
     "ac0 ca0 ad0 da0 cd0 dc0"},
    {"a-gauntlet-skips-an-excluded-player", "a b c d", GAUNTLET, "c", 4, 1, "ab0 ba0 ad0 da0"},
    {"a-shard-numbers-games-as-the-whole-does", "a b c", "{'games': <2>, 'shard': <'2/3'>}", NULL,
     2, 3, "ac0 ca0"},
    {"an-extension-keeps-the-earlier-order", "a b c", "{'games': <4>, 'extended-from': <'2'>}",
     NULL, 12, 1, "ab0 ba0 ac0 ca0 bc0 cb0 ab1 ba1 ac1 ca1 bc1 cb1"},
    {"single-games-get-their-sequels-first", "a b c", "{'games': <5>, 'extended-from': <'1'>}",
     NULL, 15, 1, "ab0 ac0 bc0 ba0 ca0 cb0 ab1 ba1 ac1 ca1 bc1 cb1 ab2 ac2 bc2"},
    {"each-extension-is-a-stage", "a b c", "{'games': <4>, 'extended-from': <'1,2,3'>}", NULL, 12,
     1, "ab0 ac0 bc0 ba0 ca0 cb0 ab1 ac1 bc1 ba1 ca1 cb1"},
    {"an-extension-may-have-no-end", "a b c", "{'games': <0>, 'extended-from': <'2'>}", NULL, 0, 25,
     "ab10 ba10 ac1 ca1"},
};

static void exclude(OxoMatchRow *match, const char *name)
{
  for (unsigned i = 0; i < match->n_players; i++) {
    if (g_strcmp0(match->players[i].name, name) == 0) {
      g_free(match->players[i].excluded);
      match->players[i].excluded = g_strdup("it cannot start");
    }
  }
}

static void test_order(const void *data)
{
  const Order *row = data;
  OxoMatchRow *match = match_of("3x3", row->players, "");
  g_auto(GStrv) wanted = g_strsplit(row->games, " ", -1);
  g_autoptr(GString) games = g_string_new(NULL);
  g_auto(Plan) plan = {0};

  exclude(match, row->excluded);
  plan = try_plan(match, row->options);
  g_assert_no_error(plan.refusal);
  if (plan.schedule == NULL)
    return;
  g_assert_cmpuint(plan.schedule->total, ==, row->total);
  for (unsigned i = 0; wanted[i] != NULL; i++) {
    OxoSlot slot = oxo_schedule_slot(plan.schedule, row->first + i);

    g_string_append_printf(games, "%s%c%c%" G_GUINT64_FORMAT, i > 0 ? " " : "", 'a' + slot.x,
                           'a' + slot.o, slot.round);
  }
  g_assert_cmpstr(games->str, ==, row->games);
}

static Plan shard_of(const char *players, unsigned games, unsigned index, unsigned count)
{
  g_autofree char *options =
      g_strdup_printf("{'games': <%u>, 'shard': <'%u/%u'>}", games, index, count);

  return plan_of("3x3", players, options);
}

/* Fifteen games are seven pairs and a single game, which three shards share as 3, 3 and 2. */
static void test_the_first_shards_take_the_spare_pairs(void)
{
  static const uint64_t skipped[] = {0, 6, 12}, totals[] = {6, 6, 3};

  for (unsigned i = 0; i < 3; i++) {
    g_auto(Plan) plan = shard_of("a b", 15, i + 1, 3);

    if (plan.schedule == NULL)
      return;
    g_assert_cmpuint(plan.schedule->skipped, ==, skipped[i]);
    g_assert_cmpuint(plan.schedule->total, ==, totals[i]);
  }
}

/* Among three players. */
static void check_shards(unsigned games, unsigned count)
{
  uint64_t covered = 0;

  for (unsigned index = 1; index <= count && !g_test_failed(); index++) {
    g_auto(Plan) plan = shard_of("a b c", games, index, count);

    if (plan.schedule == NULL)
      return;
    g_assert_cmpuint(plan.schedule->skipped, ==, covered);
    g_assert_cmpuint(plan.schedule->skipped % 2, ==, 0);
    g_assert_cmpuint(plan.schedule->total, >, 0);
    covered += plan.schedule->total;
  }
  g_assert_cmpuint(covered, ==, 3 * games);
}

static void test_shards_together_are_the_whole(void)
{
  for (unsigned games = 1; games <= 7; games++) {
    for (unsigned count = 1; count <= (3 * games + 1) / 2; count++) {
      check_shards(games, count);
      if (g_test_failed()) {
        g_test_message("with %u games in %u shards", games, count);
        return;
      }
    }
  }
}

static void test_with_no_openings_the_board_is_empty(void)
{
  g_auto(Plan) plan = plan_of("3x3", "a b", "{}");

  if (plan.schedule != NULL)
    assert_moves(oxo_schedule_opening(plan.schedule, 5), "");
}

static void test_rounds_take_the_openings_in_turn(void)
{
  g_auto(Plan) plan = plan_of("3x3", "a b", "{'openings': <['a1', 'b2 c3', '0,-1']>}");

  if (plan.schedule == NULL)
    return;
  assert_moves(oxo_schedule_opening(plan.schedule, 0), "a1");
  assert_moves(oxo_schedule_opening(plan.schedule, 1), "b2 c3");
  assert_moves(oxo_schedule_opening(plan.schedule, 2), "b1");
  assert_moves(oxo_schedule_opening(plan.schedule, 3), "a1");
  assert_moves(oxo_schedule_opening(plan.schedule, 1), "b2 c3");
}

static void test_a_game_must_start_with_all_of_its_opening(void)
{
  static const OxoMove b2_c3_a1[] = {4, 8, 0}, b2_a1_c3[] = {4, 0, 8};
  g_auto(Plan) plan = plan_of("3x3", "a b", "{'openings': <['a1', 'b2 c3']>}");

  if (plan.schedule == NULL)
    return;
  g_assert_true(oxo_schedule_opens_with(plan.schedule, 1, b2_c3_a1, 3));
  g_assert_true(oxo_schedule_opens_with(plan.schedule, 1, b2_c3_a1, 2));
  g_assert_false(oxo_schedule_opens_with(plan.schedule, 1, b2_c3_a1, 1));
  g_assert_false(oxo_schedule_opens_with(plan.schedule, 1, b2_a1_c3, 3));
  g_assert_false(oxo_schedule_opens_with(plan.schedule, 0, b2_c3_a1, 3));
}

static void test_random_plies_follow_the_opening(void)
{
  g_auto(Plan) plan = plan_of("gomoku", "a b", "{'openings': <['a1 b1']>, 'random-plies': <3>}");
  const OxoGame *game;

  if (plan.schedule == NULL)
    return;
  game = oxo_schedule_opening(plan.schedule, 0);
  g_assert_cmpuint(oxo_game_n_moves(game), ==, 5);
  g_assert_cmpuint(oxo_game_moves(game)[0], ==, 0);
  g_assert_cmpuint(oxo_game_moves(game)[1], ==, 1);
}

/* The centre of 15x15 is row 7 and column 7. */
static void test_random_plies_reach_three_cells_from_the_centre(void)
{
  g_auto(Plan) plan = plan_of("gomoku", "a b", "{'random-plies': <1>}");
  int top = 7, bottom = 7, left = 7, right = 7;

  if (plan.schedule == NULL)
    return;
  for (uint64_t round = 0; round < 200; round++) {
    int move = oxo_game_moves(oxo_schedule_opening(plan.schedule, round))[0];

    top = MIN(top, move / 15);
    bottom = MAX(bottom, move / 15);
    left = MIN(left, move % 15);
    right = MAX(right, move % 15);
  }
  g_assert_cmpint(top, ==, 4);
  g_assert_cmpint(bottom, ==, 10);
  g_assert_cmpint(left, ==, 4);
  g_assert_cmpint(right, ==, 10);
}

static char *random_opening(OxoSchedule *schedule, uint64_t round)
{
  const OxoGame *game = oxo_schedule_opening(schedule, round);

  return oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), oxo_game_n_moves(game));
}

#define SIX_PLIES "{'random-plies': <6>}"

static void test_random_plies_do_not_depend_on_earlier_rounds(void)
{
  g_auto(Plan) resumed = plan_of("gomoku", "a b", SIX_PLIES);
  g_auto(Plan) whole = plan_of("gomoku", "a b", SIX_PLIES);
  g_autofree char *wanted = NULL;

  if (g_test_failed())
    return;
  wanted = random_opening(resumed.schedule, 3);
  for (uint64_t round = 0; round < 3; round++)
    oxo_schedule_opening(whole.schedule, round);
  assert_moves(oxo_schedule_opening(whole.schedule, 3), wanted);
}

static void test_random_plies_vary_with_the_round_and_the_seed(void)
{
  g_auto(Plan) plan = plan_of("gomoku", "a b", SIX_PLIES);
  OxoMatchRow *match = match_of("gomoku", "a b", "");
  g_autofree char *first = NULL, *next_round = NULL, *next_seed = NULL;
  g_auto(Plan) reseeded = {0};

  match->seed++;
  reseeded = try_plan(match, SIX_PLIES);
  g_assert_no_error(reseeded.refusal);
  if (g_test_failed())
    return;
  first = random_opening(plan.schedule, 0);
  next_round = random_opening(plan.schedule, 1);
  next_seed = random_opening(reseeded.schedule, 0);
  g_assert_cmpstr(next_round, !=, first);
  g_assert_cmpstr(next_seed, !=, first);
}

static const struct Plies {
  const char *name, *rules, *options;
  unsigned fewest, most; /* moves in the opening */
} plies[] = {
    /* Two marks threaten only one cell, so the first six plies always have a way round. */
    {"where-some-moves-would-win", "3x3", SIX_PLIES, 6, 6},
    {"with-one-cell-to-spare", "3x3", "{'random-plies': <8>}", 6, 8},
    {"where-every-move-would-win", "3x3,k=1", SIX_PLIES, 0, 0},
    {"where-the-centre-fills-up", "20x1,k=20", "{'random-plies': <10>}", 10, 10},
    {"with-gravity", "connect4", "{'random-plies': <12>}", 12, 12},
};

static void test_random_plies_never_end_the_game(const void *data)
{
  const struct Plies *row = data;
  g_auto(Plan) plan = plan_of(row->rules, "a b", row->options);

  for (uint64_t round = 0; round < 200 && !g_test_failed(); round++) {
    const OxoGame *game = oxo_schedule_opening(plan.schedule, round);

    g_assert_cmpint(oxo_game_outcome(game).status, ==, OXO_STATUS_IN_PROGRESS);
    g_assert_cmpuint(oxo_game_n_moves(game), >=, row->fewest);
    g_assert_cmpuint(oxo_game_n_moves(game), <=, row->most);
  }
}

#define BAD_SHARD(text)                                                                            \
  "a b", "{'shard': <'" text "'>}",                                                                \
      "shard must be I/N with I from 1 to N, such as 2/8, not '" text "'"
#define UNFIT_SHARD                                                                                \
  "A shard needs at least one pair of games to play, and no SPRT or exclude-bad-bots"

static const struct Refusal {
  const char *name, *players, *options, *message;
} refusals[] = {
    {"an-sprt-of-three", "a b c", "{'sprt-elo1': <5.0>}",
     "An SPRT compares two bots, and there are 3"},
    {"random-plies-that-fill-the-board", "a b", "{'random-plies': <9>}",
     "random-plies must leave a move to make: at most 8 on this board"},
    {"shard-0", BAD_SHARD("0/2")},
    {"a-shard-past-the-last", BAD_SHARD("3/2")},
    {"a-shard-with-no-count", BAD_SHARD("2")},
    {"a-shard-that-is-no-number", BAD_SHARD("a/b")},
    {"over-100000-shards", BAD_SHARD("1/100001")},
    {"more-shards-than-pairs", "a b", "{'games': <4>, 'shard': <'1/3'>}", UNFIT_SHARD},
    {"a-shard-of-an-endless-match", "a b", "{'games': <0>, 'shard': <'1/2'>}", UNFIT_SHARD},
    {"a-shard-of-an-sprt", "a b", "{'games': <8>, 'shard': <'1/2'>, 'sprt-elo1': <5.0>}",
     UNFIT_SHARD},
    {"a-shard-that-may-exclude", "a b", "{'shard': <'1/2'>, 'exclude-bad-bots': <true>}",
     UNFIT_SHARD},
};

static void test_refuses(const void *data)
{
  const struct Refusal *row = data;
  g_auto(Plan) plan = try_plan(match_of("3x3", row->players, ""), row->options);

  g_assert_null(plan.schedule);
  assert_refusal(plan.refusal, OXO_ERROR_INVALID_ARGS, row->message);
}

static GError *check_openings(const char *given)
{
  g_autoptr(OxoOptions) options = options_of(given);
  const OxoRules rules = rules_of("3x3");
  GError *error = NULL;
  bool accepted = oxo_schedule_check_openings(&rules, options, &error);

  g_assert_cmpint(accepted, ==, error == NULL);
  return error;
}

static void test_each_opening_is_checked_on_an_empty_board(void)
{
  g_autoptr(GError) error = check_openings("{'openings': <['a1', 'a1 b2']>}");

  g_assert_no_error(error);
}

static void test_an_illegal_opening_is_named(void)
{
  g_autoptr(GError) error = check_openings("{'openings': <['a1', 'b2 b2']>}");

  assert_refusal(error, OXO_ERROR_CELL_TAKEN,
                 "Opening 2: Move 2: b2 (row 1, column 1) is taken by X: choose an empty cell");
}

static void test_an_opening_that_ends_the_game_is_named(void)
{
  g_autoptr(GError) error = check_openings("{'openings': <['a1 a2 b1 b2 c1']>}");

  assert_refusal(error, OXO_ERROR_INVALID_ARGS, "Opening 1: Move 5 ends the game: stop before it");
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/schedule/order", orders, test_order);
  g_test_add_func("/schedule/the-first-shards-take-the-spare-pairs",
                  test_the_first_shards_take_the_spare_pairs);
  g_test_add_func("/schedule/shards-together-are-the-whole", test_shards_together_are_the_whole);
  g_test_add_func("/schedule/with-no-openings-the-board-is-empty",
                  test_with_no_openings_the_board_is_empty);
  g_test_add_func("/schedule/rounds-take-the-openings-in-turn",
                  test_rounds_take_the_openings_in_turn);
  g_test_add_func("/schedule/a-game-must-start-with-all-of-its-opening",
                  test_a_game_must_start_with_all_of_its_opening);
  g_test_add_func("/schedule/random-plies-follow-the-opening",
                  test_random_plies_follow_the_opening);
  g_test_add_func("/schedule/random-plies-reach-three-cells-from-the-centre",
                  test_random_plies_reach_three_cells_from_the_centre);
  g_test_add_func("/schedule/random-plies-do-not-depend-on-earlier-rounds",
                  test_random_plies_do_not_depend_on_earlier_rounds);
  g_test_add_func("/schedule/random-plies-vary-with-the-round-and-the-seed",
                  test_random_plies_vary_with_the_round_and_the_seed);
  g_test_add_func("/schedule/each-opening-is-checked-on-an-empty-board",
                  test_each_opening_is_checked_on_an_empty_board);
  g_test_add_func("/schedule/an-illegal-opening-is-named", test_an_illegal_opening_is_named);
  g_test_add_func("/schedule/an-opening-that-ends-the-game-is-named",
                  test_an_opening_that_ends_the_game_is_named);
  ADD_ROWS("/schedule/random-plies-never-end-the-game", plies,
           test_random_plies_never_end_the_game);
  ADD_ROWS("/schedule/refuses", refusals, test_refuses);
  return g_test_run();
}
