#include "records/draft.h"

#include "base/error.h"
#include "base/text.h"
#include "config/spec.h"
#include "host/rules-lookup.h"
#include "rules/notation.h"

#define MAX_GAMES 100000
#define MAX_BOT_NAME 8192

OxoDraft oxo_draft_for(OxoCollection *collection, const char *given_rules)
{
  return (OxoDraft){
      .collection = collection,
      .given_rules = given_rules,
      .line = 1,
      .times = g_new0(uint32_t, OXO_MAX_MOVES),
      .notes = g_string_new(NULL),
  };
}

void oxo_draft_clear(OxoDraft *draft)
{
  oxo_game_free(draft->game);
  g_free(draft->last_text);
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

  if (draft->collection->records->len == MAX_GAMES)
    return OXO_THROW(error, LIMIT_EXCEEDED, "One import may hold at most %d games", MAX_GAMES);
  if (!settle_rules(draft, said, sized, &rules, error))
    return false;
  if (draft->game == NULL || !oxo_rules_equal(&rules, oxo_game_rules(draft->game))) {
    oxo_game_free(draft->game);
    draft->game = oxo_game_new(&rules);
  }
  oxo_game_reset(draft->game);
  oxo_rules_name(&rules, name);
  draft->fouled = false;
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

bool oxo_draft_play(OxoDraft *draft, int64_t row, int64_t column, uint64_t time, GError **error)
{
  OxoGame *game = draft->game;
  const OxoRules *rules = oxo_game_rules(game);

  if (draft->fouled || oxo_game_is_over(game))
    return OXO_THROW(error, INVALID_ARGS,
                     "Under %s the game is over after move %u, yet it goes on: give its true rules",
                     draft->record.rules_name, oxo_game_n_moves(game) + draft->fouled);
  if (row < 0 || column < 0 || row >= rules->rows || column >= rules->columns)
    return OXO_THROW(error, INVALID_ARGS, "Move %u is off the %ux%u board",
                     oxo_game_n_moves(game) + 1, rules->columns, rules->rows);
  draft->fouled = oxo_game_turn(game) == OXO_MARK_X &&
                  oxo_game_is_foul(game, (OxoMove) (row * rules->columns + column));
  if (draft->fouled) {
    oxo_draft_note(draft, "The last move was a foul, and is left off the board.");
    return true;
  }
  draft->times[oxo_game_n_moves(game)] = (uint32_t) MIN(time, G_MAXUINT32);
  return oxo_point_play(game, row, column, error);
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

void oxo_draft_note(OxoDraft *draft, const char *note)
{
  g_string_append_printf(draft->notes, "%s%s", draft->notes->len > 0 ? " " : "", note);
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

static bool settle_outcome(OxoDraft *draft, OxoOutcome *outcome, GError **error)
{
  const OxoRecord *claim = &draft->record;
  bool claimed = claim->status == OXO_STATUS_WON || claim->status == OXO_STATUS_DRAW;

  *outcome =
      draft->fouled ? oxo_outcome_loss(OXO_MARK_X, OXO_REASON_FOUL) : oxo_game_outcome(draft->game);
  if (oxo_outcome_is_final(outcome)) {
    if (claimed && claim->winner != outcome->winner)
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

  record->status = outcome.status;
  record->winner = outcome.winner;
  record->reason = outcome.reason;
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
