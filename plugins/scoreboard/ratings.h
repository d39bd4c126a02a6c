/* Ratings that are fitted to all the games at once, so that their order does not matter. */
#pragma once

#include "book.h"

typedef struct {
  char *name;
  Score score;
  double rating; /* on the Elo scale, with a mean of 0 */
} Ranked;

/* An array of Ranked, the best first. */
GArray *ratings_fit(Book *book, const char *rules, OxoError *error);
