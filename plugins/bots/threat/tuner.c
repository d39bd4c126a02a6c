/* threat-tuner GAMES NODES SEED > weights.c
 *
 * The bot plays itself with the weights that it was built with. New values are then fitted to a
 * blend of each search's score and the game's result, and a new ordering to the moves that the
 * searches chose. Keep the output only if it wins an SPRT: docs/bots.md has the commands. */
#include "search.h"

#include <glib.h>
#include <math.h>

#define N_WEIGHTS (sizeof(Weights) / sizeof(int16_t))
#define AT(member) (offsetof(Weights, member) / sizeof(int16_t))
#define LOGIT 200.0
#define RESULT_SHARE 0.3
#define EPOCHS 6
#define RATE 6.0
#define BITS 17

typedef struct {
  uint16_t codes[2]; /* the mover's, then the other's */
  uint8_t closeness[2];
} Choice;

typedef struct {
  int16_t pairs[2][N_PAIRS]; /* how often each occurs */
  int situation, side;
  double target;
  GArray *choices; /* the one that was made comes first */
} Sample;

static double weights[N_WEIGHTS], effort[N_WEIGHTS], slope[N_WEIGHTS];

static double chance_of(double score)
{
  return 1 / (1 + exp(-score / LOGIT));
}

static Sample take_sample(const Search *search)
{
  const Board *board = search->board;
  Sample sample = {.situation = board_situation(board),
                   .side = board->side,
                   .target = chance_of(search->score),
                   .choices = g_array_new(FALSE, FALSE, sizeof(Choice))};
  int pairs[6];

  for (int spot = board->first; spot < board->end; spot++) {
    for (int who = 0; who < 2 && board->spots[spot].content == VACANT; who++) {
      pairs_in(board->spots[spot].codes[board->side ^ who], pairs);
      for (int i = 0; i < 6; i++)
        sample.pairs[who][pairs[i]]++;
    }
  }
  for (int i = 0; i < search->root.n && search->score > -SURE; i++) {
    int spot = search->root.spots[i];
    Choice choice = {
        {board->spots[spot].codes[board->side], board->spots[spot].codes[!board->side]},
        {(uint8_t) board_closeness(board, spot, 1), (uint8_t) board_closeness(board, spot, 2)}};

    g_array_append_val(sample.choices, choice);
  }
  return sample;
}

static void play_opening(Board *board, OxoRandom *random)
{
  uint32_t plies = 3 + oxo_random_below(random, 6), row = oxo_random_below(random, 9),
           column = oxo_random_below(random, 9);

  while (board->n_moves > 0)
    board_undo(board);
  while (board->n_moves < (int) plies) {
    int spot = board_spot(board, (OxoMove) ((row + oxo_random_below(random, 7)) * 15 + column +
                                            oxo_random_below(random, 7)));

    if (board_allows(board, spot))
      board_play(board, spot);
  }
}

/* Returns the side that wins, or -1. */
static int play_game(Search *search, GArray *samples)
{
  Board *board = search->board;

  for (int spot = 0, n_sure = 0; board->n_moves < 120; board_play(board, spot)) {
    if (board_count(board, board->side, MAKES_FIVE) > 0)
      return board->side;
    if (board_find(board, !board->side, MAKES_FIVE, &spot, 1) > 0)
      continue;
    if (board_count(board, board->side, MAKES_FREE_FOUR) > 0)
      return board->side;
    for (moves_list(&search->root, board); moves_take(&search->root) != 0;)
      ;
    if (search->root.n == 0)
      break;
    atomic_store(&search->shared->stop, false);
    search_run(search);
    g_array_append_vals(samples, (Sample[]){take_sample(search)}, 1);
    if (search->score > SURE && ++n_sure == 3)
      return board->side;
    spot = search->best;
  }
  return -1;
}

static void add_value_slope(const Sample *sample)
{
  double score = weights[AT(situation) + sample->situation], miss;

  for (size_t i = 0; i < N_PAIRS; i++)
    score += (sample->pairs[0][i] * weights[i] - sample->pairs[1][i] * weights[N_PAIRS + i]) /
             VALUE_SCALE;
  miss = sample->target - chance_of(score);
  slope[AT(situation) + sample->situation] += miss;
  /* Pairs of nothing are left at 0, so that the size of the board does not count. */
  for (size_t i = TWO * (TWO + 1) / 2; i < N_PAIRS; i++) {
    slope[i] += miss * sample->pairs[0][i];
    slope[N_PAIRS + i] -= miss * sample->pairs[1][i];
  }
}

static void features_of(const Choice *choice, size_t features[14])
{
  int pairs[6];

  for (size_t who = 0; who < 2; who++) {
    pairs_in(choice->codes[who], pairs);
    for (size_t i = 0; i < 6; i++)
      features[7 * who + i] = AT(order) + who * N_PAIRS + (size_t) pairs[i];
    features[7 * who + 6] = AT(closeness) + who * 8 + choice->closeness[who];
  }
}

static void add_order_slope(const GArray *choices)
{
  static size_t features[MAX_MOVES][14];
  double odds[MAX_MOVES], total = 0;

  for (unsigned i = 0; i < choices->len; i++) {
    double score = 0;

    features_of(&g_array_index(choices, Choice, i), features[i]);
    for (int f = 0; f < 14; f++)
      score += weights[features[i][f]];
    total += odds[i] = exp(score / LOGIT);
  }
  for (unsigned i = 0; i < choices->len; i++)
    for (int f = 0; f < 14; f++)
      slope[features[i][f]] += (i == 0) - odds[i] / total;
}

/* AdaGrad, in small batches. */
static void fit(const GArray *samples, OxoRandom *random)
{
  for (size_t n = 1; n <= (size_t) EPOCHS * samples->len; n++) {
    const Sample *sample = &g_array_index(samples, Sample, oxo_random_below(random, samples->len));

    add_value_slope(sample);
    add_order_slope(sample->choices);
    for (size_t i = 0; n % 64 == 0 && i < N_WEIGHTS; i++) {
      effort[i] += slope[i] * slope[i];
      weights[i] += RATE * slope[i] / sqrt(effort[i] + 1);
      slope[i] = 0;
    }
  }
}

static void print_rows(size_t first, size_t n_rows, size_t length)
{
  for (size_t i = 0; i < n_rows * length; i++)
    printf("%s%.0f%s", i % length == 0 ? "{" : "", round(weights[first + i]) + 0.0,
           i % length == length - 1 ? "},\n" : ", ");
}

static void print_weights(void)
{
  printf("/* Written by tuner.c. */\n#include \"patterns.h\"\n\nconst Weights tuned_weights = "
         "{\n.value = {\n");
  print_rows(AT(value), 2, N_PAIRS);
  printf("},\n.order = {\n");
  print_rows(AT(order), 2, N_PAIRS);
  printf("},\n.situation = ");
  print_rows(AT(situation), 1, N_SITUATIONS);
  printf(".closeness = {\n");
  print_rows(AT(closeness), 2, 8);
  printf("},\n};\n");
}

int main(int argc, char **argv)
{
  static const OxoRules gomoku = {sizeof gomoku, 15, 15, 5, 0};
  static _Atomic uint64_t entries[1 << BITS];
  static Tables tables;
  static Shared shared = {.entries = entries, .bits = BITS};
  static Search search = {.shared = &shared,
                          .now = g_get_monotonic_time,
                          .soft_deadline = INT64_MAX,
                          .deadline = INT64_MAX,
                          .first_depth = 1,
                          .last_depth = MAX_PLY / 2,
                          .tactics_are_sure = true};
  static GArray *samples;
  OxoRandom random;

  if (argc != 4) {
    g_printerr("Usage: threat-tuner GAMES NODES SEED > weights.c\n");
    return 2;
  }
  samples = g_array_new(FALSE, FALSE, sizeof(Sample));
  search.max_nodes = g_ascii_strtoull(argv[2], NULL, 10);
  random.state = g_ascii_strtoull(argv[3], NULL, 10);
  tables_fill(&tables, &gomoku, &tuned_weights);
  if ((search.board = board_new(&tables, &gomoku)) == NULL)
    return 1;

  for (uint64_t game = g_ascii_strtoull(argv[1], NULL, 10); game > 0; game--) {
    unsigned first = samples->len;
    int winner;

    play_opening(search.board, &random);
    winner = play_game(&search, samples);
    for (unsigned i = first; i < samples->len; i++) {
      Sample *sample = &g_array_index(samples, Sample, i);

      sample->target +=
          RESULT_SHARE * ((winner < 0 ? 0.5 : winner == sample->side) - sample->target);
    }
  }
  for (size_t i = 0; i < N_WEIGHTS; i++)
    weights[i] = ((const int16_t *) &tuned_weights)[i];
  fit(samples, &random);
  print_weights();
  return 0;
}
