/* A delivery is one call's games, and is a task of work.h. Those of one match take turns.
 *
 * On the other thread, prepare() checks the records against the schedule and packs them. On the
 * main thread, the first step puts them in the store to wait, which raises `handed_in`. Each later
 * step passes one waiting batch through a ledger, which raises `played`, until the two are equal. A
 * delivery with no games of its own only does that counting. */
#include "matches/merge.h"

#include "base/error.h"
#include "base/seed.h"
#include "host/rules-lookup.h"
#include "matches/private.h"
#include "matches/schedules/format.h"
#include "records/packed.h"

static bool check_lineup(const OxoLineup *lineup, GError **error)
{
  const OxoOptions *options = lineup->options;

  if (!oxo_options_has(options, "seed") || options->games == 0 || options->has_sprt)
    return OXO_THROW(
        error, INVALID_ARGS,
        "A match that is handed in needs its seed and its number of games, and no SPRT");
  if (oxo_format_of(options)->meet == NULL)
    return OXO_THROW(error, INVALID_ARGS,
                     "%s cannot be handed in: who meets is decided as it is played",
                     oxo_format_of(options)->noun);
  for (unsigned i = 0; i < lineup->n_players; i++)
    for (unsigned j = 0; j < i; j++)
      if (g_str_equal(lineup->players[i].name, lineup->players[j].name))
        return OXO_THROW(error, INVALID_ARGS, "Two players are both '%s'", lineup->players[i].name);
  return true;
}

OxoMatch *oxo_merge_begin(OxoMatchRegistry *matches, OxoLineup *named, bool atomic, GError **error)
{
  g_autoptr(OxoLineup) lineup = named;
  OxoMatchRow *row;

  if (!check_lineup(lineup, error))
    return NULL;
  row = oxo_match_row_new(lineup);
  row->state = OXO_MATCH_PAUSED;
  row->atomic = atomic;
  return oxo_match_registry_add(matches, row, lineup, error);
}

bool oxo_merge_is_incomplete(const OxoMatch *match)
{
  return oxo_match_row_is_incomplete(match->row);
}

bool oxo_merge_was_cut_short(const OxoMatch *match)
{
  const OxoMatchRow *row = match->row;

  if (row->state != OXO_MATCH_PAUSED || row->handed_in == 0 || oxo_match_row_is_incomplete(row))
    return false;
  /* With every game counted, it is only the state `finished` that was not saved. */
  return oxo_match_row_has_waiting_games(row) || row->handed_in == row->total;
}

typedef struct {
  OxoMatch *match; /* for the main thread alone */
  uint64_t id;
  bool was_paused;     /* which a full disk may have kept from the store */
  OxoRecordsFunc read; /* NULL if there is only counting to do */
  OxoMatchDoneFunc done;
  void *data;

  /* From the other thread. */
  OxoOptions *options;
  OxoSchedule *schedule;
  uint64_t had, count; /* the games that came before it, and its own */
  GByteArray *bytes;
  GArray *batches; /* OxoBatch, which lie one after another in `bytes` */

  OxoLedger *ledger; /* once counting has begun */
} Delivery;

/* Those that it has played or been handed, counted or not. */
static uint64_t games_in(const OxoMatchRow *row)
{
  return MAX(row->played, row->handed_in);
}

static bool check_takes_games(const OxoMatchRow *row, GError **error)
{
  if (row->state != OXO_MATCH_PAUSED)
    return OXO_THROW(error, WRONG_STATE,
                     "Match %" G_GUINT64_FORMAT " %s: only a paused one takes games", row->id,
                     oxo_match_state_phrase(row->state));
  return true;
}

/* Its players, by the sides that they ended up with. */
static OxoSlot slot_of(const OxoSchedule *schedule, uint64_t number, const OxoRecord *record)
{
  OxoSlot slot = oxo_schedule_slot(schedule, number);

  return record->opener == OXO_MARK_O ? oxo_slot_swap_sides(slot) : slot;
}

static bool is_scheduled(OxoSchedule *schedule, const OxoMatchRow *row, uint64_t number,
                         const OxoRecord *record)
{
  OxoSlot slot = slot_of(schedule, number, record);

  /* By name, since a game plugin may have been built again. The replay is with the match's own. */
  return g_str_equal(record->rules_name, row->rules_name) &&
         record->seed == oxo_seed_derive(row->seed, number) &&
         g_str_equal(record->x, row->players[slot.x].name) &&
         g_str_equal(record->o, row->players[slot.o].name) &&
         oxo_schedule_opens_with(schedule, slot.round, record->moves, record->n_moves);
}

static bool pack(Delivery *delivery, const OxoMatchRow *row, uint64_t number,
                 const OxoRecord *record, OxoGame *scratch, GError **error)
{
  OxoSchedule *schedule = delivery->schedule;
  OxoOpeningRule rule = delivery->options->opening_rule;
  OxoSlot slot = slot_of(schedule, number, record);
  const OxoPacked game = {
      .x = slot.x,
      .o = slot.o,
      .outcome = {.status = record->status, .winner = record->winner, .reason = record->reason},
      .opening = rule != OXO_OPENING_NONE
                     ? record->opening
                     : oxo_game_n_moves(oxo_schedule_opening(schedule, slot.round)),
      .course = oxo_record_course(record),
      .started = record->started,
      .ended = record->ended,
      .moves = record->moves,
      .times = record->times,
      .marks = record->marks,
      .evaluations = record->evaluations,
      .evaluations_size = record->evaluations_size,
      .n_moves = record->n_moves,
      .detail = record->detail[0] != '\0' ? record->detail : NULL};

  if (!is_scheduled(schedule, row, number, record) ||
      !oxo_course_fits(game.course, rule, game.opening, game.n_moves))
    return OXO_THROW(error, INVALID_ARGS,
                     "Game %" G_GUINT64_FORMAT
                     " of the match comes next, and this one has other rules, "
                     "players, seed or opening",
                     number);
  oxo_packed_append(delivery->bytes, &row->rules, &game);
  if (!oxo_packed_verify(&game, &delivery->options->adjudication, scratch))
    return OXO_THROW(error, INVALID_ARGS,
                     "Game %" G_GUINT64_FORMAT " has a result that its moves do not bear out",
                     number);
  return true;
}

/* The ledger counts whole pairs, so no batch but the last may end with an odd number. */
static bool batch_is_full(const OxoBatch *batch)
{
  return batch->last_number % 2 == 0 &&
         (batch->count + 2 > OXO_BATCH_GAMES || batch->size >= OXO_BATCH_BYTES);
}

/* The bytes move as they grow, so this waits until all are packed. */
static void point_batches_at_bytes(Delivery *delivery)
{
  size_t offset = 0;

  for (unsigned i = 0; i < delivery->batches->len; i++) {
    OxoBatch *batch = &g_array_index(delivery->batches, OxoBatch, i);

    batch->data = delivery->bytes->data + offset;
    offset += batch->size;
  }
  g_assert(offset == delivery->bytes->len);
}

static bool pack_all(Delivery *delivery, const OxoMatchRow *row, const GArray *records,
                     GError **error)
{
  g_autoptr(OxoGame) scratch = oxo_game_new(&row->rules);
  uint64_t first = oxo_schedule_number_after(delivery->schedule, delivery->had);
  OxoBatch batch = {0};

  for (unsigned i = 0; i < records->len; i++) {
    size_t before = delivery->bytes->len;

    if (!pack(delivery, row, first + i, &g_array_index(records, OxoRecord, i), scratch, error))
      return false;
    batch.size += delivery->bytes->len - before;
    batch.count++;
    batch.last_number = first + i;
    if (batch_is_full(&batch) || i + 1 == records->len) {
      g_array_append_val(delivery->batches, batch);
      batch = (OxoBatch){0};
    }
  }
  point_batches_at_bytes(delivery);
  return true;
}

/* Whether the match's first `count` games end with half of a pair. */
static bool splits_pair(const OxoSchedule *schedule, uint64_t count)
{
  return count % 2 != 0 &&
         oxo_schedule_part(schedule, schedule->skipped + count) == OXO_PART_IN_PAIR;
}

static bool read_games(Delivery *delivery, const OxoMatchRow *row, GError **error)
{
  const GArray *records = delivery->read(delivery->data, error);
  /* The row's total is the larger if the match was paused just after it had excluded a bot. */
  uint64_t total = MIN(row->total, delivery->schedule->total);
  uint64_t after;

  if (records == NULL)
    return false;
  if (!check_takes_games(row, error))
    return false;
  if (delivery->options->has_sprt)
    return OXO_THROW(error, WRONG_STATE, "A match with an SPRT plays its own games");
  if (oxo_schedule_is_planned(delivery->schedule))
    return OXO_THROW(error, WRONG_STATE,
                     "A match whose games are planned as it goes plays them itself");
  delivery->had = games_in(row);
  delivery->count = records->len;
  after = delivery->had + delivery->count;
  if (after > total || splits_pair(delivery->schedule, after))
    return OXO_THROW(error, INVALID_ARGS,
                     "Games come in whole pairs, and %" G_GUINT64_FORMAT " are still wanted",
                     total - MIN(delivery->had, total));
  return pack_all(delivery, row, records, error);
}

static bool prepare(void *data, OxoStore *reader, GError **error)
{
  Delivery *delivery = data;
  g_autoptr(OxoMatchRow) row = oxo_store_load_match(reader, delivery->id, false, error);

  if (row == NULL || !oxo_rules_load(&row->rules, error))
    return false;
  if (delivery->was_paused && oxo_match_row_is_under_way(row))
    row->state = OXO_MATCH_PAUSED;
  delivery->options = oxo_match_read_options(reader, delivery->id, error);
  if (delivery->options == NULL)
    return false;
  delivery->schedule = oxo_schedule_new(row, delivery->options, error);
  if (delivery->schedule == NULL)
    return false;
  if (delivery->read == NULL)
    return true;
  return read_games(delivery, row, error);
}

/* The main thread's first step. From here on, the delivery is in the store. */
static bool accept_games(Delivery *delivery, GError **error)
{
  OxoMatch *match = delivery->match;
  OxoMatchRow *row = match->row;

  if (!oxo_match_check_state(match, true, "given games", error))
    return false;
  if (!check_takes_games(row, error))
    return false;
  if (delivery->read == NULL)
    return true;
  if (delivery->had != games_in(row))
    return OXO_THROW(error, WRONG_STATE, "The match has played games of its own meanwhile");
  if (row->amended)
    return OXO_THROW(error, WRONG_STATE, "The match's players have changed meanwhile");
  if (!oxo_store_hold_batches(match->matches->store, row->id, delivery->had + delivery->count,
                              delivery->batches, error))
    return false;
  row->handed_in = delivery->had + delivery->count;
  return true;
}

static bool count_batch(Delivery *delivery, GError **error)
{
  OxoMatch *match = delivery->match;
  OxoMatchRow *row = match->row;
  g_autoptr(GBytes) games = oxo_store_first_waiting(match->matches->store, row->id, error);
  uint64_t played = row->played;

  if (games == NULL)
    return false;
  /* If the ledger refuses them, the commit adds nothing, which is noticed below. */
  oxo_ledger_take(delivery->ledger, oxo_schedule_number_after(delivery->schedule, played),
                  g_bytes_get_data(games, NULL), g_bytes_get_size(games), row->handed_in - played);
  if (!oxo_ledger_commit(delivery->ledger, error))
    return false;
  if (row->played == played)
    return OXO_THROW(error, STORAGE,
                     "The store is damaged: a game that was handed in cannot be read");
  match->matches->observer.progressed(match, match->matches->observer.data);
  return true;
}

static bool end_counting(OxoMatch *match, GError **error)
{
  if (match->row->played == match->row->total)
    return oxo_match_enter(match, OXO_MATCH_FINISHED, "", error);
  if (match->row->error[0] != '\0') /* whatever cut it short is over */
    return oxo_match_enter(match, OXO_MATCH_PAUSED, "", error);
  return true;
}

static OxoStep first_step(Delivery *delivery, GError **error)
{
  OxoMatch *match = delivery->match;

  if (!accept_games(delivery, error))
    return OXO_STEP_FAILED;
  if (oxo_merge_is_incomplete(match))
    return OXO_STEP_DONE;
  delivery->ledger = oxo_ledger_new(match->matches->store, match->row, delivery->options,
                                    delivery->schedule, error);
  if (delivery->ledger == NULL)
    return OXO_STEP_FAILED;
  match->merging = true;
  return OXO_STEP_AGAIN;
}

static OxoStep step(void *data, G_GNUC_UNUSED OxoTask *task, GError **error)
{
  Delivery *delivery = data;
  OxoMatch *match = delivery->match;

  if (delivery->ledger == NULL)
    return first_step(delivery, error);
  g_assert(match->merging && match->row->state == OXO_MATCH_PAUSED);
  if (oxo_match_row_has_waiting_games(match->row)) {
    if (!count_batch(delivery, error))
      return OXO_STEP_FAILED;
    return OXO_STEP_AGAIN;
  }
  if (!end_counting(match, error))
    return OXO_STEP_FAILED;
  return OXO_STEP_DONE;
}

static void finish(void *data, const GError *error)
{
  g_autofree Delivery *delivery = data;
  g_autoptr(OxoMatch) match = delivery->match;
  g_autoptr(GError) explained = NULL;

  match->merging = false;
  if (error != NULL)
    explained = g_error_copy(error);
  if (error != NULL && delivery->ledger != NULL) {
    g_prefix_error(&explained,
                   "The games are kept, and resuming match %" G_GUINT64_FORMAT " counts the rest. ",
                   delivery->id);
    oxo_match_fall_into(match, OXO_MATCH_PAUSED, explained->message);
  }
  if (delivery->done != NULL)
    delivery->done(explained, delivery->data);
  g_clear_pointer(&delivery->ledger, oxo_ledger_free);
  g_clear_pointer(&delivery->schedule, oxo_schedule_free);
  g_clear_pointer(&delivery->options, oxo_options_unref);
  g_byte_array_unref(delivery->bytes);
  g_array_unref(delivery->batches);
}

void oxo_merge_add(OxoMatch *match, OxoRecordsFunc read, OxoMatchDoneFunc done, void *data)
{
  static const OxoTaskClass class = {
      .prepare = prepare, .reads_store = true, .step = step, .writes_much = true, .finish = finish};
  Delivery *delivery = g_new(Delivery, 1);

  *delivery = (Delivery){.match = oxo_match_ref(match),
                         .id = match->row->id,
                         .was_paused = match->row->state == OXO_MATCH_PAUSED,
                         .read = read,
                         .done = done,
                         .data = data,
                         .bytes = g_byte_array_new(),
                         .batches = g_array_new(FALSE, FALSE, sizeof(OxoBatch))};
  oxo_work_start(match->matches->work, &class, delivery, match);
}

void oxo_merge_go_on(OxoMatch *match, OxoMatchDoneFunc done, void *data)
{
  oxo_merge_add(match, NULL, done, data);
}

static bool recover(OxoMatchRegistry *matches, uint64_t id, GError **error)
{
  g_autoptr(OxoMatch) match = oxo_match_registry_get(matches, id, error);

  if (match == NULL)
    return false;
  if (oxo_merge_is_incomplete(match))
    return oxo_match_delete(match, error);
  oxo_merge_go_on(match, NULL, NULL);
  return true;
}

static bool recover_all(OxoMatchRegistry *matches, GError **error)
{
  g_autoptr(GArray) ids = oxo_store_unfinished_merges(matches->store, error);

  if (ids == NULL)
    return false;
  for (unsigned i = 0; i < ids->len; i++)
    if (!recover(matches, g_array_index(ids, uint64_t, i), error))
      return false;
  return true;
}

void oxo_merge_recover(OxoMatchRegistry *matches)
{
  g_autoptr(GError) error = NULL;

  if (!recover_all(matches, &error))
    g_message("A merge that was under way is left as it is: %s", error->message);
}
