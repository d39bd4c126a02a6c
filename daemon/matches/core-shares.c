/* Lanes are dealt like cards: one to each match in turn, until no match can take another. A match
 * wishes for as many lanes as its `concurrency`, or by default for enough to fill the machine.
 *
 * Its first lane needs no free cores, so that no match has to wait for another. Nor do any of the
 * lanes of a match that wishes for more than the machine has, since it must mean that. Only the
 * limit on runners holds for all. */
#include "matches/core-shares.h"

#include "matches/dispatcher.h"
#include "pool/cores.h"

#define MAX_RUNNERS OXO_MAX_CONCURRENCY /* of all matches together */

typedef struct {
  unsigned width; /* the cores that one lane needs */
  unsigned wish, lanes;
} Share;

static Share empty_share(const OxoDispatcher *dispatcher)
{
  unsigned width = oxo_dispatcher_width(dispatcher);
  unsigned wish = oxo_dispatcher_concurrency(dispatcher);

  g_assert(width > 0);
  if (wish == 0)
    wish = MAX(oxo_cores_count() / width, 1);
  return (Share){.width = width, .wish = wish};
}

static bool takes_another_lane(const Share *share, unsigned cores_dealt)
{
  bool fits = cores_dealt + share->width <= oxo_cores_count();
  bool wishes_for_overload = share->wish * share->width > oxo_cores_count();

  return share->lanes < share->wish && (share->lanes == 0 || fits || wishes_for_overload);
}

static void deal_lanes(Share *shares, unsigned n_shares)
{
  unsigned cores_dealt = 0, lanes_dealt = 0, before;

  do {
    before = lanes_dealt;
    for (unsigned i = 0; i < n_shares && lanes_dealt < MAX_RUNNERS; i++) {
      if (!takes_another_lane(&shares[i], cores_dealt))
        continue;
      shares[i].lanes++;
      lanes_dealt++;
      cores_dealt += shares[i].width;
    }
  } while (lanes_dealt > before);
}

void oxo_core_shares_deal(const GPtrArray *dispatchers)
{
  g_autofree Share *shares = g_new(Share, dispatchers->len);
  unsigned first_core = 0;

  for (unsigned i = 0; i < dispatchers->len; i++)
    shares[i] = empty_share(dispatchers->pdata[i]);
  deal_lanes(shares, dispatchers->len);
  for (unsigned i = 0; i < dispatchers->len; i++) {
    if (shares[i].lanes == 0)
      continue;
    oxo_dispatcher_allow(dispatchers->pdata[i], shares[i].lanes, first_core);
    first_core += shares[i].lanes * shares[i].width;
  }
}
