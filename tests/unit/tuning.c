/* SPSA's arithmetic, and the text that names a tune's parameters. */
#include "unit.h"

#include "config/plugin-options.h"
#include "matches/statistics/spsa.h"

static const OxoParameter hundred = {.start = 100, .min = 0, .max = 200, .step = 10};

/* The figures are those of fishtest's formulas. */
static void test_values_move_as_in_fishtest(void)
{
  static const struct {
    int flip, lead;
    double after;
  } pairs[] = {
      {1, 2, 100.083825648}, {-1, -1, 100.128512023}, {1, 0, 100.128512023}, {1, 1, 100.175881913}};
  double value = hundred.start;

  for (unsigned i = 0; i < G_N_ELEMENTS(pairs); i++) {
    value = oxo_spsa_move(&hundred, value, oxo_spsa_gains(i + 1, 1000, 0.002), pairs[i].flip,
                          pairs[i].lead);
    assert_near(value, pairs[i].after, 1e-9);
  }
}

static void test_the_nudge_shrinks_to_one_step(void)
{
  assert_near(oxo_spsa_nudge(&hundred, 100, oxo_spsa_gains(1, 1000, 0.002), 1), 120.090928126,
              1e-9);
  assert_near(oxo_spsa_nudge(&hundred, 100, oxo_spsa_gains(1000, 1000, 0.002), -1), 90, 1e-9);
}

static void test_values_keep_to_their_range(void)
{
  const OxoSpsaGains gains = {.nudge = 1, .move = 1};

  g_assert_cmpfloat(oxo_spsa_nudge(&hundred, 195, gains, 1), ==, 200);
  g_assert_cmpfloat(oxo_spsa_move(&hundred, 5, gains, -1, 2), ==, 0);
}

static void test_a_step_that_is_not_given_suits_the_range(void)
{
  g_autoptr(GArray) parameters =
      oxo_parameters_parse("a=0:-60:60 b=1:0:2,c=1:0:2.4 d=1:0:9:3", NULL);
  static const double steps[] = {10, 0.5, 0.2, 3};

  for (unsigned i = 0; i < G_N_ELEMENTS(steps); i++)
    assert_near(g_array_index(parameters, OxoParameter, i).step, steps[i], 1e-12);
}

static void test_values_take_the_place_of_a_bot_s_own(void)
{
  g_autoptr(GArray) parameters =
      oxo_parameters_parse("a=0:-9:9 b=0.5:0:1 c=1000000.5:1000000:1000001", NULL);
  g_auto(GStrv) options =
      oxo_parameters_lay_over(parameters, (const double[]){-0.3, 0.123456789, 1000000.2500001},
                              (const char *[]){"A=4", "ab=x", NULL});

  g_assert_cmpstrv(options, ((const char *[]){"ab=x", "a=0", "b=0.12346", "c=1000000.25", NULL}));
}

typedef struct {
  const char *name, *text, *wanted;
} Completion;

#define NOT_A_PARAMETER(text)                                                                      \
  "param must be NAME=START:MIN:MAX, perhaps with :STEP, such as margin=100:0:400, and not '" text \
  "'"
#define BAD_RANGE(text)                                                                            \
  "param " text " needs its MIN below its MAX, and its START from the one to the other"

static const Completion for_engines[] = {
    {"stays-as-it-is", "a=1:0:2 b=.5:0:1:0.1", "a=1:0:2 b=.5:0:1:0.1"},
    {"needs-its-numbers", "a", NOT_A_PARAMETER("a")},
    {"needs-all-three", "a=1:2", NOT_A_PARAMETER("a=1:2")},
    {"has-at-most-four", "a=1:0:2:1:1", NOT_A_PARAMETER("a=1:0:2:1:1")},
    {"is-finite", "a=1:0:inf", NOT_A_PARAMETER("a=1:0:inf")},
    {"is-no-key-of-the-host", "@nodes=5:1:9", NOT_A_PARAMETER("@nodes=5:1:9")},
    {"starts-in-its-range", "a=3:0:2", BAD_RANGE("a=3:0:2")},
    {"has-room-to-move", "a=1:1:1", BAD_RANGE("a=1:1:1")},
    {"has-a-step", "a=1:0:2:0", "param a=1:0:2:0 needs a STEP above 0, and within its range"},
    {"comes-once", "a=1:0:2 A=1:0:3", "param A is given twice"},
    {"is-not-empty", " ", "param must name from 1 to 256 options"},
};

static const Completion for_plugins[] = {
    {"takes-its-range-and-its-given-value", "depth", "depth=7:1:20"},
    {"takes-its-default", "GREED", "greed=0.5:0.0:2.0"},
    {"takes-its-type", "greed=1:0:2:1", "greed=1.0:0.0:2.0:1"},
    {"is-whole-if-the-option-is", "depth=2.5:1:9", "param depth needs whole numbers"},
    {"keeps-to-the-option-s-range", "depth=5:0:9", "param depth must stay from 1 to 20"},
    {"needs-a-range", "bias", "param bias has no range: give bias=START:MIN:MAX"},
    {"is-a-number", "title",
     "param 'title' is no option that is a number: the bot has depth, greed, bias"},
};

static void assert_completion(const Completion *row, GVariant *declared)
{
  g_autoptr(GPtrArray) given = g_ptr_array_new();
  g_autoptr(GError) error = NULL;
  g_autofree char *whole = NULL;

  g_ptr_array_add(given, (char *) "depth=7");
  whole = oxo_parameters_complete(row->text, declared, given, &error);
  g_assert_cmpstr(whole != NULL ? whole : error->message, ==, row->wanted);
}

static void test_an_engine_s_parameter(const void *row)
{
  assert_completion(row, NULL);
}

static void test_a_plugin_s_parameter(const void *row)
{
  static const OxoOption options[] = {{"depth", OXO_OPTION_INTEGER, "4", 1, 20, ""},
                                      {"greed", OXO_OPTION_NUMBER, "0.5", 0, 2, ""},
                                      {"bias", OXO_OPTION_INTEGER, "0", 0, 0, ""},
                                      {"title", OXO_OPTION_TEXT, "", 0, 0, ""}};
  g_autoptr(GVariant) declared = oxo_plugin_options_pack(options, G_N_ELEMENTS(options));

  assert_completion(row, declared);
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/tuning/an-engine-s-parameter", for_engines, test_an_engine_s_parameter);
  ADD_ROWS("/tuning/a-plugin-s-parameter", for_plugins, test_a_plugin_s_parameter);
  g_test_add_func("/tuning/values-move-as-in-fishtest", test_values_move_as_in_fishtest);
  g_test_add_func("/tuning/the-nudge-shrinks-to-one-step", test_the_nudge_shrinks_to_one_step);
  g_test_add_func("/tuning/values-keep-to-their-range", test_values_keep_to_their_range);
  g_test_add_func("/tuning/a-step-that-is-not-given-suits-the-range",
                  test_a_step_that_is_not_given_suits_the_range);
  g_test_add_func("/tuning/values-take-the-place-of-a-bot-s-own",
                  test_values_take_the_place_of_a_bot_s_own);
  return g_test_run();
}
