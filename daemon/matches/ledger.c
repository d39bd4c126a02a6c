/* Games reach the ledger in runs. A run is some packed games whose numbers follow one another, as
 * a runner sent them or as they were handed in. Nothing is believed: each game is replayed and
 * compared with the schedule, and one false game rejects its whole run.
 *
 * Runners work side by side, so runs come in any order. A game is ready if every game before it has
 * come, and the ready games are kept as one run. A run that still has a gap before it is early, and
 * waits in a sorted queue until the gap is filled. Ready and early games together are the backlog.
 *
 *     1 … played | ready | gap | early | gap | early
 *
 * A commit takes the ready games that tallier.c will count, which are whole pairs, and writes the
 * games, the tallies and the new `played` in one transaction. So the store always has exactly the
 * first `played` games, and a match resumes from that number alone. */
#include "matches/ledger.h"

#include "matches/tallier.h"

typedef struct {
  uint64_t first;    /* the number of its first game */
  GArray *digests;   /* an OxoDigest for each game */
  GByteArray *bytes; /* the same games, packed */
} Run;

struct OxoLedger {
  OxoStore *store;
  OxoMatchRow *match;
  const OxoOptions *options;
  OxoSchedule *schedule;

  Run *ready;     /* starts at the first game that is not committed; may be empty */
  GQueue early;   /* of Run, by their first numbers */
  size_t backlog; /* the bytes that the games of both take */

  OxoTallier *tallier;

  /* For replaying games. */
  OxoGame *game;
  OxoUnpacker unpacker;
};

static Run *run_new(uint64_t first)
{
  Run *run = g_new(Run, 1);

  *run = (Run){.first = first,
               .digests = g_array_new(FALSE, FALSE, sizeof(OxoDigest)),
               .bytes = g_byte_array_new()};
  return run;
}

static void run_free(void *data)
{
  Run *run = data;

  g_array_unref(run->digests);
  g_byte_array_unref(run->bytes);
  g_free(run);
}

/* The number that follows its last game. */
static uint64_t run_end(const Run *run)
{
  return run->first + run->digests->len;
}

static size_t backlog_of(size_t packed_size, unsigned n_games)
{
  return packed_size + n_games * sizeof(OxoDigest);
}

static uint64_t first_uncommitted(const OxoLedger *ledger)
{
  return oxo_schedule_number_after(ledger->schedule, ledger->match->played);
}

OxoLedger *oxo_ledger_new(OxoStore *store, OxoMatchRow *match, const OxoOptions *options,
                          OxoSchedule *schedule, GError **error)
{
  OxoTallier *tallier = oxo_tallier_new(store, match, options, schedule, error);
  OxoLedger *ledger;

  if (tallier == NULL)
    return NULL;
  ledger = g_new0(OxoLedger, 1);
  ledger->store = store;
  ledger->match = match;
  ledger->options = options;
  ledger->schedule = schedule;
  ledger->ready = run_new(first_uncommitted(ledger));
  ledger->tallier = tallier;
  ledger->game = oxo_game_new(&match->rules);
  return ledger;
}

void oxo_ledger_free(OxoLedger *ledger)
{
  run_free(ledger->ready);
  g_queue_clear_full(&ledger->early, run_free);
  oxo_tallier_free(ledger->tallier);
  oxo_game_free(ledger->game);
  g_free(ledger);
}

static bool is_scheduled(const OxoLedger *ledger, uint64_t number, const OxoPacked *game)
{
  OxoOpeningRule rule = ledger->options->opening_rule;
  OxoSchedule *schedule = ledger->schedule;
  OxoSlot slot = oxo_schedule_slot(schedule, number);

  if (oxo_course_swaps_sides(game->course))
    slot = oxo_slot_swap_sides(slot);
  if (slot.x != game->x || slot.o != game->o)
    return false;
  if (rule != OXO_OPENING_NONE || game->course != OXO_COURSE_NONE)
    return oxo_course_fits(game->course, rule, game->opening, game->n_moves);
  return oxo_game_n_moves(oxo_schedule_opening(schedule, slot.round)) == game->opening &&
         oxo_schedule_opens_with(schedule, slot.round, game->moves, game->n_moves);
}

/* Gives an empty run a digest for each game in `data`. False unless there are from 1 to `most`, and
 * all are true. */
static bool read_games(OxoLedger *ledger, Run *run, const uint8_t *data, size_t size, uint64_t most)
{
  OxoUnpacker *unpacker = &ledger->unpacker;

  oxo_unpacker_init(unpacker, data, size);
  while (unpacker->rest.next < unpacker->rest.end) {
    const uint8_t *start = unpacker->rest.next;
    OxoPacked game;
    OxoDigest digest;

    if (run->digests->len == most)
      return false;
    if (!oxo_unpacker_next(unpacker, &game))
      return false;
    if (!is_scheduled(ledger, run_end(run), &game))
      return false;
    if (!oxo_packed_verify(&game, &ledger->options->adjudication, ledger->game))
      return false;
    digest = oxo_digest_of(&game, (size_t) (unpacker->rest.next - start));
    g_array_append_val(run->digests, digest);
  }
  return run->digests->len > 0;
}

static int compare_runs(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
  return ((const Run *) a)->first < ((const Run *) b)->first ? -1 : 1;
}

static bool has_run_to_join(OxoLedger *ledger)
{
  const Run *earliest = g_queue_peek_head(&ledger->early);

  return earliest != NULL && earliest->first == run_end(ledger->ready);
}

/* Makes the early runs ready, as far as the next gap. */
static void join_early_runs(OxoLedger *ledger)
{
  while (has_run_to_join(ledger)) {
    Run *run = g_queue_pop_head(&ledger->early);

    g_array_append_vals(ledger->ready->digests, run->digests->data, run->digests->len);
    g_byte_array_append(ledger->ready->bytes, run->bytes->data, run->bytes->len);
    run_free(run);
  }
}

unsigned oxo_ledger_take(OxoLedger *ledger, uint64_t first, const uint8_t *data, size_t size,
                         uint64_t most)
{
  Run *run = run_new(first);
  unsigned count;

  g_assert(first >= first_uncommitted(ledger));
  if (!read_games(ledger, run, data, size, most)) {
    run_free(run);
    return 0;
  }
  count = run->digests->len;
  g_byte_array_append(run->bytes, data, (unsigned) size);
  ledger->backlog += backlog_of(size, count);
  g_queue_insert_sorted(&ledger->early, run, compare_runs, NULL);
  join_early_runs(ledger);
  return count;
}

static bool batch_has_room(const OxoBatch *batch)
{
  return batch->count < OXO_BATCH_GAMES && batch->size < OXO_BATCH_BYTES;
}

/* Divides a run's first `count` games into the store's rows, which borrow its bytes. Returns their
 * packed size. */
static unsigned cut_into_batches(const Run *run, unsigned count, GArray *batches)
{
  unsigned n = 0, size = 0;

  g_assert(count <= run->digests->len);
  while (n < count) {
    OxoBatch batch = {.data = run->bytes->data + size};

    for (; n < count && batch_has_room(&batch); n++) {
      const OxoDigest *digest = &g_array_index(run->digests, OxoDigest, n);

      batch.count++;
      batch.size += digest->size;
      batch.reasons |= 1u << digest->reason;
    }
    batch.last_number = run->first + n - 1;
    size += (unsigned) batch.size;
    g_array_append_val(batches, batch);
  }
  g_assert(size <= run->bytes->len);
  return size;
}

static void drop_committed(OxoLedger *ledger, unsigned count, unsigned size)
{
  Run *ready = ledger->ready;

  g_assert(ledger->backlog >= backlog_of(size, count));
  ledger->backlog -= backlog_of(size, count);
  ready->first += count;
  g_array_remove_range(ready->digests, 0, count);
  g_byte_array_remove_range(ready->bytes, 0, size);
  g_assert((ready->digests->len == 0) == (ready->bytes->len == 0));
}

bool oxo_ledger_commit(OxoLedger *ledger, GError **error)
{
  const GArray *ready = ledger->ready->digests;
  g_autoptr(GArray) batches = NULL;
  const OxoTally *gain;
  unsigned count, size;

  g_assert(ledger->ready->first == first_uncommitted(ledger));
  count = oxo_tallier_count(ledger->tallier, (const OxoDigest *) (void *) ready->data, ready->len,
                            &gain);
  if (count == 0)
    return true;
  batches = g_array_new(FALSE, FALSE, sizeof(OxoBatch));
  size = cut_into_batches(ledger->ready, count, batches);
  if (!oxo_store_add_batches(ledger->store, ledger->match->id, ledger->match->played + count,
                             batches, gain, error))
    return false;
  ledger->match->played += count;
  drop_committed(ledger, count, size);
  return true;
}

size_t oxo_ledger_backlog(const OxoLedger *ledger)
{
  return ledger->backlog;
}

bool oxo_ledger_is_full(const OxoLedger *ledger)
{
  return ledger->match->played + ledger->ready->digests->len == ledger->schedule->known;
}

bool oxo_ledger_is_closed(const OxoLedger *ledger)
{
  return oxo_tallier_has_verdict(ledger->tallier) ||
         ledger->match->played >= ledger->schedule->known;
}
