/* Real engines may ignore ABOUT and RESTART, keep old stones under a second BOARD, chatter at any
 * time and never leave, so none of that is relied on.
 *
 * The driver remembers which moves the engine has on its board. If a position is those and one
 * more, it is sent as TURN. For any other the board is first cleared: by RESTART, or for an engine
 * that does not know that, by starting its process again. Lines that mean nothing here are skipped.
 */
#include "runner/drivers/engine.h"

#include "base/error.h"
#include "base/text.h"
#include "runner/drivers/engine-file.h"
#include "runner/drivers/engine-private.h"
#include "runner/now.h"

#define MAX_WARNINGS 3
#define MAX_COMPLAINT 200
#define END_US (300 * G_TIME_SPAN_MILLISECOND)
#define RESTART_US G_TIME_SPAN_SECOND
#define QUIET_US (20 * G_TIME_SPAN_MILLISECOND) /* some sleep a moment after each command */
#define NEW_OPTIONS_QUIET_US (3 * G_TIME_SPAN_MILLISECOND) /* as a tune has many steps */
#define SECOND_THOUGHT_US (200 * G_TIME_SPAN_MILLISECOND)

bool oxo_engine_flush(OxoEngineDriver *self, int64_t deadline, GError **error)
{
  bool sent;

  oxo_transcript_add(&self->transcript, '<', self->out->str);
  sent = oxo_child_send(self->driver.child, self->out->str, self->out->len, deadline, error);
  g_string_truncate(self->out, 0);
  return sent;
}

static void note_complaint(OxoEngineDriver *self, const char *text)
{
  g_autofree char *line = NULL;

  if (self->probing || self->complaints->len == MAX_WARNINGS)
    return;
  line = oxo_text_one_line(text, MAX_COMPLAINT);
  if (!g_ptr_array_find_with_equal_func(self->complaints, line, g_str_equal, NULL))
    g_ptr_array_add(self->complaints, g_steal_pointer(&line));
}

/* It has moved, so these will not be told as the reason for a forfeit. */
static void tell_complaints(OxoEngineDriver *self)
{
  const OxoDriverObserver *observer = &self->driver.observer;

  for (; self->n_told < self->complaints->len; self->n_told++) {
    g_autofree char *warning = g_strdup_printf(
        "%s answered '%s' and played on: it may not have the rules or the options that it was "
        "given",
        self->driver.bot->name, (const char *) self->complaints->pdata[self->n_told]);

    if (observer->warned != NULL)
      observer->warned(warning, observer->data);
  }
}

static OxoLine hear(OxoEngineDriver *self, const char *text)
{
  OxoLine line = oxo_gomocup_parse(text, &self->driver.rules);

  oxo_transcript_add(&self->transcript, '>', text);
  self->heard = true;
  if (line.kind == OXO_LINE_ERROR || line.kind == OXO_LINE_UNKNOWN)
    note_complaint(self, text);
  if (line.kind == OXO_LINE_ERROR) {
    OxoLastWords *last_words = oxo_child_last_words(self->driver.child);

    oxo_last_words_add(last_words, text, strlen(text));
    oxo_last_words_add(last_words, "\n", 1);
  }
  return line;
}

/* Takes the next line that may be an answer, from those that have come. */
static bool take_line(OxoEngineDriver *self, OxoLine *line)
{
  for (;;) {
    const char *text = oxo_gomocup_take_line(oxo_child_inbox(self->driver.child), self->mended);

    if (text == NULL)
      return false;
    if (*text == '\0')
      continue;

    *line = hear(self, text);
    if (line->kind == OXO_LINE_MESSAGE)
      oxo_driver_say(&self->driver, line->text);
    if (line->kind == OXO_LINE_MESSAGE || line->kind == OXO_LINE_DEBUG)
      oxo_gomocup_evaluate(line, &self->driver.rules, &self->evaluation);
    else if (line->kind == OXO_LINE_MOVE && self->may_echo && line->move == self->suggested)
      self->may_echo = false;
    else if (line->kind != OXO_LINE_OTHER || self->wants_every_line)
      return true;
  }
}

bool oxo_engine_read_line(OxoEngineDriver *self, int64_t deadline, OxoLine *line, GError **error)
{
  while (!take_line(self, line))
    if (!oxo_child_receive(self->driver.child, deadline, error))
      return false;
  return true;
}

static void end_process(OxoEngineDriver *self, bool tidily)
{
  if (self->driver.child == NULL)
    return;
  g_string_truncate(self->out, 0);
  if (tidily) {
    g_string_append(self->out, "END\r\n");
    oxo_engine_flush(self, oxo_now() + END_US, NULL);
  }
  oxo_child_end(g_steal_pointer(&self->driver.child), tidily ? END_US : 0);
}

static bool spawn(OxoEngineDriver *self, GError **error)
{
  end_process(self, false);
  g_array_set_size(self->known, 0);
  self->may_echo = false;
  self->must_clear = false;
  self->must_respawn = false;
  self->driver.child = oxo_engine_file_spawn(self->driver.bot, &self->stamp, error);
  return self->driver.child != NULL;
}

typedef enum {
  GREETING_FAILED,
  GREETING_OK,
  GREETING_REFUSED,
  GREETING_OXO, /* its answer to ABOUT says that it takes oxo_rules */
} Greeting;

/* An ERROR may be about ABOUT or INFO, in which case the OK for START is still to come. So it
 * counts as a refusal only if no OK follows soon. */
static Greeting await_greeting(OxoEngineDriver *self, bool sent_about, int64_t deadline,
                               GError **error)
{
  bool refused = false, is_first_line = true;
  GError *cause = NULL;
  OxoLine line;

  while (oxo_engine_read_line(self, deadline, &line, &cause)) {
    if (line.kind == OXO_LINE_OK)
      return GREETING_OK;
    if (line.kind == OXO_LINE_OXO && sent_about)
      return GREETING_OXO;
    if (line.kind == OXO_LINE_ERROR || (line.kind == OXO_LINE_UNKNOWN && !sent_about)) {
      refused = true;
      /* After refusing ABOUT, it may take all of its start-time over START. */
      if (!sent_about || !is_first_line)
        deadline = oxo_now() + SECOND_THOUGHT_US;
    }
    is_first_line = false;
  }

  if (refused) {
    g_error_free(cause);
    return GREETING_REFUSED;
  }
  g_propagate_error(error, cause);
  return GREETING_FAILED;
}

static bool knows_the_rules(const OxoEngineDriver *self)
{
  return self->oxo || oxo_bot_can_be_told(self->driver.bot, &self->driver.rules);
}

/* Starts the process. Some engines never answer ABOUT, so START goes right after it, and that
 * answer ends the wait. If the rules cannot be said yet, any board will do for that. */
static Greeting greet(OxoEngineDriver *self, GError **error)
{
  static const OxoRules any_board = {.columns = 15, .rows = 15};
  const OxoRules *rules = &self->driver.rules;
  bool send_about = !self->oxo && !self->asked_about;
  char name[OXO_RULES_NAME_SIZE];
  int64_t deadline;

  if (!spawn(self, error))
    return GREETING_FAILED;
  self->probing = send_about;
  self->asked_about = true;
  if (send_about)
    g_string_append(self->out, "ABOUT\r\n");
  if (self->oxo)
    g_string_append_printf(self->out, "INFO oxo_rules %s\r\n", oxo_rules_name(rules, name));
  oxo_gomocup_start(self->out, knows_the_rules(self) ? rules : &any_board);

  deadline = oxo_bot_start_deadline(self->driver.bot);
  if (!oxo_engine_flush(self, deadline, error))
    return GREETING_FAILED;
  return await_greeting(self, send_about, deadline, error);
}

/* INFO has no answer, and may take seconds: an engine fills its table when it hears max_memory.
 * That belongs to starting up, and not to the first move. */
static bool await_info(OxoEngineDriver *self, int64_t quiet, GError **error)
{
  int64_t deadline = oxo_bot_start_deadline(self->driver.bot);
  g_autoptr(GError) fault = NULL;

  if (deadline == 0)
    deadline = oxo_now() + OXO_DEFAULT_START_TIME * G_TIME_SPAN_MILLISECOND;
  if (self->never_rests || oxo_child_await_rest(self->driver.child, quiet, deadline, &fault))
    return true;
  self->never_rests = true;
  if (g_error_matches(fault, OXO_FAULT, OXO_FAULT_TIME)) /* it may just be one that polls */
    return true;
  g_propagate_error(error, g_steal_pointer(&fault));
  return false;
}

static bool send_info(OxoEngineDriver *self, GError **error)
{
  int64_t sent = oxo_now();

  g_string_truncate(self->new_options, 0);
  oxo_gomocup_info(self->out, self->driver.bot, &self->driver.rules);
  if (!oxo_engine_flush(self, oxo_bot_start_deadline(self->driver.bot), error))
    return false;
  if (self->no_set_up)
    return true;
  if (!await_info(self, QUIET_US, error))
    return false;
  self->no_set_up = oxo_now() - sent < QUIET_US + QUIET_US / 4;
  return true;
}

static bool start_process(OxoEngineDriver *self, GError **error)
{
  const OxoRules *rules = &self->driver.rules;
  Greeting greeting = greet(self, error);
  char name[OXO_RULES_NAME_SIZE];

  /* It must hear oxo_rules before START, so it is started afresh. */
  if (greeting == GREETING_OXO) {
    self->oxo = true;
    greeting = greet(self, error);
  }
  if (greeting == GREETING_FAILED)
    return false;
  if (!knows_the_rules(self))
    return OXO_THROW(error, UNSUPPORTED,
                     "it cannot be told the rules %s: the Gomocup protocol has only five in a row. "
                     "Give rules such as gomoku; or if it knows INFO oxo_rules, give it @oxo=1",
                     oxo_rules_name(rules, name));
  if (greeting == GREETING_REFUSED && oxo_rules_use_plugin(rules))
    return OXO_BLAME(error, REFUSED_BOARD, "it refused the rules %s", oxo_rules_name(rules, name));
  if (greeting == GREETING_REFUSED)
    return OXO_BLAME(error, REFUSED_BOARD, "it refused a board of %ux%u", rules->columns,
                     rules->rows);
  self->probing = false;
  return send_info(self, error);
}

static bool start(OxoEngineDriver *self, GError **error)
{
  GError *cause = NULL;

  if (start_process(self, &cause))
    return true;
  oxo_engine_file_pass_on(self->driver.bot, self->stamp, cause, error);
  return false;
}

/* Whether it has cleared its board. */
static bool try_restart(OxoEngineDriver *self)
{
  int64_t deadline = oxo_now() + RESTART_US;
  OxoLine line;

  self->probing = true;
  g_string_append(self->out, "RESTART\r\n");
  if (!oxo_engine_flush(self, deadline, NULL))
    return false;
  do {
    if (!oxo_engine_read_line(self, deadline, &line, NULL))
      return false;
    if (line.kind == OXO_LINE_ERROR || line.kind == OXO_LINE_UNKNOWN)
      return false;
  } while (line.kind != OXO_LINE_OK);

  self->probing = false;
  self->may_echo = false;
  self->must_clear = false;
  g_array_set_size(self->known, 0);
  return true;
}

static bool is_one_move_on(const GArray *known, const OxoGame *game)
{
  return oxo_game_n_moves(game) == known->len + 1 &&
         memcmp(oxo_game_moves(game), known->data, known->len * sizeof(OxoMove)) == 0;
}

/* They come after RESTART, since an ERROR about one must not be taken for the answer to that. */
static bool send_new_options(OxoEngineDriver *self, GError **error)
{
  if (self->new_options->len == 0)
    return true;
  g_string_append(self->out, self->new_options->str);
  g_string_truncate(self->new_options, 0);
  if (!oxo_engine_flush(self, oxo_bot_start_deadline(self->driver.bot), error))
    return false;
  return await_info(self, NEW_OPTIONS_QUIET_US, error);
}

static bool prepare(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error)
{
  OxoEngineDriver *self = (OxoEngineDriver *) driver;
  bool can_go_on = self->known->len == 0 || (!new_game && is_one_move_on(self->known, game));

  if (self->must_respawn)
    return start(self, error);
  if (can_go_on && !self->must_clear)
    return send_new_options(self, error);
  if (!self->no_restart && try_restart(self))
    return send_new_options(self, error);
  self->no_restart = true;
  end_process(self, true);
  return start(self, error);
}

/* Reads up to a move or a SUGGEST. */
static bool await_move(OxoEngineDriver *self, int64_t deadline, OxoLine *line, GError **error)
{
  const OxoRules *rules = &self->driver.rules;
  bool complained = false;

  for (;;) {
    /* With no clock, an ERROR that is never followed by a move must still end the wait. */
    int64_t until = complained && deadline == 0 ? oxo_now() + G_TIME_SPAN_MINUTE : deadline;

    if (!oxo_engine_read_line(self, until, line, error))
      return false;
    if (line->kind == OXO_LINE_MOVE || line->kind == OXO_LINE_SUGGEST)
      return true;
    if (line->kind == OXO_LINE_BAD_MOVE)
      return OXO_BLAME(error, ILLEGAL_MOVE, "it answered '%s', which is no cell of %ux%u",
                       OXO_EXCERPT(line->text), rules->columns, rules->rows);
    if (line->kind == OXO_LINE_ERROR)
      complained = true;
  }
}

void oxo_engine_begin_turn(OxoEngineDriver *self, const OxoRequest *request)
{
  OxoLine line;

  while (take_line(self, &line))
    continue;
  self->evaluation = (OxoEvaluation) OXO_EVALUATION_INIT;
  oxo_transcript_begin_turn(&self->transcript, request);
}

/* Some engines sleep for a millisecond after each command, which is longer than a small search. So
 * a match with no clock for the whole game says so once in each. */
static bool needs_time_left(const OxoEngineDriver *self)
{
  const OxoBot *bot = self->driver.bot;

  return !bot->in_match || bot->control.game_time != 0 || self->known->len == 0;
}

static bool choose(OxoDriver *driver, const OxoRequest *request, int64_t deadline, OxoReply *reply,
                   GError **error)
{
  OxoEngineDriver *self = (OxoEngineDriver *) driver;
  OxoGame *game = request->game;
  OxoLine line;

  g_assert(self->known->len <= oxo_game_n_moves(game));
  oxo_engine_begin_turn(self, request);
  if (needs_time_left(self))
    oxo_gomocup_time_left(self->out, &driver->bot->control, request->left);
  if (oxo_rules_use_plugin(&driver->rules))
    oxo_gomocup_legal_moves(self->out, game);
  oxo_gomocup_position(self->out, game, self->known->len);
  if (!oxo_engine_flush(self, deadline, error))
    return false;
  if (!await_move(self, deadline, &line, error))
    return false;

  tell_complaints(self);
  *reply = (OxoReply){.move = line.move, .evaluated = true, .evaluation = self->evaluation};
  g_array_append_vals(self->known, oxo_game_moves(game) + self->known->len,
                      oxo_game_n_moves(game) - self->known->len);
  g_array_append_val(self->known, line.move);

  if (line.kind == OXO_LINE_SUGGEST) {
    self->may_echo = true;
    self->suggested = line.move;
    oxo_gomocup_cell(self->out, "PLAY ", oxo_game_rules(game), line.move);
    oxo_engine_flush(self, deadline, NULL); /* the move stands; a death shows at its next turn */
  }
  return true;
}

static void renew(OxoDriver *driver, const OxoBot *bot)
{
  OxoEngineDriver *self = (OxoEngineDriver *) driver;

  for (const char **option = bot->options; *option != NULL; option++)
    if (!g_strv_contains(driver->bot->options, *option))
      oxo_gomocup_option(self->new_options, *option);
  self->transcript.bot = bot;
}

static void close_driver(OxoDriver *driver)
{
  OxoEngineDriver *self = (OxoEngineDriver *) driver;

  end_process(self, !driver->broken);
  oxo_transcript_close(&self->transcript);
  g_string_free(self->out, TRUE);
  g_string_free(self->new_options, TRUE);
  g_string_free(self->mended, TRUE);
  g_array_unref(self->known);
  g_ptr_array_unref(self->complaints);
  g_free(self->stamp);
}

OxoDriver *oxo_engine_driver_new(OxoBot *bot, const OxoRules *rules, GError **error)
{
  static const OxoDriverClass class = {.prepare = prepare,
                                       .choose = choose,
                                       .swap = oxo_engine_swap,
                                       .renew = renew,
                                       .close = close_driver};
  OxoEngineDriver *self = g_new0(OxoEngineDriver, 1);
  g_autofree char *advice = NULL;
  GError *cause = NULL;

  oxo_driver_init(&self->driver, &class, bot, rules);
  self->out = g_string_new(NULL);
  self->new_options = g_string_new(NULL);
  self->mended = g_string_new(NULL);
  self->known = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  self->complaints = g_ptr_array_new_with_free_func(g_free);
  self->oxo = bot->oxo;

  if (oxo_transcript_open(&self->transcript, bot, &cause)) {
    if (start(self, &cause))
      return &self->driver;
  }

  advice = oxo_engine_file_advice(bot, !self->heard &&
                                           g_error_matches(cause, OXO_FAULT, OXO_FAULT_TIME));
  oxo_driver_give_up(&self->driver, cause, advice, error);
  return NULL;
}
