/* threat-tuner GAMES NODES SEED > weights.c
 *
 * The bot plays itself with the weights that it was built with, and no network. New values are then
 * fitted to a blend of each search's score and the game's result, and a new ordering to the moves
 * that the searches chose. Keep the output only if it wins an SPRT: docs/bots.md has the commands.
 *
 * Both scores are sums of weights. An evaluation is taken as the log-odds of a win, and an ordering
 * score as the log-odds of a move's being chosen among the others. The fit climbs the likelihood of
 * the samples. For that, a Weights is treated as one flat array. */
#include "search.h"

#include <glib.h>
#include <math.h>

#define N_WEIGHTS (sizeof(Weights) / sizeof(int16_t))
#define INDEX_OF(member) (offsetof(Weights, member) / sizeof(int16_t))
#define RESULT_SHARE 0.3
#define EPOCHS 6
#define BATCH 64
#define RATE 6.0

#define BOARD_SIDE 15
#define TABLE_INDEX_BITS 17
#define MAX_GAME_MOVES 120
#define SURE_SEARCHES 3 /* a game ends once so many have seen a win */
#define NOBODY (-1)     /* as the winning side */

/* An opening is a few random stones in a square, which is anywhere on the board. */
#define MIN_OPENING_PLIES 3
#define MAX_OPENING_PLIES 8
#define OPENING_SIDE 7

/* The weights in a move's ordering score: for each of two, its pairs and a closeness. */
#define N_FEATURES (2 * (PAIRS_IN_CODE + 1))

typedef struct {
  uint16_t codes[2];    /* by MOVER or WAITER */
  uint8_t closeness[2]; /* to the last move, and to the one before */
} Choice;

/* A position that was searched. */
typedef struct {
  int16_t pairs[2][N_PAIRS]; /* by MOVER or WAITER: how often each occurs */
  int situation, side;
  double target;   /* the chance of a win that its evaluation should give */
  GArray *choices; /* the one that was made comes first; none if the position is lost */
} Sample;

static double weights[N_WEIGHTS];
static double slope[N_WEIGHTS];          /* of the log-likelihood, over the batch so far */
static double squared_slopes[N_WEIGHTS]; /* summed over all batches */

static double chance_of(double score)
{
  return 1 / (1 + exp(-score / LOGIT));
}

static void count_pairs(Sample *sample, const Board *board)
{
  for (int spot = board->first; spot < board->end; spot++) {
    if (board->spots[spot].content != VACANT)
      continue;
    for (int who = MOVER; who <= WAITER; who++) {
      int side = who == MOVER ? board->side : !board->side;
      int pairs[PAIRS_IN_CODE];

      pairs_in(board->spots[spot].codes[side], pairs);
      for (int i = 0; i < PAIRS_IN_CODE; i++)
        sample->pairs[who][pairs[i]]++;
    }
  }
}

static Choice choice_at(const Board *board, int spot)
{
  const uint16_t *codes = board->spots[spot].codes;

  return (Choice){.codes = {[MOVER] = codes[board->side], [WAITER] = codes[!board->side]},
                  .closeness = {(uint8_t) board_closeness(board, spot, 1),
                                (uint8_t) board_closeness(board, spot, 2)}};
}

static void add_sample(GArray *samples, const Search *search)
{
  const Board *board = search->board;
  int n_choices = search->score > -SURE ? search->root.n : 0;
  Sample sample = {.situation = board_situation(board),
                   .side = board->side,
                   .target = chance_of(search->score),
                   .choices = g_array_new(FALSE, FALSE, sizeof(Choice))};

  count_pairs(&sample, board);
  for (int i = 0; i < n_choices; i++) {
    Choice choice = choice_at(board, search->root.spots[i]);

    g_array_append_val(sample.choices, choice);
  }
  g_array_append_val(samples, sample);
}

static void play_opening(Board *board, OxoRandom *random)
{
  uint32_t plies =
      MIN_OPENING_PLIES + oxo_random_below(random, MAX_OPENING_PLIES - MIN_OPENING_PLIES + 1);
  uint32_t top = oxo_random_below(random, BOARD_SIDE - OPENING_SIDE + 1);
  uint32_t left = oxo_random_below(random, BOARD_SIDE - OPENING_SIDE + 1);

  while (board->n_moves > 0)
    board_undo(board);
  while (board->n_moves < (int) plies) {
    uint32_t row = top + oxo_random_below(random, OPENING_SIDE);
    uint32_t column = left + oxo_random_below(random, OPENING_SIDE);
    int spot = board_spot(board, (OxoMove) (row * BOARD_SIDE + column));

    if (board_allows(board, spot))
      board_play(board, spot);
  }
}

/* Taking every move leaves the list sorted. */
static void list_root(Search *search)
{
  moves_list(&search->root, search->board);
  while (search->root.next < search->root.n)
    moves_take(&search->root);
}

/* Returns the side that wins, or NOBODY. */
static int play_game(Search *search, GArray *samples)
{
  Board *board = search->board;
  int n_sure = 0;

  while (board->n_moves < MAX_GAME_MOVES) {
    int block = NO_SPOT;

    if (board_count(board, board->side, MAKES_FIVE) > 0)
      return board->side;
    board_find(board, !board->side, MAKES_FIVE, &block, 1);
    if (block != NO_SPOT) {
      board_play(board, block);
      continue;
    }
    if (board_count(board, board->side, MAKES_FREE_FOUR) > 0)
      return board->side;

    list_root(search);
    if (search->root.n == 0)
      break;
    atomic_store(&search->shared->stop, false);
    search_run(search);
    add_sample(samples, search);
    n_sure += search->score > SURE;
    if (n_sure == SURE_SEARCHES)
      return board->side;
    board_play(board, search->best);
  }
  return NOBODY;
}

/* Plays a game, and moves the targets of its samples toward its result. */
static void sample_game(Search *search, GArray *samples, OxoRandom *random)
{
  unsigned first = samples->len;
  int winner;

  play_opening(search->board, random);
  winner = play_game(search, samples);
  for (unsigned i = first; i < samples->len; i++) {
    Sample *sample = &g_array_index(samples, Sample, i);
    double result = winner == NOBODY ? 0.5 : winner == sample->side;

    sample->target += RESULT_SHARE * (result - sample->target);
  }
}

static void add_value_slope(const Sample *sample)
{
  size_t movers = INDEX_OF(value[MOVER]), waiters = INDEX_OF(value[WAITER]);
  size_t situation = INDEX_OF(situation) + (size_t) sample->situation;
  double score = weights[situation];
  double miss;

  for (size_t i = 0; i < N_PAIRS; i++)
    score += (sample->pairs[MOVER][i] * weights[movers + i] -
              sample->pairs[WAITER][i] * weights[waiters + i]) /
             VALUE_SCALE;
  miss = sample->target - chance_of(score);
  slope[situation] += miss;
  /* Pairs with less than a two are left at 0, so that the size of the board does not count. */
  for (size_t i = (size_t) pair_of(TWO, DEAD); i < N_PAIRS; i++) {
    slope[movers + i] += miss * sample->pairs[MOVER][i];
    slope[waiters + i] -= miss * sample->pairs[WAITER][i];
  }
}

/* The indexes of the weights whose sum is the choice's ordering score. */
static void features_of(const Choice *choice, size_t features[N_FEATURES])
{
  size_t n = 0;

  for (size_t row = 0; row < 2; row++) {
    int pairs[PAIRS_IN_CODE];

    pairs_in(choice->codes[row], pairs);
    for (size_t i = 0; i < PAIRS_IN_CODE; i++)
      features[n++] = INDEX_OF(order) + row * N_PAIRS + (size_t) pairs[i];
    features[n++] = INDEX_OF(closeness) + row * N_CLOSENESSES + choice->closeness[row];
  }
}

static void add_order_slope(const GArray *choices)
{
  static size_t features[MAX_MOVES][N_FEATURES];
  double odds[MAX_MOVES], total = 0;

  for (unsigned i = 0; i < choices->len; i++) {
    double score = 0;

    features_of(&g_array_index(choices, Choice, i), features[i]);
    for (int f = 0; f < N_FEATURES; f++)
      score += weights[features[i][f]];
    odds[i] = exp(score / LOGIT);
    total += odds[i];
  }
  for (unsigned i = 0; i < choices->len; i++) {
    double miss = (i == 0 ? 1 : 0) - odds[i] / total;

    for (int f = 0; f < N_FEATURES; f++)
      slope[features[i][f]] += miss;
  }
}

/* AdaGrad: the more a weight has been pushed, the smaller its steps. */
static void end_batch(void)
{
  for (size_t i = 0; i < N_WEIGHTS; i++) {
    squared_slopes[i] += slope[i] * slope[i];
    weights[i] += RATE * slope[i] / sqrt(squared_slopes[i] + 1);
    slope[i] = 0;
  }
}

static void fit(const GArray *samples, OxoRandom *random)
{
  for (size_t i = 0; i < N_WEIGHTS; i++)
    weights[i] = ((const int16_t *) &tuned_weights)[i];
  for (size_t n = 1; n <= (size_t) EPOCHS * samples->len; n++) {
    uint32_t pick = oxo_random_below(random, samples->len);
    const Sample *sample = &g_array_index(samples, Sample, pick);

    add_value_slope(sample);
    add_order_slope(sample->choices);
    if (n % BATCH == 0)
      end_batch();
  }
}

static void print_rows(size_t first, size_t n_rows, size_t length)
{
  for (size_t row = 0; row < n_rows; row++) {
    for (size_t i = 0; i < length; i++) {
      double weight = round(weights[first + row * length + i]) + 0.0; /* never -0 */

      printf("%s%.0f", i == 0 ? "{" : ", ", weight);
    }
    printf("},\n");
  }
}

static void print_weights(void)
{
  printf("/* Written by tuner.c. */\n"
         "#include \"patterns.h\"\n\n"
         "const Weights tuned_weights = {\n"
         ".value = {\n");
  print_rows(INDEX_OF(value), 2, N_PAIRS);
  printf("},\n.order = {\n");
  print_rows(INDEX_OF(order), 2, N_PAIRS);
  printf("},\n.situation = ");
  print_rows(INDEX_OF(situation), 1, N_SITUATIONS);
  printf(".closeness = {\n");
  print_rows(INDEX_OF(closeness), 2, N_CLOSENESSES);
  printf("},\n};\n");
}

enum {
  ARG_GAMES = 1,
  ARG_NODES,
  ARG_SEED,
  N_ARGS
};

int main(int argc, char **argv)
{
  static const OxoRules gomoku = {
      .size = sizeof gomoku, .columns = BOARD_SIDE, .rows = BOARD_SIDE, .k = 5};
  static _Atomic uint64_t entries[1 << TABLE_INDEX_BITS];
  static Tables tables;
  static Shared shared = {.entries = entries, .index_bits = TABLE_INDEX_BITS};
  static Search search = {.shared = &shared,
                          .now = g_get_monotonic_time,
                          .soft_deadline = INT64_MAX,
                          .deadline = INT64_MAX,
                          .first_depth = 1,
                          .last_depth = MAX_PLY / 2,
                          .tactics_are_sure = true};
  static GArray *samples;
  uint64_t n_games;
  OxoRandom random;

  if (argc != N_ARGS) {
    g_printerr("Usage: threat-tuner GAMES NODES SEED > weights.c\n");
    return 2;
  }
  n_games = g_ascii_strtoull(argv[ARG_GAMES], NULL, 10);
  search.max_nodes = g_ascii_strtoull(argv[ARG_NODES], NULL, 10);
  random.state = g_ascii_strtoull(argv[ARG_SEED], NULL, 10);
  search.knobs = default_knobs;
  tables_fill(&tables, &gomoku, &tuned_weights);
  search.board = board_new(&tables, &gomoku);
  if (search.board == NULL)
    return 1;

  samples = g_array_new(FALSE, FALSE, sizeof(Sample));
  for (uint64_t game = 0; game < n_games; game++)
    sample_game(&search, samples, &random);
  fit(samples, &random);
  print_weights();
  return 0;
}
