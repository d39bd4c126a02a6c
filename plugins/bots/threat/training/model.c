/* Each step forward has its step back below it, which works from the slopes of its outputs to those
 * of its inputs and weights. A view is MOVER or WAITER, so view v sees its own shapes at [v]. */
#include "model.h"

#include <math.h>
#include <string.h>

#define ORDER_SHARE 0.15F /* the weight of the ordering's loss, beside the evaluation's */

/* The outputs of every layer; or the slopes of the loss by them. */
typedef struct {
  float sums[2][2][FEATURES]; /* by view, then of its cells or of its lines */
  float hidden[N_HIDDEN];
  float order[2][2][FEATURES]; /* likewise: the weights for a move */
  float lines[MAX_BOARD_LINES][2][FEATURES];
  float cells[MAX_CELLS][2][FEATURES];
} Layers;

enum {
  CELLS,
  LINES
};

static inline float clip(float value)
{
  float floored = value > 0 ? value : 0;

  return floored < 1 ? floored : 1;
}

/* The slope by what went into clip(), from what came out and the slope by that. */
static inline float unclip(float clipped, float slope)
{
  return ((clipped > 0) & (clipped < 1)) ? slope : 0;
}

static inline void add_row(float *restrict sum, const float *restrict row)
{
  EACH_FEATURE (f)
    sum[f] += row[f];
}

static inline void add_product(float *restrict sum, const float *restrict a,
                               const float *restrict b)
{
  EACH_FEATURE (f)
    sum[f] += a[f] * b[f];
}

static void run_cell(const Model *model, const SeenCell *cell, int view, float *features)
{
  float sum[FEATURES];

  memcpy(sum, model->cell_bias, sizeof sum);
  add_row(sum, model->flags[cell->flags[view]][VIEWER]);
  add_row(sum, model->flags[cell->flags[!view]][OTHER]);
  for (int d = 0; d < N_DIRECTIONS; d++) {
    add_row(sum, model->shapes[cell->shapes[d][view]][VIEWER]);
    add_row(sum, model->shapes[cell->shapes[d][!view]][OTHER]);
  }
  EACH_FEATURE (f)
    features[f] = clip(sum[f]);
}

static void unrun_cell(Model *slope, const SeenCell *cell, int view, const float *features,
                       const float *by_features)
{
  float by_sum[FEATURES];

  EACH_FEATURE (f)
    by_sum[f] = unclip(features[f], by_features[f]);
  add_row(slope->cell_bias, by_sum);
  add_row(slope->flags[cell->flags[view]][VIEWER], by_sum);
  add_row(slope->flags[cell->flags[!view]][OTHER], by_sum);
  for (int d = 0; d < N_DIRECTIONS; d++) {
    add_row(slope->shapes[cell->shapes[d][view]][VIEWER], by_sum);
    add_row(slope->shapes[cell->shapes[d][!view]][OTHER], by_sum);
  }
}

static void run_view(const Model *model, const Position *position, int view, Layers *out)
{
  for (int i = 0; i < position->n_cells; i++) {
    const SeenCell *cell = &position->cells[i];

    run_cell(model, cell, view, out->cells[i][view]);
    add_row(out->sums[view][CELLS], out->cells[i][view]);
    for (int d = 0; d < N_DIRECTIONS; d++)
      add_product(out->lines[cell->lines[d]][view], model->gates[cell->shapes[d][view]],
                  out->cells[i][view]);
  }
  for (int line = 0; line < position->n_lines; line++) {
    EACH_FEATURE (f)
      out->lines[line][view][f] = clip(out->lines[line][view][f] + model->line_bias[f]);
    add_row(out->sums[view][LINES], out->lines[line][view]);
  }
}

static void unrun_view(const Model *model, const Position *position, int view, const Layers *out,
                       Layers *by, Model *slope)
{
  for (int line = 0; line < position->n_lines; line++) {
    float *by_line = by->lines[line][view];

    EACH_FEATURE (f)
      by_line[f] = unclip(out->lines[line][view][f], by_line[f] + by->sums[view][LINES][f]);
    add_row(slope->line_bias, by_line);
  }
  for (int i = 0; i < position->n_cells; i++) {
    const SeenCell *cell = &position->cells[i];

    add_row(by->cells[i][view], by->sums[view][CELLS]);
    for (int d = 0; d < N_DIRECTIONS; d++) {
      const float *by_line = by->lines[cell->lines[d]][view];

      add_product(by->cells[i][view], by_line, model->gates[cell->shapes[d][view]]);
      add_product(slope->gates[cell->shapes[d][view]], by_line, out->cells[i][view]);
    }
    unrun_cell(slope, cell, view, out->cells[i][view], by->cells[i][view]);
  }
}

/* Returns the evaluation. */
static float run_head(const FloatHead *head, const Position *position, Layers *out)
{
  const float *sums = (const float *) out->sums;
  float *order = (float *) out->order;
  float value = position->evaluation;

  for (int h = 0; h < N_HIDDEN; h++) {
    float sum = head->situation[position->situation][h];

    for (int i = 0; i < N_SUMS; i++)
      sum += head->hidden[h][i] * sums[i];
    out->hidden[h] = sum > 0 ? sum : 0;
    value += head->value[h] * out->hidden[h];
  }
  for (int i = 0; i < N_SUMS; i++) {
    order[i] = head->order_bias[i];
    for (int h = 0; h < N_HIDDEN; h++)
      order[i] += head->order[i][h] * out->hidden[h];
  }
  return value;
}

static void unrun_head(const FloatHead *head, const Position *position, const Layers *out,
                       float by_value, Layers *by, FloatHead *slope)
{
  const float *sums = (const float *) out->sums, *by_order = (const float *) by->order;
  float *by_sums = (float *) by->sums;

  for (int i = 0; i < N_SUMS; i++) {
    slope->order_bias[i] += by_order[i];
    for (int h = 0; h < N_HIDDEN; h++) {
      slope->order[i][h] += by_order[i] * out->hidden[h];
      by->hidden[h] += by_order[i] * head->order[i][h];
    }
  }
  for (int h = 0; h < N_HIDDEN; h++) {
    float by_sum = out->hidden[h] > 0 ? by->hidden[h] + by_value * head->value[h] : 0;

    slope->value[h] += by_value * out->hidden[h];
    slope->situation[position->situation][h] += by_sum;
    for (int i = 0; i < N_SUMS; i++) {
      slope->hidden[h][i] += by_sum * sums[i];
      by_sums[i] += by_sum * head->hidden[h][i];
    }
  }
}

/* A choice's four lines, each times the gate of its shape there. */
static void sum_crossing(const Model *model, const SeenCell *cell, int view, const Layers *out,
                         float crossing[FEATURES])
{
  memset(crossing, 0, FEATURES * sizeof *crossing);
  for (int d = 0; d < N_DIRECTIONS; d++)
    add_product(crossing, model->gates[cell->shapes[d][view]], out->lines[cell->lines[d]][view]);
}

static float run_choice(const Model *model, const Position *position, int choice, const Layers *out)
{
  float terms[FEATURES] = {0}, crossing[FEATURES];
  float score = position->orders[choice];

  for (int view = MOVER; view <= WAITER; view++) {
    sum_crossing(model, &position->cells[choice], view, out, crossing);
    add_product(terms, out->order[view][CELLS], out->cells[choice][view]);
    add_product(terms, out->order[view][LINES], crossing);
  }
  EACH_FEATURE (f)
    score += terms[f];
  return score;
}

static void unrun_choice(const Model *model, const Position *position, int choice,
                         const Layers *out, float by_score, Layers *by, Model *slope)
{
  const SeenCell *cell = &position->cells[choice];

  for (int view = MOVER; view <= WAITER; view++) {
    float crossing[FEATURES], by_crossing[FEATURES];

    sum_crossing(model, cell, view, out, crossing);
    EACH_FEATURE (f) {
      by->order[view][CELLS][f] += by_score * out->cells[choice][view][f];
      by->order[view][LINES][f] += by_score * crossing[f];
      by->cells[choice][view][f] += by_score * out->order[view][CELLS][f];
      by_crossing[f] = by_score * out->order[view][LINES][f];
    }
    for (int d = 0; d < N_DIRECTIONS; d++) {
      add_product(by->lines[cell->lines[d]][view], by_crossing,
                  model->gates[cell->shapes[d][view]]);
      add_product(slope->gates[cell->shapes[d][view]], by_crossing,
                  out->lines[cell->lines[d]][view]);
    }
  }
}

/* Sets the chance that the network gives each choice of being the one that was made. */
static void weigh_choices(const Model *model, const Position *position, const Layers *out,
                          float chances[MAX_MOVES])
{
  float highest = -FLT_MAX, total = 0;

  for (int i = 0; i < position->n_choices; i++) {
    chances[i] = run_choice(model, position, i, out);
    highest = MAX(highest, chances[i]);
  }
  for (int i = 0; i < position->n_choices; i++) {
    chances[i] = expf(chances[i] - highest);
    total += chances[i];
  }
  for (int i = 0; i < position->n_choices; i++)
    chances[i] /= total;
}

static void clear_layers(Layers *layers, const Position *position)
{
  memset(layers, 0, offsetof(Layers, cells) + (size_t) position->n_cells * sizeof layers->cells[0]);
}

void model_judge(const Model *model, const Position *position, Loss *loss, Model *slope)
{
  static Layers out, by;
  static float chances[MAX_MOVES];
  const FloatHead *head = &model->heads[position->head];
  double target = position->target, chance;

  clear_layers(&out, position);
  for (int view = MOVER; view <= WAITER; view++)
    run_view(model, position, view, &out);
  chance = 1 / (1 + expf(-run_head(head, position, &out)));
  loss->value -= target * log(chance + FLT_EPSILON) + (1 - target) * log(1 - chance + FLT_EPSILON);
  if (position->chosen >= 0) {
    weigh_choices(model, position, &out, chances);
    loss->order -= logf(chances[position->chosen] + FLT_EPSILON);
  }
  if (slope == NULL)
    return;

  clear_layers(&by, position);
  for (int i = 0; i < position->n_choices && position->chosen >= 0; i++) {
    float miss = chances[i] - (i == position->chosen ? 1.0F : 0.0F);

    unrun_choice(model, position, i, &out, ORDER_SHARE * miss, &by, slope);
  }
  unrun_head(head, position, &out, (float) (chance - target), &by, &slope->heads[position->head]);
  for (int view = MOVER; view <= WAITER; view++)
    unrun_view(model, position, view, &out, &by, slope);
}
