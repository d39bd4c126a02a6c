/* layers.h in plain loops, which a compiler can turn into whatever vectors a processor has. */
#include "accumulator-private.h"

#include <string.h>

#define KERNEL static inline

typedef struct {
  int16_t at[FEATURES];
} Row;

KERNEL Row row_load(const int16_t *array)
{
  Row row;

  memcpy(row.at, array, sizeof row.at);
  return row;
}

KERNEL void row_store(int16_t *array, Row row)
{
  memcpy(array, row.at, sizeof row.at);
}

KERNEL Row row_add(Row a, Row b)
{
  EACH_FEATURE (f)
    a.at[f] = (int16_t) (a.at[f] + b.at[f]);
  return a;
}

KERNEL Row row_subtract(Row a, Row b)
{
  EACH_FEATURE (f)
    a.at[f] = (int16_t) (a.at[f] - b.at[f]);
  return a;
}

KERNEL Row row_clip(Row row, int16_t most)
{
  EACH_FEATURE (f) {
    int16_t floored = (int16_t) (row.at[f] > 0 ? row.at[f] : 0);

    row.at[f] = (int16_t) (floored < most ? floored : most);
  }
  return row;
}

KERNEL Row row_gate(Row row, const int16_t *gates)
{
  EACH_FEATURE (f)
    row.at[f] = (int16_t) ((row.at[f] * gates[f] + (1 << (GATE_BITS - 1))) >> GATE_BITS);
  return row;
}

KERNEL int32_t row_dot(const Row *rows, const int16_t *array, int n_rows)
{
  int32_t sum = 0;

  for (int i = 0; i < n_rows; i++, array += FEATURES)
    EACH_FEATURE (f)
      sum += rows[i].at[f] * array[f];
  return sum;
}

#include "layers.h"

const Layers portable_layers = {.evaluate = evaluate, .order = order};
