/* A program that speaks the Gomocup protocol. Real ones may ignore ABOUT and RESTART, keep old
 * stones under a second BOARD, chatter at any time and never leave, so none of that is relied on.
 */
#include "runner/drivers/driver.h"

#include "base/error.h"
#include "base/text.h"
#include "runner/drivers/engine-file.h"
#include "runner/drivers/gomocup.h"

#include <fcntl.h>
#include <unistd.h>

#define MAX_WARNINGS 3
#define MAX_COMPLAINT 200
#define END_US (300 * G_TIME_SPAN_MILLISECOND)
#define RESTART_US G_TIME_SPAN_SECOND
#define QUIET_US (20 * G_TIME_SPAN_MILLISECOND) /* some sleep a moment after each command */
#define SECOND_THOUGHT_US (200 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  OxoDriver driver;
  GString *out;
  GArray *known; /* the moves that it has on its board */
  int transcript;
  bool oxo;        /* it takes oxo_rules */
  bool asked;      /* it has been asked whether it does */
  bool no_restart; /* it does not know RESTART */
  bool no_set_up;  /* waiting after INFO gains nothing: it is ready at once, or never rests */
  bool echoing;    /* it has been sent PLAY, and may still repeat that move */
  OxoMove suggested;
  char *stamp; /* of its file, when it was last started */
  bool heard;  /* it has written a line */

  /* Its first few ERRORs and UNKNOWNs; but not while `probing` for what it knows, as with ABOUT. */
  GPtrArray *complaints;
  unsigned n_told;
  bool probing;
} EngineDriver;

static void transcribe(EngineDriver *self, char direction, const char *text)
{
  g_auto(GStrv) lines = g_strsplit(text, "\r\n", -1);
  g_autoptr(GString) entry = g_string_new(NULL);

  for (char **line = lines; *line != NULL; line++) {
    /* A transcript may be going to the terminal, which a stranger's engine may not drive. */
    g_autofree char *shown = self->driver.bot->isolation == OXO_ISOLATION_SANDBOX
                                 ? oxo_text_printable(*line, -1, strlen(*line))
                                 : g_strdup(*line);

    if (*shown != '\0')
      g_string_append_printf(entry, "%.6f %d %s %c %s\n",
                             (double) g_get_real_time() / G_USEC_PER_SEC, getpid(),
                             self->driver.bot->name, direction, shown);
  }
  if (write(self->transcript, entry->str, entry->len) < 0) {
    close(self->transcript);
    self->transcript = -1;
  }
}

static bool flush(EngineDriver *self, int64_t deadline, GError **error)
{
  bool sent;

  if (self->transcript >= 0)
    transcribe(self, '<', self->out->str);
  sent = oxo_child_send(self->driver.child, self->out->str, self->out->len, deadline, error);
  g_string_truncate(self->out, 0);
  return sent;
}

static void note_complaint(EngineDriver *self, const char *text)
{
  g_autofree char *line = NULL;

  if (self->probing || self->complaints->len == MAX_WARNINGS)
    return;
  line = oxo_text_one_line(text, MAX_COMPLAINT);
  if (!g_ptr_array_find_with_equal_func(self->complaints, line, g_str_equal, NULL))
    g_ptr_array_add(self->complaints, g_steal_pointer(&line));
}

/* It has moved, so these will not be told as the reason for a forfeit. */
static void tell_complaints(EngineDriver *self)
{
  const OxoDriver *driver = &self->driver;

  for (; self->n_told < self->complaints->len; self->n_told++) {
    g_autofree char *warning =
        g_strdup_printf("%s answered '%s' and played on: it may not have the rules or the options "
                        "that it was given",
                        driver->bot->name, (const char *) self->complaints->pdata[self->n_told]);

    if (driver->warned != NULL)
      driver->warned(warning, driver->listener);
  }
}

/* Takes the next line that means something from those that have come. */
static bool take_line(EngineDriver *self, OxoLine *line)
{
  OxoChild *child = self->driver.child;
  const char *text;

  while ((text = oxo_inbox_line(&child->inbox)) != NULL) {
    if (*text == '\0')
      continue;
    if (self->transcript >= 0)
      transcribe(self, '>', text);
    *line = oxo_gomocup_parse(text, &self->driver.rules);
    self->heard = true;
    if (line->kind == OXO_LINE_ERROR || line->kind == OXO_LINE_UNKNOWN)
      note_complaint(self, text);
    if (line->kind == OXO_LINE_ERROR) {
      oxo_child_note(child, text, strlen(text));
      oxo_child_note(child, "\n", 1);
    }
    if (line->kind == OXO_LINE_MESSAGE)
      oxo_driver_say(&self->driver, line->text);
    else if (line->kind == OXO_LINE_MOVE && self->echoing && line->move == self->suggested)
      self->echoing = false;
    else if (line->kind != OXO_LINE_OTHER)
      return true;
  }
  return false;
}

static bool read_line(EngineDriver *self, int64_t deadline, OxoLine *line, GError **error)
{
  while (!take_line(self, line))
    if (!oxo_child_receive(self->driver.child, deadline, error))
      return false;
  return true;
}

static void end_process(EngineDriver *self, bool tidily)
{
  if (self->driver.child == NULL)
    return;
  g_string_assign(self->out, "END\r\n");
  if (tidily)
    flush(self, oxo_now() + END_US, NULL);
  g_string_truncate(self->out, 0);
  oxo_child_end(g_steal_pointer(&self->driver.child), tidily ? END_US : 0);
}

/* Reads up to the answer to START, or to an ABOUT that says oxo="1" if `asking`. */
static bool await_start(EngineDriver *self, bool asking, OxoLine *line, GError **error)
{
  int64_t deadline = oxo_bot_start_deadline(self->driver.bot);
  OxoLineKind refusal = OXO_LINE_OTHER;
  bool answered = false;

  if (!flush(self, deadline, error))
    return false;
  while (read_line(self, deadline, line, refusal == OXO_LINE_OTHER ? error : NULL)) {
    if (line->kind == OXO_LINE_OK || (line->kind == OXO_LINE_OXO && asking))
      return true;
    /* It may have been refusing ABOUT or INFO, in which case OK is still to come. */
    if (line->kind == OXO_LINE_ERROR || (line->kind == OXO_LINE_UNKNOWN && !asking)) {
      if (!asking || answered)
        deadline = oxo_now() + SECOND_THOUGHT_US;
      refusal = line->kind;
    }
    answered = true;
  }
  line->kind = refusal;
  return refusal != OXO_LINE_OTHER;
}

static bool spawn(EngineDriver *self, GError **error)
{
  const OxoBot *bot = self->driver.bot;

  g_free(self->stamp);
  self->stamp = oxo_file_stamp(bot->path);
  if (bot->stamp[0] != '\0' && g_strcmp0(self->stamp, bot->stamp) != 0)
    return OXO_THROW(error, WRONG_STATE, "%s has changed since the match began", bot->path);
  g_array_set_size(self->known, 0);
  self->echoing = false;
  self->driver.child = oxo_child_spawn(bot, error);
  return self->driver.child != NULL;
}

/* INFO has no answer, and may take seconds: an engine fills its table when it hears max_memory.
 * That belongs to starting up, and not to the first move. */
static bool send_info(EngineDriver *self, GError **error)
{
  int64_t sent = oxo_now(), deadline = oxo_bot_start_deadline(self->driver.bot);
  g_autoptr(GError) fault = NULL;

  oxo_gomocup_info(self->out, self->driver.bot, &self->driver.rules);
  if (!flush(self, deadline, error))
    return false;
  if (self->no_set_up)
    return true;

  if (deadline == 0)
    deadline = sent + OXO_DEFAULT_START_TIME * G_TIME_SPAN_MILLISECOND;
  self->no_set_up = !oxo_child_await_rest(self->driver.child, QUIET_US, deadline, &fault) ||
                    oxo_now() - sent < QUIET_US + QUIET_US / 4;
  if (fault == NULL || fault->code == OXO_REASON_TIME) /* it may just be one that polls */
    return true;
  g_propagate_error(error, g_steal_pointer(&fault));
  return false;
}

/* Some engines never answer ABOUT, so START goes right after it and its answer ends the wait.
 * One that turns out to take oxo_rules is then started afresh, to hear those first. */
static bool start(EngineDriver *self, GError **error)
{
  static const OxoRules gomoku = {.columns = 15, .rows = 15};
  const OxoRules *rules = &self->driver.rules;
  char name[OXO_RULES_NAME_SIZE];
  OxoLine line = {.kind = OXO_LINE_OXO};

  oxo_rules_name(rules, name);
  while (line.kind == OXO_LINE_OXO) {
    bool asking = !self->oxo && !self->asked;

    end_process(self, false);
    if (!spawn(self, error))
      return false;
    self->probing = asking;
    if (asking)
      g_string_append(self->out, "ABOUT\r\n");
    if (self->oxo)
      g_string_append_printf(self->out, "INFO oxo_rules %s\r\n", name);
    oxo_gomocup_start(self->out, self->oxo || oxo_rules_suit_gomocup(rules) ? rules : &gomoku);
    if (!await_start(self, asking, &line, error))
      return false;
    self->asked = true;
    self->oxo |= line.kind == OXO_LINE_OXO;
  }

  if (!self->oxo && !oxo_rules_suit_gomocup(rules))
    return OXO_THROW(error, UNSUPPORTED,
                     "it cannot be told the rules %s: the Gomocup protocol has only five in a row. "
                     "Give rules such as gomoku; or if it knows INFO oxo_rules, give it @oxo=1",
                     name);
  if (line.kind != OXO_LINE_OK)
    return OXO_BLAME(error, CRASH, "it refused a board of %ux%u", rules->columns, rules->rows);
  self->probing = false;
  return send_info(self, error);
}

/* A file that is being replaced fails through no fault of the engine's. */
static bool start_or_explain(EngineDriver *self, GError **error)
{
  const OxoBot *bot = self->driver.bot;

  if (start(self, error))
    return true;
  if ((*error)->domain != OXO_FAULT)
    return false;
  if (oxo_engine_file_is_in_flux(bot->path, self->stamp)) {
    g_clear_error(error);
    return OXO_THROW(error, FAILED, "%s is empty, or was being written while it started",
                     bot->path);
  }
  g_free(self->driver.advice);
  self->driver.advice =
      oxo_engine_file_advice(bot, !self->heard && (*error)->code == OXO_REASON_TIME);
  return false;
}

static bool restart(EngineDriver *self)
{
  int64_t deadline = oxo_now() + RESTART_US;
  OxoLine line = {0};

  self->probing = true;
  g_string_append(self->out, "RESTART\r\n");
  if (!flush(self, deadline, NULL))
    return false;
  while (line.kind != OXO_LINE_OK)
    if (!read_line(self, deadline, &line, NULL) || line.kind == OXO_LINE_ERROR ||
        line.kind == OXO_LINE_UNKNOWN)
      return false;
  self->echoing = self->probing = false;
  g_array_set_size(self->known, 0);
  return true;
}

static bool prepare(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error)
{
  EngineDriver *self = (EngineDriver *) driver;
  const GArray *known = self->known;

  if (known->len == 0 || (!new_game && game->n_moves == known->len + 1 &&
                          memcmp(game->moves, known->data, known->len * sizeof(OxoMove)) == 0))
    return true;
  if (!self->no_restart && restart(self))
    return true;
  self->no_restart = true;
  end_process(self, true);
  return start_or_explain(self, error);
}

static bool choose(OxoDriver *driver, const OxoRequest *request, OxoReply *reply, GError **error)
{
  EngineDriver *self = (EngineDriver *) driver;
  const OxoGame *game = request->game;
  bool complained = false;
  OxoLine line = {0};

  while (take_line(self, &line)) /* what it said out of turn is no answer */
    ;
  oxo_gomocup_time_left(self->out, &driver->bot->control, request->left);
  oxo_gomocup_position(self->out, game, self->known->len);
  if (!flush(self, request->deadline, error))
    return false;

  do {
    /* With no clock, an ERROR that is never followed by a move must still end the wait. */
    if (!read_line(self,
                   complained && request->deadline == 0 ? oxo_now() + G_TIME_SPAN_MINUTE
                                                        : request->deadline,
                   &line, error))
      return false;
    if (line.kind == OXO_LINE_BAD_MOVE)
      return OXO_BLAME(error, ILLEGAL_MOVE, "it answered '%s', which is no cell of %ux%u",
                       OXO_EXCERPT(line.text), game->rules.columns, game->rules.rows);
    complained |= line.kind == OXO_LINE_ERROR;
  } while (line.kind != OXO_LINE_MOVE && line.kind != OXO_LINE_SUGGEST);

  tell_complaints(self);
  *reply = (OxoReply){.move = line.move};
  g_array_append_vals(self->known, game->moves + self->known->len,
                      game->n_moves - self->known->len);
  g_array_append_val(self->known, line.move);
  if (line.kind != OXO_LINE_SUGGEST)
    return true;

  self->echoing = true;
  self->suggested = line.move;
  oxo_gomocup_cell(self->out, "PLAY ", &game->rules, line.move);
  flush(self, request->deadline, NULL); /* the move stands; a death shows at its next turn */
  return true;
}

static void close_driver(OxoDriver *driver)
{
  EngineDriver *self = (EngineDriver *) driver;

  end_process(self, !driver->broken);
  if (self->transcript >= 0)
    close(self->transcript);
  g_string_free(self->out, TRUE);
  g_array_unref(self->known);
  g_ptr_array_unref(self->complaints);
  g_free(self->stamp);
}

static bool open_transcript(EngineDriver *self, const char *path, GError **error)
{
  self->transcript =
      *path == '\0' ? -1 : open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
  return *path == '\0' || self->transcript >= 0 ||
         OXO_THROW(error, FAILED, "its transcript %s cannot be written: %s", path,
                   g_strerror(errno));
}

OxoDriver *oxo_engine_driver_new(OxoBot *bot, const OxoRules *rules, GError **error)
{
  static const OxoDriverClass class = {prepare, choose, close_driver};
  EngineDriver *self = g_new0(EngineDriver, 1);

  oxo_driver_init(&self->driver, &class, bot, rules);
  self->out = g_string_new(NULL);
  self->known = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  self->complaints = g_ptr_array_new_with_free_func(g_free);
  self->oxo = bot->oxo;
  if (open_transcript(self, bot->transcript, error) && start_or_explain(self, error))
    return &self->driver;
  return oxo_driver_give_up(&self->driver, error);
}
