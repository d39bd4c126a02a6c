/* Edmonds's blossom algorithm.
 *
 * There can be one more couple just when a path leads from one single player to another, by steps
 * that are in turn outside and inside a couple. Trading the one kind for the other gains it. A
 * search grows a tree of such paths from a single player, in which those at an even depth are
 * "outer".
 *
 * A step between two outer players closes a ring of odd length: a blossom. Each player on it can be
 * reached at an even depth by going round one way or the other. So they all become outer, and from
 * then on count as the one nearest to the root, which is the blossom's base. */
#include "matches/schedules/matching.h"

#include <glib.h>

#define NONE (-1)

typedef struct {
  OxoMatching *matching;
  int16_t parents[OXO_MAX_PLAYERS]; /* toward the root, by a step outside a couple */
  int16_t bases[OXO_MAX_PLAYERS];
  bool is_outer[OXO_MAX_PLAYERS];
  int16_t queue[OXO_MAX_PLAYERS]; /* the outer players, in the order found */
  int n_queued;
} Search;

static void make_outer(Search *search, int player)
{
  if (search->is_outer[player])
    return;
  search->is_outer[player] = true;
  search->queue[search->n_queued++] = (int16_t) player;
}

/* The next base toward the root; or NONE. */
static int base_above(const Search *search, int base)
{
  int mate = search->matching->mates[base];

  return mate != NONE ? search->bases[search->parents[mate]] : NONE;
}

static int find_common_base(const Search *search, int one, int other)
{
  bool is_above_one[OXO_MAX_PLAYERS] = {false};
  int base;

  for (base = search->bases[one]; base != NONE; base = base_above(search, base))
    is_above_one[base] = true;
  for (base = search->bases[other]; !is_above_one[base];)
    base = base_above(search, base);
  return base;
}

/* Marks the bases on one side of a ring, and lays the way round it through `across`. */
static void mark_side(Search *search, int player, int across, int base, bool *is_on_ring)
{
  while (search->bases[player] != base) {
    int mate = search->matching->mates[player];

    is_on_ring[search->bases[player]] = true;
    is_on_ring[search->bases[mate]] = true;
    search->parents[player] = (int16_t) across;
    across = mate;
    player = search->parents[mate];
  }
}

static void shrink_blossom(Search *search, int one, int other)
{
  bool is_on_ring[OXO_MAX_PLAYERS] = {false};
  int base = find_common_base(search, one, other);

  mark_side(search, one, other, base, is_on_ring);
  mark_side(search, other, one, base, is_on_ring);
  for (int player = 0; player < search->matching->n_players; player++) {
    if (is_on_ring[search->bases[player]]) {
      search->bases[player] = (int16_t) base;
      make_outer(search, player);
    }
  }
}

/* Makes the trade, along the path from a single player back to the root. */
static void trade(const Search *search, int player)
{
  int16_t *mates = search->matching->mates;

  while (player != NONE) {
    int parent = search->parents[player], next = mates[parent];

    mates[player] = (int16_t) parent;
    mates[parent] = (int16_t) player;
    player = next;
  }
  search->matching->n_couples++;
}

/* Tries each step from an outer player. True if that has made one more couple. */
static bool grow_from(Search *search, int player)
{
  const OxoMatching *matching = search->matching;
  const bool *may_meet = matching->may_meet + (ptrdiff_t) player * matching->n_players;

  for (int other = 0; other < matching->n_players; other++) {
    if (!may_meet[other] || matching->is_out[other] || matching->mates[player] == other ||
        search->bases[player] == search->bases[other])
      continue;
    if (search->is_outer[other]) {
      shrink_blossom(search, player, other);
    } else if (search->parents[other] == NONE) {
      search->parents[other] = (int16_t) player;
      if (matching->mates[other] == NONE) {
        trade(search, other);
        return true;
      }
      make_outer(search, matching->mates[other]);
    }
  }
  return false;
}

static void find_mate(OxoMatching *matching, int root)
{
  Search search = {.matching = matching};

  for (int player = 0; player < matching->n_players; player++) {
    search.parents[player] = NONE;
    search.bases[player] = (int16_t) player;
  }
  make_outer(&search, root);
  for (int next = 0; next < search.n_queued; next++)
    if (grow_from(&search, search.queue[next]))
      return;
}

void oxo_matching_init(OxoMatching *matching, const bool *may_meet, unsigned n_players)
{
  g_assert(n_players <= OXO_MAX_PLAYERS);
  *matching = (OxoMatching){.may_meet = may_meet, .n_players = (int) n_players};
  for (unsigned player = 0; player < n_players; player++)
    matching->mates[player] = NONE;
  for (int player = 0; player < matching->n_players; player++)
    if (matching->mates[player] == NONE)
      find_mate(matching, player);
}

/* No path led between two single players before, so a new one must start at the mate who is left.
 */
void oxo_matching_take_out(OxoMatching *matching, unsigned player)
{
  int mate = matching->mates[player];

  g_assert(!matching->is_out[player]);
  matching->is_out[player] = true;
  if (mate == NONE)
    return;
  matching->mates[player] = NONE;
  matching->mates[mate] = NONE;
  matching->n_couples--;
  find_mate(matching, mate);
}
