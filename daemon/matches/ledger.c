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
 * Games 1 and 2 are a pair, as are 3 and 4, and so on: the same players and opening, with the sides
 * swapped. The statistics count pairs, so a ready game waits for the other of its pair. Only the
 * single games at the end of a schedule go alone.
 *
 * A commit takes ready games from the front, tallies them, and writes the games, the tallies and
 * the new `played` in one transaction. So the store always has exactly the first `played` games,
 * and a match resumes from that number alone. An SPRT is tested after every pair, and no game after
 * the deciding pair is ever committed, however many have come. */
#include "matches/ledger.h"

#include "base/seed.h"
#include "matches/statistics/sketch.h"
#include "matches/statistics/sprt.h"
#include "records/packed.h"

#define PATH_DENSITY 64 /* points of the LLR's path for each doubling of the games */
#define MOVE_BITS 16
#define MOVES_IN_WORD (64 / MOVE_BITS)

/* A game's score, in half points. The sum for a pair is its index in `penta`. */
enum {
  LOSS,
  DRAW,
  WIN
};

/* What the tallies need of one game. */
typedef struct {
  uint64_t hash;
  uint32_t size; /* of its packed form */
  uint8_t x, o, winner, reason;
} Entry;

typedef struct {
  uint64_t first;    /* the number of its first game */
  GArray *entries;   /* an Entry for each game */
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

  /* What the commit in hand adds to the stored tallies. Only its sketch is of the whole match. */
  OxoTally gain;

  /* Only with an SPRT. */
  uint64_t penta[OXO_N_PENTA]; /* the scores of all pairs so far */
  bool decided;

  /* For replaying games. */
  OxoGame *game;
  OxoUnpacker unpacker;
};

static Run *run_new(uint64_t first)
{
  Run *run = g_new(Run, 1);

  *run = (Run){.first = first,
               .entries = g_array_new(FALSE, FALSE, sizeof(Entry)),
               .bytes = g_byte_array_new()};
  return run;
}

static void run_free(void *data)
{
  Run *run = data;

  g_array_unref(run->entries);
  g_byte_array_unref(run->bytes);
  g_free(run);
}

/* The number that follows its last game. */
static uint64_t run_end(const Run *run)
{
  return run->first + run->entries->len;
}

static size_t backlog_of(size_t packed_size, unsigned n_games)
{
  return packed_size + n_games * sizeof(Entry);
}

static uint64_t first_uncommitted(const OxoLedger *ledger)
{
  return oxo_schedule_number_after(ledger->schedule, ledger->match->played);
}

/* Sets `decided` from the pairs so far, and returns their LLR. */
static double run_sprt(OxoLedger *ledger)
{
  double llr = oxo_sprt_llr(&ledger->options->sprt, ledger->penta, OXO_N_PENTA);

  ledger->decided = oxo_sprt_verdict(&ledger->options->sprt, llr) != OXO_VERDICT_NONE;
  return llr;
}

/* Only an SPRT needs the results so far, and that has a single pairing. */
static bool load_tally(OxoLedger *ledger, GError **error)
{
  OxoPairing total;

  if (!ledger->options->has_sprt)
    return oxo_store_load_sketch(ledger->store, ledger->match->id, &ledger->gain, error);
  if (!oxo_store_load_tally(ledger->store, ledger->match->id, &ledger->gain, error))
    return false;
  total = oxo_tally_total(&ledger->gain, 0);
  memcpy(ledger->penta, total.penta, sizeof ledger->penta);
  run_sprt(ledger);
  return true;
}

OxoLedger *oxo_ledger_new(OxoStore *store, OxoMatchRow *match, const OxoOptions *options,
                          OxoSchedule *schedule, GError **error)
{
  OxoLedger *ledger = g_new0(OxoLedger, 1);

  ledger->store = store;
  ledger->match = match;
  ledger->options = options;
  ledger->schedule = schedule;
  ledger->ready = run_new(first_uncommitted(ledger));
  ledger->game = oxo_game_new(&match->rules);
  oxo_tally_init(&ledger->gain);
  if (!load_tally(ledger, error)) {
    oxo_ledger_free(ledger);
    return NULL;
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

/* Two games are the same if their players and moves are. Stored sketches rely on this hash. */
static uint64_t hash_game(const OxoPacked *game)
{
  uint64_t hash = (uint64_t) game->x << 8 | game->o;

  for (unsigned i = 0; i < game->n_moves; i += MOVES_IN_WORD) {
    uint64_t word = 0;

    for (unsigned j = i; j < MIN(i + MOVES_IN_WORD, game->n_moves); j++)
      word = word << MOVE_BITS | (game->moves[j] + 1u);
    hash = oxo_seed_derive(hash, word);
  }
  return hash;
}

static bool is_scheduled(OxoSchedule *schedule, uint64_t number, const OxoPacked *game)
{
  OxoSlot slot = oxo_schedule_slot(schedule, number);

  return slot.x == game->x && slot.o == game->o &&
         oxo_game_n_moves(oxo_schedule_opening(schedule, slot.round)) == game->opening &&
         oxo_schedule_opens_with(schedule, slot.round, game->moves, game->n_moves);
}

/* Gives an empty run an entry for each game in `data`. False unless there are from 1 to `most`, and
 * all are true. */
static bool read_games(OxoLedger *ledger, Run *run, const uint8_t *data, size_t size, uint64_t most)
{
  OxoUnpacker *unpacker = &ledger->unpacker;

  oxo_unpacker_init(unpacker, data, size);
  while (unpacker->rest.next < unpacker->rest.end) {
    const uint8_t *start = unpacker->rest.next;
    OxoPacked game;
    Entry entry;

    if (run->entries->len == most)
      return false;
    if (!oxo_unpacker_next(unpacker, &game))
      return false;
    if (!is_scheduled(ledger->schedule, run_end(run), &game))
      return false;
    if (!oxo_packed_verify(&game, &ledger->options->adjudication, ledger->game))
      return false;
    entry = (Entry){.hash = hash_game(&game),
                    .size = (uint32_t) (unpacker->rest.next - start),
                    .x = game.x,
                    .o = game.o,
                    .winner = (uint8_t) game.outcome.winner,
                    .reason = (uint8_t) game.outcome.reason};
    g_array_append_val(run->entries, entry);
  }
  return run->entries->len > 0;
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

    g_array_append_vals(ledger->ready->entries, run->entries->data, run->entries->len);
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
  count = run->entries->len;
  g_byte_array_append(run->bytes, data, (unsigned) size);
  ledger->backlog += backlog_of(size, count);
  g_queue_insert_sorted(&ledger->early, run, compare_runs, NULL);
  join_early_runs(ledger);
  return count;
}

/* The tally of that game's two players. A pairing plays many games in a row, so only the latest
 * tally is looked at. If a pairing comes twice in one commit, the store adds up both. */
static OxoPairing *pairing_for(OxoTally *gain, const Entry *entry)
{
  unsigned first = MIN(entry->x, entry->o), second = MAX(entry->x, entry->o);
  GArray *pairings = gain->pairings;

  if (pairings->len > 0) {
    OxoPairing *latest = &g_array_index(pairings, OxoPairing, pairings->len - 1);

    if (latest->first == first && latest->second == second)
      return latest;
  }
  g_array_append_vals(pairings, &(OxoPairing){.first = first, .second = second}, 1);
  return &g_array_index(pairings, OxoPairing, pairings->len - 1);
}

/* Returns the score of the pairing's first player. */
static unsigned tally_game(OxoTally *gain, OxoPairing *pairing, const Entry *entry)
{
  bool first_won = (entry->winner == OXO_MARK_X) == (entry->x == pairing->first);
  unsigned loser = first_won ? 1 : 0;

  oxo_sketch_add(gain->sketch, entry->hash);
  gain->reasons[entry->reason]++;
  if (entry->winner == OXO_MARK_NONE) {
    pairing->draws++;
    return DRAW;
  }
  pairing->wins += first_won;
  pairing->losses += !first_won;
  pairing->forfeits[loser] += oxo_reason_is_forfeit(entry->reason);
  return first_won ? WIN : LOSS;
}

/* The path has a point for each pair at first, and ever fewer later, so that it stays small. */
static bool is_on_path(uint64_t played)
{
  uint64_t spacing = 2;

  while (played / spacing >= 2 * PATH_DENSITY)
    spacing *= 2;
  return played % spacing == 0;
}

/* `played` includes this pair. */
static void add_to_sprt(OxoLedger *ledger, unsigned score, uint64_t played)
{
  OxoLlrPoint point = {.played = played};

  g_assert(!ledger->decided);
  ledger->penta[score]++;
  point.llr = run_sprt(ledger);
  if (is_on_path(played) || ledger->decided)
    g_array_append_val(ledger->gain.path, point);
}

/* Returns the two games' score. */
static unsigned tally_pair(OxoTally *gain, const Entry games[2])
{
  unsigned score = 0;
  OxoPairing *pairing = NULL;

  for (unsigned i = 0; i < 2; i++) {
    pairing = pairing_for(gain, &games[i]);
    score += tally_game(gain, pairing, &games[i]);
  }
  pairing->penta[score]++;
  return score;
}

/* Sets `gain` from the games that can be committed, and returns how many they are. */
static unsigned tally_ready(OxoLedger *ledger)
{
  const Run *ready = ledger->ready;
  OxoTally *gain = &ledger->gain;
  unsigned n = 0;

  g_array_set_size(gain->pairings, 0);
  g_array_set_size(gain->path, 0);
  memset(gain->reasons, 0, sizeof gain->reasons);
  while (n < ready->entries->len && !ledger->decided) {
    const Entry *entry = &g_array_index(ready->entries, Entry, n);
    bool is_single = ready->first + n > ledger->schedule->paired;

    if (is_single) {
      OxoPairing *pairing = pairing_for(gain, entry);

      tally_game(gain, pairing, entry);
      n++;
    } else if (n + 1 < ready->entries->len) {
      unsigned score = tally_pair(gain, entry);

      n += 2;
      if (ledger->options->has_sprt)
        add_to_sprt(ledger, score, ledger->match->played + n);
    } else {
      break; /* the other game of its pair has not come */
    }
  }
  return n;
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

  g_assert(count <= run->entries->len);
  while (n < count) {
    OxoBatch batch = {.data = run->bytes->data + size};

    for (; n < count && batch_has_room(&batch); n++) {
      const Entry *entry = &g_array_index(run->entries, Entry, n);

      batch.count++;
      batch.size += entry->size;
      batch.reasons |= 1u << entry->reason;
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
  g_array_remove_range(ready->entries, 0, count);
  g_byte_array_remove_range(ready->bytes, 0, size);
  g_assert((ready->entries->len == 0) == (ready->bytes->len == 0));
}

bool oxo_ledger_commit(OxoLedger *ledger, GError **error)
{
  g_autoptr(GArray) batches = NULL;
  unsigned count, size;

  g_assert(ledger->ready->first == first_uncommitted(ledger));
  count = tally_ready(ledger);
  if (count == 0)
    return true;
  batches = g_array_new(FALSE, FALSE, sizeof(OxoBatch));
  size = cut_into_batches(ledger->ready, count, batches);
  if (!oxo_store_add_batches(ledger->store, ledger->match->id, ledger->match->played + count,
                             batches, &ledger->gain, error))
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
  return ledger->schedule->total != 0 &&
         ledger->match->played + ledger->ready->entries->len == ledger->schedule->total;
}

bool oxo_ledger_is_closed(const OxoLedger *ledger)
{
  return ledger->decided ||
         (ledger->schedule->total != 0 && ledger->match->played >= ledger->schedule->total);
}
