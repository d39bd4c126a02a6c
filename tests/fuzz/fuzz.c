/* libFuzzer targets for every parser. OXOD_FUZZ names the one to run. */
#include "config/settings.h"
#include "protocol/messages.h"
#include "records/archive.h"
#include "records/evaluations.h"
#include "records/packed.h"
#include "rules/notation.h"
#include "runner/drivers/gomocup.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const OxoRules gomoku = {sizeof gomoku, 15, 15, 5, OXO_RULE_RENJU};

static void fuzz_rules(const char *text, G_GNUC_UNUSED size_t size)
{
  char name[OXO_RULES_NAME_SIZE];
  OxoRules rules, again;

  if (!oxo_rules_parse(text, &rules, NULL))
    return;
  g_assert_true(oxo_rules_parse(oxo_rules_name(&rules, name), &again, NULL));
  g_assert_true(oxo_rules_equal(&rules, &again));
}

static void fuzz_players(const char *text, G_GNUC_UNUSED size_t size)
{
  g_autoptr(OxoSpec) spec = oxo_spec_parse(text, NULL);
  g_autoptr(OxoSpec) again = NULL;
  g_autofree char *written = NULL;

  if (spec == NULL || !oxo_spec_is_bot(spec))
    return;
  written = oxo_spec_format(spec, spec->target);
  again = oxo_spec_parse(written, NULL);
  g_assert_nonnull(again);
  g_assert_cmpstr(again->target, ==, spec->target);
}

/* Whatever is read must be UTF-8, and fit to write in every format. Guessing the encoding is most
 * of the work, so it is left to the fuzzer that guesses the format too. */
static void fuzz_format(const char *bytes, size_t size, OxoFormat format)
{
  const OxoArchiveOptions options = {.format = format,
                                     .encoding = format == OXO_FORMAT_ANY ? NULL : "UTF-8",
                                     .skip_bad = true,
                                     .max_games = 1000};
  g_autoptr(OxoArchive) archive =
      oxo_archive_open(&(OxoSource){.bytes = bytes, .size = size}, &options, NULL);
  g_autoptr(OxoCollection) games = archive != NULL ? oxo_archive_read(archive, NULL) : NULL;

  for (unsigned i = 0; games != NULL && i < games->records->len; i++) {
    for (const char *const *name = oxo_formats; *name != NULL; name++) {
      g_autofree char *text =
          oxo_record_export(&g_array_index(games->records, OxoRecord, i), *name, NULL);

      g_assert_true(text == NULL || g_utf8_validate(text, -1, NULL));
    }
  }
}

static void fuzz_sgf(const char *bytes, size_t size)
{
  fuzz_format(bytes, size, OXO_FORMAT_SGF);
}

static void fuzz_psq(const char *bytes, size_t size)
{
  fuzz_format(bytes, size, OXO_FORMAT_PSQ);
}

static void fuzz_rif(const char *bytes, size_t size)
{
  fuzz_format(bytes, size, OXO_FORMAT_RIF);
}

static void fuzz_playok(const char *bytes, size_t size)
{
  fuzz_format(bytes, size, OXO_FORMAT_PLAYOK);
}

static void fuzz_moves(const char *bytes, size_t size)
{
  fuzz_format(bytes, size, OXO_FORMAT_MOVES);
}

static void fuzz_json(const char *bytes, size_t size)
{
  fuzz_format(bytes, size, OXO_FORMAT_ANY);
}

static void fuzz_openings(const char *text, G_GNUC_UNUSED size_t size)
{
  g_autoptr(OxoGame) game = oxo_game_new(&gomoku);

  g_assert_true(!oxo_opening_play(game, text, NULL) || oxo_game_turn(game) != OXO_MARK_NONE);
}

/* Whatever an engine says must come back from the store's bytes. */
static void assert_can_be_kept(OxoEvaluation *evaluation)
{
  OxoEvaluation back = OXO_EVALUATION_INIT;
  g_auto(OxoEvaluations) list = {0};

  oxo_evaluation_tidy(evaluation, &gomoku, evaluation->pv[0]);
  if (!oxo_evaluations_add(&list, 0, evaluation))
    return;
  g_assert_true(oxo_evaluations_next(oxo_evaluations_data(&list), list.size, &back));
  g_assert_cmpint(back.mate, ==, evaluation->mate);
  g_assert_cmpuint(back.n_pv, ==, evaluation->n_pv);
  g_assert_cmpstr(back.comment, ==, evaluation->comment);
}

static void fuzz_engine(const char *text, size_t size)
{
  g_auto(OxoInbox) inbox = {.data = g_memdup2(text, size), .room = size, .end = size};

  g_autoptr(GString) mended = g_string_new(NULL);
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;

  for (const char *words; (words = oxo_gomocup_take_line(&inbox, mended)) != NULL;) {
    OxoLine line = oxo_gomocup_parse(words, &gomoku);
    OxoSwapLine swap;

    g_assert_true(line.move == OXO_NO_MOVE || line.move < oxo_rules_cells(&gomoku));
    oxo_gomocup_evaluate(&line, &gomoku, &evaluation);
    if (oxo_gomocup_parse_swap(words, &gomoku, &swap) && swap.is_on_board)
      for (unsigned i = 0; i < MIN(swap.n_cells, G_N_ELEMENTS(swap.cells)); i++)
        g_assert_cmpuint(swap.cells[i], <, oxo_rules_cells(&gomoku));
  }
  assert_can_be_kept(&evaluation);
}

static void fuzz_wire(const char *data, size_t size)
{
  static OxoUnpacker unpacker;
  g_auto(OxoInbox) inbox = {.data = g_memdup2(data, size), .room = size, .end = size};
  g_autoptr(OxoGame) game = oxo_game_new(&gomoku);

  for (OxoFrame frame; oxo_frame_next(&inbox, &frame);) {
    g_autoptr(GError) error = oxo_message_read_error(&frame);
    g_autofree char *text = NULL;

    if (oxo_message_read_reply(&frame, &(OxoReply){0}, &text))
      g_assert_true(text == NULL || g_utf8_validate(text, -1, NULL));
    if (frame.size == 0)
      continue;
    oxo_unpacker_init(&unpacker, frame.data, frame.size);
    for (OxoPacked packed; oxo_unpacker_next(&unpacker, &packed);)
      oxo_packed_verify(&packed, &(OxoAdjudication){.resign_score = 1, .resign_moves = 1}, game);
  }
}

static void fuzz_settings(const char *text, size_t size)
{
  g_autoptr(OxoSettings) settings = oxo_settings_parse("oxod.conf", text, size);

  for (unsigned i = 0; i < settings->groups->len; i++)
    oxo_spec_free(
        oxo_settings_engine_named(settings, ((OxoGroup *) settings->groups->pdata[i])->name, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
  static const struct {
    const char *name;
    void (*run)(const char *text, size_t size);
  } targets[] = {{"rules", fuzz_rules},   {"players", fuzz_players}, {"sgf", fuzz_sgf},
                 {"psq", fuzz_psq},       {"json", fuzz_json},       {"openings", fuzz_openings},
                 {"engine", fuzz_engine}, {"wire", fuzz_wire},       {"settings", fuzz_settings},
                 {"rif", fuzz_rif},       {"playok", fuzz_playok},   {"moves", fuzz_moves}};
  g_autoptr(GString) text = g_string_new_len((const char *) data, (gssize) size);
  size_t i = 0;

  while (g_strcmp0(targets[i].name, g_getenv("OXOD_FUZZ")) != 0)
    g_assert_cmpuint(++i, <, G_N_ELEMENTS(targets));
  targets[i].run(text->str, size);
  return 0;
}
