/* The scores on disk: how each player has done as X against each other, under each set of rules. */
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
void book_close(Book *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Book, book_close)

/* The last result that it has kept. */
uint64_t book_sequence(const Book *book);

/* Results are counted in memory, and kept by book_commit(), which says whether any score changed.
 */
void book_add(Book *book, const OxoRecord *record);
bool book_commit(Book *book, bool *changed, OxoError *error);
bool book_reset(Book *book, OxoError *error);

bool book_has_player(Book *book, const char *player);

/* Empty `rules`, and a NULL `opponent`, mean any. */
bool book_score(Book *book, const char *player, const char *opponent, const char *rules,
                Score *score, OxoError *error);

/* `score` is X's. */
typedef void (*BookFunc)(const char *x, const char *o, const Score *score, void *data);
bool book_visit(Book *book, const char *rules, BookFunc func, void *data, OxoError *error);
