/* What the daemon, a runner and a plugin's process say to each other, written and read back. */
#include "config/plugin-options.h"
#include "protocol/fault.h"
#include "protocol/job.h"
#include "protocol/messages.h"
#include "unit.h"

#include <math.h>

#define TEXTS(...) ((const char *[]){__VA_ARGS__, NULL})
#define UNREADABLE "The runner cannot read what the daemon sent: restart oxod"

/* What the running test has written. */
static GByteArray *out;

/* Takes the one frame that is in `out`. It lasts until the next is written. */
static OxoFrame receive(OxoFrameType type)
{
  OxoInbox inbox = {.data = out->data, .room = out->len, .end = out->len};
  OxoFrame frame = {0};

  g_assert_true(oxo_frame_next(&inbox, &frame));
  g_assert_cmpuint(frame.type, ==, type);
  g_assert_cmpuint(inbox.start, ==, inbox.end);
  g_byte_array_set_size(out, 0);
  return frame;
}

static OxoBot *full_bot(void)
{
  const OxoBot model = {
      .kind = OXO_PLAYER_ENGINE,
      .isolation = OXO_ISOLATION_SANDBOX,
      .name = "name",
      .path = "/path",
      .stamp = "stamp",
      .dir = "/dir",
      .transcript = "/transcript",
      .options = TEXTS("a=1", "b=2"),
      .args = TEXTS("", "-v"),
      .variables = TEXTS("C=3"),
      .environment = TEXTS("D=\xff"),
      .control = {.move_time = 4, .game_time = 5, .increment = 6, .margin = 7},
      .start_time = 8,
      .memory = 9,
      .nodes = G_MAXUINT64,
      .threads = 10,
      .oxo = true,
      .analysis = true,
      .in_match = true,
  };

  return oxo_bot_new(&model, NULL);
}

static void check_full_bot(const OxoBot *bot)
{
  g_assert_nonnull(bot);
  if (bot == NULL)
    return;
  g_assert_cmpint(bot->kind, ==, OXO_PLAYER_ENGINE);
  g_assert_cmpint(bot->isolation, ==, OXO_ISOLATION_SANDBOX);
  g_assert_cmpstr(bot->name, ==, "name");
  g_assert_cmpstr(bot->path, ==, "/path");
  g_assert_cmpstr(bot->stamp, ==, "stamp");
  g_assert_cmpstr(bot->dir, ==, "/dir");
  g_assert_cmpstr(bot->transcript, ==, "/transcript");
  g_assert_cmpstrv(bot->options, TEXTS("a=1", "b=2"));
  g_assert_cmpstrv(bot->args, TEXTS("", "-v"));
  g_assert_cmpstrv(bot->variables, TEXTS("C=3"));
  g_assert_cmpstrv(bot->environment, TEXTS("D=\xff"));
  g_assert_cmpuint(bot->control.move_time, ==, 4);
  g_assert_cmpuint(bot->control.game_time, ==, 5);
  g_assert_cmpuint(bot->control.increment, ==, 6);
  g_assert_cmpuint(bot->control.margin, ==, 7);
  g_assert_cmpuint(bot->start_time, ==, 8);
  g_assert_cmpuint(bot->memory, ==, 9);
  g_assert_cmpuint(bot->nodes, ==, G_MAXUINT64);
  g_assert_cmpuint(bot->threads, ==, 10);
  g_assert_true(bot->oxo);
  g_assert_true(bot->analysis);
  g_assert_true(bot->in_match);
}

static void test_what_a_bot_leaves_out_is_empty(void)
{
  g_autoptr(OxoBot) bot = oxo_bot_new(&(OxoBot){0}, NULL);

  g_assert_cmpstr(bot->dir, ==, "");
  g_assert_cmpstrv(bot->args, TEXTS(NULL));
  g_assert_cmpstrv(bot->environment, TEXTS(NULL));
  g_assert_cmpuint(bot->threads, ==, 1);
}

static void test_a_frame_is_taken_only_when_it_is_whole(void)
{
  OxoFrame frame;

  oxo_frame_add_text(out, OXO_FRAME_SAID, "hello");
  for (size_t size = 0; size < out->len; size++) {
    OxoInbox inbox = {.data = out->data, .room = out->len, .end = size};

    if (oxo_frame_next(&inbox, &frame) || inbox.start != 0)
      g_test_fail_printf("something is taken from the first %zu bytes", size);
  }
  frame = receive(OXO_FRAME_SAID);
  g_assert_cmpmem(frame.data, frame.size, "hello", 5);
}

static void test_an_absurd_length_is_nonsense(void)
{
  static const uint32_t header[] = {G_MAXUINT32, OXO_FRAME_REPLY};

  g_byte_array_append(out, (const uint8_t *) header, sizeof header);
  g_assert_cmpuint(receive(OXO_FRAME_NONSENSE).size, ==, 0);
}

static void test_a_probe_comes_back_with_every_member_of_its_bot(void)
{
  g_autoptr(OxoBot) sent = full_bot(), bot = NULL;
  OxoDepth depth = OXO_DEPTH_DESCRIBE;
  OxoRules rules = {0};
  OxoFrame frame;

  oxo_message_add_probe(out, sent, "connect4", OXO_DEPTH_RATE);
  frame = receive(OXO_FRAME_PROBE);
  bot = oxo_message_read_probe(&frame, &rules, &depth, NULL);
  check_full_bot(bot);
  g_assert_cmpuint(rules.columns, ==, 7);
  g_assert_cmpint(depth, ==, OXO_DEPTH_RATE);
}

static void test_a_profile_comes_back(void)
{
  static const OxoOption option = {
      .name = "depth", .type = OXO_OPTION_INTEGER, .fallback = "2", .max = 9, .help = "How far"};
  g_autoptr(GVariant) options = oxo_plugin_options_pack(&option, 1);
  char name[] = "name", summary[] = "summary";
  const OxoProfile sent = {.kind = OXO_KIND_LISTENER,
                           .name = name,
                           .summary = summary,
                           .flags = 3,
                           .options = options,
                           .suits = 4};
  g_autoptr(OxoProfile) profile = NULL;
  OxoFrame frame;

  oxo_message_add_profile(out, &sent);
  frame = receive(OXO_FRAME_PROFILE);
  profile = oxo_message_read_profile(&frame);
  g_assert_cmpint(profile->kind, ==, OXO_KIND_LISTENER);
  g_assert_cmpstr(profile->name, ==, "name");
  g_assert_cmpstr(profile->summary, ==, "summary");
  g_assert_cmpuint(profile->flags, ==, 3);
  g_assert_cmpvariant(profile->options, options);
  g_assert_cmpint(profile->suits, ==, 4);
}

static void test_an_ask_comes_back(void)
{
  static const OxoMove moves[] = {360, 0, 1};
  g_auto(OxoAskMessage) sent = {.bot = full_bot(),
                                .rules = rules_of("19,renju"),
                                .moves = g_array_new(FALSE, FALSE, sizeof(OxoMove)),
                                .game = 2,
                                .seed = G_MAXUINT64,
                                .left = 3};
  g_auto(OxoAskMessage) ask = {0};
  OxoFrame frame;

  g_array_append_vals(sent.moves, moves, G_N_ELEMENTS(moves));
  oxo_message_add_ask(out, &sent);
  frame = receive(OXO_FRAME_ASK);
  g_assert_true(oxo_message_read_ask(&frame, &ask, NULL));
  check_full_bot(ask.bot);
  g_assert_true(oxo_rules_equal(&ask.rules, &sent.rules));
  g_assert_cmpmem(ask.moves->data, ask.moves->len * sizeof(OxoMove), moves, sizeof moves);
  g_assert_cmpuint(ask.game, ==, 2);
  g_assert_cmpuint(ask.seed, ==, G_MAXUINT64);
  g_assert_cmpint(ask.left, ==, 3);
}

/* The runner's game is at "b2 a1 c3", and the plugin's at `before`. */
static const struct Turn {
  const char *name, *before;
  uint64_t seen;
} turns[] = {{"adds-the-moves-that-were-not-seen", "b2", 1}, {"can-start-again", "a1 b2", 0}};

static void test_a_turn(const void *data)
{
  const struct Turn *row = data;
  g_autoptr(OxoGame) sent = game_after("3", "b2 a1 c3"), game = game_after("3", row->before);
  OxoTurnMessage turn = {0};
  OxoFrame frame;

  oxo_message_add_turn(out, &(OxoTurnMessage){.seed = 4, .left = 5, .seen = row->seen}, sent);
  frame = receive(OXO_FRAME_TURN);
  g_assert_true(oxo_message_read_turn(&frame, &turn, game, NULL));
  assert_moves(game, "b2 a1 c3");
  g_assert_cmpuint(turn.seed, ==, 4);
  g_assert_cmpint(turn.left, ==, 5);
}

/* `*text` is to be freed. */
static bool relay_reply(OxoReply *reply, const char *comment, char **text)
{
  OxoFrame frame;

  oxo_message_add_reply(out, reply, comment);
  frame = receive(OXO_FRAME_REPLY);
  *reply = (OxoReply){0};
  return oxo_message_read_reply(&frame, reply, text);
}

static void test_a_reply_comes_back(void)
{
  static const OxoReply sent = {.used = 2,
                                .plies = 5,
                                .move = 6,
                                .evaluated = true,
                                .evaluation = {.has_score = true, .score = -0.5, .nodes = 4},
                                .proof = OXO_PROOF_LOSS,
                                .reason = OXO_REASON_RESIGNED,
                                .starting = true};
  g_autofree char *text = NULL;
  OxoReply reply = sent;

  g_assert_true(relay_reply(&reply, "enough", &text));
  g_assert_cmpmem((const uint8_t *) &reply, sizeof reply, (const uint8_t *) &sent, sizeof sent);
  g_assert_cmpstr(text, ==, "enough");
}

static void test_a_reply_loses_what_cannot_be_shown(void)
{
  OxoReply reply = {.proof = OXO_PROOF_LOSS + 1};
  g_autofree char *text = NULL;

  g_assert_true(relay_reply(&reply, "a\033b\xff", &text));

  g_assert_cmpint(reply.proof, ==, OXO_PROOF_UNKNOWN);
  g_assert_cmpstr(text, ==, "a\ufffdb\ufffd");
}

static void test_a_reply_cannot_claim_what_only_the_rules_decide(void)
{
  static const uint32_t reasons[] = {OXO_REASON_LINE, OXO_REASON_BOARD_FULL, OXO_REASON_NO_MOVES,
                                     OXO_REASON_ABORTED, G_MAXUINT32};

  for (size_t i = 0; i < G_N_ELEMENTS(reasons); i++) {
    g_autofree char *text = NULL;

    if (relay_reply(&(OxoReply){.reason = reasons[i]}, NULL, &text))
      g_test_fail_printf("the reason %u is believed", reasons[i]);
  }
}

static void test_a_death_comes_back(void)
{
  const OxoDeath sent = {.game = 7, .mark = OXO_MARK_X, .reason = OXO_REASON_MEMORY};
  g_autofree char *detail = NULL;
  OxoDeath death = {0};
  OxoFrame frame;

  oxo_message_add_death(out, &sent, "it grew");
  frame = receive(OXO_FRAME_DIED);
  detail = oxo_message_read_death(&frame, &death);
  g_assert_cmpuint(death.game, ==, 7);
  g_assert_cmpint(death.mark, ==, OXO_MARK_X);
  g_assert_cmpint(death.reason, ==, OXO_REASON_MEMORY);
  g_assert_cmpstr(detail, ==, "it grew");
}

static const struct Failure {
  const char *name;
  GQuark (*domain)(void), (*wanted_domain)(void);
  int code, wanted_code;
} failures[] = {
    {"a-fault-stays-a-fault", oxo_fault_quark, oxo_fault_quark, OXO_FAULT_FOUL, OXO_FAULT_FOUL},
    {"an-error-keeps-its-code", oxo_error_quark, oxo_error_quark, OXO_ERROR_BAD_BOT,
     OXO_ERROR_BAD_BOT},
    {"an-unknown-fault-is-a-crash", oxo_fault_quark, oxo_fault_quark, 99, OXO_FAULT_CRASH},
    {"another-domain-is-the-machine-s", g_file_error_quark, oxo_error_quark, 1, OXO_ERROR_FAILED},
};

static void test_error(const void *data)
{
  const struct Failure *row = data;
  g_autoptr(GError) sent = g_error_new_literal(row->domain(), row->code, "100%s"), error = NULL;
  OxoFrame frame;

  oxo_message_add_error(out, sent);
  frame = receive(OXO_FRAME_ERROR);
  error = oxo_message_read_error(&frame);
  g_assert_error(error, row->wanted_domain(), row->wanted_code);
  g_assert_cmpstr(error->message, ==, "100%s");
}

static void test_a_roster_keeps_the_place_of_an_excluded_bot(void)
{
  g_autoptr(GPtrArray) sent = g_ptr_array_new(), bots = NULL;
  g_autoptr(OxoBot) bot = full_bot();
  OxoRules rules = {0};
  OxoFrame frame;

  g_ptr_array_add(sent, NULL);
  g_ptr_array_add(sent, bot);
  oxo_roster_add(out, "connect4", sent);
  frame = receive(OXO_FRAME_ROSTER);
  bots = oxo_roster_read(&frame, &rules, NULL);
  g_assert_cmpuint(rules.columns, ==, 7);
  g_assert_cmpuint(bots != NULL ? bots->len : 0, ==, 2);
  if (!g_test_failed())
    check_full_bot(bots->pdata[1]);
}

/* A job of one game on 3x3, with an opening of two moves, for a roster of three bots. */
static const struct Job {
  const char *name;
  uint16_t x, o;
  OxoMove opening[2];
  unsigned cut;        /* bytes that are lost from its end */
  const char *refusal; /* or NULL */
} jobs[] = {
    {"comes-back", 2, 1, {4, 0}, 0, NULL},
    {"needs-x-in-the-roster", 3, 1, {4, 0}, 0, "A job names a bot that is not in the roster"},
    {"needs-o-in-the-roster", 2, 3, {4, 0}, 0, "A job names a bot that is not in the roster"},
    {"needs-a-legal-opening", 2, 1, {4, 4}, 0, "A job has an opening that cannot be played"},
    {"needs-all-of-its-opening", 2, 1, {4, 0}, 1, "A job has an opening that cannot be played"},
    {"needs-all-of-its-fixture", 2, 1, {4, 0}, 5, "A job is cut short"},
};

static void test_a_job(const void *data)
{
  static const OxoJob sent = {.cpus = {5, [15] = 6}, .careful = 1};
  const struct Job *row = data;
  OxoFixture fixture = {.seed = 7, .x = row->x, .o = row->o, .n_opening = 2};
  g_autoptr(GByteArray) fixtures = g_byte_array_new();
  g_autoptr(OxoGame) game = game_after("3", "c3");
  g_autoptr(GError) error = NULL;
  OxoJob job = {0};
  OxoFrame rest;

  oxo_job_append_fixture(fixtures, &fixture, row->opening);
  g_byte_array_set_size(fixtures, fixtures->len - row->cut);
  oxo_job_add(out, &sent, fixtures);
  rest = receive(OXO_FRAME_JOB);
  g_assert_true(oxo_job_take(&rest, &job, NULL));
  g_assert_cmpmem(&job, sizeof job, &sent, sizeof sent);
  fixture = (OxoFixture){0};
  oxo_job_take_fixture(&rest, 3, &fixture, game, &error);
  if (row->refusal != NULL) {
    assert_refusal(error, OXO_ERROR_FAILED, row->refusal);
    return;
  }
  g_assert_no_error(error);
  g_assert_cmpuint(fixture.seed, ==, 7);
  g_assert_cmpuint(fixture.x, ==, row->x);
  g_assert_cmpuint(fixture.o, ==, row->o);
  assert_moves(game, "b2 a1");
  g_assert_cmpuint(rest.size, ==, 0);
}

static const OxoFrame junk = {.type = OXO_FRAME_REPLY, .size = 4, .data = (const uint8_t *) "junk"};

static void test_junk_is_no_probe(void)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(oxo_message_read_probe(&junk, &(OxoRules){0}, &(OxoDepth){0}, &error));
  assert_refusal(error, OXO_ERROR_FAILED, UNREADABLE);
}

static void test_junk_is_no_ask(void)
{
  g_auto(OxoAskMessage) ask = {0};
  g_autoptr(GError) error = NULL;

  g_assert_false(oxo_message_read_ask(&junk, &ask, &error));
  assert_refusal(error, OXO_ERROR_FAILED, UNREADABLE);
}

static void test_junk_is_no_reply(void)
{
  g_autofree char *text = NULL;

  g_assert_false(oxo_message_read_reply(&junk, &(OxoReply){0}, &text));
}

static void test_junk_in_place_of_an_answer_is_a_crash(void)
{
  g_autoptr(GError) error = oxo_message_read_error(&junk);

  g_assert_error(error, OXO_FAULT, OXO_FAULT_CRASH);
  g_assert_cmpstr(error->message, ==, "it wrote nonsense to its channel");
}

int main(int argc, char **argv)
{
  unit_init(&argc, &argv);
  out = g_byte_array_new();
  g_test_add_func("/protocol/what-a-bot-leaves-out-is-empty", test_what_a_bot_leaves_out_is_empty);
  g_test_add_func("/protocol/a-frame-is-taken-only-when-it-is-whole",
                  test_a_frame_is_taken_only_when_it_is_whole);
  g_test_add_func("/protocol/an-absurd-length-is-nonsense", test_an_absurd_length_is_nonsense);
  g_test_add_func("/protocol/a-probe-comes-back-with-every-member-of-its-bot",
                  test_a_probe_comes_back_with_every_member_of_its_bot);
  g_test_add_func("/protocol/a-profile-comes-back", test_a_profile_comes_back);
  g_test_add_func("/protocol/an-ask-comes-back", test_an_ask_comes_back);
  g_test_add_func("/protocol/a-reply-comes-back", test_a_reply_comes_back);
  g_test_add_func("/protocol/a-reply-loses-what-cannot-be-shown",
                  test_a_reply_loses_what_cannot_be_shown);
  g_test_add_func("/protocol/a-reply-cannot-claim-what-only-the-rules-decide",
                  test_a_reply_cannot_claim_what_only_the_rules_decide);
  g_test_add_func("/protocol/a-death-comes-back", test_a_death_comes_back);
  g_test_add_func("/protocol/a-roster-keeps-the-place-of-an-excluded-bot",
                  test_a_roster_keeps_the_place_of_an_excluded_bot);
  g_test_add_func("/protocol/junk-is-no-probe", test_junk_is_no_probe);
  g_test_add_func("/protocol/junk-is-no-ask", test_junk_is_no_ask);
  g_test_add_func("/protocol/junk-is-no-reply", test_junk_is_no_reply);
  g_test_add_func("/protocol/junk-in-place-of-an-answer-is-a-crash",
                  test_junk_in_place_of_an_answer_is_a_crash);
  ADD_ROWS("/protocol/a-turn", turns, test_a_turn);
  ADD_ROWS("/protocol/error", failures, test_error);
  ADD_ROWS("/protocol/a-job", jobs, test_a_job);
  return g_test_run();
}
