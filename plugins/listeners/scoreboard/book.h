/* The scores on disk: how each player has done as X against each other, under each set of rules.
 * book.c has the model. A Book is for one thread at a time. */
#pragma once

#include <glib.h>
#include <oxo/listener.h>

typedef struct Book Book;

typedef struct {
  uint64_t wins, losses, draws;
} Score;

/* A damaged file is set aside, and the book starts empty. One from a later version is refused. */
Book *book_open(const char *folder, OxoError *error);
/* Another connection to a book that is open, for a thread that only reads. */
Book *book_open_reader(const char *folder, OxoError *error);
/* What is not committed is dropped. */
void book_close(Book *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Book, book_close)

/* The sequence of the last result that it has kept; 0 for none. */
uint64_t book_sequence(const Book *book);

/* Counts a result in memory. No query sees it until it is committed. */
void book_add(Book *book, const OxoRecord *record);
/* Keeps all that was added, and says whether any score changed. After a failure the book must be
 * closed, which rolls it back. */
bool book_commit(Book *book, bool *changed, OxoError *error);
/* Forgets the scores but not the sequence, so old games are not counted again. */
bool book_reset(Book *book, OxoError *error);

/* Also false if the book cannot be read. */
bool book_has_player(Book *book, const char *player);

/* The player's score on either side. Empty `rules`, and a NULL `opponent`, mean any. */
bool book_score(Book *book, const char *player, const char *opponent, const char *rules,
                Score *score, OxoError *error);

/* `score` is X's. All three are borrowed. */
typedef void (*BookFunc)(const char *x, const char *o, const Score *score, void *data);
/* Calls `func` for each X and O that have met, in the order of their names. */
bool book_visit(Book *book, const char *rules, BookFunc func, void *data, OxoError *error);
