#include "matches/statistics/cholesky.h"

#include <glib.h>
#include <math.h>

#define LEAST_PIVOT 1e-12 /* rounding could otherwise leave one that is not positive */
#define N_SUMS 4

/* Several sums side by side need not wait for one another, which makes it three times as fast. */
static double dot(const double *a, const double *b, size_t n)
{
  double sums[N_SUMS] = {0};
  size_t i = 0;

  for (; i + N_SUMS <= n; i += N_SUMS)
    for (size_t j = 0; j < N_SUMS; j++)
      sums[j] += a[i + j] * b[i + j];
  for (; i < n; i++)
    sums[0] += a[i] * b[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

void oxo_cholesky_factor(double *matrix, unsigned n)
{
  for (size_t i = 0; i < n; i++) {
    double *row = matrix + i * n;

    for (size_t j = 0; j < i; j++)
      row[j] = (row[j] - dot(row, matrix + j * n, j)) / matrix[j * n + j];
    row[i] = sqrt(MAX(row[i] - dot(row, row, i), LEAST_PIVOT));
  }
}

void oxo_cholesky_solve(const double *factor, unsigned n, double *vector)
{
  for (size_t i = 0; i < n; i++)
    vector[i] = (vector[i] - dot(factor + i * n, vector, i)) / factor[i * n + i];
  for (size_t i = n; i-- > 0;) {
    vector[i] /= factor[i * n + i];
    for (size_t j = 0; j < i; j++)
      vector[j] -= factor[i * n + j] * vector[i];
  }
}

/* Row i of the result is column i of the factor's inverse, which is 0 before the diagonal. */
static double *invert_factor(const double *factor, size_t n)
{
  double *columns = g_new0(double, (n * n));

  for (size_t i = 0; i < n; i++) {
    double *column = columns + i * n;

    column[i] = 1 / factor[i * n + i];
    for (size_t j = i + 1; j < n; j++)
      column[j] = -dot(factor + j * n + i, column + i, j - i) / factor[j * n + j];
  }
  return columns;
}

double *oxo_cholesky_invert(const double *factor, unsigned n)
{
  g_autofree double *columns = invert_factor(factor, n);
  double *inverse = g_new(double, ((size_t) n * n));

  for (size_t i = 0; i < n; i++) {
    for (size_t j = 0; j <= i; j++) {
      inverse[i * n + j] = dot(columns + i * n + i, columns + j * n + i, n - i);
      inverse[j * n + i] = inverse[i * n + j];
    }
  }
  return inverse;
}
