/* The ledger believes no record that is not the scheduled game. */
#include "matches/ledger.h"
#include "records/packed.h"

static OxoStore *store;

/* How many games a new ledger takes, of one that X wins with these moves. The opening is b2. */
static unsigned take(const OxoMove moves[5], uint32_t opening)
{
  g_autoptr(GVariant) given = g_variant_ref_sink(g_variant_new_parsed("{'openings': <['b2']>}"));
  g_autoptr(OxoOptions) options = oxo_options_parse(given, OXO_FOR_MATCH, NULL);
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autoptr(GError) error = NULL;
  g_autoptr(OxoSchedule) schedule = NULL;
  char nothing[] = "";
  OxoPlayerRow players[] = {{.excluded = nothing}, {.excluded = nothing}};
  OxoMatchRow match = {.id = 1, .players = players, .n_players = 2};
  OxoLedger *ledger;
  unsigned taken;

  oxo_rules_parse("3x3", &match.rules, &error);
  schedule = oxo_schedule_new(&match, options, &error);
  ledger = oxo_ledger_new(store, &match, options, schedule, &error);
  g_assert_no_error(error);
  oxo_packed_append(bytes, &match.rules,
                    &(OxoPacked){.x = 0,
                                 .o = 1,
                                 .outcome = oxo_outcome_loss(OXO_MARK_O, OXO_REASON_LINE),
                                 .opening = opening,
                                 .moves = moves,
                                 .n_moves = 5});
  taken = oxo_ledger_take(ledger, 1, bytes->data, bytes->len, 1);
  oxo_ledger_free(ledger);
  return taken;
}

static const OxoMove from_b2[] = {4, 1, 0, 2, 8}, from_a1[] = {0, 1, 4, 2, 8};

static void test_scheduled(void)
{
  g_assert_cmpuint(take(from_b2, 1), ==, 1);
}

static void test_other_opening(void)
{
  g_assert_cmpuint(take(from_a1, 1), ==, 0);
}

static void test_other_length(void)
{
  g_assert_cmpuint(take(from_b2, 2), ==, 0);
}

int main(int argc, char **argv)
{
  g_autofree char *folder = g_dir_make_tmp("oxod-test-XXXXXX", NULL);
  g_autoptr(GError) error = NULL;
  int status;

  g_test_init(&argc, &argv, NULL);
  store = oxo_store_open(folder, &error);
  g_assert_no_error(error);
  g_test_add_func("/ledger/takes-the-scheduled-game", test_scheduled);
  g_test_add_func("/ledger/refuses-a-game-from-another-opening", test_other_opening);
  g_test_add_func("/ledger/refuses-a-wrong-count-of-opening-plies", test_other_length);
  status = g_test_run();
  oxo_store_close(store);
  g_spawn_sync(NULL, (char **) (const char *[]){"rm", "-r", folder, NULL}, NULL,
               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
  return status;
}
