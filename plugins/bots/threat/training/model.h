/* The network of ../network.h in floats, with the slope of its loss. */
#pragma once

#include "samples.h"

typedef HEAD_OF(float) FloatHead;
typedef NETWORK_OF(float, FloatHead) Model;

/* Cross-entropies, summed over positions. */
typedef struct {
  double value, order;
} Loss;

/* Adds the position's loss to `loss`, and unless `slope` is NULL, its slope to that. */
void model_judge(const Model *model, const Position *position, Loss *loss, Model *slope);
