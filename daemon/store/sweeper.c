#include "store/sweeper.h"

#include "store/sweep.h"

#define FIRST_DELAY_MS 100
#define LAST_DELAY_MS 60000
#define GIVE_UP_DELAY_MS 1600 /* reached after three seconds in which nothing could be removed */

struct OxoSweeper {
  OxoStore *store;
  OxoPassedFunc get_passed;
  void *data;
  guint timer;
  unsigned delay;
  OxoPatience patience;
};

/* On a full disk, listeners fail, and what is kept for them is what keeps it full. The one that is
 * furthest behind is let go first, since that may make room for the others to catch up. */
static void lose_patience(OxoSweeper *self)
{
  if (self->patience == OXO_WAIT_FOR_ALL) {
    g_message("The disk is full, so deleted games are not kept for a listener that is failing");
    self->patience = OXO_WAIT_NOT_FOR_STRAGGLER;
  } else if (self->delay >= GIVE_UP_DELAY_MS) {
    self->patience = OXO_WAIT_NOT_FOR_FAILING;
  }
}

static gboolean sweep(void *data)
{
  OxoSweeper *self = data;
  OxoCounts passed = self->get_passed(self->patience, self->data);
  g_autoptr(GError) error = NULL;
  OxoSweepResult result = oxo_store_sweep(self->store, &passed, &error);

  if (result == OXO_SWEEP_FAILED)
    g_message("Deleted games are not removed yet: %s", error->message);
  if (result == OXO_SWEEP_HELD && oxo_store_is_short_of_room(self->store))
    lose_patience(self);
  else if (result != OXO_SWEEP_MORE)
    self->patience = OXO_WAIT_FOR_ALL;

  self->delay =
      result == OXO_SWEEP_MORE ? 1 : CLAMP(2 * self->delay, FIRST_DELAY_MS, LAST_DELAY_MS);
  self->timer = result != OXO_SWEEP_DONE ? g_timeout_add(self->delay, sweep, self) : 0;
  return G_SOURCE_REMOVE;
}

void oxo_sweeper_wake(OxoSweeper *sweeper)
{
  g_clear_handle_id(&sweeper->timer, g_source_remove);
  sweeper->delay = 1;
  sweeper->timer = g_timeout_add(sweeper->delay, sweep, sweeper);
}

OxoSweeper *oxo_sweeper_new(OxoStore *store, OxoPassedFunc get_passed, void *data)
{
  OxoSweeper *sweeper = g_new(OxoSweeper, 1);

  *sweeper = (OxoSweeper){.store = store, .get_passed = get_passed, .data = data};
  return sweeper;
}

void oxo_sweeper_free(OxoSweeper *sweeper)
{
  g_clear_handle_id(&sweeper->timer, g_source_remove);
  g_free(sweeper);
}
