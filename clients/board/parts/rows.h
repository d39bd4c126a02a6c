/* Fills a GtkListBox again and again. Its rows are changed in place, so that the focus and the
 * scrolling stay as they are. All text is plain. */
#pragma once

#include <adwaita.h>

typedef struct {
  const char *title, *subtitle;
  const char *suffix; /* a word or a figure at its end */
  const char *action; /* that activating it calls with `target`; or NULL */
  const char *target;
} Row;

/* Sets the rows from 0 up, and then gives their number to rows_end(). */
void rows_set(GtkListBox *list, size_t index, const Row *row);
void rows_end(GtkListBox *list, size_t n_rows);

/* The same for an array of ListGames, or of ListMatches. Each row opens what it stands for. */
void rows_set_games(GtkListBox *list, GVariant *games);
void rows_set_matches(GtkListBox *list, GVariant *matches);
