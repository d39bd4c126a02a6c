/* Specs, options, and the clocks that the two give a player. */
#include "unit.h"

/* NULL, and the test has failed, if it is refused. */
static OxoSpec *spec_of(const char *text)
{
  g_autoptr(GError) error = NULL;
  OxoSpec *spec = oxo_spec_parse(text, &error);

  if (spec == NULL)
    g_test_fail_printf("the spec '%s' is refused: %s", text, error->message);
  return spec;
}

static const struct Kind {
  const char *name, *text;
  OxoPlayerKind kind;
  const char *target;
} kinds[] = {
    {"an-open-seat", "", OXO_PLAYER_OPEN, ""},
    {"a-person", "ann, the first", OXO_PLAYER_PERSON, "ann, the first"},
    {"a-plugin", "bot:mcts,playouts=9", OXO_PLAYER_BOT, "mcts"},
    {"an-engine", "engine:/a/b", OXO_PLAYER_ENGINE, "/a/b"},
};

static void test_spec_names(const void *data)
{
  const struct Kind *row = data;
  g_autoptr(OxoSpec) spec = spec_of(row->text);

  if (spec == NULL)
    return;
  g_assert_cmpint(spec->kind, ==, row->kind);
  g_assert_cmpstr(spec->target, ==, row->target);
}

#define FULL_SPEC "engine:/a,,b/c,depth=3,@arg=x,@arg=y,,z,@move-time=5"

static void test_two_commas_stand_for_one(void)
{
  g_autoptr(OxoSpec) spec = spec_of(FULL_SPEC);

  if (spec == NULL)
    return;
  g_assert_cmpstr(spec->target, ==, "/a,b/c");
  g_assert_cmpstrv(spec->args->pdata, ((const char *[]){"x", "y,z", NULL}));
}

static void test_keys_go_to_the_host_and_the_rest_to_the_bot(void)
{
  g_autoptr(OxoSpec) spec = spec_of(FULL_SPEC);

  if (spec == NULL)
    return;
  g_assert_cmpstrv(spec->options->pdata, ((const char *[]){"depth=3", NULL}));
  g_assert_cmpuint(spec->limits[OXO_LIMIT_MOVE_TIME], ==, 5);
  g_assert_cmpuint(spec->limits[OXO_LIMIT_GAME_TIME], ==, OXO_UNSET);
}

static void test_is_written_with_its_commas_doubled(void)
{
  g_autoptr(OxoSpec) spec = spec_of(FULL_SPEC);
  g_autofree char *text = NULL;

  if (spec == NULL)
    return;
  text = oxo_spec_format(spec, spec->target);
  g_assert_cmpstr(text, ==, FULL_SPEC);
}

static const struct BadSpec {
  const char *name, *text, *start; /* of the complaint */
} bad_specs[] = {
    {"no-name", "bot:", "'' is neither a bot's name nor an absolute path"},
    {"a-name-with-a-space", "bot:a b", "'a b' is neither a bot's name nor an absolute path"},
    {"an-option-with-no-value", "bot:x,y", "'y' is not key=value"},
    {"a-repeated-option", "bot:x,a=1,a=2", "The option 'a' is given twice"},
    {"an-unknown-key", "bot:x,@nope=1", "Unknown key '@nope'"},
    {"an-engine-s-key-for-a-plugin", "bot:x,@arg=1", "Unknown key '@arg'"},
    {"no-threads", "bot:x,@threads=0", "@threads must be"},
    {"a-relative-folder", "bot:x,@dir=here", "@dir must be an absolute path"},
    {"a-variable-with-no-value", "bot:x,@env=A", "@env takes NAME=VALUE"},
    {"a-person-with-a-newline", "a\nb", "A player's name may not hold"},
};

static void test_spec_refuses(const void *data)
{
  const struct BadSpec *row = data;
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoSpec) spec = oxo_spec_parse(row->text, &error);
  g_autofree char *start = NULL;

  g_assert_null(spec);
  g_assert_error(error, OXO_ERROR, OXO_ERROR_INVALID_ARGS);
  if (error == NULL)
    return;
  start = g_strndup(error->message, strlen(row->start));
  g_assert_cmpstr(start, ==, row->start);
}

typedef struct {
  const char *name, *text;
} NamedSpec;

static const NamedSpec trusted_specs[] = {
    {"a-plugin-s-path", "bot:/a.so"},
    {"an-engine-s-path", "engine:/a"},
    {"a-working-folder", "bot:a,@dir=/b"},
    {"a-transcript", "engine:a,@transcript=/b"},
    {"an-argument", "engine:a,@arg=b"},
    {"a-variable", "bot:a,@env=B=c"},
    {"an-engine-s-folder-option", "engine:a,depth=1,folder=b"},
    {"an-engine-s-folder-option-in-capitals", "engine:a,FOLDER=b"},
    {"several-reasons", FULL_SPEC},
};

static void test_needs_trust_for(const void *data)
{
  const NamedSpec *row = data;
  g_autoptr(OxoSpec) spec = spec_of(row->text);

  if (spec == NULL)
    return;
  g_assert_true(oxo_spec_needs_trust(spec));
  g_assert_true(oxo_spec_may_name_a_program(row->text));
}

static const NamedSpec harmless_specs[] = {
    {"an-open-seat", ""},
    {"a-person-whose-name-is-a-path", "/ann"},
    {"a-plugin-by-name", "bot:a,depth=1"},
    {"an-engine-by-name", "engine:a,depth=1,@oxo=1"},
    {"limits-and-an-alias", "bot:a,@name=b,@move-time=1,@memory=2,@nodes=3,@threads=4"},
    {"a-plugin-s-folder-option", "bot:a,folder=b"},
};

static void test_needs_no_trust_for(const void *data)
{
  const NamedSpec *row = data;
  g_autoptr(OxoSpec) spec = spec_of(row->text);

  if (spec != NULL)
    g_assert_false(oxo_spec_needs_trust(spec));
}

/* Stored games and matches rely on these. */
static void check_defaults(const OxoOptions *options)
{
  g_assert_cmpuint(options->control.margin, ==, 100);
  g_assert_cmpuint(options->start_time, ==, 10000);
  g_assert_cmpuint(options->memory, ==, 1024);
  g_assert_cmpuint(options->games, ==, 100);
  g_assert_cmpuint(options->random_plies, ==, 0);
  g_assert_cmpint(options->format, ==, OXO_FORMAT_ROUND_ROBIN);
  g_assert_true(options->affinity);
  g_assert_false(options->has_sprt);
}

/* As the store gives them back. NULL, and the test has failed, if they cannot be read. */
static OxoOptions *write_and_read(const char *given)
{
  g_autoptr(OxoOptions) options = options_of(given);
  g_autofree char *text = oxo_options_write(options);
  g_autoptr(GError) error = NULL;
  OxoOptions *back = oxo_options_read(text, &error);

  g_assert_no_error(error);
  return back;
}

static void test_have_their_defaults(void)
{
  g_autoptr(OxoOptions) options = options_of("{}");

  check_defaults(options);
}

static void test_defaults_are_read_back(void)
{
  g_autoptr(OxoOptions) options = write_and_read("{}");

  if (options != NULL)
    check_defaults(options);
}

/* The seed, the tag and whether it is rated are stored apart. */
static void test_only_what_was_given_is_written(void)
{
  g_autoptr(OxoOptions) options =
      options_of("{'openings': <['a1', 'b2 c3']>, 'games': <100>, 'move-time': <0>,"
                 " 'seed': <1>, 'tag': <'t'>, 'rated': <false>}");
  g_autofree char *text = oxo_options_write(options);

  g_assert_cmpstr(text, ==, "move-time=0\ngames=100\nopenings=a1\tb2 c3\n");
}

static void test_every_option_of_a_match_is_read_back(void)
{
  g_autoptr(OxoOptions) options = write_and_read(
      "{'move-time': <1>, 'game-time': <2>, 'increment': <3>, 'margin': <4>, 'start-time': <5>,"
      " 'isolation': <'sandbox'>, 'memory': <6>, 'games': <7>, 'format': <'gauntlet'>,"
      " 'concurrency': <8>, 'affinity': <false>, 'openings': <['a1', 'b2 c3']>,"
      " 'random-plies': <9>, 'sprt-elo0': <-0.1>, 'sprt-elo1': <2.5>, 'sprt-alpha': <0.01>,"
      " 'sprt-beta': <0.2>, 'sprt-model': <'logistic'>, 'exclude-bad-bots': <true>,"
      " 'announce': <true>, 'shard': <'2/3'>}");

  if (options == NULL)
    return;
  g_assert_cmpuint(options->control.move_time, ==, 1);
  g_assert_cmpuint(options->control.game_time, ==, 2);
  g_assert_cmpuint(options->control.increment, ==, 3);
  g_assert_cmpuint(options->control.margin, ==, 4);
  g_assert_cmpuint(options->start_time, ==, 5);
  g_assert_cmpint(options->isolation, ==, OXO_ISOLATION_SANDBOX);
  g_assert_cmpuint(options->memory, ==, 6);
  g_assert_cmpuint(options->games, ==, 7);
  g_assert_cmpint(options->format, ==, OXO_FORMAT_GAUNTLET);
  g_assert_cmpuint(options->concurrency, ==, 8);
  g_assert_false(options->affinity);
  g_assert_cmpstrv(options->openings, ((const char *[]){"a1", "b2 c3", NULL}));
  g_assert_cmpuint(options->random_plies, ==, 9);
  g_assert_true(options->has_sprt);
  g_assert_cmpfloat(options->sprt.elo0, ==, -0.1);
  g_assert_cmpfloat(options->sprt.elo1, ==, 2.5);
  g_assert_cmpfloat(options->sprt.alpha, ==, 0.01);
  g_assert_cmpfloat(options->sprt.beta, ==, 0.2);
  g_assert_cmpint(options->sprt.model, ==, OXO_SPRT_LOGISTIC);
  g_assert_true(options->exclude_bad_bots);
  g_assert_true(options->announce);
  g_assert_cmpstr(options->shard, ==, "2/3");
}

static void test_what_was_given_is_still_known_when_read_back(void)
{
  g_autoptr(OxoOptions) options = write_and_read("{'move-time': <0>}");

  if (options == NULL)
    return;
  g_assert_true(oxo_options_has(options, "move-time"));
  g_assert_false(oxo_options_has(options, "game-time"));
}

static void test_an_sprt_has_no_limit_of_games_by_default(void)
{
  g_autoptr(OxoOptions) options = write_and_read("{'sprt-elo1': <5.0>}");

  if (options != NULL)
    g_assert_cmpuint(options->games, ==, 0);
}

static void test_a_brief_reading_keeps_only_the_first_opening(void)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoOptions) options =
      oxo_options_read_briefly("games=4\nopenings=a1 b1\tb2\tc3\nrandom-plies=2\n", &error);

  g_assert_no_error(error);
  if (options == NULL)
    return;
  g_assert_cmpuint(options->games, ==, 4);
  g_assert_cmpstrv(options->openings, ((const char *[]){"a1 b1", NULL}));
  g_assert_cmpuint(options->random_plies, ==, 2);
}

static const struct Control {
  const char *name, *options, *spec;
  OxoTimeControl wanted; /* move time, game time, increment, margin */
} controls[] = {
    {"the-default-is-a-second-a-move", "{}", "bot:a", {1000, 0, 0, 100}},
    {"an-increment-alone-keeps-the-default", "{'increment': <7>}", "bot:a", {1000, 0, 7, 100}},
    {"a-game-time-of-0-keeps-the-default", "{'game-time': <0>}", "bot:a", {1000, 0, 0, 100}},
    {"a-move-time-replaces-the-default", "{'move-time': <50>}", "bot:a", {50, 0, 0, 100}},
    {"a-move-time-of-0-is-no-limit", "{'move-time': <0>}", "bot:a", {0, 0, 0, 100}},
    {"a-move-time-key-of-0-is-no-limit", "{}", "bot:a,@move-time=0", {0, 0, 0, 100}},
    {"a-game-time-drops-the-default", "{'game-time': <900>}", "bot:a", {0, 900, 0, 100}},
    {"a-game-time-key-drops-the-default", "{}", "bot:a,@game-time=900", {0, 900, 0, 100}},
    {"a-key-that-takes-the-game-time-away-restores-the-default",
     "{'game-time': <900>}",
     "bot:a,@game-time=0",
     {1000, 0, 0, 100}},
    {"keys-replace-options",
     "{'move-time': <1>, 'game-time': <2>, 'increment': <3>, 'margin': <4>}",
     "bot:a,@move-time=10,@game-time=20,@increment=30",
     {10, 20, 30, 4}},
    {"a-key-leaves-the-other-options",
     "{'move-time': <1>, 'game-time': <2>, 'increment': <3>}",
     "bot:a,@game-time=20",
     {1, 20, 3, 100}},
};

static void test_control(const void *data)
{
  const struct Control *row = data;
  g_autoptr(OxoOptions) options = options_of(row->options);
  g_autoptr(OxoSpec) spec = spec_of(row->spec);
  OxoTimeControl control;

  if (spec == NULL)
    return;
  control = oxo_options_control(options, spec);
  g_assert_cmpuint(control.move_time, ==, row->wanted.move_time);
  g_assert_cmpuint(control.game_time, ==, row->wanted.game_time);
  g_assert_cmpuint(control.increment, ==, row->wanted.increment);
  g_assert_cmpuint(control.margin, ==, row->wanted.margin);
}

/* A control is in milliseconds, and the other figures in microseconds. */
static const struct Limit {
  const char *name;
  OxoTimeControl control;
  int64_t left, limit, allowance;
} limits[] = {
    {"none-even-with-a-margin", {.margin = 3}, 0, 0, 0},
    {"the-move-time", {.move_time = 50, .margin = 3}, 0, 50000, 53000},
    {"what-is-left-of-the-game-time", {.game_time = 900, .margin = 3}, 70500, 70500, 73500},
    {"the-move-time-if-more-is-left", {.move_time = 50, .game_time = 900}, 70000, 50000, 50000},
    {"what-is-left-if-that-is-less", {.move_time = 50, .game_time = 900}, 20000, 20000, 20000},
    {"not-raised-by-the-increment", {.game_time = 900, .increment = 10}, 20000, 20000, 20000},
    {"a-millisecond-on-an-empty-clock", {.game_time = 900, .margin = 3}, 0, 1000, 4000},
};

static void test_the_limit_is(const void *data)
{
  const struct Limit *row = data;

  g_assert_cmpint(oxo_clock_limit(&row->control, row->left), ==, row->limit);
  g_assert_cmpint(oxo_clock_allowance(&row->control, row->left), ==, row->allowance);
}

static const struct Charge {
  const char *name;
  OxoTimeControl control;
  int64_t left, used, after;
} charges[] = {
    {"takes-what-was-used", {.game_time = 900}, 70000, 20500, 49500},
    {"adds-the-increment", {.game_time = 900, .increment = 10}, 70000, 20500, 59500},
    {"forgives-an-overrun", {.game_time = 900, .increment = 10, .margin = 3}, 5000, 7000, 10000},
    {"keeps-nothing-without-a-game-time", {.move_time = 50, .increment = 10}, 0, 20000, 0},
};

static void test_a_charge(const void *data)
{
  const struct Charge *row = data;

  g_assert_cmpint(oxo_clock_charge(&row->control, row->left, row->used), ==, row->after);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/spec/names", kinds, test_spec_names);
  g_test_add_func("/spec/two-commas-stand-for-one", test_two_commas_stand_for_one);
  g_test_add_func("/spec/keys-go-to-the-host-and-the-rest-to-the-bot",
                  test_keys_go_to_the_host_and_the_rest_to_the_bot);
  g_test_add_func("/spec/is-written-with-its-commas-doubled",
                  test_is_written_with_its_commas_doubled);
  ADD_ROWS("/spec/refuses", bad_specs, test_spec_refuses);
  ADD_ROWS("/spec/needs-trust-for", trusted_specs, test_needs_trust_for);
  ADD_ROWS("/spec/needs-no-trust-for", harmless_specs, test_needs_no_trust_for);
  g_test_add_func("/options/have-their-defaults", test_have_their_defaults);
  g_test_add_func("/options/defaults-are-read-back", test_defaults_are_read_back);
  g_test_add_func("/options/only-what-was-given-is-written", test_only_what_was_given_is_written);
  g_test_add_func("/options/every-option-of-a-match-is-read-back",
                  test_every_option_of_a_match_is_read_back);
  g_test_add_func("/options/what-was-given-is-still-known-when-read-back",
                  test_what_was_given_is_still_known_when_read_back);
  g_test_add_func("/options/an-sprt-has-no-limit-of-games-by-default",
                  test_an_sprt_has_no_limit_of_games_by_default);
  g_test_add_func("/options/a-brief-reading-keeps-only-the-first-opening",
                  test_a_brief_reading_keeps_only_the_first_opening);
  ADD_ROWS("/clock/control", controls, test_control);
  ADD_ROWS("/clock/the-limit-is", limits, test_the_limit_is);
  ADD_ROWS("/clock/a-charge", charges, test_a_charge);
  return g_test_run();
}
