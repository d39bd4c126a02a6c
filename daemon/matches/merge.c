#include "matches/merge.h"

#include "matches/private.h"
#include "rules/error.h"
#include "rules/packed.h"
#include "rules/seed.h"

OxoMatch *oxo_merge_begin(OxoMatches *matches, OxoLineup *named, GError **error)
{
  g_autoptr(OxoLineup) lineup = named;
  const OxoOptions *options = lineup->options;
  OxoMatchRow *row;

  if (!oxo_options_has(options, "seed") || options->games == 0 || options->has_sprt)
    return OXO_THROW_NULL(
        error, INVALID_ARGS,
        "A match that is handed in needs its seed and its number of games, and no SPRT");
  for (unsigned i = 0; i < lineup->n_members; i++)
    for (unsigned j = 0; j < i; j++)
      if (g_str_equal(lineup->members[i].name, lineup->members[j].name))
        return OXO_THROW_NULL(error, INVALID_ARGS, "Two players are both '%s'",
                              lineup->members[i].name);
  row = oxo_match_row_new(lineup);
  row->state = OXO_MATCH_PAUSED;
  return oxo_matches_add(matches, row, options, error);
}

static bool pack(const OxoMatchRow *row, OxoSchedule *schedule, uint64_t number,
                 const OxoRecord *record, GByteArray *bytes, GError **error)
{
  OxoSlot slot = oxo_schedule_slot(schedule, number);
  const OxoGame *opening = oxo_schedule_opening(schedule, slot.round);

  if (!oxo_rules_equal(record->rules, &row->rules) ||
      record->seed != oxo_seed_derive(row->seed, number) ||
      !g_str_equal(record->x, row->entrants[slot.x].name) ||
      !g_str_equal(record->o, row->entrants[slot.o].name) || record->n_moves < opening->n_moves ||
      (opening->n_moves > 0 &&
       memcmp(record->moves, opening->moves, opening->n_moves * sizeof(OxoMove)) != 0))
    return OXO_THROW(error, INVALID_ARGS,
                     "Game %" G_GUINT64_FORMAT
                     " of the match comes next, and this one has other rules, "
                     "players, seed or opening",
                     number);
  oxo_packed_append(bytes, &row->rules,
                    &(OxoPacked){slot.x,
                                 slot.o,
                                 {record->status, record->winner, record->reason},
                                 opening->n_moves,
                                 record->started,
                                 record->ended,
                                 record->moves,
                                 record->times,
                                 record->n_moves,
                                 record->detail[0] != '\0' ? record->detail : NULL});
  return true;
}

static bool commit(OxoMatch *match, const OxoOptions *options, const OxoSchedule *schedule,
                   const GByteArray *bytes, size_t count, GError **error)
{
  OxoMatchRow *row = match->row;
  OxoLedger *ledger = oxo_ledger_new(match->matches->store, row, options, schedule, error);
  bool good;

  if (ledger == NULL)
    return false;
  good = oxo_ledger_take(ledger, schedule->skipped + row->played + 1, bytes->data, bytes->len,
                         count) == count
             ? oxo_ledger_commit(ledger, error)
             : OXO_THROW(error, INVALID_ARGS,
                         "One of the games has a result that its moves do not bear out");
  oxo_ledger_free(ledger);
  return good;
}

bool oxo_merge_add(OxoMatch *match, const OxoRecord *records, size_t n_records, GError **error)
{
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autoptr(OxoSchedule) schedule = NULL;
  g_autoptr(OxoOptions) options = NULL;
  const OxoMatchRow *row = match->row;
  uint64_t played = row->played + n_records;

  if (row->state != OXO_MATCH_PAUSED)
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT " is %s: only a paused one takes games", row->id,
                     oxo_match_states[row->state]);
  if ((options = oxo_match_load_options(match, error)) == NULL ||
      (schedule = oxo_schedule_new(row, options, error)) == NULL)
    return false;
  if (options->has_sprt)
    return OXO_THROW(error, WRONG_STATE, "A match with an SPRT plays its own games");
  if (played > row->total || (played % 2 != 0 && schedule->skipped + played < schedule->paired))
    return OXO_THROW(error, INVALID_ARGS,
                     "Games come in whole pairs, and %" G_GUINT64_FORMAT " are still wanted",
                     row->total - MIN(row->played, row->total));

  for (size_t i = 0; i < n_records; i++)
    if (!pack(row, schedule, schedule->skipped + row->played + i + 1, &records[i], bytes, error))
      return false;
  if (!commit(match, options, schedule, bytes, n_records, error))
    return false;
  match->matches->observer.progressed(match, match->matches->observer.data);
  return played < row->total || oxo_match_enter(match, OXO_MATCH_FINISHED, "", error);
}
