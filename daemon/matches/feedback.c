#include "matches/feedback.h"

#include "base/error.h"
#include "base/text.h"
#include "catalogue/names.h"
#include "matches/report.h"
#include "matches/row.h"

static OxoPlayerRow copy_player(const OxoPlayerRow *player, bool is_own)
{
  OxoPlayerRow copy = {.name =
                           is_own ? g_strdup(player->name) : oxo_names_make_public(player->name),
                       .spec = g_strdup(is_own ? player->spec : ""),
                       .hash = g_strdup(player->hash),
                       .retired = player->retired};

  if (is_own || *player->excluded == '\0')
    copy.excluded = g_strdup(player->excluded);
  else
    copy.excluded = g_strconcat(copy.name, " could not start", NULL);
  return copy;
}

/* A warning about what a bot has said starts with its name. */
static char *own_warnings(const OxoMatchRow *row, const char *player)
{
  g_auto(GStrv) warnings = oxo_match_row_list_warnings(row);
  g_autofree char *start = g_strconcat(player, " answered '", NULL);
  GString *own = g_string_new(NULL);

  for (char **warning = warnings; *warning != NULL; warning++)
    if (g_str_has_prefix(*warning, start))
      g_string_append_printf(own, "%s\n", *warning);
  return g_string_free(own, FALSE);
}

static OxoMatchRow *copy_row(const OxoMatchRow *row, unsigned place)
{
  OxoMatchRow *copy = g_memdup2(row, sizeof *row);

  copy->tag = g_strdup(row->tag);
  copy->error = g_strdup("");
  copy->warnings = own_warnings(row, row->players[place].name);
  copy->players = g_new(OxoPlayerRow, row->n_players);
  for (unsigned i = 0; i < row->n_players; i++)
    copy->players[i] = copy_player(&row->players[i], i == place);
  return copy;
}

GVariant *oxo_feedback_report(OxoStore *store, const OxoMatchRow *row, const char *player,
                              GError **error)
{
  for (unsigned place = 0; place < row->n_players; place++) {
    if (g_str_equal(row->players[place].name, player)) {
      g_autoptr(OxoMatchRow) copy = copy_row(row, place);

      return oxo_match_report(store, copy, place, error);
    }
  }
  return OXO_THROW_NULL(error, INVALID_ARGS, "Match %" G_GUINT64_FORMAT " has no player '%s'",
                        row->id, OXO_EXCERPT(player));
}

static OxoMark mover_of(const OxoRecord *record, unsigned index)
{
  if (record->marks != NULL)
    return record->marks[index];
  return index % 2 == 0 ? OXO_MARK_X : OXO_MARK_O;
}

/* An opponent's figures stay. Its comments could be anything that it printed. */
static void copy_evaluations(OxoEvaluations *copy, const OxoRecord *record, OxoMark own)
{
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;

  while (oxo_record_next_evaluation(record, &evaluation)) {
    if (mover_of(record, evaluation.index) != own)
      evaluation.comment[0] = '\0';
    oxo_evaluations_add(copy, evaluation.index, &evaluation);
  }
}

void oxo_feedback_init(OxoFeedback *feedback, const OxoRecord *record, const char *player)
{
  OxoMark own = g_str_equal(record->x, player) ? OXO_MARK_X : OXO_MARK_O;
  OxoRecord *shown = &feedback->record;

  *feedback =
      (OxoFeedback){.record = *record,
                    .opponent = oxo_names_make_public(own == OXO_MARK_X ? record->o : record->x)};
  if (own == OXO_MARK_X) {
    shown->o = feedback->opponent;
    shown->o_spec = "";
  } else {
    shown->x = feedback->opponent;
    shown->x_spec = "";
  }
  if (record->winner != oxo_opponent(own))
    shown->detail = "";

  copy_evaluations(&feedback->evaluations, record, own);
  shown->evaluations = oxo_evaluations_data(&feedback->evaluations);
  shown->evaluations_size = feedback->evaluations.size;
}

void oxo_feedback_clear(OxoFeedback *feedback)
{
  g_free(feedback->opponent);
  oxo_evaluations_clear(&feedback->evaluations);
}
