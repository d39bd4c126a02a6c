/* The statistics count pairs: the same players and opening, with the sides swapped. So a game waits
 * for the other of its pair, which has the next number. Only the single games at the end of a
 * schedule or an encounter go alone. If the match is extended, each of those makes a pair with its
 * sequel.
 *
 * An SPRT is tested after every pair, and no game after the deciding pair is ever counted. */
#include "matches/tallier.h"

#include "base/seed.h"
#include "matches/statistics/sketch.h"
#include "matches/statistics/sprt.h"
#include "records/evaluations.h"

#define PATH_DENSITY 64 /* points of the LLR's path for each doubling of the games */
#define MOVE_BITS 16
#define MOVES_IN_WORD (64 / MOVE_BITS)

struct OxoTallier {
  const OxoMatchRow *match;
  const OxoOptions *options;
  OxoSchedule *schedule;
  OxoTally gain;

  /* The score of each pairing's last single game, at first * n_players + second. */
  uint8_t *singles;

  /* By an opening's number: its index in the gain, if the entry there has that number. */
  uint16_t opening_index[OXO_MAX_SCORED_OPENINGS + 1];

  /* Only with an SPRT. */
  uint64_t penta[OXO_N_PENTA]; /* the scores of all pairs so far */
  bool decided;
};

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

static int side_of_move(const OxoPacked *game, unsigned index)
{
  return game->marks != NULL ? oxo_side(game->marks[index]) : (int) (index % 2);
}

static void count_moves(const OxoPacked *game, OxoDigest *digest)
{
  /* The quickest games are the most, and need no loop. */
  if (game->marks == NULL && game->times == NULL) {
    digest->moves[0] = (uint16_t) ((game->n_moves + 1) / 2 - (game->opening + 1) / 2);
    digest->moves[1] = (uint16_t) (game->n_moves / 2 - game->opening / 2);
    return;
  }
  for (unsigned i = game->opening; i < game->n_moves; i++) {
    digest->moves[side_of_move(game, i)]++;
    digest->time[side_of_move(game, i)] += game->times != NULL ? game->times[i] : 0;
  }
}

static void count_searches(const OxoPacked *game, OxoDigest *digest)
{
  OxoEvaluation evaluation = OXO_EVALUATION_INIT;

  while (oxo_evaluations_next(game->evaluations, game->evaluations_size, &evaluation)) {
    int side = side_of_move(game, evaluation.index);

    digest->searches[side] += evaluation.depth > 0;
    digest->depth[side] += evaluation.depth;
  }
}

OxoDigest oxo_digest_of(const OxoPacked *game, size_t size)
{
  OxoDigest digest = {.hash = hash_game(game),
                      .size = (uint32_t) size,
                      .x = game->x,
                      .o = game->o,
                      .opener = oxo_course_swaps_sides(game->course) ? game->o : game->x,
                      .winner = (uint8_t) game->outcome.winner,
                      .reason = (uint8_t) game->outcome.reason};

  count_moves(game, &digest);
  if (game->evaluations_size > 0)
    count_searches(game, &digest);
  return digest;
}

/* Sets `decided` from the pairs so far, and returns their LLR. */
static double run_sprt(OxoTallier *tallier)
{
  double llr = oxo_sprt_llr(&tallier->options->sprt, tallier->penta, OXO_N_PENTA);

  tallier->decided = oxo_sprt_verdict(&tallier->options->sprt, llr) != OXO_VERDICT_NONE;
  return llr;
}

static uint8_t *single_of(const OxoTallier *tallier, const OxoPairing *pairing)
{
  return &tallier->singles[pairing->first * tallier->match->n_players + pairing->second];
}

/* A single game's score is what a pairing has beyond the scores of its pairs. */
static void recall_singles(OxoTallier *tallier, const GArray *pairings)
{
  for (unsigned i = 0; i < pairings->len; i++) {
    const OxoPairing *pairing = &g_array_index(pairings, OxoPairing, i);
    uint64_t score = OXO_WIN * pairing->wins + OXO_DRAW * pairing->draws;

    for (unsigned pair = 0; pair < OXO_N_PENTA; pair++)
      score -= pair * pairing->penta[pair];
    *single_of(tallier, pairing) = (uint8_t) MIN(score, OXO_WIN);
  }
}

/* The results so far are needed only for an SPRT, which has one pairing, and for single games. */
static bool load_tally(OxoTallier *tallier, OxoStore *store, GError **error)
{
  const OxoOptions *options = tallier->options;

  if (!options->has_sprt && options->games % 2 == 0 && options->extended_from == NULL &&
      !tallier->match->amended)
    return oxo_store_load_sketch(store, tallier->match->id, &tallier->gain, error);
  if (!oxo_store_load_tally(store, tallier->match->id, &tallier->gain, error))
    return false;

  recall_singles(tallier, tallier->gain.pairings);
  if (options->has_sprt) {
    memcpy(tallier->penta, oxo_tally_total(&tallier->gain, 0).penta, sizeof tallier->penta);
    run_sprt(tallier);
  }
  return true;
}

OxoTallier *oxo_tallier_new(OxoStore *store, const OxoMatchRow *match, const OxoOptions *options,
                            OxoSchedule *schedule, GError **error)
{
  g_autoptr(OxoTallier) tallier = g_new0(OxoTallier, 1);

  tallier->match = match;
  tallier->options = options;
  tallier->schedule = schedule;
  tallier->singles = g_new0(uint8_t, (size_t) match->n_players * match->n_players);
  oxo_tally_init(&tallier->gain);
  if (!load_tally(tallier, store, error))
    return NULL;
  return g_steal_pointer(&tallier);
}

void oxo_tallier_free(OxoTallier *tallier)
{
  oxo_tally_clear(&tallier->gain);
  g_free(tallier->singles);
  g_free(tallier);
}

/* The tally of that game's two players. A pairing plays many games in a row, so only the latest
 * tally is looked at. If a pairing comes twice in one commit, the store adds up both. */
static OxoPairing *pairing_for(OxoTally *gain, const OxoDigest *game)
{
  unsigned first = MIN(game->x, game->o), second = MAX(game->x, game->o);
  GArray *pairings = gain->pairings;

  if (pairings->len > 0) {
    OxoPairing *latest = &g_array_index(pairings, OxoPairing, pairings->len - 1);

    if (latest->first == first && latest->second == second)
      return latest;
  }
  g_array_append_vals(pairings, &(OxoPairing){.first = first, .second = second}, 1);
  return &g_array_index(pairings, OxoPairing, pairings->len - 1);
}

static void count_effort(OxoTally *gain, unsigned place, const OxoDigest *game, int side)
{
  OxoEffort *effort = &g_array_index(gain->efforts, OxoEffort, place);

  effort->moves += game->moves[side];
  effort->time += game->time[side];
  effort->searches += game->searches[side];
  effort->depth += game->depth[side];
}

static void score_opening(OxoOpeningScore *opening, const OxoDigest *game)
{
  opening->x_wins += game->winner == OXO_MARK_X;
  opening->o_wins += game->winner == OXO_MARK_O;
  opening->draws += game->winner == OXO_MARK_NONE;
}

static void count_opening(OxoTallier *tallier, uint64_t game_number, const OxoDigest *game)
{
  uint64_t round = oxo_schedule_slot(tallier->schedule, game_number).round;
  uint64_t number = oxo_schedule_opening_number(tallier->schedule, round);
  GArray *openings = tallier->gain.openings;
  uint16_t *index;

  if (number == 0 || number > OXO_MAX_SCORED_OPENINGS)
    return;
  index = &tallier->opening_index[number];
  if (*index >= openings->len ||
      g_array_index(openings, OxoOpeningScore, *index).number != number) {
    const OxoOpeningScore fresh = {.number = (unsigned) number,
                                   .moves = oxo_schedule_opening_text(tallier->schedule, round)};

    *index = (uint16_t) openings->len;
    g_array_append_val(openings, fresh);
  }
  score_opening(&g_array_index(openings, OxoOpeningScore, *index), game);
}

static void count_in_encounter(OxoTallier *tallier, uint64_t number, const OxoDigest *game)
{
  const OxoEncounter *encounter = oxo_schedule_encounter(tallier->schedule, number);
  OxoMark first = game->x == encounter->first ? OXO_MARK_X : OXO_MARK_O;
  GArray *gains = tallier->gain.encounters;
  OxoEncounter *gain;

  if (gains->len == 0 ||
      g_array_index(gains, OxoEncounter, gains->len - 1).number != encounter->number)
    g_array_append_vals(gains, &(OxoEncounter){.number = encounter->number}, 1);
  gain = &g_array_index(gains, OxoEncounter, gains->len - 1);
  gain->wins += game->winner == first;
  gain->losses += game->winner == oxo_opponent(first);
  gain->draws += game->winner == OXO_MARK_NONE;
}

/* Returns the score of the pairing's first player. */
static unsigned count_game(OxoTallier *tallier, OxoPairing *pairing, uint64_t number,
                           const OxoDigest *game)
{
  bool first_won = (game->winner == OXO_MARK_X) == (game->x == pairing->first);
  unsigned score = first_won ? OXO_WIN : OXO_LOSS;
  OxoTally *gain = &tallier->gain;

  oxo_sketch_add(gain->sketch, game->hash);
  gain->reasons[game->reason]++;
  count_effort(gain, game->x, game, 0);
  count_effort(gain, game->o, game, 1);
  score_opening(&g_array_index(gain->openings, OxoOpeningScore, 0), game);
  if (tallier->options->openings != NULL || tallier->options->random_plies > 0)
    count_opening(tallier, number, game);
  if (oxo_schedule_is_planned(tallier->schedule))
    count_in_encounter(tallier, number, game);

  if (game->winner == OXO_MARK_NONE)
    score = OXO_DRAW;
  else
    pairing->forfeits[first_won ? 1 : 0] += oxo_reason_is_forfeit(game->reason);
  oxo_pairing_add_game(pairing, score, game->opener == pairing->first);
  return score;
}

/* The path has a point for each pair at first, and ever fewer later, so that it stays small. */
static bool is_on_path(uint64_t played)
{
  uint64_t spacing = 2;

  while (played / spacing >= 2 * PATH_DENSITY)
    spacing *= 2;
  return played % spacing == 0;
}

/* `last` is the number of its second game. A match with an SPRT is no shard, so that many have been
 * played. */
static void count_pair(OxoTallier *tallier, OxoPairing *pairing, unsigned score, uint64_t last)
{
  OxoLlrPoint point = {.played = last};

  pairing->penta[score]++;
  if (!tallier->options->has_sprt)
    return;

  g_assert(!tallier->decided);
  tallier->penta[score]++;
  point.llr = run_sprt(tallier);
  if (is_on_path(last) || tallier->decided)
    g_array_append_val(tallier->gain.path, point);
}

static void empty_gain(OxoTally *gain, unsigned n_players)
{
  const OxoOpeningScore all_games = {.moves = g_strdup("")};

  g_array_set_size(gain->pairings, 0);
  g_array_set_size(gain->path, 0);
  g_array_set_size(gain->encounters, 0);
  memset(gain->reasons, 0, sizeof gain->reasons);
  g_array_set_size(gain->efforts, 0);
  g_array_set_size(gain->efforts, n_players);
  g_array_set_size(gain->openings, 0);
  g_array_append_val(gain->openings, all_games);
}

unsigned oxo_tallier_count(OxoTallier *tallier, const OxoDigest *games, unsigned n_games,
                           const OxoTally **gain)
{
  uint64_t first = oxo_schedule_number_after(tallier->schedule, tallier->match->played);
  unsigned n = 0;

  empty_gain(&tallier->gain, tallier->match->n_players);
  *gain = &tallier->gain;

  while (n < n_games && !tallier->decided) {
    OxoPart part = oxo_schedule_part(tallier->schedule, first + n);
    OxoPairing *pairing;
    unsigned score;

    if (part == OXO_PART_IN_PAIR && n + 1 == n_games)
      break; /* the other game of its pair has not come */
    pairing = pairing_for(&tallier->gain, &games[n]);
    score = count_game(tallier, pairing, first + n, &games[n]);

    if (part == OXO_PART_SINGLE) {
      *single_of(tallier, pairing) = (uint8_t) score;
    } else if (part == OXO_PART_SEQUEL) {
      count_pair(tallier, pairing, *single_of(tallier, pairing) + score, first + n);
    } else {
      n++;
      score += count_game(tallier, pairing, first + n, &games[n]);
      count_pair(tallier, pairing, score, first + n);
    }
    n++;
  }
  return n;
}

bool oxo_tallier_has_verdict(const OxoTallier *tallier)
{
  return tallier->decided;
}
