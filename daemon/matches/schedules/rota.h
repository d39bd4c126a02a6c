/* The order of play where no result decides who meets. It is computed, never stored, so a stored
 * match can only be resumed while this gives the same answers: it may never change.
 *
 * The pair that is the Nth of its pairing is in round N. The pairings take turns, in legs of ten
 * rounds, so that an unfinished tournament is roughly even and bots are seldom started anew. If
 * `games` is odd, each pairing's single game comes at the very end.
 *
 * A match that has been extended has several stages, so that its earlier games keep their numbers.
 * Each is laid out as above, from the round that the last had reached. If that ended with single
 * games, the next begins with their sequels, which have the sides swapped. */
#pragma once

#include "config/options.h"
#include "matches/schedules/slot.h"

#define OXO_LEG_GAMES 20 /* of each pairing */

typedef struct OxoRota OxoRota;

/* `pairings` is of OxoSlot, with the lower place as X. It keeps a reference. */
OxoRota *oxo_rota_new(GArray *pairings, const OxoOptions *options, GError **error);
void oxo_rota_free(OxoRota *rota);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OxoRota, oxo_rota_free)

/* Gives each pairing so many games, where 0 is no limit. It must be more. */
void oxo_rota_extend(OxoRota *rota, uint64_t games);

/* Whether to extend a match with these options makes a stage. If not, it only goes on as a longer
 * match would. */
bool oxo_rota_needs_stage(unsigned n_pairings, const OxoOptions *options);

/* Its games; 0 for no limit. */
uint64_t oxo_rota_total(const OxoRota *rota);

/* Games are numbered from 1, and the number must be one that it has. */
OxoSlot oxo_rota_slot(const OxoRota *rota, uint64_t number);
OxoPart oxo_rota_part(const OxoRota *rota, uint64_t number);
