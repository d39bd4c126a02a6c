/* Equations whose matrix is symmetric and positive definite. A matrix is n rows of n numbers.
 * GLib has no linear algebra, and these few loops are not worth a dependency on LAPACK. */
#pragma once

/* Replaces the lower triangle with the L for which L times its transpose is the matrix. */
void oxo_cholesky_factor(double *matrix, unsigned n);

/* Replaces `vector` with the x for which the matrix times x is that vector. */
void oxo_cholesky_solve(const double *factor, unsigned n, double *vector);

/* The matrix's inverse, to be freed. */
double *oxo_cholesky_invert(const double *factor, unsigned n);
