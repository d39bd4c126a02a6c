/* Symmetries, the candidates for a book, and the order in which a match takes its openings. */
#include "unit.h"

#include "base/text.h"
#include "matches/book.h"
#include "matches/schedules/openings.h"

#define N_ROUNDS 200

static char *join_sorted(GHashTable *texts)
{
  unsigned n;
  g_autofree char **keys = (char **) g_hash_table_get_keys_as_array(texts, &n);

  qsort((void *) keys, n, sizeof *keys, oxo_text_compare);
  return g_strjoinv(", ", keys);
}

static char *opening_of(OxoOpenings *openings, uint64_t round)
{
  const OxoGame *game = oxo_openings_get(openings, round);

  return oxo_moves_format(oxo_game_rules(game), oxo_game_moves(game), oxo_game_n_moves(game));
}

typedef struct {
  const char *name, *rules, *opening, *images;
} Images;

static const Images images[] = {
    {"a-square-has-eight", "4,k=3", "b1", "a2, a3, b1, b4, c1, c4, d2, d3"},
    {"a-rectangle-has-four", "5x4,k=3", "b1 a1", "b1 a1, b4 a4, d1 e1, d4 e4"},
    {"gravity-has-two", "5,k=4,gravity", "a b", "a5 b5, e5 d5"},
};

static void test_a_transformed_opening_takes_each_image(const void *data)
{
  const Images *row = data;
  const OxoRules rules = rules_of(row->rules);
  g_autofree char *text =
      g_strdup_printf("{'openings': <['%s']>, 'openings-transform': <true>}", row->opening);
  g_autoptr(OxoOptions) options = options_of(text);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  OxoOpenings *openings = oxo_openings_new(&rules, options, 1);
  g_autofree char *all = NULL;

  for (uint64_t round = 0; round < N_ROUNDS; round++)
    g_hash_table_add(seen, opening_of(openings, round));
  all = join_sorted(seen);
  g_assert_cmpstr(all, ==, row->images);
  oxo_openings_free(openings);
}

/* The numbers of the openings of some rounds, of which there are `n_given`. */
static GArray *shuffle(unsigned n_given, uint64_t seed, unsigned n_rounds)
{
  const OxoRules rules = rules_of("");
  g_autofree char **given = g_new0(char *, n_given + 1);
  const OxoOptions options = {.openings = given, .openings_order = OXO_ORDER_RANDOM};
  GArray *numbers = g_array_new(FALSE, FALSE, sizeof(uint64_t));
  OxoOpenings *openings;

  for (unsigned i = 0; i < n_given; i++)
    given[i] = (char *) "a1";
  openings = oxo_openings_new(&rules, &options, seed);
  for (uint64_t round = 0; round < n_rounds; round++)
    g_array_append_vals(numbers, &(uint64_t){oxo_openings_number(openings, round)}, 1);
  oxo_openings_free(openings);
  return numbers;
}

static void test_in_a_random_order_each_comes_once_before_any_again(void)
{
  for (unsigned n = 1; n <= 70 && !g_test_failed(); n++) {
    g_autoptr(GArray) numbers = shuffle(n, n, 3 * n);
    g_autofree unsigned *times = g_new0(unsigned, n + 1);

    for (unsigned round = 0; round < numbers->len; round++)
      g_assert_cmpuint(times[g_array_index(numbers, uint64_t, round)]++, ==, round / n);
  }
}

/* Stored matches rely on these. */
static void test_a_random_order_follows_the_seed(void)
{
  static const char *const wanted[] = {"915342768582139764", "327698451472683519"};

  for (uint64_t seed = 1; seed <= G_N_ELEMENTS(wanted); seed++) {
    g_autoptr(GArray) numbers = shuffle(9, seed, 18);
    g_autoptr(GString) digits = g_string_new(NULL);

    for (unsigned i = 0; i < numbers->len; i++)
      g_string_append_printf(digits, "%u", (unsigned) g_array_index(numbers, uint64_t, i));
    g_assert_cmpstr(digits->str, ==, wanted[seed - 1]);
  }
}

static GStrv draw(const char *rules_text, const char *request_text, GError **error)
{
  const OxoRules rules = rules_of(rules_text);
  g_autoptr(GVariant) request = g_variant_ref_sink(g_variant_new_parsed(request_text));
  g_autoptr(GVariant) openings = oxo_book_draw(&rules, request, error);

  return openings != NULL ? g_variant_dup_strv(openings, NULL) : NULL;
}

typedef struct {
  const char *name, *rules;
  unsigned plies, positions;
} Census;

/* Those of tic-tac-toe are published. Connect four has 49 after two moves, of which one is its own
 * mirror image. */
static const Census censuses[] = {
    {"one-move", "", 1, 3},
    {"two-moves", "", 2, 12},
    {"three-moves", "", 3, 38},
    {"four-moves", "", 4, 108},
    {"with-gravity", "connect4", 2, 25},
    {"past-the-end", "", 9, 0},
};

static void test_each_position_is_drawn_once(const void *data)
{
  const Census *row = data;
  g_autofree char *request =
      g_strdup_printf("{'count': <500>, 'plies': <%u>, 'seed': <1>}", row->plies);
  g_auto(GStrv) openings = draw(row->rules, request, NULL);

  g_assert_cmpuint(g_strv_length(openings), ==, row->positions);
}

static void test_a_later_page_goes_on_from_the_first(void)
{
  g_auto(GStrv) all = draw("renju", "{'count': <9>, 'seed': <4>}", NULL);
  g_auto(GStrv) rest = draw("renju", "{'count': <3>, 'skip': <6>, 'seed': <4>}", NULL);

  g_assert_cmpstrv(rest, all + 6);
}

static void test_too_much_work_is_refused(void)
{
  g_autoptr(GError) error = NULL;
  g_auto(GStrv) openings = draw("100,k=5", "{'count': <9000>, 'plies': <40>}", &error);

  g_assert_null(openings);
  assert_refusal(error, OXO_ERROR_LIMIT_EXCEEDED,
                 "At most 2500 openings of so many plies can be drawn on this board");
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/books/a-transformed-opening-takes-each-image", images,
           test_a_transformed_opening_takes_each_image);
  ADD_ROWS("/books/each-position-is-drawn-once", censuses, test_each_position_is_drawn_once);
  g_test_add_func("/books/in-a-random-order-each-comes-once-before-any-again",
                  test_in_a_random_order_each_comes_once_before_any_again);
  g_test_add_func("/books/a-random-order-follows-the-seed", test_a_random_order_follows_the_seed);
  g_test_add_func("/books/a-later-page-goes-on-from-the-first",
                  test_a_later_page_goes_on_from_the_first);
  g_test_add_func("/books/too-much-work-is-refused", test_too_much_work_is_refused);
  return g_test_run();
}
