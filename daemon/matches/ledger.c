#include "matches/ledger.h"

#include "base/seed.h"
#include "matches/statistics/sketch.h"
#include "matches/statistics/sprt.h"
#include "records/packed.h"

#define PATH_DENSITY 64 /* points of the LLR's path for each doubling of the games */

/* What the tallies need of one game. */
typedef struct {
  uint64_t hash;
  uint32_t size;
  uint8_t x, o, winner, reason;
} Entry;

/* Games that follow one another. */
typedef struct {
  uint64_t first;
  GArray *entries;
  GByteArray *bytes;
} Run;

struct OxoLedger {
  OxoStore *store;
  OxoMatchRow *match;
  const OxoOptions *options;
  OxoSchedule *schedule;

  Run *ready;   /* from the first game that is not committed */
  GQueue early; /* runs that wait for games before them, in order */
  size_t backlog;

  OxoTally gain;
  uint64_t penta[OXO_N_PENTA];
  bool decided;

  OxoGame *game;
  OxoUnpacker unpacker;
};

static Run *run_new(uint64_t first)
{
  Run *run = g_new(Run, 1);

  *run = (Run){first, g_array_new(FALSE, FALSE, sizeof(Entry)), g_byte_array_new()};
  return run;
}

static void run_free(void *data)
{
  Run *run = data;

  g_array_unref(run->entries);
  g_byte_array_unref(run->bytes);
  g_free(run);
}

static double test(OxoLedger *ledger)
{
  double llr = oxo_sprt_llr(&ledger->options->sprt, ledger->penta, OXO_N_PENTA);

  ledger->decided = oxo_sprt_verdict(&ledger->options->sprt, llr) != OXO_VERDICT_NONE;
  return llr;
}

OxoLedger *oxo_ledger_new(OxoStore *store, OxoMatchRow *match, const OxoOptions *options,
                          OxoSchedule *schedule, GError **error)
{
  OxoLedger *ledger = g_new0(OxoLedger, 1);

  ledger->store = store;
  ledger->match = match;
  ledger->options = options;
  ledger->schedule = schedule;
  ledger->ready = run_new(schedule->skipped + match->played + 1);
  ledger->game = oxo_game_new(&match->rules);
  oxo_tally_init(&ledger->gain);
  /* Only a sequential test needs the results so far, and that has a single pairing. */
  if (!(options->has_sprt ? oxo_store_load_tally : oxo_store_load_sketch)(store, match->id,
                                                                          &ledger->gain, error)) {
    oxo_ledger_free(ledger);
    return NULL;
  }
  if (options->has_sprt) {
    memcpy(ledger->penta, oxo_tally_total(&ledger->gain, 0).penta, sizeof ledger->penta);
    test(ledger);
  }
  return ledger;
}

void oxo_ledger_free(OxoLedger *ledger)
{
  run_free(ledger->ready);
  g_queue_clear_full(&ledger->early, run_free);
  oxo_tally_clear(&ledger->gain);
  oxo_game_free(ledger->game);
  g_free(ledger);
}

/* Stored sketches rely on this. */
static uint64_t hash_game(const OxoPacked *game)
{
  uint64_t hash = (uint64_t) game->x << 8 | game->o;

  for (unsigned i = 0; i < game->n_moves; i += 4) {
    uint64_t word = 0;

    for (unsigned j = i; j < MIN(i + 4, game->n_moves); j++)
      word = word << 16 | (game->moves[j] + 1u);
    hash = oxo_seed_derive(hash, word);
  }
  return hash;
}

static bool is_scheduled(OxoSchedule *schedule, uint64_t number, const OxoPacked *game)
{
  OxoSlot slot = oxo_schedule_slot(schedule, number);

  return slot.x == game->x && slot.o == game->o &&
         oxo_schedule_opening(schedule, slot.round)->n_moves == game->opening &&
         oxo_schedule_opens_with(schedule, slot.round, game->moves, game->n_moves);
}

static bool check_games(OxoLedger *ledger, Run *run, uint64_t most)
{
  OxoUnpacker *unpacker = &ledger->unpacker;

  while (unpacker->next < unpacker->end) {
    const uint8_t *start = unpacker->next;
    OxoPacked game;

    if (run->entries->len == most || !oxo_unpacker_next(unpacker, &game))
      return false;
    if (!is_scheduled(ledger->schedule, run->first + run->entries->len, &game) ||
        !oxo_packed_verify(&game, ledger->game))
      return false;
    g_array_append_vals(run->entries,
                        &(Entry){hash_game(&game), (uint32_t) (unpacker->next - start), game.x,
                                 game.o, (uint8_t) game.outcome.winner,
                                 (uint8_t) game.outcome.reason},
                        1);
  }
  return run->entries->len > 0;
}

static int compare_runs(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
  return ((const Run *) a)->first < ((const Run *) b)->first ? -1 : 1;
}

unsigned oxo_ledger_take(OxoLedger *ledger, uint64_t first, const uint8_t *data, size_t size,
                         uint64_t most)
{
  Run *run = run_new(first), *ready = ledger->ready;
  unsigned count;

  oxo_unpacker_init(&ledger->unpacker, data, size);
  if (!check_games(ledger, run, most)) {
    run_free(run);
    return 0;
  }
  count = run->entries->len;
  g_byte_array_append(run->bytes, data, (unsigned) size);
  ledger->backlog += size + count * sizeof(Entry);
  g_queue_insert_sorted(&ledger->early, run, compare_runs, NULL);

  while ((run = g_queue_peek_head(&ledger->early)) != NULL &&
         run->first == ready->first + ready->entries->len) {
    g_array_append_vals(ready->entries, run->entries->data, run->entries->len);
    g_byte_array_append(ready->bytes, run->bytes->data, run->bytes->len);
    run_free(g_queue_pop_head(&ledger->early));
  }
  return count;
}

/* Tallies one game, and returns the first player's half points from it. */
static unsigned count_game(OxoTally *gain, const Entry *entry)
{
  unsigned first = MIN(entry->x, entry->o), second = MAX(entry->x, entry->o);
  GArray *pairings = gain->pairings;
  OxoPairing *pairing =
      pairings->len > 0 ? &g_array_index(pairings, OxoPairing, pairings->len - 1) : NULL;
  bool first_won = (entry->winner == OXO_MARK_X) == (entry->x == first);

  if (pairing == NULL || pairing->first != first || pairing->second != second) {
    g_array_append_vals(pairings, &(OxoPairing){.first = first, .second = second}, 1);
    pairing = &g_array_index(pairings, OxoPairing, pairings->len - 1);
  }
  oxo_sketch_add(gain->sketch, entry->hash);
  gain->reasons[entry->reason]++;
  if (entry->winner == OXO_MARK_NONE) {
    pairing->draws++;
    return 1;
  }
  pairing->wins += first_won;
  pairing->losses += !first_won;
  pairing->forfeits[first_won] += oxo_reason_is_forfeit(entry->reason);
  return first_won ? 2 : 0;
}

static void count_pair(OxoLedger *ledger, const Entry *entries, uint64_t played)
{
  OxoTally *gain = &ledger->gain;
  unsigned score = count_game(gain, &entries[0]) + count_game(gain, &entries[1]);
  uint64_t spacing = 2;
  OxoLlrPoint point;

  g_array_index(gain->pairings, OxoPairing, gain->pairings->len - 1).penta[score]++;
  if (!ledger->options->has_sprt)
    return;
  ledger->penta[score]++;
  point = (OxoLlrPoint){played, test(ledger)};
  while (played / spacing >= 2 * PATH_DENSITY)
    spacing *= 2;
  if (played % spacing == 0 || ledger->decided)
    g_array_append_val(gain->path, point);
}

/* Tallies the games that can be committed, and returns how many they are. */
static unsigned count_ready(OxoLedger *ledger)
{
  const Run *ready = ledger->ready;
  const Entry *entries = (const Entry *) (void *) ready->entries->data;
  unsigned n = 0;

  g_array_set_size(ledger->gain.pairings, 0);
  g_array_set_size(ledger->gain.path, 0);
  memset(ledger->gain.reasons, 0, sizeof ledger->gain.reasons);
  while (n < ready->entries->len && !ledger->decided) {
    if (ready->first + n > ledger->schedule->paired) {
      count_game(&ledger->gain, &entries[n++]);
    } else if (n + 1 < ready->entries->len) {
      count_pair(ledger, &entries[n], ledger->match->played + n + 2);
      n += 2;
    } else {
      break;
    }
  }
  return n;
}

bool oxo_ledger_commit(OxoLedger *ledger, GError **error)
{
  g_autoptr(GArray) batches = g_array_new(FALSE, FALSE, sizeof(OxoBatch));
  unsigned count = count_ready(ledger), size = 0;
  Run *ready = ledger->ready;

  for (unsigned n = 0; n < count;) {
    OxoBatch batch = {.data = ready->bytes->data + size};

    for (; n < count && batch.count < OXO_BATCH_GAMES && batch.size < OXO_BATCH_BYTES;
         n++, batch.count++) {
      batch.size += g_array_index(ready->entries, Entry, n).size;
      batch.reasons |= 1u << g_array_index(ready->entries, Entry, n).reason;
    }
    batch.last_number = ready->first + n - 1;
    size += (unsigned) batch.size;
    g_array_append_val(batches, batch);
  }
  if (count == 0)
    return true;
  if (!oxo_store_add_batches(ledger->store, ledger->match->id, ledger->match->played + count,
                             batches, &ledger->gain, error))
    return false;

  ledger->match->played += count;
  ledger->backlog -= size + count * sizeof(Entry);
  ready->first += count;
  g_array_remove_range(ready->entries, 0, count);
  g_byte_array_remove_range(ready->bytes, 0, size);
  return true;
}

size_t oxo_ledger_backlog(const OxoLedger *ledger)
{
  return ledger->backlog;
}

bool oxo_ledger_is_full(const OxoLedger *ledger)
{
  return ledger->schedule->total != 0 &&
         ledger->match->played + ledger->ready->entries->len == ledger->schedule->total;
}

bool oxo_ledger_is_closed(const OxoLedger *ledger)
{
  return ledger->decided ||
         (ledger->schedule->total != 0 && ledger->match->played >= ledger->schedule->total);
}
