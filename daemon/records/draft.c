#include "records/draft.h"

#include "base/error.h"
#include "base/text.h"
#include "config/spec.h"
#include "host/rules-lookup.h"
#include "rules/notation.h"

#define DEFAULT_SIZE "15"
#define MAX_BOT_NAME 8192

OxoDraft oxo_draft_for(const char *given_rules)
{
  return (OxoDraft){
      .given_rules = given_rules,
      .line = 1,
      .lookups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
      .times = g_new0(uint32_t, OXO_MAX_MOVES),
      .notes = g_string_new(NULL),
  };
}

void oxo_draft_clear(OxoDraft *draft)
{
  oxo_game_free(draft->game);
  g_free(draft->last_text);
  g_hash_table_unref(draft->lookups);
  g_clear_pointer(&draft->time_zone, g_time_zone_unref);
  g_clear_error(&draft->illegal);
  g_free(draft->times);
  oxo_evaluations_clear(&draft->evaluations);
  g_string_free(draft->notes, TRUE);
}

/* Hands memory over to the collection. */
static void *own(OxoDraft *draft, void *memory)
{
  g_ptr_array_add(draft->collection->memory, memory);
  return memory;
}

const char *oxo_draft_keep(OxoDraft *draft, const char *text)
{
  return own(draft, g_strdup(text));
}

static bool gives_size(const char *rules)
{
  g_auto(GStrv) parts = g_strsplit(rules, ",", -1);

  for (char **part = parts; *part != NULL; part++) {
    g_strchug(*part);
    if (g_ascii_isdigit(**part))
      return true;
  }
  return false;
}

/* Whether the caller's rules, as text and parsed, can be played on the file's board. */
static bool fits_board(const char *text, const OxoRules *rules, const OxoRules *file)
{
  bool same_size = rules->columns == file->columns && rules->rows == file->rows;

  if ((gives_size(text) || oxo_rules_use_plugin(rules)) && !same_size)
    return false;
  return rules->k <= MAX(file->columns, file->rows);
}

/* Finding a plugin reads folders, and a text's games mostly have the same rules. */
static bool look_up_rules(OxoDraft *draft, const char *text, OxoRules *rules, GError **error)
{
  if (g_strcmp0(text, draft->last_text) != 0) {
    if (!oxo_rules_look_up(text, &draft->last_rules, error))
      return false;
    g_free(draft->last_text);
    draft->last_text = g_strdup(text);
  }
  *rules = draft->last_rules;
  return true;
}

/* The caller's rules win, but one that names no size, such as "renju", goes on the file's board. */
static bool settle_rules(OxoDraft *draft, const char *said, bool sized, OxoRules *rules,
                         GError **error)
{
  OxoRules file;

  if (draft->given_rules == NULL)
    return look_up_rules(draft, said, rules, error);
  if (!look_up_rules(draft, draft->given_rules, rules, error))
    return false;
  if (!sized || !oxo_rules_parse(said, &file, NULL))
    return true;
  if (!fits_board(draft->given_rules, rules, &file))
    return OXO_THROW(error, INVALID_ARGS, "The board is %ux%u, and the rules '%s' do not fit it",
                     file.columns, file.rows, draft->given_rules);
  rules->columns = file.columns;
  rules->rows = file.rows;
  return true;
}

bool oxo_draft_begin(OxoDraft *draft, const char *said, bool sized, GError **error)
{
  char name[OXO_RULES_NAME_SIZE];
  OxoRules rules;

  draft->n_begun++;
  if (!settle_rules(draft, said, sized, &rules, error))
    return false;
  if (draft->game == NULL || !oxo_rules_equal(&rules, oxo_game_rules(draft->game))) {
    oxo_game_free(draft->game);
    draft->game = oxo_game_new(&rules);
  }
  oxo_game_reset(draft->game);
  oxo_rules_name(&rules, name);
  draft->fouled = false;
  g_clear_error(&draft->illegal);
  oxo_evaluations_clear(&draft->evaluations);
  g_string_truncate(draft->notes, 0);
  draft->record = (OxoRecord){.size = sizeof(OxoRecord),
                              .x = "Black",
                              .o = "White",
                              .x_spec = "",
                              .o_spec = "",
                              .rules = own(draft, g_memdup2(&rules, sizeof rules)),
                              .rules_name = oxo_draft_keep(draft, name),
                              .started = g_get_real_time(),
                              .tag = ""};
  return true;
}

bool oxo_draft_begin_five(OxoDraft *draft, const char *size, const char *const *variants,
                          GError **error)
{
  OxoGuess *guess = &draft->guess;
  g_autofree char *rules =
      g_strdup_printf("%.48s,k=5%s", size != NULL ? size : DEFAULT_SIZE, variants[guess->index]);

  guess->has_next = draft->given_rules == NULL && variants[guess->index + 1] != NULL;
  if (!oxo_draft_begin(draft, rules, size != NULL, error))
    return false;
  if (guess->index > 0)
    oxo_draft_note(draft, "The file leaves the rules open: these are the first that fit.");
  return true;
}

bool oxo_draft_guess_again(OxoDraft *draft)
{
  if (!draft->guess.is_wrong || !draft->guess.has_next)
    return false;
  draft->guess = (OxoGuess){.index = draft->guess.index + 1};
  return true;
}

bool oxo_draft_has_stopped(const OxoDraft *draft)
{
  return draft->fouled || draft->illegal != NULL || oxo_game_is_over(draft->game);
}

static bool refuse_illegal_move(OxoDraft *draft, GError **error)
{
  draft->line = draft->illegal_line;
  g_propagate_error(error, g_steal_pointer(&draft->illegal));
  return false;
}

bool oxo_draft_play(OxoDraft *draft, int64_t row, int64_t column, uint64_t time, GError **error)
{
  OxoGame *game = draft->game;
  const OxoRules *rules = oxo_game_rules(game);

  if (draft->illegal != NULL)
    return refuse_illegal_move(draft, error);
  if (oxo_draft_has_stopped(draft)) {
    draft->guess.is_wrong = true;
    return OXO_THROW(error, INVALID_ARGS,
                     "Under %s the game is over after move %u, yet it goes on: give its true rules",
                     draft->record.rules_name, oxo_game_n_moves(game) + draft->fouled);
  }

  draft->illegal_line = draft->line;
  if (row < 0 || column < 0 || row >= rules->rows || column >= rules->columns) {
    oxo_error_set(&draft->illegal, OXO_ERROR_INVALID_ARGS, "Move %u is off the %ux%u board",
                  oxo_game_n_moves(game) + 1, rules->columns, rules->rows);
  } else if (oxo_game_turn(game) == OXO_MARK_X &&
             oxo_game_is_foul(game, (OxoMove) (row * rules->columns + column))) {
    draft->fouled = true;
    oxo_draft_note(draft, "The last move was a foul, and is left off the board.");
  } else {
    draft->times[oxo_game_n_moves(game)] = (uint32_t) MIN(time, G_MAXUINT32);
    oxo_point_play(game, row, column, &draft->illegal);
  }
  return true;
}

static bool play_point(void *draft, int64_t row, int64_t column, GError **error)
{
  return oxo_draft_play(draft, row, column, 0, error);
}

bool oxo_draft_play_typed(OxoDraft *draft, const char *moves, GError **error)
{
  g_autoptr(GError) cause = NULL;

  if (oxo_moves_read(draft->game, moves, play_point, draft, &cause))
    return true;
  /* Whatever is wrong after a move that was not played, that move came first. */
  if (oxo_draft_has_stopped(draft) && !oxo_game_is_over(draft->game))
    return oxo_draft_play(draft, 0, 0, 0, error);
  g_propagate_error(error, g_steal_pointer(&cause));
  return false;
}

void oxo_draft_claim(OxoDraft *draft, OxoOutcome outcome)
{
  draft->record.status = outcome.status;
  draft->record.winner = outcome.winner;
  draft->record.reason = outcome.reason;
}

void oxo_draft_evaluate(OxoDraft *draft, unsigned index, OxoEvaluation *evaluation)
{
  if (index < draft->evaluations.n_entries)
    return;
  oxo_evaluation_tidy(evaluation, oxo_game_rules(draft->game), oxo_game_moves(draft->game)[index]);
  oxo_evaluations_add(&draft->evaluations, index, evaluation);
}

bool oxo_draft_set_name(OxoDraft *draft, OxoMark mark, const char *name, GError **error)
{
  /* A bot's name is its spec, which may be far longer than a person's name. */
  bool is_spec = oxo_spec_names_a_bot(name) && strnlen(name, MAX_BOT_NAME) < MAX_BOT_NAME;
  g_autofree char *clean = oxo_text_one_line(name, MAX_BOT_NAME);

  if (!is_spec) {
    if (!oxo_text_check_name("A player's name", clean, error))
      return false;
  }
  if (clean[strspn(clean, " ")] == '\0')
    return true;
  if (mark == OXO_MARK_X)
    draft->record.x = oxo_draft_keep(draft, clean);
  else
    draft->record.o = oxo_draft_keep(draft, clean);
  return true;
}

void oxo_draft_note(OxoDraft *draft, const char *format, ...)
{
  va_list args;

  if (draft->notes->len > 0)
    g_string_append_c(draft->notes, ' ');
  va_start(args, format);
  g_string_append_vprintf(draft->notes, format, args);
  va_end(args);
}

/* The outcome of a game that its moves leave unfinished: what the text claims, or else aborted. */
static OxoOutcome claimed_outcome(const OxoRecord *claim)
{
  bool is_adjudicated = claim->reason == OXO_REASON_ADJUDICATED;

  if (claim->status == OXO_STATUS_DRAW)
    return oxo_outcome_draw(is_adjudicated ? claim->reason : OXO_REASON_NONE);
  if (claim->status == OXO_STATUS_WON && claim->winner != OXO_MARK_NONE)
    return (OxoOutcome){
        .status = OXO_STATUS_WON,
        .winner = claim->winner,
        .reason = is_adjudicated || oxo_reason_is_forfeit(claim->reason) ? claim->reason
                                                                         : OXO_REASON_RESIGNED,
    };
  return oxo_outcome_aborted();
}

static bool settle_illegal_move(OxoDraft *draft, OxoOutcome *outcome, GError **error)
{
  *outcome = oxo_outcome_loss(oxo_game_turn(draft->game), OXO_REASON_ILLEGAL_MOVE);
  if (draft->record.status != OXO_STATUS_WON || draft->record.winner != outcome->winner)
    return refuse_illegal_move(draft, error);
  oxo_draft_note(draft, "The last move was illegal, and is left off the board.");
  return true;
}

static bool settle_outcome(OxoDraft *draft, OxoOutcome *outcome, GError **error)
{
  const OxoRecord *claim = &draft->record;
  bool claimed = claim->status == OXO_STATUS_WON || claim->status == OXO_STATUS_DRAW;

  if (draft->illegal != NULL)
    return settle_illegal_move(draft, outcome, error);
  *outcome =
      draft->fouled ? oxo_outcome_loss(OXO_MARK_X, OXO_REASON_FOUL) : oxo_game_outcome(draft->game);
  if (oxo_outcome_is_final(outcome)) {
    draft->guess.is_wrong = claimed && claim->winner != outcome->winner;
    if (draft->guess.is_wrong)
      return OXO_THROW(
          error, INVALID_ARGS,
          "The result that is given is not that of the moves under %s: give the true rules",
          claim->rules_name);
    return true;
  }

  *outcome = claimed_outcome(claim);
  if (outcome->status == OXO_STATUS_ABORTED && claim->status != OXO_STATUS_ABORTED)
    oxo_draft_note(draft, "The game stops with no result.");
  return true;
}

static bool has_times(const OxoDraft *draft)
{
  for (unsigned i = 0; i < oxo_game_n_moves(draft->game); i++)
    if (draft->times[i] != 0)
      return true;
  return false;
}

bool oxo_draft_end(OxoDraft *draft, GError **error)
{
  const OxoGame *game = draft->game;
  OxoRecord *record = &draft->record;
  OxoOutcome outcome;

  if (record->status != OXO_STATUS_ABORTED && !oxo_game_check_sound(game, error))
    return false;
  if (!settle_outcome(draft, &outcome, error))
    return false;

  oxo_draft_claim(draft, outcome);
  record->n_moves = oxo_game_n_moves(game);
  record->opening = MIN(record->opening, oxo_game_n_moves(game));
  record->moves =
      own(draft, g_memdup2(oxo_game_moves(game), oxo_game_n_moves(game) * sizeof(OxoMove)));
  if (oxo_game_marks(game) != NULL)
    record->marks = own(draft, g_memdup2(oxo_game_marks(game), record->n_moves));
  if (has_times(draft))
    record->times = own(draft, g_memdup2(draft->times, oxo_game_n_moves(game) * sizeof(uint32_t)));
  record->evaluations_size = draft->evaluations.size;
  if (record->evaluations_size > 0)
    record->evaluations =
        own(draft, g_memdup2(oxo_evaluations_data(&draft->evaluations), record->evaluations_size));
  if (record->ended == 0)
    record->ended = record->started;
  record->detail = oxo_draft_keep(draft, draft->notes->str);
  g_array_append_vals(draft->collection->records, record, 1);
  return true;
}
