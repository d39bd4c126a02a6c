/* threat-trainer PASSES SAMPLES.binpack... > network.inc
 *
 * Fits the network from random weights, by Adam, in so many passes over the samples. After each it
 * prints the loss on the games that it does not learn from. docs/bots.md has the whole recipe. */
#include "model.h"

#include <math.h>
#include <string.h>

#define MAX_PASSES 1000
#define BATCH 256
/* Samples are picked in short runs, since a position is quickly set up from an earlier one. */
#define RUN 4
#define RUN_STEP 3
#define RATE 0.0025F
#define HEAD_SHARE 0.2F   /* of that: the heads take large sums */
#define RISING_SHARE 0.1F /* of the time */
#define MEAN_MEMORY 0.9F
#define SQUARE_MEMORY 0.99F
#define LEAST_SQUARE 1e-6F

/* All the weights as one array. */
typedef union {
  Model model;
  float at[NETWORK_SIZE];
} Flat;

static Flat weights, slope;
static Flat mean_slope, mean_square;
static Flat lowest, highest, unit; /* each weight's bounds, and the integer that stands for 1 */

typedef struct {
  int bits;      /* of the integer that stands for 1 */
  int low, high; /* as integers */
  float spread;  /* of its first, random value */
} Kind;

static void set_up(void *first, size_t size, Kind kind, OxoRandom *random)
{
  size_t start = (size_t) ((float *) first - weights.at);

  for (size_t i = start; i < start + size / sizeof(float); i++) {
    float draw = (float) oxo_random_below(random, 2001) / 1000 - 1;

    unit.at[i] = (float) (1 << kind.bits);
    lowest.at[i] = (float) kind.low / unit.at[i];
    highest.at[i] = (float) kind.high / unit.at[i];
    weights.at[i] = CLAMP(draw * kind.spread, lowest.at[i], highest.at[i]);
  }
}

#define SET_UP(member, ...) set_up(&(member), sizeof(member), (Kind){__VA_ARGS__}, random)

/* What has no stone in sight must have no features. So its rows are 0, and no bias is above 0. */
static void set_up_weights(OxoRandom *random)
{
  Model *model = &weights.model;

  SET_UP(model->shapes, FEATURE_BITS, -MAX_WEIGHT, MAX_WEIGHT, 0.03F);
  for (int shape = 0; shape < N_SHAPES; shape++)
    if (!network_shape_has_stone(shape))
      SET_UP(model->shapes[shape], FEATURE_BITS, 0, 0, 0);
  SET_UP(model->flags, FEATURE_BITS, -MAX_WEIGHT, MAX_WEIGHT, 0);
  SET_UP(model->flags[0], FEATURE_BITS, 0, 0, 0);
  SET_UP(model->cell_bias, FEATURE_BITS, -MAX_WEIGHT, 0, 0);
  SET_UP(model->line_bias, FEATURE_BITS, -MAX_WEIGHT, 0, 0);
  SET_UP(model->gates, GATE_BITS, -MAX_GATE, MAX_GATE, 0.5F);
  for (int i = 0; i < N_HEADS; i++) {
    SET_UP(model->heads[i], HEAD_BITS, -MAX_WEIGHT, MAX_WEIGHT, 0.1F);
    SET_UP(model->heads[i].situation, HEAD_BITS, -MAX_WEIGHT, MAX_WEIGHT, 0);
  }
}

static void end_batch(float rate)
{
  for (size_t i = 0; i < NETWORK_SIZE; i++) {
    float own_rate = i < offsetof(Model, heads) / sizeof(float) ? rate : HEAD_SHARE * rate;
    float now = slope.at[i], weight = weights.at[i];
    float mean = now + MEAN_MEMORY * (mean_slope.at[i] - now);
    float square = now * now + SQUARE_MEMORY * (mean_square.at[i] - now * now);

    weight -= own_rate * mean / sqrtf(square + LEAST_SQUARE);
    weight = weight > lowest.at[i] ? weight : lowest.at[i];
    weights.at[i] = weight < highest.at[i] ? weight : highest.at[i];
    mean_slope.at[i] = mean;
    mean_square.at[i] = square;
    slope.at[i] = 0;
  }
}

static void print_test(Samples *samples, unsigned pass, const Loss *learnt)
{
  static Position position;
  unsigned n = samples_count(samples, true), n_learnt = samples_count(samples, false);
  Loss loss = {0};

  for (unsigned i = 0; i < n; i++) {
    samples_get(samples, true, i, &position);
    model_judge(&weights.model, &position, &loss, NULL);
  }
  g_printerr("Pass %u: value %.4f, order %.4f; while learning %.4f, %.4f\n", pass, loss.value / n,
             loss.order / n, learnt->value / n_learnt, learnt->order / n_learnt);
}

/* A feature that an early step pushes below 0 for every position never learns again. So the rate
 * rises at first, and then falls to 0. `done` is from 0 to 1. */
static float rate_at(float done)
{
  return RATE * MIN(done / RISING_SHARE, 1) * (1 - done);
}

static void train(Samples *samples, unsigned n_passes, OxoRandom *random)
{
  static Position position;
  unsigned n = samples_count(samples, false);

  for (unsigned pass = 0; pass < n_passes; pass++) {
    Loss loss = {0};

    for (unsigned i = 1, pick = 0; i <= n; i++) {
      pick = i % RUN == 0 ? oxo_random_below(random, n) : (pick + RUN_STEP) % n;
      samples_get(samples, false, pick, &position);
      model_judge(&weights.model, &position, &loss, &slope.model);
      if (i % BATCH == 0)
        end_batch(rate_at(((float) pass + (float) i / (float) n) / (float) n_passes));
    }
    print_test(samples, pass + 1, &loss);
  }
}

static void print_weights(void)
{
  printf("/* The numbers of a Network, in order. Written by training/trainer.c. */\n");
  for (size_t i = 0; i < NETWORK_SIZE; i++)
    printf("%ld,%s", lroundf(weights.at[i] * unit.at[i]), (i + 1) % FEATURES == 0 ? "\n" : "");
}

int main(int argc, char **argv)
{
  g_autoptr(Samples) samples = samples_new();
  g_autoptr(GError) error = NULL;
  OxoRandom random = {.state = 1};
  guint64 n_passes;

  if (argc < 3 || !g_ascii_string_to_unsigned(argv[1], 10, 1, MAX_PASSES, &n_passes, NULL)) {
    g_printerr("Usage: threat-trainer PASSES SAMPLES.binpack... > network.inc\n");
    return 2;
  }
  for (int i = 2; i < argc; i++) {
    if (!samples_read(samples, argv[i], &error)) {
      g_printerr("%s\n", error->message);
      return 1;
    }
  }
  if (samples_count(samples, true) == 0) {
    g_printerr("There are too few games with scores to learn from\n");
    return 1;
  }
  g_printerr("Learning from %u positions\n", samples_count(samples, false));
  set_up_weights(&random);
  train(samples, (unsigned) n_passes, &random);
  print_weights();
  return fflush(stdout) == 0 ? 0 : 1;
}
