#include "host/sweeper.h"

#include "store/sweep.h"

#define FIRST_DELAY_MS 100
#define LAST_DELAY_MS 60000

struct OxoSweeper {
  OxoStore *store;
  OxoListeners *listeners;
  guint timer;
  unsigned delay;
  bool pressed; /* waiting for every listener has freed too little of a full disk */
};

static gboolean sweep(void *data)
{
  OxoSweeper *self = data;
  OxoCounts passed = oxo_listeners_passed(self->listeners, self->pressed);
  g_autoptr(GError) error = NULL;
  OxoSweepResult result = oxo_store_sweep(self->store, &passed, &error);

  if (result == OXO_SWEEP_FAILED)
    g_message("Deleted games are not removed yet: %s", error->message);
  if (result != OXO_SWEEP_MORE) {
    bool was_pressed = self->pressed;

    self->pressed = result == OXO_SWEEP_HELD && oxo_store_is_short_of_room(self->store);
    if (self->pressed && !was_pressed)
      g_message("The disk is full, so deleted games are not kept for a listener that is failing");
  }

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

OxoSweeper *oxo_sweeper_new(OxoStore *store, OxoListeners *listeners)
{
  OxoSweeper *sweeper = g_new(OxoSweeper, 1);

  *sweeper = (OxoSweeper){.store = store, .listeners = listeners};
  return sweeper;
}

void oxo_sweeper_free(OxoSweeper *sweeper)
{
  g_clear_handle_id(&sweeper->timer, g_source_remove);
  g_free(sweeper);
}
