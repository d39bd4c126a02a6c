/* layers.h for processors with AVX2, where a row is one register. Only these functions are built
 * for that, so the plugin loads on any. */
#include "accumulator-private.h"

#ifdef __x86_64__

#include <immintrin.h>

#define WITH_AVX2 __attribute__((target("avx2")))
#define KERNEL static inline __attribute__((always_inline)) WITH_AVX2

typedef __m256i Row;

_Static_assert(sizeof(Row) == FEATURES * sizeof(int16_t), "a row must be one register");

KERNEL Row row_load(const int16_t *array)
{
  return _mm256_loadu_si256((const Row *) array);
}

KERNEL void row_store(int16_t *array, Row row)
{
  _mm256_storeu_si256((Row *) array, row);
}

KERNEL Row row_add(Row a, Row b)
{
  return _mm256_add_epi16(a, b);
}

KERNEL Row row_subtract(Row a, Row b)
{
  return _mm256_sub_epi16(a, b);
}

KERNEL Row row_clip(Row row, int16_t most)
{
  return _mm256_min_epi16(_mm256_max_epi16(row, _mm256_setzero_si256()), _mm256_set1_epi16(most));
}

KERNEL Row row_gate(Row row, const int16_t *gates)
{
  return _mm256_mulhrs_epi16(row, row_load(gates));
}

KERNEL int32_t row_dot(const Row *rows, const int16_t *array, int n_rows)
{
  __m256i eight = _mm256_setzero_si256();
  __m128i sums;

  for (int i = 0; i < n_rows; i++, array += FEATURES)
    eight = _mm256_add_epi32(eight, _mm256_madd_epi16(rows[i], row_load(array)));
  sums = _mm_add_epi32(_mm256_castsi256_si128(eight), _mm256_extracti128_si256(eight, 1));
  sums = _mm_add_epi32(sums, _mm_shuffle_epi32(sums, _MM_SHUFFLE(1, 0, 3, 2)));
  sums = _mm_add_epi32(sums, _mm_shuffle_epi32(sums, _MM_SHUFFLE(2, 3, 0, 1)));
  return _mm_cvtsi128_si32(sums);
}

#include "layers.h"

WITH_AVX2 static int evaluate_with_avx2(Accumulator *accumulator)
{
  return evaluate(accumulator);
}

WITH_AVX2 static void order_with_avx2(Accumulator *accumulator, Moves *moves)
{
  order(accumulator, moves);
}

const Layers avx2_layers = {.evaluate = evaluate_with_avx2, .order = order_with_avx2};

#endif
