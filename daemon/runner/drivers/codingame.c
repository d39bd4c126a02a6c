/* The protocol has no greeting, no farewell and no way to give a position. For each turn the bot
 * reads
 *
 *   ROW COLUMN     the opponent's last move, or -1 -1
 *   COUNT
 *   ROW COLUMN     that many times: the legal moves, which the site shuffles
 *
 * and prints ROW COLUMN, perhaps with more words. So each game needs a new process, and the bot
 * must see all of it.
 *
 * A game at a table can lose its bot's process, or be undone. A new process is then led through the
 * game so far, by offering it as its only legal move the one that was made. Some bots find their
 * own moves and ignore the list; one of those cannot go on. */
#include "runner/drivers/codingame.h"

#include "base/error.h"
#include "base/seed.h"
#include "base/text.h"
#include "records/evaluation-words.h"
#include "runner/drivers/engine-file.h"
#include "runner/drivers/transcript.h"
#include "runner/now.h"

/* The site gives a first turn 1,000 ms and the others 100, and bots are written to use it. */
#define FIRST_TURN_EXTRA_US (900 * G_TIME_SPAN_MILLISECOND)
#define QUIET_US (20 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  OxoDriver driver;
  OxoTranscript transcript;
  GArray *known;            /* the moves that its process has seen or made */
  char *stamp;              /* of its file, when it was last started */
  OxoEvaluation evaluation; /* from the words after its last move */
} CodinGameDriver;

bool oxo_codingame_check_rules(const OxoRules *rules, GError **error)
{
  char name[OXO_RULES_NAME_SIZE];
  static const char *const playable[] = {"3x3,k=3", "ultimate", "ultimate,count", NULL};

  if (!g_strv_contains(playable, oxo_rules_name(rules, name)))
    return OXO_THROW(
        error, UNSUPPORTED,
        "it does not play %s: CodinGame's protocol is for ultimate,count, ultimate and "
        "3x3",
        name);
  return true;
}

static void end_process(CodinGameDriver *self)
{
  /* These bots read until they are killed, and many spin at the end of their input. */
  if (self->driver.child != NULL)
    oxo_child_end(g_steal_pointer(&self->driver.child), 0);
}

/* It says nothing when it is ready, so it is waited for until it does nothing. One that never rests
 * is taken to be ready once its first turn on the site would be over. */
static bool start_process(CodinGameDriver *self, GError **error)
{
  g_autoptr(GError) cause = NULL;

  self->driver.child = oxo_engine_file_spawn(self->driver.bot, &self->stamp, error);
  if (self->driver.child == NULL)
    return false;
  if (oxo_child_await_rest(self->driver.child, QUIET_US, oxo_now() + G_TIME_SPAN_SECOND, &cause))
    return true;
  if (g_error_matches(cause, OXO_FAULT, OXO_FAULT_TIME))
    return true;
  g_propagate_error(error, g_steal_pointer(&cause));
  return false;
}

static bool start(CodinGameDriver *self, GError **error)
{
  GError *cause = NULL;

  end_process(self);
  g_array_set_size(self->known, 0);
  self->driver.head_start = FIRST_TURN_EXTRA_US;
  if (start_process(self, &cause))
    return true;
  oxo_engine_file_pass_on(self->driver.bot, self->stamp, cause, error);
  return false;
}

static void add_cell(GString *out, const OxoRules *rules, OxoMove move)
{
  if (move == OXO_NO_MOVE)
    g_string_append(out, "-1 -1\n");
  else
    g_string_append_printf(out, "%u %u\n", move / rules->columns, move % rules->columns);
}

/* The next line that has come and is not blank; or NULL. */
static const char *take_line(CodinGameDriver *self)
{
  const char *line;

  do {
    line = oxo_inbox_line(oxo_child_inbox(self->driver.child));
  } while (line != NULL && line[strspn(line, " \t")] == '\0');
  if (line != NULL)
    oxo_transcript_add(&self->transcript, '>', line);
  return line;
}

static bool read_index(const char **cursor, unsigned limit, unsigned *index)
{
  char *end;
  int64_t value = g_ascii_strtoll(*cursor, &end, 10);
  bool is_number = end != *cursor && (*end == '\0' || g_ascii_isspace(*end));

  *cursor = end;
  *index = (unsigned) value;
  return is_number && value >= 0 && value < limit;
}

static bool read_answer(CodinGameDriver *self, const char *line, OxoMove *move, GError **error)
{
  const OxoRules *rules = &self->driver.rules;
  const char *rest = line;
  unsigned row, column;

  if (!read_index(&rest, rules->rows, &row) || !read_index(&rest, rules->columns, &column))
    return OXO_BLAME(error, ILLEGAL_MOVE, "it answered '%s', which is no row and column of %ux%u",
                     OXO_EXCERPT(line), rules->columns, rules->rows);
  *move = (OxoMove) (row * rules->columns + column);
  oxo_driver_say(&self->driver, rest + strspn(rest, " \t"));
  self->evaluation = (OxoEvaluation) OXO_EVALUATION_INIT;
  oxo_evaluation_words_hear(&self->evaluation, rest, rules);
  return true;
}

/* What the bot is told for one turn. */
typedef struct {
  unsigned ply; /* how many of the game's moves have been made */
  const OxoMove *offered;
  uint32_t n_offered;
  int64_t deadline;
} Turn;

static bool take_turn(CodinGameDriver *self, const OxoGame *game, const Turn *turn, OxoMove *move,
                      GError **error)
{
  OxoMove last = turn->ply > 0 ? oxo_game_moves(game)[turn->ply - 1] : OXO_NO_MOVE;
  g_autoptr(GString) out = g_string_new(NULL);
  const char *line;

  while (take_line(self) != NULL)
    continue; /* what it said out of turn is no answer */
  add_cell(out, &self->driver.rules, last);
  g_string_append_printf(out, "%u\n", turn->n_offered);
  for (uint32_t i = 0; i < turn->n_offered; i++)
    add_cell(out, &self->driver.rules, turn->offered[i]);
  oxo_transcript_add(&self->transcript, '<', out->str);
  if (!oxo_child_send(self->driver.child, out->str, out->len, turn->deadline, error))
    return false;

  while ((line = take_line(self)) == NULL)
    if (!oxo_child_receive(self->driver.child, turn->deadline, error))
      return false;
  if (!read_answer(self, line, move, error))
    return false;
  if (last != OXO_NO_MOVE)
    g_array_append_val(self->known, last);
  g_array_append_val(self->known, *move);
  return true;
}

/* Whatever goes wrong here is no fault of the bot's, since the site never does this. */
static bool lead_through(CodinGameDriver *self, const OxoGame *game, GError **error)
{
  const OxoMove *moves = oxo_game_moves(game);

  for (unsigned ply = 0; ply < oxo_game_n_moves(game); ply++) {
    const Turn turn = {.ply = ply,
                       .offered = &moves[ply],
                       .n_offered = 1,
                       .deadline = oxo_bot_start_deadline(self->driver.bot)};
    OxoMove move;

    if (oxo_game_mark_of(game, ply) != oxo_game_turn(game))
      continue;
    if (!take_turn(self, game, &turn, &move, NULL) || move != moves[ply])
      return OXO_THROW(error, UNSUPPORTED,
                       "a CodinGame bot cannot be sent a position, and this one would not play "
                       "move %u again",
                       ply + 1);
  }
  return true;
}

static bool has_seen_all_but_last(const CodinGameDriver *self, const OxoGame *game)
{
  const GArray *known = self->known;

  return oxo_game_n_moves(game) == known->len + 1 &&
         memcmp(oxo_game_moves(game), known->data, known->len * sizeof(OxoMove)) == 0;
}

static bool prepare(OxoDriver *driver, const OxoGame *game, bool new_game, GError **error)
{
  CodinGameDriver *self = (CodinGameDriver *) driver;

  if (self->known->len > 0) {
    if (!new_game && has_seen_all_but_last(self, game))
      return true;
    if (!start(self, error))
      return false;
  }
  return lead_through(self, game, error);
}

static OxoMove *shuffle_legal_moves(const OxoRequest *request, uint32_t *n_legal)
{
  OxoRandom random = {oxo_seed_derive(request->seed, oxo_game_n_moves(request->game))};
  const OxoMove *legal = oxo_game_legal(request->game, n_legal);
  OxoMove *shuffled = g_new0(OxoMove, *n_legal);

  for (uint32_t i = 0; i < *n_legal; i++) {
    uint32_t place = oxo_random_below(&random, i + 1);

    shuffled[i] = shuffled[place];
    shuffled[place] = legal[i];
  }
  return shuffled;
}

static bool choose(OxoDriver *driver, const OxoRequest *request, int64_t deadline, OxoReply *reply,
                   GError **error)
{
  CodinGameDriver *self = (CodinGameDriver *) driver;
  Turn turn = {.ply = oxo_game_n_moves(request->game), .deadline = deadline};
  g_autofree OxoMove *offered = shuffle_legal_moves(request, &turn.n_offered);

  turn.offered = offered;
  *reply = (OxoReply){0};
  oxo_transcript_begin_turn(&self->transcript, request);
  if (!take_turn(self, request->game, &turn, &reply->move, error))
    return false;
  reply->evaluated = true;
  reply->evaluation = self->evaluation;
  return true;
}

static void close_driver(OxoDriver *driver)
{
  CodinGameDriver *self = (CodinGameDriver *) driver;

  end_process(self);
  oxo_transcript_close(&self->transcript);
  g_array_unref(self->known);
  g_free(self->stamp);
}

OxoDriver *oxo_codingame_driver_new(OxoBot *bot, const OxoRules *rules, GError **error)
{
  static const OxoDriverClass class = {.prepare = prepare, .choose = choose, .close = close_driver};
  g_autofree char *advice = NULL;
  GError *cause = NULL;
  CodinGameDriver *self;

  if (!oxo_codingame_check_rules(rules, error))
    return NULL;
  self = g_new0(CodinGameDriver, 1);
  oxo_driver_init(&self->driver, &class, bot, rules);
  self->known = g_array_new(FALSE, FALSE, sizeof(OxoMove));
  if (oxo_transcript_open(&self->transcript, bot, &cause)) {
    if (start(self, &cause))
      return &self->driver;
  }
  advice = oxo_engine_file_advice(bot, false);
  oxo_driver_give_up(&self->driver, cause, advice, error);
  return NULL;
}
