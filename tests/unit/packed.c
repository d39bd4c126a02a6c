/* A match's game as bytes. The store keeps these, so they can never change. */
#include "records/packed.h"
#include "unit.h"

#define WON(mark, reason)                                                                          \
  {                                                                                                \
    OXO_STATUS_WON, OXO_MARK_##mark, OXO_REASON_##reason                                           \
  }
#define DRAWN                                                                                      \
  {                                                                                                \
    OXO_STATUS_DRAW, OXO_MARK_NONE, OXO_REASON_BOARD_FULL                                          \
  }
#define BYTES(text) (const uint8_t *) (text), sizeof(text) - 1

typedef struct {
  const char *name, *rules;
  OxoPacked game;
  const uint8_t *bytes;
  size_t size;
} Sample;

/* The bytes are worked out from the layout in packed.h: a line for each of its parts. */
static const Sample samples[] = {
    {"a-small-game",
     "3x3",
     {.x = 1,
      .o = 2,
      .outcome = WON(X, LINE),
      .opening = 1,
      .started = 300,
      .ended = 305,
      .moves = (const OxoMove[]){4, 1, 0, 2, 8},
      .n_moves = 5},
     BYTES("\x01\x02\x01\x01"
           "\x05\x01\xac\x02\x05"
           "\x04\x01\x00\x02\x08")},
    {"a-draw",
     "2x1,k=2",
     {.o = 1, .outcome = DRAWN, .moves = (const OxoMove[]){1, 0}, .n_moves = 2},
     BYTES("\x00\x01\x02\x00"
           "\x02\x00\x00\x00"
           "\x01\x00")},
    {"the-largest-narrow-board",
     "16x16,k=5",
     {.x = 255, .outcome = WON(X, RESIGNED), .moves = (const OxoMove[]){255}, .n_moves = 1},
     BYTES("\xff\x00\x04\x01"
           "\x01\x00\x00\x00"
           "\xff")},
    {"a-wide-board",
     "17x17,k=5",
     {.o = 1, .outcome = WON(O, TIME), .moves = (const OxoMove[]){288, 1}, .n_moves = 2},
     BYTES("\x00\x01\x05\x06"
           "\x02\x00\x00\x00"
           "\x20\x01\x01\x00")},
    {"times",
     "3x3",
     {.o = 1,
      .outcome = WON(X, MEMORY),
      .moves = (const OxoMove[]){4, 0, 8},
      .times = (const uint32_t[]){127, 128, G_MAXUINT32},
      .n_moves = 3},
     BYTES("\x00\x01\x06\x09"
           "\x03\x00\x00\x00"
           "\x04\x00\x08"
           "\x7f\x80\x01\xff\xff\xff\xff\x0f")},
    {"a-detail-and-no-move",
     "3x3",
     {.o = 1, .outcome = WON(O, CRASH), .detail = "n\303\251"},
     BYTES("\x00\x01\x09\x12"
           "\x00\x00\x00\x00"
           "\x04n\303\251\x00")},
    {"times-and-a-detail-on-a-wide-board",
     "100x100,k=5",
     {.o = 1,
      .outcome = WON(X, ILLEGAL_MOVE),
      .moves = (const OxoMove[]){9999},
      .times = (const uint32_t[]){3},
      .n_moves = 1,
      .detail = "no"},
     BYTES("\x00\x01\x07\x1d"
           "\x01\x00\x00\x00"
           "\x0f\x27"
           "\x03"
           "\x03no\x00")},
    {"an-end-before-the-start",
     "3x3",
     {.o = 1,
      .outcome = WON(O, TIME),
      .started = INT64_C(1) << 49,
      .ended = (INT64_C(1) << 49) - 1},
     BYTES("\x00\x01\x05\x02"
           "\x00\x00\x80\x80\x80\x80\x80\x80\x80\x01\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01")},
};

static OxoUnpacker unpacker;

static void test_is_written_as_known_bytes(const void *data)
{
  const Sample *sample = data;
  const OxoRules rules = rules_of(sample->rules);
  g_autoptr(GByteArray) bytes = g_byte_array_new();

  oxo_packed_append(bytes, &rules, &sample->game);
  g_assert_cmpmem(bytes->data, bytes->len, sample->bytes, sample->size);
}

static void check_next_game(const OxoPacked *wanted)
{
  OxoPacked game;

  g_assert_true(oxo_unpacker_next(&unpacker, &game));
  if (g_test_failed())
    return;
  g_assert_cmpuint(game.x, ==, wanted->x);
  g_assert_cmpuint(game.o, ==, wanted->o);
  g_assert_cmpint(game.outcome.status, ==, wanted->outcome.status);
  g_assert_cmpint(game.outcome.winner, ==, wanted->outcome.winner);
  g_assert_cmpint(game.outcome.reason, ==, wanted->outcome.reason);
  g_assert_cmpuint(game.opening, ==, wanted->opening);
  g_assert_cmpint(game.started, ==, wanted->started);
  g_assert_cmpint(game.ended, ==, wanted->ended);
  g_assert_cmpmem(game.moves, game.n_moves * sizeof(OxoMove), wanted->moves,
                  wanted->n_moves * sizeof(OxoMove));
  if (wanted->times == NULL)
    g_assert_null(game.times);
  else
    g_assert_cmpmem(game.times, game.n_moves * sizeof(uint32_t), wanted->times,
                    wanted->n_moves * sizeof(uint32_t));
  g_assert_cmpstr(game.detail, ==, wanted->detail);
}

static void test_is_read_from_known_bytes(const void *data)
{
  const Sample *sample = data;

  oxo_unpacker_init(&unpacker, sample->bytes, sample->size);
  check_next_game(&sample->game);
}

static void test_every_truncation_is_refused(const void *data)
{
  const Sample *sample = data;

  for (size_t size = 0; size < sample->size && !g_test_failed(); size++) {
    /* A copy, so that a sanitizer sees any reading past its end. */
    g_autofree uint8_t *start = g_memdup2(sample->bytes, MAX(size, 1));
    OxoPacked game;

    oxo_unpacker_init(&unpacker, start, size);
    if (oxo_unpacker_next(&unpacker, &game))
      g_test_fail_printf("the first %zu bytes of %zu are read as a game", size, sample->size);
  }
}

static void test_games_come_back_one_after_another(void)
{
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  OxoPacked game;

  for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
    const OxoRules rules = rules_of(samples[i].rules);

    oxo_packed_append(bytes, &rules, &samples[i].game);
  }
  oxo_unpacker_init(&unpacker, bytes->data, bytes->len);
  for (size_t i = 0; i < G_N_ELEMENTS(samples); i++) {
    check_next_game(&samples[i].game);
    if (g_test_failed()) {
      g_test_message("at %s", samples[i].name);
      return;
    }
  }
  g_assert_false(oxo_unpacker_next(&unpacker, &game));
}

static void test_the_longest_game_comes_back(void)
{
  static OxoMove moves[OXO_MAX_CELLS];
  static uint32_t times[OXO_MAX_CELLS];
  const OxoRules rules = rules_of("100x100");
  const OxoPacked game = {
      .o = 1, .outcome = DRAWN, .moves = moves, .times = times, .n_moves = OXO_MAX_CELLS};
  g_autoptr(GByteArray) bytes = g_byte_array_new();

  for (unsigned i = 0; i < OXO_MAX_CELLS; i++) {
    moves[i] = (OxoMove) i;
    times[i] = G_MAXUINT32 - i;
  }
  oxo_packed_append(bytes, &rules, &game);
  oxo_unpacker_init(&unpacker, bytes->data, bytes->len);
  check_next_game(&game);
}

static void test_more_moves_than_any_board_has_are_refused(void)
{
  /* The count is 10,001, and the zeros after it are as many moves. */
  static const uint8_t bytes[OXO_MAX_CELLS + 100] = {0, 1, OXO_REASON_LINE, OXO_MARK_X, 0x91, 0x4e};
  OxoPacked game;

  oxo_unpacker_init(&unpacker, bytes, sizeof bytes);
  g_assert_false(oxo_unpacker_next(&unpacker, &game));
}

static const struct Malformed {
  const char *name;
  const uint8_t *bytes;
  size_t size;
} malformed[] = {
    {"a-third-winner", BYTES("\x00\x01\x09\x03\x00\x00\x00\x00")},
    {"an-unknown-reason", BYTES("\x00\x01\x0e\x01\x00\x00\x00\x00")},
    {"an-opening-longer-than-the-game", BYTES("\x00\x01\x09\x01\x01\x02\x00\x00\x04")},
    {"a-varint-of-eleven-bytes",
     BYTES("\x00\x01\x09\x01\x00\x00\x80\x80\x80\x80\x80\x80\x80\x80\x80\x80\x00\x00")},
    {"a-time-past-32-bits", BYTES("\x00\x01\x09\x09\x01\x00\x00\x00\x04\x80\x80\x80\x80\x10")},
    {"a-detail-of-no-bytes", BYTES("\x00\x01\x09\x11\x00\x00\x00\x00\x00")},
    {"a-detail-with-no-nul", BYTES("\x00\x01\x09\x11\x00\x00\x00\x00\x02no")},
    {"a-detail-that-is-not-utf-8", BYTES("\x00\x01\x09\x11\x00\x00\x00\x00\x02\xff\x00")},
};

static void test_reading_refuses(const void *data)
{
  const struct Malformed *row = data;
  OxoPacked game;

  oxo_unpacker_init(&unpacker, row->bytes, row->size);
  g_assert_false(oxo_unpacker_next(&unpacker, &game));
}

/* On 3x3. */
typedef struct {
  const char *name;
  OxoOutcome outcome;
  unsigned n_moves;
  OxoMove moves[9];
} Claim;

static const Claim true_claims[] = {
    {"a-line", WON(X, LINE), 5, {4, 1, 0, 2, 8}},
    {"a-full-board", DRAWN, 9, {4, 0, 2, 6, 3, 5, 1, 7, 8}},
    {"a-resignation", WON(O, RESIGNED), 2, {4, 0}},
    {"a-loss-on-time", WON(O, TIME), 2, {4, 0}},
    {"a-crash-before-any-move", WON(O, CRASH), 0, {0}},
    {"a-forfeit-by-the-side-that-is-not-to-move", WON(X, MEMORY), 2, {4, 0}},
};

static const Claim false_claims[] = {
    {"a-wrong-winner", WON(O, LINE), 5, {4, 1, 0, 2, 8}},
    {"a-wrong-reason", WON(X, CRASH), 5, {4, 1, 0, 2, 8}},
    {"a-winner-of-a-drawn-game", WON(X, BOARD_FULL), 9, {4, 0, 2, 6, 3, 5, 1, 7, 8}},
    {"a-move-on-a-taken-cell", WON(X, CRASH), 2, {4, 4}},
    {"a-move-off-the-board", WON(X, CRASH), 1, {9}},
    {"a-move-after-the-end", WON(X, LINE), 6, {4, 1, 0, 2, 8, 3}},
    {"a-line-in-an-unfinished-game", WON(X, LINE), 3, {4, 1, 0}},
    {"a-draw-of-an-unfinished-game", DRAWN, 3, {4, 1, 0}},
    {"an-unfinished-game-with-no-reason", WON(X, NONE), 3, {4, 1, 0}},
    {"an-aborted-game", WON(X, ABORTED), 3, {4, 1, 0}},
    {"a-forfeit-with-no-winner", {OXO_STATUS_DRAW, OXO_MARK_NONE, OXO_REASON_CRASH}, 1, {4}},
};

/* The game that it is replayed on has been used before, as a ledger's has. */
static bool verify(const Claim *claim)
{
  const OxoPacked packed = {
      .outcome = claim->outcome, .moves = claim->moves, .n_moves = claim->n_moves};
  g_autoptr(OxoGame) game = game_after("3x3", "b2 c3");

  return oxo_packed_verify(&packed, NULL, game);
}

static void test_verify_accepts(const void *claim)
{
  g_assert_true(verify(claim));
}

static void test_verify_refuses(const void *claim)
{
  g_assert_false(verify(claim));
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  ADD_ROWS("/packed/is-written-as-known-bytes", samples, test_is_written_as_known_bytes);
  ADD_ROWS("/packed/is-read-from-known-bytes", samples, test_is_read_from_known_bytes);
  ADD_ROWS("/packed/every-truncation-is-refused", samples, test_every_truncation_is_refused);
  g_test_add_func("/packed/games-come-back-one-after-another",
                  test_games_come_back_one_after_another);
  g_test_add_func("/packed/the-longest-game-comes-back", test_the_longest_game_comes_back);
  g_test_add_func("/packed/more-moves-than-any-board-has-are-refused",
                  test_more_moves_than_any_board_has_are_refused);
  ADD_ROWS("/packed/reading-refuses", malformed, test_reading_refuses);
  ADD_ROWS("/packed/verify-accepts", true_claims, test_verify_accepts);
  ADD_ROWS("/packed/verify-refuses", false_claims, test_verify_refuses);
  return g_test_run();
}
