/* Ratings that are fitted to all the games at once, so that their order does not matter. */
#pragma once

#include "book.h"

typedef struct {
  char *name;
  Score score;
  double rating; /* on the Elo scale, with a mean of 0 */
} Ranked;

/* An array of Ranked, the best first. If another thread sets `*stop`, it soon returns with ratings
 * that are not finished. */
GArray *ratings_fit(Book *book, const char *rules, const int *stop, OxoError *error);
